"""Regular expressions that someone else wrote."""

import re
from math import prod

UNROLLED_CHARACTERS = 500_000


def is_too_repetitive(expression: str) -> bool:
    """Return whether the `regex` package would unroll too much of it. Compiling has no timeout."""
    # In verbose mode, spaces and comments can stand within a count, or between it and its group.
    is_verbose = re.search(r"\(\?\w*x", expression) is not None
    text = re.sub(r"\s", "", expression)
    readings = [text, re.sub(r"#.*|\s", "", expression)] if is_verbose else [text]
    return any(
        _repeats(reading, is_verbose) * len(expression) > UNROLLED_CHARACTERS
        for reading in readings
    )


def _repeats(text: str, all_may_nest: bool) -> int:
    """Return how often a character may be copied. The counts of groups multiply, if they nest."""
    counts = re.findall(r"(\)?)\{0*([1-9][0-9]{0,30})", text)
    nested = [int(count) for closing, count in counts if closing or all_may_nest]
    plain = [int(count) for closing, count in counts if not (closing or all_may_nest)]
    return prod(nested) * max(plain, default=1)
