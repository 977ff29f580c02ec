"""One file: its outline, the chunks most worth reading, and what is known about it."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import msgspec

from kundun.api import (
    Chunk,
    CodeContext,
    CodeContextResult,
    File,
    Index,
    Location,
    Project,
    Symbol,
    page,
    timestamp,
)
from kundun_briefing.excerpts import VALUE_KINDS
from kundun_briefing.parameters import FileParameters
from kundun_briefing.results import FileContext, FileFacts, OutlineEntry, ShownChunk
from kundun_contracts.code import CodeSearch

CHUNK_CHARACTERS = 5_000
# Of a larger file the outline is what matters, unless a query asks for code.
SAMPLE_CHARACTERS = 2_000
CHUNK_OVERHEAD = 70  # its keys and line numbers
MOST_SIGNED = 100
WEIGHED_CHUNKS = 300
COUNTED_USERS = 50


def get_file_context(project: Project, given: FileParameters) -> FileContext:
    index = project.index
    file = index.require_file(given.path)
    symbols = index.symbols(file)
    if not symbols and (extra := project.languages.missing_extra(file.language)):
        project.note(f"An outline needs this language's pack: install kundun-agent[{extra}].")
    # Further pages go on with the outline alone.
    request = CodeContext([Location(file, None).span])
    known = CodeContextResult() if given.offset else project.ask(request)
    entries, next_offset = page(_outline(file, symbols), given.limit, given.offset)
    # As text, an outline must cost far less than the file, so code comes only when asked for.
    wants_code = given.query.strip() or not (project.caller.wants_text and symbols)
    chunks = _chunks(project, file, given.query, known) if wants_code and not given.offset else []
    modified = datetime.fromtimestamp(max(file.modified_ms, 0) / 1e3, UTC)
    return FileContext(
        file=FileFacts(
            file.path,
            file.language,
            file.role,
            file.size_bytes,
            file.line_count,
            file.importance,
            timestamp(modified),
        ),
        symbols=entries,
        chunks=chunks,
        total=len(symbols) if next_offset else None,
        next_offset=next_offset,
        **msgspec.structs.asdict(known),
    )


def _is_small(file: File) -> bool:
    return file.size_bytes <= CHUNK_CHARACTERS


def _outline(file: File, symbols: Sequence[Symbol]) -> list[OutlineEntry]:
    """Return the definitions. A larger file loses the signatures of values, and then all."""

    def signature(symbol: Symbol) -> str:
        is_told = _is_small(file) or (
            symbol.kind not in VALUE_KINDS and len(symbols) <= MOST_SIGNED
        )
        return symbol.signature if is_told else ""

    return [
        OutlineEntry(
            symbol.name,
            symbol.kind,
            symbol.start_line,
            symbol.end_line,
            signature(symbol),
            symbol.parent,
        )
        for symbol in symbols
    ]


def _chunks(project: Project, file: File, query: str, known: CodeContextResult) -> list[ShownChunk]:
    """Return the most useful chunks that fit, in file order. A small file comes whole."""
    index = project.index
    lines, symbols, chunks = index.lines(file), index.symbols(file), index.chunks(file)
    asked, worth = _asked_for(project, file, query), _worth(index, file, known)
    candidates = [
        chunk for n, chunk in enumerate(chunks) if n < WEIGHED_CHUNKS or chunk.start_line in asked
    ]
    candidates.sort(key=lambda chunk: (asked.get(chunk.start_line, 0), worth(chunk)), reverse=True)
    shown: list[ShownChunk] = []
    room = CHUNK_CHARACTERS if asked or _is_small(file) else SAMPLE_CHARACTERS
    for start, end, position in candidates:
        content = "\n".join(lines[start - 1 : end])
        name = None if position is None else symbols[position].qualified_name
        if len(content) + CHUNK_OVERHEAD <= room:
            room -= len(content) + CHUNK_OVERHEAD
            shown.append(ShownChunk(start, end, content, name))
        elif not shown:  # the best is too long to come whole
            head = content[:room].rpartition("\n")[0] or content[:room]
            shown, room = [ShownChunk(start, start + head.count("\n"), f"{head}…", name)], 0
    if len(shown) < len(chunks):
        project.note(
            f"These are {len(shown)} of {len(chunks):,} chunks. "
            "`read_symbol` gives any definition, and `query` picks other chunks."
        )
    return sorted(shown)


def _asked_for(project: Project, file: File, query: str) -> dict[int, float]:
    """Return the scores of the chunks that match a query, by their first line."""
    search = project.service(CodeSearch) if query.strip() else None
    hits = search.rank(query, 20, file.path).passages if search else []
    scores: dict[int, float] = {}
    chunks = project.index.chunks(file) if hits else []
    for hit in (hit for hit in hits if hit.file == file):
        lines = hit.matching_lines() or [hit.start_line]
        for start, end, _ in chunks:
            if any(start <= line <= end for line in lines):
                scores.setdefault(start, hit.score)
    return scores


def _worth(
    index: Index, file: File, known: CodeContextResult
) -> Callable[[Chunk], tuple[bool, float]]:
    """Return a sort key: code with a memory or finding, then long code that many files use."""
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
