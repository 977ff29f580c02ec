"""Index in the background of a long-lived process, so that calls find the work done."""

import time
from contextlib import suppress

from kundun.index.watching.choice import Watching
from kundun.index.writing.refresh import Stopped
from kundun.project.project import Project
from kundun.store.faults import DAMAGE
from kundun.values.errors import describe

START_SECONDS = 0.3  # a client's handshake goes first
SETTLE_SECONDS = 0.15  # editors and git write in bursts
TICK_SECONDS = 0.25
POLL_SECONDS = 2.0
POLL_FRACTION = 0.05  # of one core, at most, goes to polling without a watcher
# A watcher sees no edit made through a hard link outside the project.
SAFETY_SWEEP_SECONDS = 600.0


class BackgroundIndexer:
    """Refreshes after each burst of file events, and sweeps on a timer."""

    def __init__(self, project: Project, watching: Watching) -> None:
        self._project = project
        self._watching = watching
        self._stopping = watching.stopping
        self._reported = ""  # the fault of the last refresh, which is reported once

    def run(self) -> None:
        with suppress(Stopped):
            self._stopping.wait(START_SECONDS)
            sweep_at = 0.0
            while not self._stopping.is_set():
                started = time.monotonic()
                sweep = started >= sweep_at
                self._refresh(sweep)
                if sweep:
                    sweep_at = time.monotonic() + self._sweep_pause(time.monotonic() - started)
                self._wait(sweep_at)

    def _sweep_pause(self, took: float) -> float:
        """Return the seconds until the next sweep. Only a process that reacts to edits polls."""
        watcher = self._watching.watcher
        if (watcher and not watcher.doubt) or self._project.role == "mcp":
            return SAFETY_SWEEP_SECONDS
        return min(max(POLL_SECONDS, took / POLL_FRACTION), 30 * POLL_SECONDS)

    def _wait(self, until: float) -> None:
        while time.monotonic() < until and not self._stopping.is_set():
            watcher = self._watching.watcher
            if watcher is None or self._reported or self._project.indexer.paused:
                self._stopping.wait(POLL_SECONDS)
                if self._reported:
                    return
            elif watcher.wait(TICK_SECONDS):
                self._stopping.wait(SETTLE_SECONDS)
                return

    def _refresh(self, sweep: bool) -> None:
        project = self._project
        try:
            with project.scope():
                if not project.indexer.paused and not self._stopping.is_set():
                    project.indexer.refresh(sweep=sweep)
            self._reported = ""
        except Exception as error:
            with suppress(Exception):
                if isinstance(error, DAMAGE):
                    project.stores.heal(error)
            if describe(error) != self._reported:
                self._reported = describe(error)
                project.report("indexer", self._reported)
