"""Find the folder that an import path names, from `go.mod` and `go.work`."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from kundun.api import File, Index

MODULE = re.compile(r'^\s*module[\s(]+"?([^\s"]+)', re.MULTILINE)
LOCAL_REPLACEMENT = re.compile(r'^(?:\s*replace)?\s*"?([^\s"]+)"?(?: +v\S+)?\s+=>\s+"?(\.[^\s"]*)')
STANDARD_ROOTS = """
    archive compress container crypto database debug encoding go hash html image index io log math
    mime net os path regexp runtime sync syscall testing text time unicode
"""


def candidate_folders(index: Index, file: File, path: str) -> Iterator[str]:
    """Yield where a package may be, the likeliest first. The root is the empty string."""
    modules = index.derived((_modules, posixpath.dirname(file.path)), lambda: _modules(index, file))
    for prefix, folder in sorted(modules, key=lambda module: -len(module[0])):
        if not prefix or path == prefix or path.startswith(f"{prefix}/"):
            found = posixpath.normpath(posixpath.join(folder, path[len(prefix) :].lstrip("/")))
            yield "" if found == "." else found
    if not any(_manifests_above(index, file, "go.mod")):
        yield from _guessed_folders(index, path)


def _modules(index: Index, file: File) -> list[tuple[str, str]]:
    """Return import prefixes with their folders, those of the file's own manifests first."""
    own = list(_manifests_above(index, file, "go.mod"))[:1]
    others = index.derived(__name__, lambda: index.files_ending("go.mod"))
    deciding = [*_manifests_above(index, file, "go.work"), *own]
    replaced = [
        (found[1], posixpath.join(posixpath.dirname(manifest.path), found[2]))
        for manifest in deciding
        for found in map(LOCAL_REPLACEMENT.match, index.lines(manifest))
        if found
    ]
    declared = [
        # The packages of the standard library have no prefix.
        ("" if found[1] == "std" else found[1], posixpath.dirname(manifest.path))
        for manifest in [*own, *others]
        if (found := MODULE.search("\n".join(index.lines(manifest))))
    ]
    return replaced + declared


def _manifests_above(index: Index, file: File, name: str) -> Iterator[File]:
    folders = PurePosixPath(file.path).parents
    return filter(None, (index.file(str(folder / name)) for folder in folders))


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
