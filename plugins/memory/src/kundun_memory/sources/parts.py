"""Dividing a long note, so that each part arrives with its own code and goes stale with it."""

import re
from collections import Counter
from collections.abc import Iterator

from kundun.api import mask_secrets
from kundun_contracts.sources import Note
from kundun_memory.model import MEMORY_BYTES

WHOLE_CHARACTERS = 2_000  # what a hook can tell at once
PART_CHARACTERS = MEMORY_BYTES // 8  # room for four bytes a character, and for masks
FENCE_OR_HEADING = re.compile(
    r"^[ \t]*(?P<fence>```|~~~)(?![^\n]*`)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)"
    r"|^#{1,2}[ \t]+(?P<heading>.+)",
    re.MULTILINE,
)
ONLY_HEADINGS = re.compile(r"(?:\s*+(?:#++[ \t].*+|---++))*+\s*+")


def parts_of(note: Note, *, spans_lines: bool) -> Iterator[Note]:
    """Yield the parts that say anything. `spans_lines` is whether its lines are its file's."""
    sections = [(0, "", note.text)]
    if len(note.text) > WHOLE_CHARACTERS:
        sections = list(_sections(note.text))
    seen: Counter[str] = Counter()
    for offset, heading, section in sections:
        if ONLY_HEADINGS.fullmatch(section):
            continue
        for text in _pieces(section):
            seen[heading] += 1
            label = f"{heading} ({seen[heading]})".strip() if seen[heading] > 1 else heading
            yield note._replace(
                key=f"{note.key}#{label}" if label else note.key,
                title=f"{note.title}: {label}" if label else note.title,
                text=re.sub(r"\n{3,}", "\n\n", text).strip("\n"),
                line=note.line + offset if spans_lines else note.line,
            )


def _sections(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each section with the number of lines before it. The first has no heading."""
    start, lines, heading = 0, 0, ""
    headings = (found for found in FENCE_OR_HEADING.finditer(text) if found["heading"])
    for position, found in enumerate(headings):
        if position or found[0].startswith("##"):  # else it is the note's title
            yield lines, heading, text[start : found.start()]
            lines += text.count("\n", start, found.start())
            start, heading = found.start(), found["heading"].strip()
    yield lines, heading, text[start:]


def _pieces(text: str) -> Iterator[str]:
    """Yield a text in pieces that fit a memory, ending at a line's end where there is one."""
    if len(text) > PART_CHARACTERS:
        text = mask_secrets(text)  # half of a secret would not be recognised
    start = 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        end = text.rfind("\n", start + PART_CHARACTERS // 2, limit) + 1 or limit
        yield text[start:end]
        start = end
    if text[start:].strip():
        yield text[start:]
