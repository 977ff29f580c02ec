"""Find, start, stop and call a project's daemon. Other plugins may import this module."""

import json
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from kundun.api import KundunError, Project, Reply, own_command, start_detached, to_json
from kundun_daemon.runtime import Record, Runtime

T = TypeVar("T")
START_SECONDS = 60.0
STOP_SECONDS = 20.0
CALL_SECONDS = 600.0
POLL_SECONDS = 0.05


class Daemon:
    """A daemon that was running when it was found. Every method may raise KundunError."""

    def __init__(self, runtime: Runtime, record: Record) -> None:
        self._runtime = runtime
        self.record = record
        self.url = record.url

    def call(self, operation: str, /, **arguments: object) -> Reply:
        """Run an operation in the daemon's process."""
        return self._post(f"/api/{operation}", arguments, CALL_SECONDS)

    def sign_in_link(self, path: str = "/") -> str:
        """Return a link that signs a browser in and leads to `path`.

        It works once, within a minute.
        """
        return self.url + str(self._post("/daemon/sign-in-link", {"next": path})["path"])

    def stop(self) -> None:
        """End the daemon, and wait until it has gone."""
        self._post("/daemon/stop", {})
        if not _wait_for(lambda: not self._runtime.is_claimed(), STOP_SECONDS):
            raise self._unresponsive()

    def request_restart(self) -> str:
        """Ask for a restart, and return the next address without waiting for it."""
        return str(self._post("/daemon/restart", {}).get("url", self.url))

    def restart(self) -> "Daemon":
        """Restart the daemon, and return it once it is back. Only the config moves its port."""
        self.request_restart()

        def successor() -> Record | None:
            record = self._runtime.running()
            return None if record == self.record else record

        if record := _wait_for(successor, START_SECONDS):
            return Daemon(self._runtime, record)
        raise KundunError(
            "The daemon stopped and did not come back.",
            "Run `kundun daemon` to see why.",
            code="daemon_failed",
        )

    def _post(self, path: str, body: object, seconds: float = STOP_SECONDS) -> Reply:
        from http.client import HTTPConnection, HTTPException

        headers = {"Authorization": f"Bearer {self._runtime.token()}"}
        try:
            with closing(
                HTTPConnection(self.record.host, self.record.port, timeout=seconds)
            ) as connection:
                connection.request("POST", path, to_json(body).encode(), headers)
                reply: Reply = json.load(connection.getresponse())
        except (OSError, HTTPException, ValueError):
            raise self._unresponsive() from None
        if not reply["ok"]:
            raise KundunError(reply["error"]["message"], code=reply["error"]["code"])
        return reply

    def _unresponsive(self) -> KundunError:
        return KundunError(
            f"The daemon at {self.url} does not answer.",
            f"If process {self.record.pid} still runs, end it. Then start the daemon again.",
            code="daemon_unresponsive",
        )


def find(project: Project) -> Daemon | None:
    runtime = Runtime(project)
    record = runtime.running()
    return Daemon(runtime, record) if record else None


def start(project: Project, port: int | None = None) -> Daemon:
    """Return the running daemon, or else a new one in the background that outlives this process."""
    if daemon := find(project):
        return daemon
    runtime, process = Runtime(project), spawn(project, port)
    # If another process started one at the same moment, ours ends and theirs will do.
    _wait_for(
        lambda: runtime.running() or (process.poll() is not None and not runtime.is_claimed()),
        START_SECONDS,
    )
    if daemon := find(project):
        return daemon
    process.kill()
    output = (runtime.folder / "output.log").read_text(encoding="utf-8", errors="replace")
    reason = output.strip().removeprefix("kundun: ")[-2000:] or "Run `kundun daemon` to see why."
    raise KundunError("The daemon did not start.", reason, code="daemon_failed")


def command_line(project: Project, port: int | None = None) -> list[str]:
    options = ["--port", str(port)] if port else []
    return [*own_command(), "--project-root", str(project.root), "daemon", *options]


def spawn(project: Project, port: int | None = None) -> subprocess.Popen[bytes]:
    """Start a detached daemon without waiting for it."""
    folder = Runtime(project).folder
    folder.mkdir(parents=True, exist_ok=True)
    return start_detached(command_line(project, port), folder, folder / "output.log")


def _wait_for(condition: Callable[[], T], seconds: float) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return result
