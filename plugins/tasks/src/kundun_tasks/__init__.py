"""Tasks, blockers and claims."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Migration, Operation, Project, RecordKind, Resource, Section, hookimpl

COMMANDS = ("task",)


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_tasks import editing, listing

    return [*editing.OPERATIONS, *listing.OPERATIONS]


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun_tasks.listing import RESOURCES

    return RESOURCES


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_tasks.sections import SECTIONS

    return SECTIONS


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_tasks.settings import TaskSettings

    return [TaskSettings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_tasks.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_records() -> Iterable[RecordKind]:
    from kundun_tasks.schema import RECORDS

    return [RECORDS]


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.tasks import TaskArchive

    if interface is TaskArchive:
        from kundun_tasks.service import ArchiveService

        return ArchiveService(project)
    return None
