"""Read a few lines of a file at a time, as evaluation does while it goes back and forth."""

import re
from functools import lru_cache

from kundun_treesitter.code import source_of
from kundun_treesitter.nodes import Node

RECENT_FILES = 8

revisited_source = lru_cache(maxsize=RECENT_FILES)(source_of)
"""`source_of`, which keeps only the last file, for one that will soon be needed again."""


def line_bytes(root: Node, lines: range) -> tuple[int, int]:
    """Return the offsets at which some lines of a file begin and end."""
    starts = root.memo(_line_starts)
    last = len(starts) - 1
    return starts[min(lines.start - 1, last)], starts[min(lines.stop - 1, last)]


def _line_starts(root: Node) -> list[int]:
    """Return the offset of each line, and then that of the end."""
    encoded = root.source.encoded
    return [0, *(match.end() for match in re.finditer(b"\n", encoded)), len(encoded)]
