"""The part of a shell's globs that `fnmatch` and .gitignore lack."""

import re
from collections.abc import Iterable, Iterator

MOST_STEPS = 200


def expand_braces(globs: Iterable[str]) -> Iterator[str]:
    """Yield `*.ts` and `*.tsx` for `*.{ts,tsx}`, and at most 200 globs in all."""
    pending = list(globs)
    for _ in range(MOST_STEPS):
        if not pending:
            return
        glob = pending.pop(0)
        if braces := re.search(r"\{([^{}]*)\}", glob):
            pending += (glob.replace(braces[0], part.strip(), 1) for part in braces[1].split(","))
        else:
            yield glob
