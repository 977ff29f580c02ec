"""Tasks, blockers and claims."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Migration, Operation, Resource, Section, hookimpl


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_tasks import editing, listing, records

    return [*editing.OPERATIONS, *listing.OPERATIONS, *records.OPERATIONS]


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun_tasks.listing import RESOURCES

    return RESOURCES


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_tasks.shares import SECTIONS

    return SECTIONS


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_tasks.settings import TaskSettings

    return [TaskSettings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_tasks.schema import MIGRATIONS

    return MIGRATIONS
