"""`kundun daemon` and `kundun restart`."""

import os
import sys
from typing import NamedTuple, NoReturn

import attrs

from kundun.api import (
    Command,
    Host,
    InvalidArgument,
    NoParameters,
    Operation,
    Project,
    param,
    to_json,
    to_reply,
)


@attrs.frozen(kw_only=True)
class DaemonParameters:
    background: bool = param(False, help="Start it detached, and return once it listens.")
    stop: bool = param(False, help="Stop this project's daemon.")
    port: int | None = param(
        None, help="Try this port before the config's.", minimum=1, maximum=65_535
    )


class DaemonState(NamedTuple):
    """What `kundun daemon` reports. `changed` is false if there was nothing to start or stop."""

    running: bool
    changed: bool
    url: str | None = None
    pid: int | None = None


class Restart(NamedTuple):
    restarted: bool
    reason: str | None = None
    url: str | None = None


def run_daemon(host: Host, given: DaemonParameters) -> DaemonState:
    from kundun_daemon import control

    if given.background and given.stop:
        raise InvalidArgument(
            "--background and --stop exclude each other.", "`kundun restart` does both."
        )
    project = host.project()
    if not (given.background or given.stop):
        _run_in_foreground(host, given.port)
    found = control.find(project)
    if given.stop:
        if found:
            found.stop()
        return DaemonState(running=False, changed=bool(found))
    daemon = found or control.start(project, given.port)
    return DaemonState(running=True, changed=not found, url=daemon.url, pid=daemon.record.pid)


def _run_in_foreground(host: Host, port: int | None) -> NoReturn:
    from kundun_daemon import control
    from kundun_daemon.server import open_server

    project = host.project()
    with open_server(host, project, port) as server:
        state = DaemonState(running=True, changed=True, url=server.record.url, pid=os.getpid())
        print(
            to_json({"ok": True, **to_reply(state)}) if host.wants_json else render(state),
            flush=True,
        )
        server.stop_on_signals()
        server.serve_until_stopped()
    # A restart is a new process, so that changed settings and upgraded plugins take effect.
    if server.successor and sys.platform == "win32":  # which cannot replace a process
        control.spawn(project, server.successor.port)
    elif server.successor:
        command = control.command_line(project, server.successor.port)
        if host.wants_json:
            command.append("--json")
        os.execve(command[0], command, os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1"})
    os._exit(0)  # an ordinary exit would wait for any call that is stuck


def render(state: DaemonState) -> str:
    if not state.running:
        return "The daemon has stopped." if state.changed else "No daemon was running."
    verb = "listens" if state.changed else "was already listening"
    return f"The daemon {verb} at {state.url} (process {state.pid})."


def restart(project: Project, _: NoParameters) -> Restart:
    from kundun_daemon import control
    from kundun_daemon.settings import DaemonSettings

    settings = project.settings(DaemonSettings)
    if project.caller.is_mcp and not settings.allow_restart_from_mcp:
        return Restart(False, "Restart over MCP is off. The config key is `allowRestartFromMcp`.")
    daemon = control.find(project)
    if daemon is None:
        return Restart(False, "No daemon is running. `kundun daemon --background` starts one.")
    if project.role == "daemon":  # it cannot wait for its own successor
        return Restart(True, url=daemon.request_restart())
    return Restart(True, url=daemon.restart().url)


DAEMON = Command(
    command="daemon",
    summary="Run this project's daemon: the local API, the Control Center and the timers.",
    details="It listens on loopback only, and keeps the index current. MCP works without it.",
    parameters=DaemonParameters,
    run=run_daemon,
    render=render,
)
RESTART = Operation(
    name="restart_daemon",
    summary="Restart the daemon. Over MCP, the config must allow it.",
    parameters=NoParameters,
    run=restart,
    render=lambda result: result.reason or f"The daemon is back at {result.url}.",
    command="restart",
    tools="standard",
    effect="write",
)
