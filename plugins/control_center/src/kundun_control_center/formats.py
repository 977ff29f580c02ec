"""How templates write times, sizes and names."""

import os
import re
from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from kundun.api import count_of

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


def ago(stamp: str, now: datetime) -> str:
    seconds = (now - datetime.fromisoformat(stamp)).total_seconds()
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


def number(value: float | None) -> str:
    return f"{value:,}" if isinstance(value, int | float) else "–"


def duration(milliseconds: float | None) -> str:
    if not isinstance(milliseconds, int | float):
        return "–"
    if milliseconds >= 1000:
        return f"{milliseconds / 1000:,.1f} s"
    return f"{milliseconds:.{1 if milliseconds < 10 else 0}f} ms"


def label(name: str) -> str:
    """Return `maxFileSizeKb` or `in_progress` as words."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", name).lower().split()
    text = " ".join(ACRONYMS.get(word, word) for word in words)
    return text[:1].upper() + text[1:]


def from_home(path: str) -> str:
    home = os.path.expanduser("~") + os.sep
    return "~" + os.sep + path.removeprefix(home) if path.startswith(home) else path


def numbered_lines(snippet: str) -> list[tuple[str, str]]:
    """Return a search snippet's lines, each apart from the number that leads it."""
    return re.findall(r"^(?:(\d+): ?)?(.*)", snippet, re.MULTILINE)


def link(page: str, **query: object) -> str:
    return f"/ui/{page}?{urlencode(query)}"


FILTERS: dict[str, Callable[..., Any]] = {
    "ago": ago,
    "count_of": count_of,
    "duration": duration,
    "from_home": from_home,
    "label": label,
    "local_time": local_time,
    "number": number,
    "numbered_lines": numbered_lines,
}
