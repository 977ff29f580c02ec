"""How Go's imports map to files, and what else the call graph must know of Go."""

import posixpath
import shlex
from collections.abc import Sequence
from itertools import permutations

from kundun.api import File, Index, Location, Resolver
from kundun_contracts.keywords import word_set
from kundun_lang_go.modules import candidate_folders
from kundun_lang_go.proofs import PROOFS

LIBRARY_METHODS = """
    Error String Unwrap Is As Read Write Close Flush Seek WriteString WriteByte ReadByte ReadFrom
    WriteTo Bytes Len Less Swap Cap Reset Lock Unlock RLock RUnlock Add Done Wait Do Get Put Set
    Del Load Store Delete Range Err Value Deadline Context Header WriteHeader ServeHTTP Name Type
    Kind Elem Field Interface Format Parse Encode Decode Scan Next Query Exec Run Start Stop Open
    Stat Size Sum Print Printf Println Fatal Fatalf Errorf Log Logf Equal Before After Sub
"""

STREAMS = ("Read", "Write", "Close", "Seek")
LIBRARY_INTERFACES = {
    # `io` joins the names of its methods, as in `ReadWriteCloser`
    **{
        "".join(methods).removesuffix("e") + "er": methods
        for count in range(1, len(STREAMS))
        for methods in permutations(STREAMS, count)
    },
    "error": ("Error",),
    "Stringer": ("String",),
    "ReaderAt": ("ReadAt",),
    "WriterAt": ("WriteAt",),
    "ReaderFrom": ("ReadFrom",),
    "WriterTo": ("WriteTo",),
    "Handler": ("ServeHTTP",),
    "RoundTripper": ("RoundTrip",),
    "ResponseWriter": ("Header", "Write", "WriteHeader"),
    "Locker": ("Lock", "Unlock"),
    "Mutex": ("Lock", "Unlock"),
    "RWMutex": ("Lock", "Unlock", "RLock", "RUnlock"),
    "Context": ("Deadline", "Done", "Err", "Value"),
    "Conn": ("Read", "Write", "Close"),
    "File": ("Read", "Close"),
    "Buffer": ("Read", "Write", "String"),
}


def resolve(index: Index, file: File, path: str) -> list[File]:
    key = (__name__, posixpath.dirname(file.path), path)
    return index.derived(key, lambda: _package(index, file, path))


def _package(index: Index, file: File, path: str) -> list[File]:
    """Return a package's files: those of one folder, without its tests."""
    for folder in candidate_folders(index, file, path):
        package = [
            source
            for source in index.files(language="go", below=folder)
            if posixpath.dirname(source.path) == folder and not source.path.endswith("_test.go")
        ]
        if package:
            return package
    return []


def test_command(index: Index, files: Sequence[File]) -> str:
    packages = dict.fromkeys(posixpath.dirname(f"./{file.path}") for file in files)
    return shlex.join(["go", "test", *packages])


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is exported. Any such method may serve an interface."""
    file, symbol = location
    if symbol is None or not symbol.name[0].isupper():
        return False
    is_importable = "/internal/" not in f"/{file.path}" and symbol.namespace != "main"
    return is_importable or symbol.kind == "method"


RESOLVER = Resolver(
    family="go",
    resolve=resolve,
    scope="folder",
    open_types=True,
    structural=True,
    library_interfaces=LIBRARY_INTERFACES,
    common_methods=word_set(LIBRARY_METHODS),
    key_methods=word_set("keys"),
    proofs=PROOFS,
    test_command=test_command,
    entry_points=r"main|init",
    is_public=is_public,
)
