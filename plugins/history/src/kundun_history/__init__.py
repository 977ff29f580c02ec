"""Reads git's log into derived tables, and tells other plugins what it says about files."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Job, Migration, Operation, Project, hookimpl

COMMANDS = ("why",)


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_history.operations import WHY

    return [WHY]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_history.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_history.settings import HistorySettings

    return [HistorySettings]


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    from kundun_history.log import follow_head

    return [Job(name="history", run=follow_head, delay=0)]


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.history import History

    if interface is History:
        from kundun_history.service import HistoryService

        return HistoryService(project)
    return None
