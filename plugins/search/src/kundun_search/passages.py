"""What a search ranks: whole definitions, and the chunks between them."""

from itertools import pairwise
from math import log
from typing import NamedTuple

from kundun.api import File, Index, Project, Reference, Symbol
from kundun_search.postings import bounds_of
from kundun_search.rows import chunk_at
from kundun_search.terms import term_list

# A longer definition is ranked in parts, so that a hit still points somewhere.
MOST_LINES = 200
# For a report, neighbours among so many best passages are returned as one hit.
JOINED_RANKS = 10
KEPT_OUTLINES = 400
MOST_NAMESAKES = 3
CALLABLE_KINDS = ("function", "method", "constructor", "procedure", "trigger")


class Passage(NamedTuple):
    """One or more chunks of a file. `first_chunk` and `last_chunk` are positions in it."""

    first_chunk: int
    last_chunk: int
    start_line: int
    end_line: int
    symbol: Symbol | None

    @property
    def is_callable(self) -> bool:
        return self.symbol is not None and self.symbol.kind in CALLABLE_KINDS


def passages_of(index: Index, file: File) -> list[Passage]:
    """Return a file's passages in order. An empty file has one, so its name can be found."""
    symbols = index.symbols(file)
    passages: list[Passage] = []
    for position, (start, end, number) in enumerate(index.chunks(file)):
        symbol = None if number is None else symbols[number]
        last = passages[-1] if passages else None
        if (
            last
            and last.symbol is symbol
            and last.is_callable
            and end - last.start_line < MOST_LINES
        ):
            passages[-1] = Passage(last.first_chunk, position, last.start_line, end, symbol)
        else:
            passages.append(Passage(position, position, start, end, symbol))
    return passages or [Passage(0, 0, 1, 1, None)]


class Outline:
    """A file's passages, with what a search needs of them whatever the query.

    ends:        the term position at which each passage ends.
    homes:       the passage of each symbol.
    names:       by term, the positions of the symbols whose name has it.
    part_counts: how many words each symbol's name has.
    by_member:   by the lower-case names of a class and its member, those symbols' positions.
    members:     by a class's qualified name, the passages of its members.
    functions:   by name, the passages of functions and methods.
    """

    def __init__(self, index: Index, file: File) -> None:
        self.passages = passages_of(index, file)
        self.symbols = index.symbols(file)
        chunk_ends, branches = bounds_of(index.db, file.id)
        self.ends = [chunk_ends[p.last_chunk] if chunk_ends else 0 for p in self.passages]
        self.lengths = [end - start for start, end in pairwise([0, *self.ends])]
        self.branching = [
            log(1 + sum(branches[first : last + 1])) / 3 for first, last, *_ in self.passages
        ]
        self._starts = [passage.start_line for passage in self.passages]
        self.homes = [self.passage_at(symbol.start_line) for symbol in self.symbols]
        self.part_counts: list[int] = []
        self.names: dict[str, list[int]] = {}
        self.by_member: dict[tuple[str, str], list[int]] = {}
        for position, symbol in enumerate(self.symbols):
            terms = term_list(symbol.name)
            self.part_counts.append(max(1, len(terms) - 1))  # one term is the whole name
            # A constructor is not named by each of the fields that it assigns.
            for term in () if symbol.is_assigned else set(terms):
                self.names.setdefault(term, []).append(position)
            member = symbol.parent.rpartition(".")[2].lower(), symbol.name.lower()
            self.by_member.setdefault(member, []).append(position)
        self.members: dict[str, list[int]] = {}
        self.functions: dict[str, list[int]] = {}
        for n, passage in enumerate(self.passages):
            if passage.symbol:
                self.members.setdefault(passage.symbol.parent, []).append(n)
            if passage.symbol and passage.is_callable:
                self.functions.setdefault(passage.symbol.name, []).append(n)
        self._calls: list[tuple[int, int]] | None = None

    def passage_at(self, line: int) -> int:
        return chunk_at(self._starts, line)

    def calls(self, index: Index, file: File) -> list[tuple[int, int]]:
        """Return pairs of a passage and another that it calls, judged by name alone."""
        if self._calls is None:
            pairs = {
                (self.passage_at(reference.line), callee)
                for reference in index.facts(file).references
                if reference.name in self.functions and reference.receiver in ("", Reference.SELF)
                if len(self.functions[reference.name]) <= MOST_NAMESAKES
                for callee in self.functions[reference.name]
            }
            self._calls = [(caller, callee) for caller, callee in pairs if caller != callee]
        return self._calls


class Outlines:
    """The outlines of the files that were searched last. A file id never changes its content."""

    def __init__(self, _: Project) -> None:
        self._known: dict[tuple[str, int], Outline] = {}

    def of(self, index: Index, file: File) -> Outline:
        key = (index.identity, file.id)
        outline = self._known.get(key)
        if outline is None:
            if len(self._known) >= KEPT_OUTLINES:
                self._known = {}
            outline = self._known[key] = Outline(index, file)
        return outline
