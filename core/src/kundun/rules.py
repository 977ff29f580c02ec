"""How a plugin declares a diagnostics rule."""

from collections.abc import Callable, Iterable
from typing import Literal

import attrs

Severity = Literal["info", "warning", "error", "critical"]


@attrs.frozen(kw_only=True)
class Document:
    """A file to check: its masked text, whose lines end in LF."""

    path: str
    language: str
    text: str


@attrs.frozen
class Place:
    """Where a rule found something. Both count from 1."""

    line: int
    column: int = 1


@attrs.frozen(kw_only=True)
class Rule:
    """A heuristic, with code that it flags and code that it allows."""

    code: str
    languages: tuple[str, ...]
    severity: Severity
    message: str
    reason: str
    mend: str
    find: Callable[[Document], Iterable[Place]]
    flags: tuple[str, ...]
    allows: tuple[str, ...]
    version: int = 1
