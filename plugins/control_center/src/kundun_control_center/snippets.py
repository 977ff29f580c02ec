"""A search hit's lines, with the query's words found in them."""

import re
from typing import NamedTuple

SHORTEST_WORD = 3
WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*")  # also the parts of a camelCase name


class Line(NamedTuple):
    """Every second of `parts` is a match."""

    number: str
    parts: list[str]


class Snippet(NamedTuple):
    lines: list[Line]
    best: Line


def snippet_of(text: str, query: str) -> Snippet:
    """Return numbered lines, and the one that holds the whole query or else the most of it."""
    query = query.strip()
    words = {word for word in WORD.findall(query) if len(word) >= SHORTEST_WORD}
    longest_first = sorted({query, *words}, key=len, reverse=True)
    pattern = re.compile(f"({'|'.join(map(re.escape, longest_first))})", re.IGNORECASE)
    numbered = re.findall(r"^(?:(\d+): ?)?(.*)", text, re.MULTILINE)
    lines = [Line(number, pattern.split(line)) for number, line in numbered]

    def worth(line: Line) -> tuple[bool, int]:
        found = {match.lower() for match in line.parts[1::2]}
        return query.lower() in found, sum(map(len, found))

    return Snippet(lines, max(lines, key=worth))
