"""Client sessions, health, metrics, logs, and the list of this machine's projects."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kundun.api import (
    Command,
    Event,
    Job,
    Migration,
    Operation,
    Project,
    Resource,
    Section,
    hookimpl,
)

COMMANDS = ("status", "sessions", "health", "metrics", "events", "logs", "projects")


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any] | Command[Any, Any]]:
    from kundun_monitor import events, health, logs, metrics, projects, sessions, status

    return [
        status.STATUS,
        *sessions.OPERATIONS,
        health.GET_HEALTH,
        metrics.GET_METRICS,
        events.GET_RECENT_EVENTS,
        *logs.OPERATIONS,
        *projects.OPERATIONS,
    ]


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun_monitor import health, metrics, sessions

    return [sessions.RESOURCE, health.RESOURCE, metrics.RESOURCE]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_monitor.sections import SECTIONS

    return SECTIONS


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_monitor.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    from kundun_monitor.jobs import JOBS

    return JOBS


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.sessions import Clients

    if interface is Clients:
        from kundun_monitor.liveness import ClientService

        return ClientService(project)
    return None


@hookimpl(optionalhook=True)
def kundun_known_projects() -> Iterable[Path]:
    from kundun_monitor.registry import known_projects

    return [Path(known.root) for known in known_projects()]


@hookimpl
def kundun_event(project: Project, event: Event) -> None:
    caller = event.data.get("caller")
    if caller and caller.session_id:
        from kundun_monitor.tracker import Tracker

        project.state(Tracker).handle(event, caller)
    # A command that succeeds, and stores no event, imports nothing of this plugin.
    if not caller or event.data.get("error"):
        from kundun_monitor.journal import Journal

        project.state(Journal).handle(event)
