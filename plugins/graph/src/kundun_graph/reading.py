"""`kundun read`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from kundun.api import (
    CodeContext,
    CodeContextResult,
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
from kundun_graph.parameters import ReadParameters
from kundun_graph.rendering import finding_line, memory_line, task_line
from kundun_graph.spelling import is_loose_match

ROOM_FOR_THE_REST = 1_000
ROOM_FOR_KEYS = 200
MAX_TARGETS = 40
ROOM_FOR_A_HEAD = 500  # of a target that has to be read again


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
    overloads: Sequence["Source"] = ()


class Miss(NamedTuple):
    """One of several targets that could not be read. `error` is as a failed reply has it."""

    target: str
    error: Any


class Sources(NamedTuple):
    results: Sequence[Source | Miss]


class Knowledge:
    """What is known about each target. Text tells a document's passage with the first alone."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._known: dict[tuple[Span, ...], CodeContextResult] = {}
        self._told: list[object] = []

    def about(self, *spans: Span) -> CodeContextResult:
        if spans not in self._known:
            known = self.project.ask(CodeContext(spans))
            passages = known.extra.get("documents")
            if self.project.caller.wants_text and isinstance(passages, list):
                new = [passage for passage in passages if passage not in self._told]
                self._told += new
                known = msgspec.structs.replace(known, extra={**known.extra, "documents": new})
            self._known[spans] = known
        return self._known[spans]


