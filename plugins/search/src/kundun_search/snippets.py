"""Show why a passage was found, in few characters."""

import math
from collections.abc import Iterable, Mapping

from kundun.api import Index
from kundun_search.pointers import MOST_LITERALS
from kundun_search.query import Query
from kundun_search.ranking import Ranked
from kundun_search.terms import term_list, terms_by_line

SNIPPET_LINES = 3
LITERAL_SHARE = 0.05
LINE_CHARACTERS = 160
LEAD_CHARACTERS = 50


def matching_lines(
    index: Index, ranked: Ranked, query: Query, shares: Mapping[str, float]
) -> dict[int, set[str]]:
    """Return the numbers of the lines that hold some of the query, with the pieces in each."""
    first, last, _ = ranked.passage
    lines = list(enumerate(ranked.passage.lines_in(index.lines(ranked.file)), first))
    found = terms_by_line(lines, shares.keys())
    # With no term in sight, the query was found as text: inside a word, or as punctuation.
    for literal in map(str.lower, query.literals[:MOST_LITERALS] if found else [query.text]):
        for number in (n for n, line in lines if literal and literal in line.lower()):
            found.setdefault(number, set()).add(literal)
    for number in query.frame_lines(ranked.file):
        if first <= number <= last:
            found.setdefault(number, set())
    return found


def telling_lines(
    index: Index, ranked: Ranked, query: Query, shares: Mapping[str, float]
) -> list[int]:
    """Return the matching lines, without those that hold only the commonest words of a report."""
    worth = {
        n: _worth(held, shares) for n, held in matching_lines(index, ranked, query, shares).items()
    }
    least = max(worth.values(), default=0) * query.length / 2
    frames = query.frame_lines(ranked.file)
    return sorted(n for n, value in worth.items() if value >= least or n in frames)


def _worth(pieces: Iterable[str], shares: Mapping[str, float]) -> float:
    return math.fsum([shares.get(piece, LITERAL_SHARE) for piece in pieces])


def snippet(index: Index, ranked: Ranked, query: Query, shares: Mapping[str, float]) -> str:
    """Return the few lines that together show the most of the query, each after its number."""
    found = dict(sorted(matching_lines(index, ranked, query, shares).items()))
    shown = {n: found.pop(n) for n in query.frame_lines(ranked.file) & found.keys()}
    seen: set[str] = set()
    while found and len(shown) < SNIPPET_LINES:
        best = max(found, key=lambda n: (_worth(found[n] - seen, shares), len(found[n])))
        shown[best] = found.pop(best)
        seen |= shown[best]
    if not shown:
        first, last, symbol = ranked.passage
        shown[symbol.start_line if symbol and first <= symbol.start_line <= last else first] = set()
    lines = index.lines(ranked.file) or [""]
    return "\n".join(
        numbered(n, lines[n - 1], _column(lines[n - 1], shown[n])) for n in sorted(shown)
    )


def _column(line: str, pieces: set[str]) -> int:
    """Return where in a long line the longest piece stands."""
    if len(line) <= LINE_CHARACTERS or not pieces:
        return 0
    piece = max(sorted(pieces), key=len)
    if (column := line.lower().find(piece)) >= 0:
        return column
    # A stem or a word without its accents is not in the text as such.
    starts = range(0, len(line), LEAD_CHARACTERS)
    windows = ((at, line[at : at + 2 * LEAD_CHARACTERS]) for at in starts)
    return next((at for at, window in windows if piece in term_list(window)), 0)


def numbered(number: int, line: str, column: int) -> str:
    """Return a line after its number. A long one is cut to the part around `column`."""
    indent = len(line) - len(line.lstrip())
    line = line.rstrip()
    start = max(indent, min(column - LEAD_CHARACTERS, len(line) - LINE_CHARACTERS))
    end = start + LINE_CHARACTERS
    before, after = "…" if start > indent else "", "…" if end < len(line) else ""
    return f"{number}: {before}{line[start:end]}{after}"
