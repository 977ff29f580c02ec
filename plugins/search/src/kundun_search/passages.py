"""What a search ranks: whole definitions, and the chunks between them."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import Chunk, Symbol

# A longer definition is ranked in parts, so that a hit still points somewhere.
MOST_LINES = 200
# For a report, neighbours among so many best passages are returned as one hit.
JOINED_RANKS = 10
CALLABLE_KINDS = ("function", "method", "constructor", "procedure", "trigger")


class Passage(NamedTuple):
    start_line: int
    end_line: int
    symbol: Symbol | None

    def lines_in(self, lines: Sequence[str]) -> Sequence[str]:
        return lines[self.start_line - 1 : self.end_line]


def group_chunks(chunks: Sequence[Chunk], symbols: Sequence[Symbol]) -> list[list[Chunk]]:
    """Return the chunks of each passage: a function's stay together."""
    groups: list[list[Chunk]] = []
    for chunk in chunks:
        first = groups[-1][0] if groups else None
        if (
            first
            and chunk.symbol is not None
            and chunk.symbol == first.symbol
            and symbols[chunk.symbol].kind in CALLABLE_KINDS
            and chunk.end_line - first.start_line < MOST_LINES
        ):
            groups[-1].append(chunk)
        else:
            groups.append([chunk])
    return groups


def part_at(starts: Sequence[int], place: int) -> int:
    """Return the position of the chunk or passage that holds a place, given where each starts."""
    return max(0, bisect_right(starts, place) - 1)
