"""A file's passages, with what a search needs of them whatever the query."""

from functools import cached_property
from itertools import pairwise

from kundun.api import File, Index, Project, Reference, Symbol
from kundun_search.passages import CALLABLE_KINDS, Passage, part_at
from kundun_search.rows import NO_SYMBOL, read_bounds

KEPT_OUTLINES = 400
MOST_NAMESAKES = 3
# BM25's k1 and b, and the length of a usual passage in terms
K1, B, USUAL_TERMS = 1.2, 0.55, 120


class Outline:
    """Passages and symbols go by their positions in the file.

    A first search opens a dozen long files, so nothing is computed here until it is needed.
    """

    def __init__(self, index: Index, file: File) -> None:
        self.symbols = index.symbols(file)
        self.bounds, self.name_ends = read_bounds(index.db, file.id)
        # How often a term must stand in each passage to give half of its share
        self.half_counts = [
            K1 * (1 - B + B * (end - start) / USUAL_TERMS)
            for start, end in pairwise([0, *self.bounds.term_ends])
        ]
        self._calls: list[tuple[int, int]] | None = None

    def passage(self, n: int) -> Passage:
        return Passage(self.bounds.start_lines[n], self.bounds.end_lines[n], self.symbol_of(n))

    def symbol_of(self, passage: int) -> Symbol | None:
        position = self.bounds.symbols[passage]
        return None if position == NO_SYMBOL else self.symbols[position]

    def is_function(self, passage: int) -> bool:
        symbol = self.symbol_of(passage)
        return symbol is not None and symbol.kind in CALLABLE_KINDS

    def passage_at(self, line: int) -> int:
        return part_at(self.bounds.start_lines, line)

    def passage_of_chunk(self, chunk: int) -> int:
        return part_at(self.bounds.first_chunks, chunk)

    def words_in_name(self, symbol: int) -> int:
        start = self.name_ends[symbol - 1] if symbol else 0
        return max(1, self.name_ends[symbol] - start - 1)  # one term is the whole name

    @cached_property
    def members(self) -> dict[str, list[int]]:
        """By a class's qualified name, the passages of its members."""
        members: dict[str, list[int]] = {}
        for passage, position in enumerate(self.bounds.symbols):
            if position != NO_SYMBOL:
                members.setdefault(self.symbols[position].parent, []).append(passage)
        return members

    @cached_property
    def by_member(self) -> dict[tuple[str, str], list[int]]:
        """By the lower-case names of a class and its member, the passages that define it."""
        passages: dict[tuple[str, str], list[int]] = {}
        for symbol in self.symbols:
            member = symbol.parent.rpartition(".")[2].lower(), symbol.name.lower()
            passages.setdefault(member, []).append(self.passage_at(symbol.start_line))
        return passages

    @cached_property
    def functions(self) -> dict[str, list[int]]:
        """By name, the passages of functions and methods."""
        functions: dict[str, list[int]] = {}
        for passage, position in enumerate(self.bounds.symbols):
            if self.is_function(passage):
                functions.setdefault(self.symbols[position].name, []).append(passage)
        return functions

    def calls(self, index: Index, file: File) -> list[tuple[int, int]]:
        """Return pairs of a passage and another that it calls, judged by name alone."""
        if self._calls is None:
            functions = self.functions
            pairs = {
                (self.passage_at(reference.line), callee)
                for reference in index.facts(file).references
                if reference.name in functions and reference.receiver in ("", Reference.SELF)
                if len(functions[reference.name]) <= MOST_NAMESAKES
                for callee in functions[reference.name]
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
