"""Which file a script sources, and what else the call graph must know of shell scripts."""

import shlex
from collections.abc import Sequence

from kundun.api import File, Index, Resolver
from kundun_contracts.frameworks import Framework
from kundun_contracts.imports import beside, files_ending, first_file, join, nearest


def resolve(index: Index, file: File, path: str) -> list[File]:
    """Return the script beside this one or at the root, or else the nearest of that path."""
    bats_helper = f"{path}.bash"  # Bats' `load` adds the ending
    places = (beside(file, path), join(path), beside(file, bats_helper), join(bats_helper))
    without_ups = join(f"/{path}").lstrip("/")
    return first_file(index, *places) or nearest(file, files_ending(index, without_ups))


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
