"""`kundun read`."""

from collections.abc import Sequence

from kundun.api import (
    CodeContext,
    Finding,
    Index,
    InvalidArgument,
    Location,
    MemorySummary,
    Project,
    Result,
    TaskSummary,
    limits,
    outline,
    to_json,
    to_reply,
)
from kundun_graph.knowledge import finding_line, memory_line, task_line
from kundun_graph.parameters import ReadParameters

ROOM_FOR_THE_REST = 1_000


class Source(Result, frozen=True, kw_only=True, omit_defaults=True):
    """Some lines, and what is known about them. `source_start_line` is the first that is shown."""

    relative_path: str
    symbol: str | None = None
    kind: str | None = None
    start_line: int
    end_line: int
    source_start_line: int | None = None
    total: int | None = None
    next_offset: int | None = None
    source: str
    related_memories: Sequence[MemorySummary]
    related_tasks: Sequence[TaskSummary]
    diagnostics: Sequence[Finding]


def read_symbol(project: Project, given: ReadParameters) -> Source:
    location = _meant(project.index, given.target)
    file, symbol, span = location.file, location.symbol, location.span
    lines = project.index.lines(file)[span.start_line - 1 : span.end_line]
    if given.offset and given.offset >= len(lines):
        raise InvalidArgument(
            f"{location.target} has only {len(lines)} lines.", "Give a smaller `offset`."
        )
    known = project.ask(CodeContext([span]))
    lines = lines[given.offset :]
    taken = len(to_json(to_reply(known)))
    count = len(lines) if project.caller.is_local else _fitting(lines, taken)
    first, start_line = span.start_line + given.offset, symbol.start_line if symbol else 1
    is_cut = count < len(lines)
    return Source(
        relative_path=file.path,
        symbol=span.symbol,
        kind=symbol.kind if symbol else None,
        start_line=start_line,
        end_line=span.end_line,
        source_start_line=first if first != start_line else None,
        total=given.offset + len(lines) if is_cut else None,
        next_offset=given.offset + count if is_cut else None,
        source="\n".join(lines[:count]),
        related_memories=known.related_memories,
        related_tasks=known.related_tasks,
        diagnostics=known.diagnostics,
        extra=known.extra,
    )


def _meant(index: Index, target: str) -> Location:
    """A definition is not made ambiguous by its prototypes in other files."""
    found = index.locate(target)
    symbols = [one.symbol for one in found if one.symbol]
    defined = [one for one in found if one.symbol and one.symbol.has_body]
    is_one_thing = len({(one.namespace, one.qualified_name, one.kind) for one in symbols}) == 1
    return defined[0] if is_one_thing and len(defined) == 1 else index.locate_one(target)


def _fitting(lines: list[str], taken: int) -> int:
    """How many whole lines a reply has room for, and at least one."""
    room = max(limits.REPLY_CHARACTERS - taken, limits.REPLY_CHARACTERS // 2) - ROOM_FOR_THE_REST
    for count, line in enumerate(lines):
        if (room := room - len(to_json(line))) < 0:
            return max(count, 1)
    return len(lines)


def render(read: Source) -> str:
    first = read.source_start_line or read.start_line
    place = f"{read.relative_path}:{first}-{read.end_line}"
    context = outline(
        {
            "Memories": list(map(memory_line, read.related_memories)),
            "Tasks": list(map(task_line, read.related_tasks)),
            "Findings": list(map(finding_line, read.diagnostics)),
            **read.extra,
        }
    )
    return "\n".join(filter(None, [place, read.source, context and f"\n{context}"]))
