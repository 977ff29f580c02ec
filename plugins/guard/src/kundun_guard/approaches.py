"""Recognise the code of an approach that a memory records as failed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kundun.api import FileChange, Project, Reply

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


def failed_code(memory: Reply) -> list[str]:
    """The tokens of the first code that a memory quotes, other than a place or the remedy."""
    text = f"{memory['title']}\n\n{memory['content']}"
    prose = CODE.sub(lambda quoted: "_" * len(quoted[0]), text)
    places = {
        anchor.get(key)
        for anchor in memory.get("anchors", ())
        for key in ("relativePath", "symbol")
    }
    ends = [0, *(end.end() for end in CLAUSE_END.finditer(prose)), len(prose)]
    for start, end in pairwise(ends):
        for quoted in () if ADVICE.search(prose[start:end]) else CODE.finditer(text, start, end):
            code = (quoted[1] or quoted[2] or "").strip()
            if code and not PLAIN_NAME.fullmatch(code) and code.removesuffix("()") not in places:
                return TOKEN.findall(code)
    return []


def reintroductions(project: Project, tokens: Sequence[str], change: FileChange) -> Iterator[int]:
    """The added lines that bring the code back, in any layout.

    Code that only moved within its file, or that stands in a comment, does not count.
    """
    if not all(token in change.text for token in tokens):
        return
    numbered = [
        (token, number)
        for number, line in enumerate(change.text.split("\n"), 1)
        for token in TOKEN.findall(line)
    ]
    words, added = [token for token, _ in numbered], dict(change.added_lines)
    lines = [
        min(touched)
        for at, word in enumerate(words)
        if word == tokens[0] and words[at : at + len(tokens)] == tokens
        if (touched := [number for _, number in numbered[at : at + len(tokens)] if number in added])
    ]

    def occurrences(text: str) -> int:
        code = "".join(project.languages.tokens(change.path, text)) if text else ""
        return "".join(code.split()).count("".join(tokens))

    if lines and occurrences(change.text) > occurrences(change.old_text):
        yield from dict.fromkeys(lines)


def resemblance(tokens: Sequence[str], change: FileChange) -> int | None:
    """The added line most like the code, if the added lines together have most of it."""
    wanted = set(pairwise(tokens))
    if len(wanted) < FEWEST_PAIRS:
        return None
    shared = {n: wanted & set(pairwise(TOKEN.findall(line))) for n, line in change.added_lines}
    if len(set().union(*shared.values())) < RESEMBLANCE * len(wanted):
        return None
    return max(shared, key=lambda number: len(shared[number]))
