"""Shares memories with a team over git."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Event, Migration, Operation, Project, hookimpl


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_sync.operations import OPERATIONS

    return OPERATIONS


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_sync.settings import SyncSettings

    return [SyncSettings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_sync.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    if event.type.startswith("memory.") and event.data.get("team"):
        from kundun_sync.operations import push_after

        push_after(project, event)
