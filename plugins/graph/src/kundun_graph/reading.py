"""`kundun read`."""

from typing import Any

from kundun.api import (
    CodeContext,
    Index,
    InvalidArgument,
    Location,
    Project,
    limits,
    outline,
    to_json,
)
from kundun_graph.knowledge import finding_line, memory_line, task_line
from kundun_graph.parameters import ReadParameters

CONTEXT_KEYS = ("relatedMemories", "relatedTasks", "diagnostics")
ROOM_FOR_THE_REST = 1_000


def read_symbol(project: Project, given: ReadParameters) -> dict[str, Any]:
    location = _meant(project.index, given.target)
    file, symbol, span = location.file, location.symbol, location.span
    lines = project.index.lines(file)[span.start_line - 1 : span.end_line]
    if given.offset and given.offset >= len(lines):
        raise InvalidArgument(
            f"{location.target} has only {len(lines)} lines.", "Give a smaller `offset`."
        )
    shares = project.gather(CodeContext([span]))
    context = {key: shares.get(key, []) for key in CONTEXT_KEYS} | shares
    lines = lines[given.offset :]
    count = len(lines) if project.caller.is_local else _fitting(lines, len(to_json(context)))
    first = span.start_line + given.offset
    reply: dict[str, Any] = {"relativePath": file.path}
    if symbol:
        reply |= {"symbol": symbol.qualified_name, "kind": symbol.kind}
    start_line = symbol.start_line if symbol else 1
    reply |= {"startLine": start_line, "endLine": span.end_line}
    if first != start_line:
        reply["sourceStartLine"] = first
    if count < len(lines):
        reply |= {"total": given.offset + len(lines), "nextOffset": given.offset + count}
    return reply | {"source": "\n".join(lines[:count])} | context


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


def render(reply: dict[str, Any]) -> str:
    first = reply.get("sourceStartLine", reply["startLine"])
    place = f"{reply['relativePath']}:{first}-{reply['endLine']}"
    context = outline(
        {
            "Memories": list(map(memory_line, reply["relatedMemories"])),
            "Tasks": list(map(task_line, reply["relatedTasks"])),
            "Findings": list(map(finding_line, reply["diagnostics"])),
        }
    )
    return "\n".join(filter(None, [place, reply["source"], context and f"\n{context}"]))
