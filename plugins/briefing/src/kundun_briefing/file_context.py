"""One file: its outline, the chunks most worth reading, and what is known about it."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from kundun.api import (
    Chunk,
    CodeContext,
    CodeContextResult,
    File,
    Index,
    Location,
    Project,
    Reply,
    Symbol,
    timestamp,
    to_reply,
)
from kundun_briefing.excerpts import VALUE_KINDS
from kundun_briefing.parameters import FileParameters
from kundun_contracts.code import CodeSearch

CHUNK_CHARACTERS = 5_000
# Of a larger file the outline is what matters, unless a query asks for code.
SAMPLE_CHARACTERS = 2_000
CHUNK_OVERHEAD = 70  # its keys and line numbers
MOST_SIGNED = 100
WEIGHED_CHUNKS = 300
COUNTED_USERS = 50


class Outlined(NamedTuple):
    name: str
    kind: str
    start_line: int
    end_line: int
    signature: str = ""
    parent_symbol: str = ""


class Shown(NamedTuple):
    start_line: int
    end_line: int
    content: str
    symbol: str | None = None


def get_file_context(project: Project, given: FileParameters) -> Reply:
    index = project.index
    file = index.require_file(given.path)
    symbols = index.symbols(file)
    if not symbols and (extra := project.languages.missing_extra(file.language)):
        project.note(f"An outline needs this language's pack: install kundun-agent[{extra}].")
    # Further pages go on with the outline alone.
    request = CodeContext([Location(file, None).span])
    known = CodeContextResult() if given.offset else project.ask(request)
    reply = {
        "file": {
            "relativePath": file.path,
            "language": file.language,
            "role": file.role,
            "sizeBytes": file.size_bytes,
            "lineCount": file.line_count,
            "importanceScore": file.importance,
            "lastModifiedAt": timestamp(
                datetime.fromtimestamp(max(file.modified_ms, 0) / 1e3, UTC)
            ),
        },
        "symbols": _outline(file, symbols)[given.offset :],
        "chunks": [] if given.offset else _chunks(project, file, given.query, known),
    }
    return reply | {key: value for key, value in to_reply(known).items() if key not in reply}


def _is_small(file: File) -> bool:
    return file.size_bytes <= CHUNK_CHARACTERS


def _outline(file: File, symbols: Sequence[Symbol]) -> list[Outlined]:
    """The larger the file, the fewer signatures: first those of values go, then all."""

    def signature(one: Symbol) -> str:
        is_told = _is_small(file) or (one.kind not in VALUE_KINDS and len(symbols) <= MOST_SIGNED)
        return one.signature if is_told else ""

    return [
        Outlined(one.name, one.kind, one.start_line, one.end_line, signature(one), one.parent)
        for one in symbols
    ]


def _chunks(project: Project, file: File, query: str, known: CodeContextResult) -> list[Shown]:
    """The most useful that fit, in file order. A small file comes whole."""
    index = project.index
    lines, symbols, chunks = index.lines(file), index.symbols(file), index.chunks(file)
    asked, worth = _asked_for(project, file, query), _worth(index, file, known)
    candidates = [
        chunk for n, chunk in enumerate(chunks) if n < WEIGHED_CHUNKS or chunk.start_line in asked
    ]
    candidates.sort(key=lambda chunk: (asked.get(chunk.start_line, 0), worth(chunk)), reverse=True)
    shown: list[Shown] = []
    room = CHUNK_CHARACTERS if asked or _is_small(file) else SAMPLE_CHARACTERS
    for start, end, position in candidates:
        content = "\n".join(lines[start - 1 : end])
        name = None if position is None else symbols[position].qualified_name
        if len(content) + CHUNK_OVERHEAD <= room:
            room -= len(content) + CHUNK_OVERHEAD
            shown.append(Shown(start, end, content, name))
        elif not shown:  # the best is too long to come whole
            head = content[:room].rpartition("\n")[0] or content[:room]
            shown, room = [Shown(start, start + head.count("\n"), f"{head}…", name)], 0
    if len(shown) < len(chunks):
        project.note(
            f"These are {len(shown)} of {len(chunks):,} chunks. "
            "`read_symbol` gives any definition, and `query` picks other chunks."
        )
    return sorted(shown)


def _asked_for(project: Project, file: File, query: str) -> dict[int, float]:
    """The scores of the chunks that match a query, by their first line."""
    search = project.service(CodeSearch) if query.strip() else None
    hits = search.rank(query, 20, file.path) if search else []
    return {hit.start_line: hit.score for hit in hits if hit.file == file}


def _worth(
    index: Index, file: File, known: CodeContextResult
) -> Callable[[Chunk], tuple[bool, float]]:
    """Code with a memory or a finding leads; then comes what many files use and has substance."""
    symbols = index.symbols(file)
    anchors = (anchor for memory in known.related_memories for anchor in memory.anchors)
    remembered = {anchor.symbol for anchor in anchors if anchor.relative_path == file.path}
    flagged = [finding.line for finding in known.diagnostics]

    def worth(chunk: Chunk) -> tuple[bool, float]:
        noted = any(chunk.start_line <= line <= chunk.end_line for line in flagged)
        if chunk.symbol is None:
            return noted, 0
        symbol = symbols[chunk.symbol]
        if not chunk.start_line <= symbol.start_line <= chunk.end_line:  # the rest of a long one
            return noted, 0
        # Files that mention a common name are shared out among its definitions.
        namesakes = len(index.symbol_entries(symbol.name))
        users = len(index.files_mentioning(symbol.name)) / max(1, namesakes)
        substance = math.log(2 + chunk.end_line - symbol.start_line)
        value = math.log(2 + min(users, COUNTED_USERS)) * substance
        return noted or symbol.qualified_name in remembered, value

    return worth
