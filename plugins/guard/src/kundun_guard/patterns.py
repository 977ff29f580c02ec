"""Gitignore-style patterns, as rules and the config give them."""

import re
from collections.abc import Callable, Sequence

from pathspec import GitIgnoreSpec

from kundun.api import KundunError


def path_test(patterns: Sequence[str], *, when_empty: bool) -> Callable[[str], bool]:
    if not patterns:
        return lambda _: when_empty
    try:
        return GitIgnoreSpec.from_lines(patterns, backend="simple").match_file
    except (ValueError, re.error) as error:
        raise KundunError(
            f"The paths {', '.join(patterns)[:200]} are not valid patterns: {error}.",
            "Write them as in a .gitignore file.",
            code="invalid_pattern",
        ) from None
