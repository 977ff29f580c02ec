"""The call in progress."""

from contextlib import ExitStack
from contextvars import ContextVar
from typing import Any

from kundun.index.reading.view import Index
from kundun.values.caller import Caller


class Call:
    """One outermost call. Those nested in it share its notes and its view of the index."""

    def __init__(self, project: object, caller: Caller) -> None:
        self.project = project
        self.caller = caller
        self.notes: list[str] = []
        self.failed_plugins: list[str] = []  # one for each section that gave no result
        self.extras: dict[str, Any] = {}
        self.index: Index | None = None
        self.resources = ExitStack()


CURRENT_CALL: ContextVar[Call | None] = ContextVar("kundun_call", default=None)
