"""Recognise the code of an approach that a memory records as failed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kundun.api import FileChange, Project
from kundun_contracts.memories import MemoryRule

CODE = re.compile(r"^ {0,3}```[^\n`]*\n(.*?)```|`([^`\n]+)`", re.MULTILINE | re.DOTALL)
TOKEN = re.compile(r"\w+|\S")
PLAIN_NAME = re.compile(r"[\w$-]+(\(\))?|[\w.-]*/[\w./-]*")
CLAUSE_END = re.compile(r"[.;!?]\s|\n\n")
ADVICE = re.compile(
    r"^\W*(always |now |so |we (now )?)?(use|prefer|call)\b|\binstead\b(?! of)|\bthe fix\b",
    re.IGNORECASE,
)
RESEMBLANCE = 0.7  # of an approach's pairs of neighbouring tokens
FEWEST_PAIRS = 4
MOST_PARSES = 10  # further occurrences in one file are taken to be code


def failed_code(memory: MemoryRule) -> list[str]:
    """Return the tokens of the first code that a memory quotes, other than a path or the fix."""
    text = f"{memory.title}\n\n{memory.content}"
    prose = CODE.sub(lambda quoted: "_" * len(quoted[0]), text)
    places = {name for anchor in memory.anchors for name in anchor}
    ends = [0, *(end.end() for end in CLAUSE_END.finditer(prose)), len(prose)]
    for start, end in pairwise(ends):
        for quoted in () if ADVICE.search(prose[start:end]) else CODE.finditer(text, start, end):
            code = (quoted[1] or quoted[2] or "").strip()
            if code and not PLAIN_NAME.fullmatch(code) and code.removesuffix("()") not in places:
                return TOKEN.findall(code)
    return []


def reintroductions(project: Project, tokens: Sequence[str], change: FileChange) -> Iterator[int]:
    """Yield the added lines that bring the code back, in any layout.

    Code that only moved within its file, or that stands in a comment, does not count.
    """
    places = _in_code(project, tokens, change.path, change.text)
    if places and len(places) > len(_in_code(project, tokens, change.path, change.old_text)):
        added = dict(change.added_lines)
        firsts = (next((line for line in lines if line in added), 0) for lines in places)
        yield from filter(None, dict.fromkeys(firsts))


def _in_code(project: Project, tokens: Sequence[str], path: str, text: str) -> list[range]:
    """Return the lines of each occurrence.

    One is in a comment if the code is the same without it.
    """
    if not all(token in text for token in tokens):
        return []
    found = list(TOKEN.finditer(text))
    words, languages = [token[0] for token in found], project.languages
    spans = [
        (found[at].start(), found[at + len(tokens) - 1].end())
        for at, word in enumerate(words)
        if word == tokens[0] and words[at : at + len(tokens)] == tokens
    ]
    code = languages.tokens(path, text) if spans else []
    return [
        range(text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 2)
        for number, (start, end) in enumerate(spans)
        if number >= MOST_PARSES or languages.tokens(path, text[:start] + text[end:]) != code
    ]


def resemblance(tokens: Sequence[str], change: FileChange) -> int | None:
    """Return the added line most like the code, if the added lines together have most of it."""
    wanted = set(pairwise(tokens))
    if len(wanted) < FEWEST_PAIRS:
        return None
    shared = {n: wanted & set(pairwise(TOKEN.findall(line))) for n, line in change.added_lines}
    if len(set().union(*shared.values())) < RESEMBLANCE * len(wanted):
        return None
    return max(shared, key=lambda number: len(shared[number]))
