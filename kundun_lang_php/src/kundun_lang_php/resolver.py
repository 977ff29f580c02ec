"""How PHP's includes map to files, and what else the call graph must know of PHP.

Classes need no mapping. They are found by the namespace that they declare, which holds under
PSR-4, PSR-0 and a class map alike.
"""

import posixpath
import shlex
from collections.abc import Sequence

from kundun.api import File, Index, Resolver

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
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), path))
    if found := index.file(beside) or index.file(posixpath.normpath(path)):
        return [found]
    anywhere = index.files_ending(path)
    return anywhere if len(anywhere) == 1 else []


def test_command(index: Index, files: Sequence[File]) -> str:
    runner = "pest" if index.file("tests/Pest.php") else "phpunit"
    return shlex.join([f"vendor/bin/{runner}", *(file.path for file in files)])


RESOLVER = Resolver(
    family="php",
    resolve=resolve,
    scope="project",
    ignore_case=True,
    constructors=("__construct",),
    common_methods=frozenset(LIBRARY_METHODS.split()),
    test_command=test_command,
)
