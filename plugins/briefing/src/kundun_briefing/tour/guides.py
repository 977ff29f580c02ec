"""The documents that describe a project."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import File, Index
from kundun_briefing.budget import SEPARATOR, cost
from kundun_briefing.excerpts import Excerpt

DESIGN_NAME = re.compile(
    r"(?i)(?:^|/)(?:[\d_-]*(?:(?:project|code|system)[_-]?)?"
    r"(?:(architecture)|design|structure|overview|internals|hacking)(?:[_-]overview)?"
    r"|(architecture)/(?:readme|index|overview))\.(?:mdx?|markdown|rst|adoc|txt)$"
)
GUIDE_NAME = re.compile(
    r"(?i)(?:(?:\.github|\.claude|(?:dev/)?docs?)/)?"
    r"(agents|claude|copilot-instructions|develop\w*|contributing|readme)(?:\.\w+)?"
)
DESIGN_HEADING = re.compile(
    r"(?i)(#{1,4}) .{0,30}\b(?:architecture|structure|layout|organi[sz]ation)\b.{0,30}"
)
DEEPEST_PAGE, DEEPEST_VAGUE_PAGE = 3, 1  # in folders below the root
OPENING_CHARACTERS = 700  # of a guide, whose rest is seldom about the design


class Document(NamedTuple):
    file: File
    first_line: int
    last_line: int
    is_on_design: bool = True


def guides_of(index: Index, files: Sequence[File]) -> list[Document]:
    """Return what describes the project: a page on its design, such a section, then its guides."""
    docs = [file for file in files if file.role == "doc"]
    surest, vague = [], []
    for file in sorted(docs, key=lambda file: (_depth(file), file.path)):
        name = DESIGN_NAME.search(file.path)
        if name and any(name.groups()) and _depth(file) <= DEEPEST_PAGE:  # it says "architecture"
            surest.append(file)
        elif name and _depth(file) <= DEEPEST_VAGUE_PAGE:
            vague.append(file)
    guides = [file for file in docs if GUIDE_NAME.fullmatch(file.path)]
    guides.sort(key=lambda file: not file.path.lower().startswith("readme"))
    sections = [section for file in guides if (section := _design_section(index, file))]
    sections.sort(key=lambda section: section.last_line - section.first_line, reverse=True)
    return [
        *(Document(file, 1, file.line_count) for file in surest),
        *sections,
        *(Document(file, 1, file.line_count) for file in vague),
        *(Document(file, 1, file.line_count, is_on_design=False) for file in guides),
    ]


def _depth(file: File) -> int:
    return file.path.count("/")


def _design_section(index: Index, file: File) -> Document | None:
    first, level, is_code = 0, 0, False
    for number, line in enumerate(index.lines(file), 1):
        is_code ^= line.lstrip().startswith("```")
        if is_code:
            continue
        if first and re.match(rf"#{{1,{level}}} ", line):
            return Document(file, first, number - 1)
        if not first and (heading := DESIGN_HEADING.fullmatch(line)):
            first, level = number, len(heading[1])
    return Document(file, first, file.line_count) if first else None


def opening_of(index: Index, document: Document, room: int) -> Excerpt | None:
    """Return a document's start, without the badges and markup before its first words."""
    file, first, last, is_on_design = document
    room = room if is_on_design else min(room, OPENING_CHARACTERS)
    lines = index.lines(file)
    numbers = range(first, min(last, len(lines)) + 1)
    if first == 1:
        first = next((n for n in numbers if re.match(r"[\w*>]|\[(?!!)", lines[n - 1])), first)
    room -= cost(Excerpt(file.path, last, last, "", partial=True))
    shown = []
    for line in lines[first - 1 : last]:
        if (room := room - cost(line) + SEPARATOR) < 0:
            break
        shown.append(line)
    end = first + len(shown) - 1
    return Excerpt(file.path, first, end, "\n".join(shown), partial=end < last) if shown else None
