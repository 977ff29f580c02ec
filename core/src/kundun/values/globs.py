"""The part of a shell's globs that `fnmatch` and .gitignore lack."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

MOST_GLOBS = 200
MOST_BRACES = 200  # in one glob
BRACES = re.compile(r"\{([^{}]*)\}")


def expand_braces(globs: Iterable[str]) -> Iterator[str]:
    """Yield `*.ts` and `*.tsx` for `*.{ts,tsx}`, and at most 200 globs in all."""
    usable = (glob for glob in globs if glob.count("{") <= MOST_BRACES)
    return islice((expanded for glob in usable for expanded in _expansions(glob)), MOST_GLOBS)


def expands_too_far(glob: str) -> bool:
    """Return whether `expand_braces` would leave out some of what a glob stands for."""
    if glob.count("{") > MOST_BRACES:
        return True
    return len(list(islice(_expansions(glob), MOST_GLOBS + 1))) > MOST_GLOBS


def _expansions(glob: str) -> Iterator[str]:
    if not (braces := BRACES.search(glob)):
        yield glob
        return
    for part in braces[1].split(","):
        yield from _expansions(glob.replace(braces[0], part.strip(), 1))
