"""Memories that are tied to the code they are about."""

from collections.abc import Iterable
from typing import Any

from kundun.api import (
    Event,
    Migration,
    Operation,
    Project,
    Prompt,
    RecordKind,
    Resource,
    Section,
    hookimpl,
)

COMMANDS = ("memory", "export", "import", "sources")
PROTECTS_USER = True


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_memory.operations import add, edit, listing, reading, transfer, update

    return [
        add.ADD,
        *listing.LISTINGS,
        *reading.READS,
        *update.UPDATES,
        edit.EDIT,
        *transfer.TRANSFERS,
    ]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_memory.sections import SECTIONS

    return SECTIONS


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun_memory.prompts import RESOURCES

    return RESOURCES


@hookimpl
def kundun_prompts() -> Iterable[Prompt]:
    from kundun_memory.prompts import PROMPTS

    return PROMPTS


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_memory.settings import MemorySettings

    return [MemorySettings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_memory.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_records() -> Iterable[RecordKind]:
    from kundun_memory.schema import RECORDS

    return [RECORDS]


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun_memory import hookspecs

    return [hookspecs]


@hookimpl
def kundun_knowledge_sources() -> Iterable[object]:
    from kundun_memory.sources.known import SOURCES

    return SOURCES


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    if event.type == "index.completed" and event.data.get("removed"):
        from kundun_memory.anchors.excluded import forget_after_scan

        forget_after_scan(project, event)


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.memories import Memories, TeamMemories
    from kundun_contracts.sources import OtherTools

    if interface is Memories:
        from kundun_memory.service import MemoryService

        return MemoryService(project)
    if interface is TeamMemories:
        from kundun_memory.team import TeamService

        return TeamService(project)
    if interface is OtherTools:
        from kundun_memory.sources.service import OtherToolsService

        return OtherToolsService(project)
    return None
