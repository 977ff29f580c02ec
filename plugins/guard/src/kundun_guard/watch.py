"""`kundun watch`: one process a project, which keeps the index current and raises alerts.

It holds a lock, and it ends when a file asks it to. No process id is kept, so none can be stale.
"""

import time
from collections.abc import Callable
from pathlib import Path

import click
from filelock import FileLock, Timeout

from kundun.api import (
    Host,
    InvalidArgument,
    KundunError,
    Project,
    Reply,
    own_command,
    printable,
    start_detached,
    to_json,
)
from kundun_guard.alerts import KEPT_ALERTS, recent_alerts
from kundun_guard.parameters import WatchParameters
from kundun_guard.rendering import alert_line

POLL_SECONDS = 0.2
LOCK_SECONDS = 1.0  # someone may hold it for a moment, to see whether it is free
WAIT_SECONDS = 30.0


class Watch:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = FileLock(project.data_path("runtime", "watch.lock"))
        # The watcher runs while this file exists, so deleting the project also ends it.
        self._wanted: Path = project.data_path("runtime", "watch.on")

    def is_running(self) -> bool:
        try:
            with self._lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def run(self, show: Callable[[Reply], None]) -> None:
        project = self._project
        try:
            held = self._lock.acquire(LOCK_SECONDS)
        except Timeout:
            raise KundunError(
                "This project is already being watched.",
                "`kundun alerts` lists what was raised, and `kundun watch --stop` ends it.",
                code="already_watching",
            ) from None
        seen = max((alert["id"] for alert in recent_alerts(project, 1)), default=0)
        with held, project.serving("watch"):
            self._wanted.touch()
            click.echo(f"Watching {printable(str(project.root))}. Ctrl+C stops.", err=True)
            while self._wanted.exists():
                for alert in reversed(recent_alerts(project, KEPT_ALERTS, after=seen)):
                    show(alert)
                    seen = alert["id"]
                time.sleep(POLL_SECONDS)

    def start(self) -> None:
        self._wanted.unlink(missing_ok=True)
        root = self._project.root
        child = start_detached([*own_command(), "--project-root", str(root), "watch"], root.anchor)
        _await(lambda: self._wanted.exists() or child.poll() is not None)
        if not self.is_running():
            raise KundunError("The watcher did not start.", "Run `kundun watch` to see why.")

    def stop(self) -> None:
        def has_stopped() -> bool:
            self._wanted.unlink(missing_ok=True)
            return not self.is_running()

        if not _await(has_stopped):
            raise KundunError("The watcher is still finishing its work.", "Try again shortly.")


def _await(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + WAIT_SECONDS
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return holds


def watch(host: Host, given: WatchParameters) -> Reply | None:
    if [given.background, given.stop, given.status].count(True) > 1:
        raise InvalidArgument("Those options exclude each other.", "Give one of them.")
    watcher = Watch(host.project())
    if given.stop:
        watcher.stop()
    elif given.background and not watcher.is_running():
        watcher.start()
    elif not (given.background or given.status):
        spell = to_json if host.wants_json else alert_line
        watcher.run(lambda alert: click.echo(printable(spell(alert))))
        return None
    return {"watching": watcher.is_running()}
