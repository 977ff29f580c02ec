"""`kundun read`."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from kundun.api import (
    CodeContext,
    File,
    Finding,
    Index,
    InvalidArgument,
    KundunError,
    Location,
    MemorySummary,
    NotFound,
    Project,
    Result,
    Span,
    TaskSummary,
    limits,
    next_page,
    outline,
    to_json,
    to_reply,
)
from kundun_contracts.documents import Passage
from kundun_graph.mentions import located
from kundun_graph.parameters import ReadParameters
from kundun_graph.rendering import finding_line, memory_line, task_line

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
    index = project.index
    if line_range := index.line_range(given.target):
        file, first, last = line_range
        symbol, span = None, Span(file.path, None, first, last)
        asked_about = _within(index, file, first, last)
    else:
        file, symbol = location = _meant(project, given.target)
        span, asked_about = location.span, [location.span]
    lines = index.lines(file)[span.start_line - 1 : span.end_line]
    if given.offset and given.offset >= len(lines):
        raise InvalidArgument(
            f"{given.target} has only {len(lines)} lines.", "Give a smaller `offset`."
        )
    known = project.ask(CodeContext(asked_about))
    lines = lines[given.offset :]
    taken = len(to_json(to_reply(known)))
    count = len(lines) if project.caller.is_local else _fitting(lines, taken)
    first = span.start_line + given.offset
    start_line = symbol.start_line if symbol else span.start_line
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
        diagnostics=[f for f in known.diagnostics if span.start_line <= f.line <= span.end_line],
        extra=known.extra,
    )


def _within(index: Index, file: File, first: int, last: int) -> list[Span]:
    """Return some lines under the name of each innermost definition there, or else of the file."""
    symbols = [s for s in index.symbols(file) if s.first_line <= last and first <= s.end_line]
    holders = {symbol.parent for symbol in symbols}
    names: list[str | None] = [s.qualified_name for s in symbols if s.qualified_name not in holders]
    return [Span(file.path, name, first, last) for name in names or [None]]


def _meant(project: Project, target: str) -> Location:
    """Return what a target names. Prototypes in other files do not make it ambiguous."""
    found = located(project, target)
    symbols = [match.symbol for match in found if match.symbol]
    defined = [match for match in found if match.symbol and match.symbol.has_body]
    is_one_thing = len({(s.namespace, s.qualified_name, s.kind) for s in symbols}) == 1
    if is_one_thing and len(defined) == 1:
        return defined[0]
    with suppress(NotFound):
        return project.index.locate_one(target)
    if len(found) == 1:  # a route
        return found[0]
    raise KundunError(
        f"`{target[:80]}` has {len(found)} handlers.",
        f"Choose one: {', '.join(handler.target for handler in found)}.",
        code="ambiguous_target",
    )


def _fitting(lines: list[str], taken: int) -> int:
    """Return how many whole lines a reply has room for, and at least one."""
    room = max(limits.REPLY_CHARACTERS - taken, limits.REPLY_CHARACTERS // 2) - ROOM_FOR_THE_REST
    for count, line in enumerate(lines):
        if (room := room - len(to_json(line))) < 0:
            return max(count, 1)
    return len(lines)


def render(read: Source) -> str:
    first = read.source_start_line or read.start_line
    last = first + read.source.count("\n")
    place = f"{read.relative_path}:{first}-{last}"
    extra = dict(read.extra)
    passages: list[Passage] = []
    with suppress(KeyError, msgspec.ValidationError):  # another plugin may use this key its own way
        passages = msgspec.convert(extra["documents"], list[Passage])
        del extra["documents"]
    context = outline(
        {
            "Memories": list(map(memory_line, read.related_memories)),
            "Tasks": list(map(task_line, read.related_tasks)),
            "Findings": list(map(finding_line, read.diagnostics)),
            "Documents": [f"{p.relative_path}:{p.line} {p.text}" for p in passages],
            **extra,
        }
    )
    more = next_page(read.total, read.next_offset)
    return "\n".join(filter(None, [place, read.source, more, context and f"\n{context}"]))
