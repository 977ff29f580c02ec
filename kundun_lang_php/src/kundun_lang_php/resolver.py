"""How PHP's includes map to files, and what else the call graph must know of PHP.

Classes need no mapping. They are found by the namespace that they declare, which holds under
PSR-4, PSR-0 and a class map alike.
"""

import re
import shlex
from collections.abc import Sequence

from kundun.api import File, Index, Location, Resolver
from kundun_contracts.imports import beside, files_above, files_ending, first_file, join
from kundun_contracts.keywords import modifiers_of, word_set
from kundun_lang_php.frameworks.container import bound_classes
from kundun_lang_php.proofs import PROOFS

LIBRARY_METHODS = """
    getMessage getCode getLine getFile getTrace getPrevious format modify getTimestamp diff add sub
    prepare execute query exec fetch fetchAll fetchColumn bindValue bindParam beginTransaction
    commit rollBack close count current key next rewind valid getIterator offsetGet offsetSet
    offsetExists offsetUnset jsonSerialize call bindTo invoke getName getType getValue getMethod
    getParameters newInstance getPath getPathname getFilename getRealPath getSize get set has
"""


def resolve(index: Index, file: File, path: str) -> list[File]:
    """Return the included file: beside this one, at the root, or the only one with that ending."""
    if "/" not in path and not path.endswith((".php", ".phtml")):  # a namespace
        return []
    if found := first_file(index, beside(file, path), join(path)):
        return found
    anywhere = files_ending(index, path)
    return anywhere if len(anywhere) == 1 else []


def test_command(index: Index, files: Sequence[File]) -> str:
    runner = "pest" if index.file("tests/Pest.php") else "phpunit"
    return shlex.join([f"vendor/bin/{runner}", *(file.path for file in files)])


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is not private, in a Composer package that is a library."""
    file, symbol = location
    manifest = next(files_above(index, file, "composer.json"), None)
    if manifest is None or (symbol and "private" in modifiers_of(symbol)):
        return False
    text = index.text(manifest)
    return '"name"' in text and not re.search(r'"type"\s*:\s*"project"', text)


RESOLVER = Resolver(
    family="php",
    resolve=resolve,
    scope="project",
    ignore_case=True,
    separate_fields=True,
    dynamic_members=("__get", "__set", "__call", "__callStatic"),
    constructors=("__construct",),
    common_methods=word_set(LIBRARY_METHODS),
    injected=bound_classes,
    proofs=PROOFS,
    test_command=test_command,
    is_public=is_public,
)
