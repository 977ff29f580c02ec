"""Show why a chunk was found, in few characters."""

from kundun_search.chunks import Passage
from kundun_search.question import Question
from kundun_search.terms import term_list, terms_of

SNIPPET_LINES = 3
LINE_CHARACTERS = 160
LEAD_CHARACTERS = 50


def matching_lines(passage: Passage, question: Question) -> dict[int, set[bytes]]:
    """The numbers of the lines that hold some of the question, with the pieces that each holds."""
    wanted = {term.encode() for term in (*question.terms, *question.variants)}
    lines = list(enumerate(passage.lines, passage.start_line))
    found = {n: held for n, line in lines if (held := wanted.intersection(terms_of(line).split()))}
    # With no term in sight, the question was found as text: inside a word, or as punctuation.
    for literal in map(str.lower, question.literals if found else [question.text]):
        for number in (n for n, line in lines if literal and literal in line.lower()):
            found.setdefault(number, set()).add(literal.encode(errors="replace"))
    for number in question.frame_lines(passage.file):
        if passage.start_line <= number <= passage.end_line:
            found.setdefault(number, set())
    return dict(sorted(found.items()))


def snippet(passage: Passage, question: Question) -> str:
    """The few lines that together show the most of the question, each after its number."""
    found = matching_lines(passage, question)
    shown: dict[int, set[bytes]] = {}
    seen: set[bytes] = set()
    for number in question.frame_lines(passage.file) & found.keys():
        shown[number] = found.pop(number)
    while found and len(shown) < SNIPPET_LINES:
        best = max(found, key=lambda number: (len(found[number] - seen), len(found[number])))
        shown[best] = found.pop(best)
        seen |= shown[best]
    if not shown:
        symbol = passage.symbol
        named_here = symbol and passage.start_line <= symbol.start_line <= passage.end_line
        shown[symbol.start_line if symbol and named_here else passage.start_line] = set()
    lines = ((number, passage.lines[number - passage.start_line]) for number in sorted(shown))
    return "\n".join(numbered(n, line, _column(line, shown[n])) for n, line in lines)


def _column(line: str, pieces: set[bytes]) -> int:
    """Where in a long line the longest piece stands."""
    if len(line) <= LINE_CHARACTERS or not pieces:
        return 0
    piece = max(sorted(pieces), key=len).decode()
    if (column := line.lower().find(piece)) >= 0:
        return column
    # A stem or a word without its accents is not in the text as such.
    starts = range(0, len(line), LEAD_CHARACTERS)
    windows = ((at, line[at : at + 2 * LEAD_CHARACTERS]) for at in starts)
    return next((at for at, window in windows if piece in term_list(window)), 0)


def numbered(number: int, line: str, column: int) -> str:
    """A line after its number. A long one is cut to the part around `column`."""
    indent = len(line) - len(line.lstrip())
    line = line.rstrip()
    start = max(indent, min(column - LEAD_CHARACTERS, len(line) - LINE_CHARACTERS))
    end = start + LINE_CHARACTERS
    return f"{number}: {'…' * (start > indent)}{line[start:end]}{'…' * (end < len(line))}"
