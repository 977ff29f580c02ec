"""Find the folder that an import path names, from `go.mod` and `go.work`."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import File, Index
from kundun_contracts.imports import (
    beside,
    files_above,
    files_ending,
    join,
)

MODULE = re.compile(r'^\s*module[\s(]+"?([^\s"]+)', re.MULTILINE)
LOCAL_REPLACEMENT = re.compile(r'^(?:\s*replace)?\s*"?([^\s"]+)"?(?: +v\S+)?\s+=>\s+"?(\.[^\s"]*)')
STANDARD_ROOTS = """
    archive compress container crypto database debug encoding go hash html image index io log math
    mime net os path regexp runtime sync syscall testing text time unicode
"""


class Module(NamedTuple):
    prefix: str
    folder: str


def candidate_folders(index: Index, file: File, path: str) -> Iterator[str]:
    """Yield where a package may be, the likeliest first. The root is the empty string."""
    modules = index.derived((_modules, posixpath.dirname(file.path)), lambda: _modules(index, file))
    for prefix, folder in modules:
        if not prefix or path == prefix or path.startswith(f"{prefix}/"):
            yield join(folder, path[len(prefix) :].lstrip("/"))
    if not any(files_above(index, file, "go.mod")):
        yield from _guessed_folders(index, path)


def _modules(index: Index, file: File) -> list[Module]:
    """Return the modules that a file sees: the longest prefix first, then its own manifests'."""
    own = list(files_above(index, file, "go.mod"))[:1]
    replaced = [
        Module(found[1], beside(manifest, found[2]))
        for manifest in [*files_above(index, file, "go.work"), *own]
        for found in map(LOCAL_REPLACEMENT.match, index.lines(manifest))
        if found
    ]
    declared = [
        # The packages of the standard library have no prefix.
        Module("" if found[1] == "std" else found[1], posixpath.dirname(manifest.path))
        for manifest in [*own, *files_ending(index, "go.mod")]
        if (found := MODULE.search(index.text(manifest)))
    ]
    return sorted(replaced + declared, key=lambda module: -len(module.prefix))


def _guessed_folders(index: Index, path: str) -> Iterator[str]:
    """Yield the folders of a GOPATH layout, then each end of the path, the longest first."""
    yield f"src/{path}"
    first, *rest = parts = path.split("/")
    if rest and first not in STANDARD_ROOTS.split():
        for start in range(len(parts)):
            tail = "/".join(parts[start:])
            yield from (tail, f"src/{tail}")
        at_root = (source for source in index.files(language="go") if "/" not in source.path)
        if any(index.facts(source).namespace == parts[-1] for source in at_root):
            yield ""
