"""The stretches of code that a search points at, and the best part of each for a given size."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import attrs

from kundun.api import FUNCTION_KINDS, File, Index, Span, Symbol, to_json
from kundun_briefing.budget import cost
from kundun_contracts.code import RankedPassage

# A further place in a file that is shown already tells less than the first place in another.
SAME_FILE_DECAY = 0.4
LINES_OF_CONTEXT = 2
HEADER_FACTOR = 1.5  # lines read better under the head of their definition
FEWEST_LINES = 3
GLIMPSE_CHARACTERS = 400
# Behind the best passages, a doc comment is left out, and a field or constant counts for less.
LEADING_PASSAGES = 2
VALUE_FACTOR = 0.5
VALUE_KINDS = ("variable", "constant", "field", "property", "case")
COMMENT_MARKS = ("/*", "*", "//", "--", "# ")


class Excerpt(NamedTuple):
    """Some lines of a passage. `signature` is given where they leave the definition's head out.

    One with an empty `source` is only a place.
    """

    relative_path: str
    start_line: int
    end_line: int
    source: str
    symbol: str | None = None
    signature: str = ""
    partial: bool = False


@attrs.define(slots=False)
class Passage:
    """A whole definition, or a chunk of what lies between. Lines include both ends."""

    file: File
    symbol: Symbol | None
    first_line: int
    last_line: int
    score: float
    find_matching_lines: Callable[[], Sequence[int]]
    file_lines: Sequence[str]

    @property
    def span(self) -> Span:
        name = self.symbol.qualified_name if self.symbol else None
        return Span(self.file.path, name, self.first_line, self.last_line)

    @property
    def target(self) -> str:
        """What to read. For lines between a class's methods, that is not the whole class."""
        path, name, first, last = self.span
        return f"{path}::{name}" if self._is_named else f"{path}:{first}-{last}"

    @property
    def _is_named(self) -> bool:
        return self.is_whole_definition or bool(self.symbol and self.symbol.kind in FUNCTION_KINDS)

    @property
    def is_whole_definition(self) -> bool:
        symbol = self.symbol
        return bool(
            symbol and self.first_line <= symbol.start_line <= symbol.end_line <= self.last_line
        )

    def has_more_than(self, excerpt: Excerpt) -> bool:
        """Whether reading its target would show more."""
        is_cut = (excerpt.start_line, excerpt.end_line) != (self.first_line, self.last_line)
        return not excerpt.source or (excerpt.partial if self._is_named else is_cut)

    def text(self, start: int, end: int) -> str:
        return "\n".join(self.file_lines[start - 1 : end])

    @cached_property
    def _matching_lines(self) -> Sequence[int]:
        return self.find_matching_lines()

    @cached_property
    def _costs(self) -> list[int]:
        """At n, the size of the first n lines as JSON. Two quotes stand for a line break."""
        lines = self.file_lines[self.first_line - 1 : self.last_line]
        return [0, *accumulate(len(to_json(line)) for line in lines)]

    def excerpt(self, room: int) -> Excerpt | None:
        """Return the most telling lines that fit in `room` characters of JSON, if any do."""
        whole = self._lines(self.first_line, self.last_line) if self._costs[-1] <= room else None
        if whole and cost(whole) <= room:
            return whole
        keys = cost(self._lines(self.last_line + 1, self.last_line))  # those of any part, at most
        start, end = self._window(max(0, room - keys))
        enough = end - start + 1 >= min(FEWEST_LINES, len(self._costs) - 1)
        return self._lines(start, end) if enough else None

    def place(self) -> Excerpt:
        path, name, first, last = self.span
        return Excerpt(path, first, last, "", name, partial=name is not None)

    def glimpse(self) -> Excerpt | None:
        """Return the few lines around the most matches, unless they are very long."""
        lines, head = self._matching_lines, self._head
        latest = max(head, self.last_line - FEWEST_LINES + 1)
        starts = [head, *(min(max(head, n - above), latest) for n in lines for above in (1, 0, 2))]

        def worth(start: int) -> tuple[int, int]:
            end = start + FEWEST_LINES - 1
            return _count_between(lines, start, end), self.text(start, end).strip().count("\n")

        start = max(starts, key=worth)
        excerpt = self._lines(start, min(start + FEWEST_LINES - 1, self.last_line))
        return excerpt if len(excerpt.source) <= GLIMPSE_CHARACTERS else None

    @property
    def _head(self) -> int:
        """The first line that an excerpt may start at. A doc comment is dropped before code."""
        line = self.symbol.start_line if self.symbol else 0
        enough_follow = self.first_line <= line <= self.last_line - FEWEST_LINES + 1
        return line if enough_follow else self.first_line

    def drop_doc_comment(self) -> None:
        above = range(self.first_line, self._head)
        code = (n for n in above if not self.file_lines[n - 1].lstrip().startswith(COMMENT_MARKS))
        self.first_line = next(code, self._head)

    def _window(self, room: int) -> tuple[int, int]:
        head, lines = self._head, self._matching_lines
        starts = [head, *(max(head, line - LINES_OF_CONTEXT) for line in lines)]

        def worth(window: tuple[int, int]) -> float:
            start, end = window
            matches = _count_between(lines, start, end)
            return matches * (HEADER_FACTOR if start <= head else 1) if end >= start else -1

        return max((self._run_from(start, room) for start in starts), key=worth)

    def _run_from(self, start: int, room: int) -> tuple[int, int]:
        """Return the lines that fit from `start` on, with earlier ones if the end is reached."""
        costs, skipped = self._costs, start - self.first_line
        taken = max(skipped, bisect_right(costs, costs[skipped] + room) - 1)
        if taken == len(costs) - 1:
            skipped = max(bisect_left(costs, costs[-1] - room), self._head - self.first_line)
        return self.first_line + skipped, self.first_line + taken - 1

    def _lines(self, start: int, end: int) -> Excerpt:
        excerpt = Excerpt(self.file.path, start, end, self.text(start, end))
        if (symbol := self.symbol) is None:
            return excerpt
        return excerpt._replace(
            symbol=symbol.qualified_name,
            signature="" if start <= symbol.start_line <= end else symbol.signature,
            partial=start > symbol.start_line or end < symbol.end_line,
        )


