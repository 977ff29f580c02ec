"""Results as text, for a terminal or a model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kundun.api import Reply, by_file, count_of, next_page, outline, table, to_reply

if TYPE_CHECKING:
    from collections.abc import Sequence

    from kundun_briefing.excerpts import Excerpt
    from kundun_briefing.results import Context, FileContext, OutlineEntry

# An outline has signatures while it stays within this share of its file, or these characters.
OUTLINE_SHARE, SHORT_OUTLINE = 0.27, 200


def overview(result: object) -> str:
    """Return an outline in which each memory, task, commit or place takes one line."""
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
        marks.append(item.get("provenance"))
        text = " ".join((item.get("content") or item.get("lastNote") or "").split())
        headline = f"#{item['id']} {item['title']} ({', '.join(filter(None, marks))})"
        return f"{headline}: {text}" if text else headline
    if "sha" in item:
        return f"{item['sha']} {item['subject']}"
    if "relativePath" in item or "line" in item:
        place = (item.get("relativePath"), item.get("line") or item.get("startLine"))
        keys = ("symbol", "status", "severity", "code", "message", "text")
        details = (item.get(key) for key in keys)
        return " ".join([":".join(map(str, filter(None, place))), *filter(None, details)])
    return None


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def context(result: Context) -> str:
    # A file's excerpts stay together, in the order of its best.
    code = by_file((excerpt.relative_path, _excerpt(excerpt)) for excerpt in result.code)
    extra = {key: _as_lines(value) for key, value in result.extra.items()}
    chain = "\n".join(extra.pop("chain", ()))
    # After a list of places, what to read next would be the first of them over again.
    is_list_of_places = any(not excerpt.source for excerpt in result.code)
    rest = {
        "memories": result.memories,
        "tasks": result.tasks,
        **extra,
        "neighbours": [f"{target}  {signature}" for target, signature in result.neighbours],
        "readNext": "" if is_list_of_places else ", ".join(result.read_next),
        "confidence": result.confidence,
    }
    return _paragraphs(chain, code, overview(rest))


def _as_lines(value: Any) -> Any:
    """Return a list with its steps, calls or folders as text. Other plugins' values stay."""
    if not isinstance(value, list):
        return value
    return [item.rendered() if hasattr(item, "rendered") else item for item in value]


def _excerpt(excerpt: Excerpt) -> str:
    name = excerpt.signature or excerpt.symbol or ""
    heading = f"{excerpt.start_line}-{excerpt.end_line} {name}".rstrip()
    if not excerpt.source:
        return heading
    return f"{heading}{' (part)' if excerpt.partial else ''}:\n{excerpt.source}"


def file_context(result: FileContext) -> str:
    file = result.file
    facts = filter(None, (file.language, file.role, count_of(file.line_count, "line")))
    lines = [_outline_line(entry, signed=True) for entry in result.symbols]
    if len("\n".join(lines)) > max(OUTLINE_SHARE * file.size_bytes, SHORT_OUTLINE):
        lines = [_outline_line(entry, signed=False) for entry in result.symbols]
    known = {"memories": result.related_memories, "tasks": result.related_tasks}
    return _paragraphs(
        "\n".join([f"{file.relative_path} ({', '.join(facts)})", *lines]),
        next_page(result.total, result.next_offset),
        overview({**known, "diagnostics": result.diagnostics, **result.extra}),
        *(f"{chunk.start_line}-{chunk.end_line}:\n{chunk.content}" for chunk in result.chunks),
    )


def _outline_line(entry: OutlineEntry, *, signed: bool) -> str:
    """Return a definition's lines and its signature or name, indented by its depth."""
    depth = len(entry.parent_symbol.split(".")) if entry.parent_symbol else 0
    first, last = entry.start_line, entry.end_line
    lines = first if first == last else f"{first}-{last}"
    return f"{' ' * depth}{lines} {entry.signature if signed and entry.signature else entry.name}"


def handoffs(reply: Reply) -> str:
    return _paragraphs(*map(_handoff, reply["handoffs"]))


def _handoff(handoff: Reply) -> str:
    heading = (f"#{handoff['id']}", *_origin(handoff))
    next_steps = handoff["nextSteps"] and f"Next: {handoff['nextSteps']}"
    return "\n".join(filter(None, ("  ".join(heading), handoff["summary"], next_steps)))


def handoffs_in_line(told: Sequence[Reply], total: int) -> str:
    """Return hand-offs as one line, each behind its origin."""
    parts = [f"{total} hand-offs, newest first."] if total > 1 else []
    for handoff in told:
        parts.append(f"[{', '.join(_origin(handoff))}] {handoff['summary']}")
        if handoff["nextSteps"]:
            parts.append(f"Next: {handoff['nextSteps']}")
    if total > len(told):
        parts.append(f"And {total - len(told)} more: see `kundun handoffs`.")
    return " ".join(parts)


def _origin(handoff: Reply) -> list[str]:
    labels = {
        "otherWorktree": "another worktree: ",
        "removedWorktree": "a removed worktree: ",
        "at": "",
        "branch": "branch ",
        "client": "",
    }
    return [f"{label}{handoff[key]}" for key, label in labels.items() if key in handoff]


def rows(reply: Reply) -> str:
    cells = (
        [cell if cell is None else " ".join(str(cell).split()) for cell in row]
        for row in reply["rows"]
    )
    return table([reply["columns"], *cells])
