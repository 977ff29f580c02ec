"""What the call graph must know of Python."""

import io
import posixpath
import re
import shlex
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from kundun.api import File, Index, Location, Reference, Resolver
from kundun_contracts.imports import (
    files_above,
    folders_above,
    join,
)
from kundun_contracts.keywords import word_set
from kundun_lang_python.modules import module_places, resolve
from kundun_lang_python.proofs import PROOFS

BUILT_IN_TYPES = (
    *(str, bytes, list, dict, set, int, float),
    *(deque, io.TextIOWrapper, re.Pattern, re.Match, Path),
)
LIBRARY_METHODS = """
    debug info warning error exception critical log start run wait acquire release put send recv
    connect execute commit cursor fetchone fetchall load loads dump dumps
    getvalue strftime isoformat cancel result set
"""


def fixtures(index: Index, file: File, name: str) -> Iterable[Location]:
    """Return the pytest fixture for a parameter: the nearest function of its name."""
    if file.role != "test":
        return []
    for holder in (file, *files_above(index, file, "conftest.py")):
        for symbol in index.symbols(holder):
            if symbol.name == name and symbol.kind == "function" and not symbol.parent:
                return [Location(holder, symbol)]
    return []


def test_command(index: Index, files: Sequence[File]) -> str:
    return shlex.join(["python", "-m", "pytest", *(file.path for file in files)])


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition has no private name, in a distribution that can be built."""
    if re.search(r"(?:^|[/.:])_(?!_)", location.target):
        return False
    for folder in folders_above(posixpath.dirname(location.file.path)):
        if index.file(join(folder, "manage.py")):
            return False
        project = index.file(join(folder, "pyproject.toml"))
        can_be_built = project and "[build-system]" in index.text(project)
        if can_be_built or index.file(join(folder, "setup.py")):
            return True
    return False


RESOLVER = Resolver(
    family="python",
    resolve=resolve,
    separator=".",
    constructors=("__init__", "__new__", "__post_init__"),
    dynamic_members=("__getattr__", "__getattribute__"),
    common_methods=word_set(LIBRARY_METHODS).union(*map(dir, BUILT_IN_TYPES)),
    item_methods=word_set("get pop popleft setdefault"),
    collection_methods=word_set("values copy"),
    key_methods=word_set("keys"),
    entry_methods=word_set("items"),
    map_loops="keys",
    operators={
        Reference.ITEM: "__getitem__",
        Reference.EACH: "__iter__",
        Reference.CALL: "__call__",
    },
    injected=fixtures,
    proofs=attrs.evolve(PROOFS, module_places=module_places),
    test_command=test_command,
    entry_points=r"main|__\w+__|pytest_\w+|setup|_missing_|_repr_\w+_",
    is_public=is_public,
)