def read_symbol(project: Project, given: ReadParameters) -> Source | Sources:
    room = None if project.caller.is_local else limits.REPLY_CHARACTERS - ROOM_FOR_THE_REST
    knowledge = Knowledge(project)
    if not given.targets:
        if given.target is None:
            raise InvalidArgument("`target` is required.", "Give it, or several as `targets`.")
        return _read(knowledge, given.target, given.offset, room)
    targets = list(dict.fromkeys(filter(None, (given.target, *given.targets))))
    if len(targets) > MAX_TARGETS:
        raise InvalidArgument(f"There are {len(targets)} targets.", f"Give {MAX_TARGETS} at most.")
    if given.offset and len(targets) > 1:
        raise InvalidArgument("`offset` goes with one target.", "Read that one alone.")
    results = {target: _attempt(knowledge, target, given.offset, room) for target in targets}
    if room:  # as many as possible come whole, since each that is cut has to be read again
        shortest_first = sorted(targets, key=lambda target: _size(results[target]))
        for position, target in enumerate(shortest_first):
            waiting = len(targets) - position
            share = max(room - (waiting - 1) * ROOM_FOR_A_HEAD, room // waiting)
            if _size(results[target]) > share:
                results[target] = _attempt(knowledge, target, given.offset, share)
            room -= _size(results[target])
    return Sources(list(results.values()))


def _size(value: object) -> int:
    return len(to_json(to_reply(value)))


def _attempt(knowledge: Knowledge, target: str, offset: int, room: int | None) -> Source | Miss:
    try:
        return _read(knowledge, target, offset, room)
    except KundunError as error:
        return Miss(target, error.reply()["error"])


def _read(knowledge: Knowledge, target: str, offset: int, room: int | None) -> Source:
    """Read a target within so many characters. Of overloads, the longest holds the others."""
    project, index = knowledge.project, knowledge.project.index
    if line_range := index.line_range(target):
        file, first, last = line_range
        span = Span(file.path, None, first, last)
        known = knowledge.about(*_within(index, file, first, last))
        return _source(index, Location(file, None), span, known, offset, room)
    main, *others = _meant(project, target)
    known = knowledge.about(*(place.span for place in (main, *others)))
    overloads = []
    for other in () if offset else others:
        findings = CodeContextResult(diagnostics=known.diagnostics)
        share = room and room // (len(others) + 1)
        overloads.append(_source(index, other, other.span, findings, 0, share))
    room = room and max(room - _size(overloads), 1)
    read = _source(index, main, main.span, known, offset, room)
    return msgspec.structs.replace(read, overloads=tuple(overloads))


def _source(
    index: Index,
    place: Location,
    span: Span,
    known: CodeContextResult,
    offset: int,
    room: int | None,
) -> Source:
    file, symbol = place
    lines = index.lines(file)[span.start_line - 1 : span.end_line]
    if offset and offset >= len(lines):
        raise InvalidArgument(
            f"{place.target} has only {len(lines)} lines here.", "Give a smaller `offset`."
        )
    lines = lines[offset:]
    count = len(lines) if room is None else _fitting(lines, max(room - _size(known), room // 2))
    first = span.start_line + offset
    start_line = symbol.start_line if symbol else span.start_line
    is_cut = count < len(lines)
    return Source(
        relative_path=file.path,
        symbol=span.symbol,
        kind=symbol.kind if symbol else None,
        start_line=start_line,
        end_line=span.end_line,
        source_start_line=first if first != start_line else None,
        total=offset + len(lines) if is_cut else None,
        next_offset=offset + count if is_cut else None,
        source="\n".join(lines[:count]),
        related_memories=known.related_memories,
        related_tasks=known.related_tasks,
        diagnostics=[
            finding
            for finding in known.diagnostics
            if finding.relative_path == file.path
            if span.start_line <= finding.line <= span.end_line
        ],
        extra=known.extra,
    )


def _within(index: Index, file: File, first: int, last: int) -> list[Span]:
    """Return some lines under the name of each innermost definition there, or else of the file."""
    symbols = [s for s in index.symbols(file) if s.first_line <= last and first <= s.end_line]
    holders = {symbol.parent for symbol in symbols}
    names: list[str | None] = [s.qualified_name for s in symbols if s.qualified_name not in holders]
    return [Span(file.path, name, first, last) for name in names or [None]]


def _meant(project: Project, target: str) -> list[Location]:
    """Return what a target names, and then its other overloads.

    Prototypes in other files do not make it ambiguous.
    """
    found = _located(project, target)
    symbols = [match.symbol for match in found if match.symbol]
    defined = [match for match in found if match.symbol and match.symbol.has_body]
    is_one_thing = len({(s.namespace, s.qualified_name, s.kind) for s in symbols}) == 1
    if is_one_thing and defined and (len(defined) == 1 or _are_overloads(project, defined)):
        main = max(defined, key=lambda match: match.span.end_line - match.span.start_line)
    else:
        main = _only_one(project, target, found)
        defined = [main]
    targets = {match.target for match in defined}
    return [main, *(match for match in found if match != main and match.target in targets)]


def _located(project: Project, target: str) -> list[Location]:
    """Return what a target names. The graph is slow to import, and plain code needs none."""
    with suppress(KundunError):
        if not is_loose_match(target, code := project.index.locate(target)):
            return code
    from kundun_graph.targets import located

    return located(project, target)


def _are_overloads(project: Project, places: list[Location]) -> bool:
    """Return whether definitions are one function, though a partial class may spread it."""
    from kundun_graph.cache import graph_of

    with graph_of(project) as graph:
        found = [definition for place in places for definition in graph.definitions(place)]
    is_one_name = len({definition.key for definition in found}) == 1
    return is_one_name and all(
        definition.is_callable and definition.unit.rules.overloads for definition in found
    )


def _only_one(project: Project, target: str, found: list[Location]) -> Location:
    with suppress(NotFound):
        return project.index.locate_one(target)
    if len(found) == 1:  # a route
        return found[0]
    raise KundunError(
        f"`{target[:80]}` has {len(found)} handlers.",
        f"Choose one: {', '.join(handler.target for handler in found)}.",
        code="ambiguous_target",
    )


def _fitting(lines: list[str], room: int) -> int:
    """Return how many whole lines there is room for, and at least one."""
    room -= ROOM_FOR_KEYS
    for count, line in enumerate(lines):
        if (room := room - len(to_json(line))) < 0:
            return max(count, 1)
    return len(lines)


def render(read: Source | Sources) -> str:
    results = read.results if isinstance(read, Sources) else [read]
    return "\n\n".join(_render_target(result, is_alone=len(results) == 1) for result in results)


def _render_target(read: Source | Miss, *, is_alone: bool) -> str:
    if isinstance(read, Miss):
        return f"{read.target}: {read.error['message']}"
    parts = sorted([read, *read.overloads], key=lambda part: (part.relative_path, part.start_line))
    return "\n\n".join(_render_one(part, takes_offset=is_alone and part is read) for part in parts)


def _render_one(read: Source, *, takes_offset: bool) -> str:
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
    if more and not takes_offset:
        more = f"For more, read {read.relative_path}:{last + 1}-{read.end_line}."
    return "\n".join(filter(None, [place, read.source, more, context and f"\n{context}"]))
