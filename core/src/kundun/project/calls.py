"""Who is asking, and what belongs to the call in progress."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Literal

import attrs

if TYPE_CHECKING:
    from kundun.index.reading.reader import Index
    from kundun.project.project import Project

Progress = Callable[[int, int, str], None]


@attrs.frozen(kw_only=True)
class Caller:
    """The client behind a call.

    patience: seconds to wait for a first index before answering from what is there. None waits
              until it is complete, and 0 does not start one.
    progress: hears how much of how much is done, and of what.
    """

    transport: Literal["cli", "stdio", "mcp-http", "http", "internal"] = "internal"
    session_id: str | None = None
    client_name: str | None = None
    client_version: str | None = None
    patience: float | None = None
    progress: Progress | None = None

    @property
    def is_local(self) -> bool:
        return self.transport in ("cli", "internal")

    @property
    def is_mcp(self) -> bool:
        return self.transport in ("stdio", "mcp-http")


class Call:
    """One outermost call. Those nested in it share its notes and its view of the index."""

    def __init__(self, project: Project, caller: Caller) -> None:
        self.project = project
        self.caller = caller
        self.notes: list[str] = []
        self.extras: dict[str, Any] = {}
        self.index: Index | None = None
        self.resources = ExitStack()


CURRENT_CALL: ContextVar[Call | None] = ContextVar("kundun_call", default=None)
