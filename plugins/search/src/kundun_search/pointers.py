"""Files and lines that a query points at: by a stack frame, a route, a path or a literal."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from kundun.api import File, Index, Project
from kundun_contracts.routes import Routes
from kundun_search.postings import all_of, files_with, phrase_of
from kundun_search.query import Query
from kundun_search.shortlist import Shortlist
from kundun_search.terms import term_list
from kundun_search.traces import Frame, files_at

LITERAL_FILES = 12
LONE_LITERAL_FILES = 2_000
LITERAL_LINES = 20  # in one file
MOST_LITERALS = 8


class Pointer(NamedTuple):
    """Evidence for a signal: for the function of one of `names`, else a line, else the file."""

    file_id: int
    signal: str
    value: float
    line: int | None = None
    names: Set[str] = frozenset()


def pointers(
    index: Index, query: Query, terms: Mapping[str, float], shortlist: Shortlist
) -> Iterator[Pointer]:
    def share(text: str) -> float:
        """Return how much of the query a piece is. Where there are no terms, it is all."""
        return min(1, sum(terms.get(term, 0) for term in set(term_list(text)))) if terms else 1

    for literal in sorted(query.literals, key=share, reverse=True)[:MOST_LITERALS]:
        if value := share(literal):
            yield from _lines_holding(index, shortlist, literal, value)
    for name in query.file_names:
        files = list(_files_ending(index, name))
        yield from (Pointer(file.id, "namedFile", len(files) ** -0.5) for file in files)
    yield from _frames(index, query.frames)


def route_pointers(project: Project, query: Query) -> Iterator[Pointer]:
    routes = project.service(Routes) if query.requests else None
    handlers = routes.handlers("\n".join(query.requests), anonymous=True) if routes else []
    for file, symbol in handlers:
        yield Pointer(
            file.id, "route", len(handlers) ** -0.5, symbol.start_line if symbol else None
        )


def _lines_holding(
    index: Index, shortlist: Shortlist, literal: str, value: float
) -> Iterator[Pointer]:
    """Yield the lines that hold a text. Only likely files with its terms in a row are read."""
    holders = files_with(index.db, "search_text", phrase_of(term_list(literal)))
    most = LONE_LITERAL_FILES if value > 0.9 else LITERAL_FILES
    found = 0
    for file in filter(None, map(index.file_by_id, shortlist.best(most, holders))):
        lines = list(_lines_with(index.text(file).lower(), literal.lower()))
        yield from (Pointer(file.id, "literal", value, line) for line in lines)
        if lines:
            found += 1
        if found == LITERAL_FILES:
            return


def _lines_with(text: str, literal: str) -> Iterator[int]:
    line = 1
    for before in text.split(literal, LITERAL_LINES)[:-1]:
        line += before.count("\n")
        yield line


def _frames(index: Index, frames: Sequence[Frame]) -> Iterator[Pointer]:
    depth = 0
    for path, line, names in frames:
        files = files_at(_files_ending(index, f"/{path.rpartition('/')[2].lower()}"), path)
        for file in files:
            inner = 1 / (1 + depth)
            yield Pointer(file.id, "frameFile", inner / len(files))
            yield Pointer(file.id, "stackFrame", (1 + inner) / 2 / len(files), line, names)
        if files:
            depth += 1


def _files_ending(index: Index, tail: str) -> Iterator[File]:
    """Like `Index.files_ending`, but it looks at only the paths that have the tail's terms."""
    holders = files_with(index.db, "search_paths", all_of(term_list(tail)))
    paths = index.derived(__name__, index.paths)
    ending = (file_id for file_id in holders if f"/{paths[file_id].lower()}".endswith(tail))
    return filter(None, map(index.file_by_id, ending))
