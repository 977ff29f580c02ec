"""The record that scans leave: a row in `scan_runs`, and events."""

import time
from typing import Any

from kundun.index.writing.difference import Changes
from kundun.store.database import Store
from kundun.store.events import EventLog
from kundun.store.stores import Stores
from kundun.values.errors import describe
from kundun.values.parameters import camel_case

EVENT_PATHS = 100
# For the holder of the index lock, who knows that whoever left a run open is gone
CLOSE_OPEN_SCANS = "UPDATE scan_runs SET status = 'interrupted' WHERE status = 'running'"


class ScanRun:
    """A scan that was asked for, or a large one. Small catch-ups leave only `index.completed`."""

    def __init__(self, stores: Stores, started: float) -> None:
        self._stores = stores
        self._started = started
        self.id = stores.activity.record(
            f"{CLOSE_OPEN_SCANS}; INSERT INTO scan_runs (started_at, status) VALUES (?, 'running')",
            (stores.now(),),
        )
        stores.events.emit("scan.started", scanId=self.id)

    def progress(self, done: int, total: int, path: str) -> None:
        if done == 0:
            self._stores.events.emit("index.started", scanId=self.id, total=total)
            return
        for event in ("scan.progress", "index.progress"):
            self._stores.events.emit(
                event, scanId=self.id, done=done, total=total, currentFile=path
            )

    def complete(self, changes: Changes, scanned: int, skipped: int) -> None:
        indexed = len(changes.new) + len(changes.changed)
        duration = self._finish("completed", scanned, indexed, skipped, len(changes.errors))
        self._stores.events.emit(
            "scan.completed",
            scanId=self.id,
            filesScanned=scanned,
            filesIndexed=indexed,
            filesSkipped=skipped,
            errors=len(changes.errors),
            durationMs=duration,
        )

    def fail(self, error: BaseException) -> None:
        if isinstance(error, Exception):
            self._finish("failed", errors=1)
            self._stores.events.emit("scan.failed", scanId=self.id, message=describe(error))
        else:
            self._finish("interrupted")

    def _finish(
        self, status: str, scanned: int = 0, indexed: int = 0, skipped: int = 0, errors: int = 0
    ) -> int:
        duration = round((time.perf_counter() - self._started) * 1000)
        self._stores.activity.record(
            """
            UPDATE scan_runs
               SET status = ?, finished_at = ?, duration_ms = ?, files_scanned = ?,
                   files_indexed = ?, files_skipped = ?, errors_count = ?
             WHERE id = ?
            """,
            (status, self._stores.now(), duration, scanned, indexed, skipped, errors, self.id),
        )
        return duration


def announce_changes(events: EventLog, changes: Changes, *, first: bool) -> None:
    """Emit `index.completed` with the first changed paths. A first index names none."""
    events.emit(
        "index.completed",
        count=len(changes),
        changed=[] if first else (changes.changed + changes.new)[:EVENT_PATHS],
        removed=changes.removed[:EVENT_PATHS],
    )


def recent_runs(activity: Store, table: str, limit: int) -> list[dict[str, Any]]:
    """Return rows of `scan_runs` or `cleanup_runs` with reply keys, newest first."""
    columns = activity.db.execute("SELECT name FROM pragma_table_info(?)", (table,))
    names = [camel_case(str(name)) for (name,) in columns]
    rows = activity.db.execute(f"SELECT * FROM {table} ORDER BY id DESC LIMIT ?", (limit,))
    return [dict(zip(names, row, strict=True)) for row in rows]
