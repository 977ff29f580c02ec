"""How Python's imports map to files, and what else the call graph must know of Python."""

import io
import re
import shlex
import sys
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

import attrs

from kundun.api import File, Index, Location, Reference, Resolver
from kundun_lang_python.proofs import PROOFS

ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
BUILT_IN_TYPES = (
    *(str, bytes, list, dict, set, int, float),
    *(deque, io.TextIOWrapper, re.Pattern, re.Match, Path),
)
LIBRARY_METHODS = """
    debug info warning error exception critical log start run wait acquire release put send recv
    connect execute commit cursor fetchone fetchall load loads dump dumps
    getvalue strftime isoformat cancel result set
"""


def resolve(index: Index, file: File, module: str) -> list[File]:
    name = module.lstrip(".")
    tail, folders = name.replace(".", "/"), file.path.split("/")[:-1]
    if dots := len(module) - len(name):
        if dots - 1 > len(folders):
            return []
        return _module_at(
            index, "/".join(filter(None, [*folders[: len(folders) - dots + 1], tail]))
        )
    if found := _module_at(index, tail) or _module_at(index, f"src/{tail}"):
        beside = "/".join(folders)
        return (not _is_package(index, beside) and _module_at(index, f"{beside}/{tail}")) or found
    if name.partition(".")[0] in sys.stdlib_module_names:
        return []
    return _under_any_root(index, file, tail)


def _module_at(index: Index, path: str) -> list[File]:
    files = (index.file((path + ending).lstrip("/")) for ending in ENDINGS)
    return index.derived(
        (__name__, "at", path), lambda: next(([file] for file in files if file), [])
    )


def _is_package(index: Index, folder: str) -> bool:
    return any(file.path.startswith(f"{folder}/") for file in _module_at(index, folder))


def _under_any_root(index: Index, file: File, tail: str) -> list[File]:
    """Return the nearest module of a name, as any non-package folder may be on the path."""
    found = index.derived((__name__, tail), lambda: _importable_as(index, tail))
    folders = set(PurePosixPath(file.path).parents)
    return sorted(
        found,
        key=lambda candidate: -len(folders.intersection(PurePosixPath(candidate.path).parents)),
    )[:1]


def _importable_as(index: Index, tail: str) -> list[File]:
    by_name = index.derived(__name__, lambda: _by_module_name(index))
    ids = by_name.get(tail.rpartition("/")[2], ())
    return [
        file
        for file in filter(None, map(index.file_by_id, ids))
        if (path := _module_path(file.path)).endswith(f"/{tail}")
        and not _is_package(index, path.removesuffix(f"/{tail}"))
    ]


def _by_module_name(index: Index) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for file_id, path in index.paths(language="python").items():
        found.setdefault(_module_path(path).rpartition("/")[2], []).append(file_id)
    return found


def _module_path(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__")


def module_places(index: Index, file: File, module: str) -> list[str]:
    """Return a module's path, if it is relative or in a package that the file surely sees."""
    name = module.lstrip(".")
    tail, folders = name.replace(".", "/"), PurePosixPath(file.path).parents
    if dots := len(module) - len(name):
        return [str(folders[dots - 1] / tail)] if dots <= len(folders) else []
    top = name.partition(".")[0]
    for source in resolve(index, file, top):
        root = PurePosixPath(_module_path(source.path)).parent
        is_seen = root in folders or (root.name == "src" and root.parent in folders)
        is_package = source.path.endswith("__init__.py") and "__path__" not in index.text(source)
        if is_seen and source != file and (is_package or name == top):
            return [str(root / tail)]
    return []


def fixtures(index: Index, file: File, name: str) -> Iterable[Location]:
    """Return the pytest fixture for a parameter: the nearest function of its name."""
    if file.role != "test":
        return []
    folders = file.path.split("/")[:-1]
    shared = ("/".join([*folders[:depth], "conftest.py"]) for depth in range(len(folders), -1, -1))
    for holder in filter(None, [file, *map(index.file, shared)]):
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
    for folder in PurePosixPath(location.file.path).parents:
        if index.file(str(folder / "manage.py")):
            return False
        project = index.file(str(folder / "pyproject.toml"))
        if index.file(str(folder / "setup.py")) or (
            project and "[build-system]" in index.text(project)
        ):
            return True
    return False


RESOLVER = Resolver(
    family="python",
    resolve=resolve,
    separator=".",
    constructors=("__init__", "__new__", "__post_init__"),
    dynamic_members=("__getattr__", "__getattribute__"),
    common_methods=frozenset(LIBRARY_METHODS.split()).union(*map(dir, BUILT_IN_TYPES)),
    item_methods=frozenset(("get", "pop", "popleft", "setdefault")),
    collection_methods=frozenset(("values", "copy")),
    key_methods=frozenset(["keys"]),
    entry_methods=frozenset(["items"]),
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
