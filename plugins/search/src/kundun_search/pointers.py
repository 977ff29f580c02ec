"""Lines that a question points at: a definition by name, a literal, a frame of a stack trace."""

from collections.abc import Iterator
from itertools import takewhile
from math import log
from operator import eq
from typing import NamedTuple

from kundun.api import File, Index
from kundun_search import weights
from kundun_search.postings import all_of, files_with, phrase_of
from kundun_search.question import Name, Question
from kundun_search.shortlist import Shortlist
from kundun_search.terms import term_list
from kundun_search.traces import Frame

MOST_DEFINITIONS = 200
LITERAL_FILES = 12
LONE_LITERAL_FILES = 2_000
LITERAL_LINES = 20  # in one file
LESSER_KINDS = {"variable", "field", "property", "namespace", "module"}


class Pointer(NamedTuple):
    file_id: int
    line: int
    signal: str
    value: float


def pointers(index: Index, question: Question, shortlist: Shortlist) -> Iterator[Pointer]:
    terms = shortlist.terms

    def share(text: str) -> float:
        """How much of the question this piece is. All of it, where it has no terms: `g`."""
        return min(1, sum(terms.get(term, 0) for term in set(term_list(text)))) if terms else 1

    for name in question.names:
        if value := share(f"{name.holder} {name.name}"):
            yield from _definitions(index, name, value)
    for literal in question.literals:
        if value := share(literal):
            yield from _literals(index, literal, value, shortlist)
    yield from _frames(index, question.frames)


def _definitions(index: Index, wanted: Name, share: float) -> Iterator[Pointer]:
    entries = index.symbol_entries(wanted.name)
    entries.sort(key=lambda e: (e.parent != wanted.holder, e.start_line - e.end_line))
    for _, file_id, _, name, kind, parent, start, end, *_ in entries[:MOST_DEFINITIONS]:
        # Of two definitions with one name, the longer is more often the one that is meant.
        value = weights.DEFINITION * share * (1 + log(1 + end - start) / 10)
        if name != wanted.name:  # in another letter case
            value /= 2
        if kind in LESSER_KINDS:
            value /= 2
        if wanted.holder and parent.rpartition(".")[2].lower() == wanted.holder.lower():
            value *= 2
        yield Pointer(file_id, start, "definition", value)


def _literals(index: Index, literal: str, share: float, shortlist: Shortlist) -> Iterator[Pointer]:
    """Only the most promising files with the literal's terms in a row are read."""
    holders = files_with(index.db, "search_text", phrase_of(term_list(literal)))
    most = LONE_LITERAL_FILES if share > 0.9 else LITERAL_FILES
    found = 0
    for file in filter(None, map(index.file_by_id, shortlist.best(most, holders))):
        lines = list(_lines_with(index.text(file).lower(), literal.lower()))
        yield from (Pointer(file.id, line, "literal", weights.LITERAL * share) for line in lines)
        if (found := found + bool(lines)) == LITERAL_FILES:
            return


def _lines_with(text: str, literal: str) -> Iterator[int]:
    line = 1
    for before in text.split(literal, LITERAL_LINES)[:-1]:
        line += before.count("\n")
        yield line


def _frames(index: Index, trace: list[Frame]) -> Iterator[Pointer]:
    value = weights.INNERMOST_FRAME
    for frame in trace:
        files = [file for file in _files_at(index, frame.path) if frame.line <= file.line_count]
        yield from (Pointer(file.id, frame.line, "stackFrame", value) for file in files)
        value *= weights.OUTER_FRAME if files else 1


def _files_at(index: Index, path: str) -> list[File]:
    """A trace comes from another machine, so the files that share the longest end of the path.

    A bare name in common is not enough where both paths go on: that is some library's file.
    """
    theirs = path.split("/")[::-1]
    best: dict[int, list[File]] = {}
    for file in _files_ending(index, f"/{theirs[0].lower()}"):
        ours = file.path.split("/")[::-1]
        shared = sum(takewhile(bool, map(eq, ours, theirs)))
        if shared >= min(2, len(ours), len(theirs)):
            best.setdefault(shared, []).append(file)
    return best[max(best)] if best else []


def named_files(index: Index, question: Question) -> set[int]:
    return {file.id for name in question.file_names for file in _files_ending(index, name)}


def _files_ending(index: Index, tail: str) -> Iterator[File]:
    """Like `Index.files_ending`, but it looks at only the paths that have the tail's terms."""
    holders = files_with(index.db, "search_paths", all_of(term_list(tail)))
    files = filter(None, map(index.file_by_id, holders))
    return (file for file in files if f"/{file.path.lower()}".endswith(tail))
