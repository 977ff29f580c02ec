"""Replies as text for a terminal."""

from typing import Any

from kundun.api import Reply, count_of, outline, table, to_reply


def overview(result: object) -> str:
    """An outline in which each memory, task, commit or place takes one line."""
    return outline(_condensed(to_reply(result)))


def _condensed(value: Any) -> Any:
    if isinstance(value, list):
        return [_condensed(item) for item in value]
    if not isinstance(value, dict):
        return value
    return _line(value) or {_words(key): _condensed(item) for key, item in value.items()}


def _words(key: str) -> str:
    return "".join(f" {c.lower()}" if c.isupper() else c for c in key)


def _line(item: Reply) -> str | None:
    if "title" in item:
        marks = [item.get(key) for key in ("type", "outcome", "status", "priority")]
        marks += [item.get("stale") and "stale", item.get("openBlockers") and "waiting"]
        text = " ".join((item.get("content") or item.get("lastNote") or "").split())
        headline = f"#{item['id']} {item['title']} ({', '.join(filter(None, marks))})"
        return f"{headline}: {text}" if text else headline
    if "sha" in item:
        return f"{item['sha']} {item['subject']}"
    if "relativePath" in item or "line" in item:
        place = (item.get("relativePath"), item.get("line") or item.get("startLine"))
        details = (item.get(key) for key in ("symbol", "status", "severity", "code", "message"))
        return " ".join([":".join(map(str, filter(None, place))), *filter(None, details)])
    return None


def _source(heading: str, text: str) -> str:
    return f"── {heading}\n{text}"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def context(reply: Reply) -> str:
    code = [
        _source(f"{_line(one)}{' (part)' if one.get('partial') else ''}", one["source"])
        for one in reply["code"]
    ]
    neighbours = [f"{one['target']}  {one['signature']}" for one in reply.get("neighbours", ())]
    return _paragraphs(*code, overview(reply | {"code": None, "neighbours": neighbours}))


def file_context(reply: Reply) -> str:
    file = reply["file"]
    facts = filter(None, (file["language"], file["role"], count_of(file["lineCount"], "line")))
    symbols = table(
        (
            f"{one.start_line}-{one.end_line}",
            one.kind,
            one.signature or ".".join(filter(None, (one.parent_symbol, one.name))),
        )
        for one in reply["symbols"]
    )
    return _paragraphs(
        f"{file['relativePath']} ({', '.join(facts)})",
        symbols,
        overview(reply | dict.fromkeys(("file", "symbols", "chunks"))),
        *(_source(f"{one.start_line}-{one.end_line}", one.content) for one in reply["chunks"]),
    )


def handoffs(reply: Reply) -> str:
    return _paragraphs(*map(_handoff, reply["handoffs"]))


def _handoff(one: Reply) -> str:
    heading = filter(None, (f"#{one['id']}", one["at"], one.get("branch"), one.get("client")))
    next_steps = one["nextSteps"] and f"Next: {one['nextSteps']}"
    return "\n".join(filter(None, ("  ".join(heading), one["summary"], next_steps)))


def rows(reply: Reply) -> str:
    cells = (
        [cell if cell is None else " ".join(str(cell).split()) for cell in row]
        for row in reply["rows"]
    )
    return table([reply["columns"], *cells])
