"""Change checks, git hooks and alerts against known mistakes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from kundun.api import Command, Job, Migration, Operation, Project, Resource, hookimpl

if TYPE_CHECKING:
    from kundun_guard.hookspecs import Channel

COMMANDS = ("check", "alerts", "watch", "install", "uninstall", "git-hook")
PROTECTS_USER = True


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any] | Command[Any, Any]]:
    from kundun_guard.operations import DECLARATIONS

    return DECLARATIONS


@hookimpl
def kundun_resources() -> Iterable[Resource]:
    from kundun_guard.alerts import ALERTS_RESOURCE

    return [ALERTS_RESOURCE]


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_guard.settings import GuardSettings

    return [GuardSettings]


@hookimpl
def kundun_migrations() -> Iterable[Migration]:
    from kundun_guard.schema import MIGRATIONS

    return MIGRATIONS


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    def poll(project: Project) -> float:
        from kundun_guard.saves import SaveMonitor

        return project.state(SaveMonitor).poll()

    return [Job(name="alerts", run=poll, roles=("daemon", "watch"), delay=0)]


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun_guard import hookspecs

    return [hookspecs]


@hookimpl
def kundun_alert_channels() -> Iterable["Channel"]:
    from kundun_guard.channels import CHANNELS

    return CHANNELS


@hookimpl
def kundun_service(project: Project, interface: type) -> object | None:
    from kundun_contracts.guard import Guard

    if interface is Guard:
        from kundun_guard.verdict import GuardService

        return GuardService(project)
    return None
