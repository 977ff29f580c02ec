"""The stretches of code that a search points at, and the best part of each for a given size."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

import attrs

from kundun.api import File, Index, Reply, Span, Symbol, to_json
from kundun_briefing.budget import cost
from kundun_contracts.code import RankedChunk

# A further place in a file that is shown already tells less than the first place in another.
SAME_FILE_DECAY = 0.8
LINES_OF_CONTEXT = 2
HEADER_FACTOR = 1.5  # lines read better under the head of their definition
FEWEST_LINES = 3
# Behind the best passages, a doc comment is left out, and a field or constant counts for less.
LEADING_PASSAGES = 2
VALUE_FACTOR = 0.5
VALUE_KINDS = ("variable", "constant", "field", "property", "case")
COMMENT_MARKS = ("/*", "*", "//", "--", "# ")


@attrs.define(slots=False)
class Passage:
    """A whole definition, or a chunk of what lies between. Lines include both ends."""

    file: File
    symbol: Symbol | None
    first_line: int
    last_line: int
    score: float
    matching_lines: list[int]
    file_lines: Sequence[str]

    @property
    def span(self) -> Span:
        name = self.symbol.qualified_name if self.symbol else None
        return Span(self.file.path, name, self.first_line, self.last_line)

    @property
    def target(self) -> str:
        path, name, line, _ = self.span
        return f"{path}::{name}" if name else f"{path}:{line}"

    @property
    def is_whole_definition(self) -> bool:
        symbol = self.symbol
        return bool(
            symbol and self.first_line <= symbol.start_line <= symbol.end_line <= self.last_line
        )

    def text(self, start: int, end: int) -> str:
        return "\n".join(self.file_lines[start - 1 : end])

    @cached_property
    def _costs(self) -> list[int]:
        """At n, what the first n lines take as JSON: two quotes weigh what a line break does."""
        lines = self.file_lines[self.first_line - 1 : self.last_line]
        return [0, *accumulate(len(to_json(line)) for line in lines)]

    def excerpt(self, room: int) -> Reply | None:
        """The most telling run of lines that fits in `room` characters of JSON, if any does."""
        whole = self._reply(self.first_line, self.last_line) if self._costs[-1] <= room else None
        if whole and cost(whole) <= room:
            return whole
        keys = cost(self._reply(self.last_line + 1, self.last_line))  # those of any part, at most
        start, end = self._window(max(0, room - keys))
        enough = end - start + 1 >= min(FEWEST_LINES, len(self._costs) - 1)
        return self._reply(start, end) if enough else None

    @property
    def _head(self) -> int:
        """Where a part starts at the earliest: a doc comment gives way to its code."""
        line = self.symbol.start_line if self.symbol else 0
        enough_follow = self.first_line <= line <= self.last_line - FEWEST_LINES + 1
        return line if enough_follow else self.first_line

    def drop_doc_comment(self) -> None:
        above = range(self.first_line, self._head)
        code = (n for n in above if not self.file_lines[n - 1].lstrip().startswith(COMMENT_MARKS))
        self.first_line = next(code, self._head)

    def _window(self, room: int) -> tuple[int, int]:
        head, lines = self._head, self.matching_lines
        starts = [head, *(max(head, line - LINES_OF_CONTEXT) for line in lines)]

        def worth(window: tuple[int, int]) -> float:
            start, end = window
            matches = bisect_right(lines, end) - bisect_left(lines, start)
            return matches * (HEADER_FACTOR if start <= head else 1) if end >= start else -1

        return max((self._run_from(start, room) for start in starts), key=worth)

    def _run_from(self, start: int, room: int) -> tuple[int, int]:
        """As many lines as fit from `start` on, and those before it once the end is reached."""
        costs, skipped = self._costs, start - self.first_line
        taken = max(skipped, bisect_right(costs, costs[skipped] + room) - 1)
        if taken == len(costs) - 1:
            skipped = max(bisect_left(costs, costs[-1] - room), self._head - self.first_line)
        return self.first_line + skipped, self.first_line + taken - 1

    def _reply(self, start: int, end: int) -> Reply:
        reply: Reply = {"relativePath": self.file.path, "startLine": start, "endLine": end}
        if symbol := self.symbol:
            reply["symbol"] = symbol.qualified_name
            if not start <= symbol.start_line <= end and symbol.signature:
                reply["signature"] = symbol.signature
            if start > symbol.start_line or end < symbol.end_line:
                reply["partial"] = True
        return reply | {"source": self.text(start, end)}


def passages(index: Index, hits: Iterable[RankedChunk]) -> list[Passage]:
    """Search hits as passages that neither overlap nor repeat a text, the most useful first."""
    found: list[Passage] = []
    texts: set[str] = set()
    for hit in hits:
        passage = _passage(index, hit)
        if same := next((one for one in found if _overlap(one, passage)), None):
            inside = (n for n in passage.matching_lines if same.first_line <= n <= same.last_line)
            same.matching_lines = sorted({*same.matching_lines, *inside})
        elif (text := passage.text(passage.first_line, passage.last_line)) not in texts:
            passage.score *= SAME_FILE_DECAY ** sum(one.file == passage.file for one in found)
            texts.add(text)
            found.append(passage)
    for passage in found[LEADING_PASSAGES:]:
        passage.drop_doc_comment()
        if passage.symbol and passage.symbol.kind in VALUE_KINDS:
            passage.score *= VALUE_FACTOR
    for passage in found:
        if passage.last_line - passage.first_line + 1 < FEWEST_LINES:
            _widen(passage, [one for one in found if one.file == passage.file])
    return sorted(found, key=lambda one: -one.score)


def _widen(passage: Passage, in_file: Sequence[Passage]) -> None:
    """A line or two say little without their surroundings."""
    above = (one.last_line + 1 for one in in_file if one.last_line < passage.first_line)
    below = (one.first_line - 1 for one in in_file if one.first_line > passage.last_line)
    first = max(1, passage.first_line - FEWEST_LINES, *above)
    last = min(len(passage.file_lines), passage.last_line + FEWEST_LINES, *below)
    filled = [n for n in range(first, last + 1) if passage.file_lines[n - 1].strip()]
    if filled:
        passage.first_line, passage.last_line = filled[0], filled[-1]


def _passage(index: Index, hit: RankedChunk) -> Passage:
    file = hit.file
    first, last, chunks = hit.start_line, hit.end_line, index.chunks(file)
    position = next((chunk.symbol for chunk in chunks if chunk.start_line == first), None)
    symbol = None if position is None else index.symbols(file)[position]
    if symbol:
        inner = (one for one in chunks if symbol.first_line <= one.start_line <= symbol.end_line)
        # The members of a class are passages of their own, so its chunk stays as it is.
        if all(chunk.symbol == position for chunk in inner):
            first, last = min(first, symbol.first_line), min(symbol.end_line, file.line_count)
    matching = sorted(line for line in hit.matching_lines if first <= line <= last)
    return Passage(file, symbol, first, last, hit.score, matching, index.lines(file))


def _overlap(one: Passage, other: Passage) -> bool:
    apart = one.last_line < other.first_line or other.last_line < one.first_line
    return one.file.id == other.file.id and not apart
