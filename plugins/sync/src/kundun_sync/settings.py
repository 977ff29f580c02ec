"""The config keys of team sync."""

from typing import Literal

import attrs

from kundun.api import limits, param


@attrs.frozen(kw_only=True)
class Sync:
    repository: str | None = param(
        None,
        help="A separate git repository for team memories. It needs `kundun trust`.",
        max_length=limits.PATH_CHARACTERS,
    )
    branch: str = param("main", help="The branch in that repository.", max_length=200)
    types: tuple[str, ...] = param((), help="The memory types that are shared. Empty means all.")
    on_conflict: Literal["ask", "local", "team", "both"] = param(
        "ask", help="Which version stands when both sides edited a memory."
    )
    auto_push: bool = param(False, help="Push after each change to a team memory.")


@attrs.frozen(kw_only=True)
class SyncSettings:
    sync: Sync = Sync()
