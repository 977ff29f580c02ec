"""The daemon: a project's local HTTP API, its event stream, and MCP over HTTP."""

from collections.abc import Iterable
from typing import Any

from kundun.api import Command, Job, Operation, Section, hookimpl

COMMANDS = ("daemon", "restart")


@hookimpl
def kundun_operations() -> Iterable[Operation[Any, Any] | Command[Any, Any]]:
    from kundun_daemon.commands import DAEMON, RESTART

    return [DAEMON, RESTART]


@hookimpl
def kundun_settings() -> Iterable[type]:
    from kundun_daemon.settings import DaemonSettings

    return [DaemonSettings]


@hookimpl
def kundun_sections() -> Iterable[Section[Any]]:
    from kundun_daemon.sections import SECTIONS

    return SECTIONS


@hookimpl
def kundun_jobs() -> Iterable[Job]:
    from kundun_daemon.relay import RELAY

    return [RELAY]


@hookimpl
def kundun_hookspecs() -> Iterable[object]:
    from kundun_daemon import hookspecs

    return [hookspecs]
