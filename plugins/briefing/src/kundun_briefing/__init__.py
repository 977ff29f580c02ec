"""Joint answers: the summary, a file's context, a task's context, and where the work stopped."""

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
    Restore,
    Section,
    hookimpl,
    lazy,
)

COMMANDS = ("context", "file", "brief", "handoff", "handoffs", "summary", "find", "query")


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any]]:
    from kundun_briefing.operations import OPERATIONS

    return OPERATIONS


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun_briefing.resources import RESOURCES

    return RESOURCES


@hookimpl
def kundun_prompts() -> Iterable[Prompt]:
    from kundun_briefing.resources import RESUME

    return [RESUME]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_briefing.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_records() -> Iterable[RecordKind]:
    from kundun_briefing.schema import RECORDS

    return [RECORDS]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    return [Section(Restore, lazy("kundun_briefing.handoffs:restore_handoffs"))]


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    if event.type in ("call.started", "client.disconnected") and event.data["caller"].is_mcp:
        from kundun_briefing.markers import Markers

        project.state(Markers).keep(event.data["caller"], leaving=event.type != "call.started")


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.sessions import Sessions

    if interface is Sessions:
        from kundun_briefing.brief import SessionService

        return SessionService(project)
    return None
