"""Which file a script sources, and what else the call graph must know of shell scripts."""

import posixpath
import shlex
from collections.abc import Sequence

from kundun.api import File, Index, Resolver
from kundun_contracts.frameworks import Framework


def resolve(index: Index, file: File, path: str) -> list[File]:
    """Return the script beside this one or at the root, or else the nearest of that path."""
    spellings = (path, f"{path}.bash")  # Bats' `load` adds the ending
    for spelling in spellings:
        for folder in (posixpath.dirname(file.path), ""):
            if found := index.file(posixpath.normpath(posixpath.join(folder, spelling))):
                return [found]
    others = index.files_ending(posixpath.normpath(f"/{path}").lstrip("/"))
    return sorted(others, key=lambda other: -len(posixpath.commonpath([other.path, file.path])))[:1]


def test_command(index: Index, files: Sequence[File]) -> str:
    suites = [file.path for file in files if file.path.endswith(".bats")]
    return shlex.join(["bats", *suites]) if suites else ""


RESOLVER = Resolver(
    family="shell",
    resolve=resolve,
    test_command=test_command,
    entry_points=r"main|setup\w*|teardown\w*|command_not_found_handle",
)
# A library often calls what another defines, and leaves the sourcing to their common caller.
SCRIPTS = Framework(name="Shell scripts", family="shell", auto_imports=".")