def _count_between(lines: Sequence[int], first: int, last: int) -> int:
    return bisect_right(lines, last) - bisect_left(lines, first)


def _widen(passage: Passage, in_file: Sequence[Passage]) -> None:
    """Add the surroundings of a passage that has only a line or two."""
    above = (other.last_line + 1 for other in in_file if other.last_line < passage.first_line)
    below = (other.first_line - 1 for other in in_file if other.first_line > passage.last_line)
    first = max(1, passage.first_line - FEWEST_LINES, *above)
    last = min(len(passage.file_lines), passage.last_line + FEWEST_LINES, *below)
    filled = [n for n in range(first, last + 1) if passage.file_lines[n - 1].strip()]
    if filled:
        passage.first_line, passage.last_line = filled[0], filled[-1]


def passages(index: Index, hits: Iterable[RankedPassage]) -> list[Passage]:
    """Return search hits as passages that never repeat a text, the most useful first."""
    found: list[Passage] = []
    texts: set[str] = set()
    by_file: dict[int, list[Passage]] = {}
    for file, first, last, symbol, _, likelihood, matching_lines in hits:
        in_file = by_file.setdefault(file.id, [])
        score = likelihood * SAME_FILE_DECAY ** len(in_file)
        passage = Passage(file, symbol, first, last, score, matching_lines, index.lines(file))
        if (text := passage.text(first, last)) not in texts:
            texts.add(text)
            in_file.append(passage)
            found.append(passage)
    for passage in found[LEADING_PASSAGES:]:
        passage.drop_doc_comment()
        if passage.symbol and passage.symbol.kind in VALUE_KINDS:
            passage.score *= VALUE_FACTOR
    for passage in found:
        if passage.last_line - passage.first_line + 1 < FEWEST_LINES:
            _widen(passage, by_file[passage.file.id])
    return sorted(found, key=lambda passage: -passage.score)
