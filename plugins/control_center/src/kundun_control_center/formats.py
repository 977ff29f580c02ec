"""How templates write times, sizes and names."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from kundun.api import Reply, count_of, timestamp

SPANS = ((86_400, "d"), (3_600, "h"), (60, "min"))
RELATIVE_DAYS = 30
ACRONYMS = {
    "api": "API",
    "kb": "(KB)",
    "mcp": "MCP",
    "sqlite": "SQLite",
    "url": "URL",
    "wal": "WAL",
}
# Names of the API whose own words would not do as a label
LABELS = {
    "before_edit": "Before an edit",
    "read": "After reading a file",
    "after_tool": "After a tool",
    "start": "At the start",
    "stop": "At the end of a turn",
    "subagent": "To a sub-agent",
    "prompt": "With a prompt",
    "config.updated": "Settings saved",
    "index.completed": "Index updated",
    "health.error": "Error",
    "health.warning": "Warning",
    "importanceScore": "Importance",
    "localApiHost": "Daemon address",
    "localApiPort": "Daemon port",
    "startWithWindows": "Start at login",
    "ok": "OK",
}
# A memory's fields in its history, where they differ from `label`
FORMER_FIELDS = {
    "anchors": "The code that it is about",
    "archivedAt": "The time of archiving",
    "conflictsWith": "The list of conflicting memories",
    "createdAt": "The time of creation",
    "deletedAt": "The time of deletion",
    "editedBy": "The last editor",
    "expiresAt": "The expiry",
    "forbid": "The forbidden pattern",
    "forbidPaths": "The scope of the forbidden pattern",
    "rejected": "The list of rejected options",
    "relatesTo": "The list of related memories",
    "supersedes": "The list of superseded memories",
    "tags": "The list of tags",
    "team": "Sharing with the team",
}
LINK_FIELDS = ("conflictsWith", "relatesTo", "supersedes")
SMALLEST_SCORE = 0.001


def ago(stamp: str, now: datetime) -> str:
    try:
        seconds = (now - datetime.fromisoformat(stamp)).total_seconds()
    except (ValueError, TypeError):  # an imported history keeps its times as they were typed
        return stamp
    if not -60 < seconds < RELATIVE_DAYS * 86_400:
        return local_time(stamp, "%Y-%m-%d")
    for length, unit in SPANS:
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "just now"


def local_time(stamp: str, pattern: str = "%Y-%m-%d %H:%M:%S") -> str:
    try:
        return datetime.fromisoformat(stamp).astimezone().strftime(pattern)
    except (ValueError, OverflowError, OSError):  # out of the system's range, or an edited log
        return stamp


def with_local_times(message: str) -> str:
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", lambda stamp: local_time(stamp[0]), message)


def number(value: float | None) -> str:
    return f"{value:,}" if isinstance(value, int | float) else "–"


def score(value: float) -> str:
    if 0 < value < SMALLEST_SCORE:
        return f"< {SMALLEST_SCORE}"
    return f"{value:,.3f}".rstrip("0").rstrip(".")


def duration(milliseconds: float | None) -> str:
    if not isinstance(milliseconds, int | float):
        return "–"
    if milliseconds >= 1000:
        return f"{milliseconds / 1000:,.1f} s"
    return f"{milliseconds:.{1 if milliseconds < 10 else 0}f} ms"


def label(name: str) -> str:
    """Return `maxFileSizeKb` or `in_progress` as words."""
    if name in LABELS:
        return LABELS[name]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", name).lower().split()
    text = " ".join(ACRONYMS.get(word, word) for word in words)
    return text[:1].upper() + text[1:]


def from_home(path: str) -> str:
    home = os.path.expanduser("~") + os.sep
    return "~" + os.sep + path.removeprefix(home) if path.startswith(home) else path


def code_spans(message: str) -> list[str]:
    """Return a message in parts, of which every second stood in backticks."""
    return re.split(r"`([^`\n]+)`", message)


def former_values(before: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield in words the fields that a step of a memory's history changed, with what they held."""
    for field, text in before.items():
        if field in ("archivedAt", "deletedAt") and not text:
            continue  # the step's own name says so
        if field.endswith("At"):
            text = local_time(text, "%Y-%m-%d %H:%M") if text else "never"
        elif field == "team":
            text = "on" if text == "True" else "off"
        elif field in LINK_FIELDS and text:  # kept as uids, which no page shows
            text = count_of(len(text.split(",")), "memory", "memories")
        elif field == "type":
            text = label(text)
        yield FORMER_FIELDS.get(field) or label(field), text or "empty"


def memory_state(memory: Reply, now: datetime) -> str | None:
    """Return why agents no longer get a memory, or None if it is live."""
    if "deletedAt" in memory:
        return "deleted"
    if "archivedAt" in memory:
        return "superseded" if memory.get("supersededBy") else "archived"
    return "expired" if "expiresAt" in memory and memory["expiresAt"] <= timestamp(now) else None


def anchor_target(anchor: Reply) -> str:
    path: str = anchor.get("relativePath", "")
    return f"{path}::{anchor['symbol']}" if anchor.get("symbol") else path


def link(page: str, **query: object) -> str:
    """Return a page's URL. A value of None, or an empty one, drops its key."""
    given = {key: value for key, value in query.items() if value or value == 0}
    return f"/ui/{page}?{urlencode(given)}".removesuffix("?")


FILTERS: dict[str, Callable[..., Any]] = {
    "ago": ago,
    "anchor_target": anchor_target,
    "code_spans": code_spans,
    "count_of": count_of,
    "duration": duration,
    "former_values": former_values,
    "from_home": from_home,
    "label": label,
    "local_time": local_time,
    "memory_state": memory_state,
    "number": number,
    "score": score,
    "with_local_times": with_local_times,
}
