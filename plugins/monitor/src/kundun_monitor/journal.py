"""What this process's events leave behind: log lines, health records and the project's listing."""

from collections import defaultdict
from string import Formatter
from typing import Any

from kundun.api import Event, Project, count_of, mask_secrets, to_json
from kundun_monitor.logfiles import UNNAMED_CLIENT, Entry, Level, LogFiles
from kundun_monitor.records import trim
from kundun_monitor.registry import register

STORAGE_FAULTS = {
    "damaged_store": "the knowledge store is damaged. Run `kundun doctor`.",
    "disk_full": "the disk could not be written to, and may be full.",
    "read_only": "the data folder is not writable.",
}
LINES: dict[str, tuple[Level, str]] = {
    "scan.completed": (
        "info",
        "Scanned {filesScanned:file} and indexed {filesIndexed} in {durationMs} ms.",
    ),
    "scan.failed": ("error", "A scan failed. {message}"),
    "index.paused": ("warning", "Indexing was paused."),
    "index.resumed": ("info", "Indexing was resumed."),
    "cleanup.completed": (
        "info",
        "Cleanup removed {removedMemories:memory/memories} and {removedLogs:log file}, "
        "and archived {archivedTasks:task}.",
    ),
    "diagnostics.completed": ("info", "Diagnostics ran."),
    "memory.created": ("info", "Memory {id} was added."),
    "memory.updated": ("info", "Memory {id} was changed."),
    "task.created": ("info", "Task {id} was created."),
    "task.updated": ("info", "Task {id} was changed."),
    "session.started": ("info", "Session {sessionId} ({clientName}) started over {transport}."),
    "session.ended": ("info", "Session {sessionId} ({clientName}) ended as {status}."),
    "daemon.started": ("info", "The daemon listens at {url}."),
    "daemon.stopped": ("info", "The daemon stopped."),
    "log": ("info", "{message}"),
    "health.warning": ("warning", "{message}"),
    "health.error": ("error", "{message}"),
}


class Wording(Formatter):
    """Writes `{count:noun}`, or `{count:noun/plural}`, as a number with its noun."""

    def format_field(self, value: Any, format_spec: str) -> str:
        return count_of(value or 0, *format_spec.split("/")) if format_spec else str(value)


class Journal:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._registered = False

    def handle(self, event: Event) -> None:
        if event.type != "call.finished" and not self._registered:
            self._registered = True
            register(self._project)
        if entry := _entry_for(event):
            trace = event.data.get("traceback", "")
            logged = entry._replace(message=f"{entry.message}\n{trace}".strip())
            LogFiles(self._project).append([logged])
            if entry.level != "info":
                self._record_problem(entry.as_kept(), event)

    def _record_problem(self, entry: Entry, event: Event) -> None:
        details = {
            key: mask_secrets(value) if isinstance(value, str) else value
            for key, value in event.data.items()
            if key not in ("source", "message", "caller")
        }
        self._project.activity.record(
            f"""
            INSERT INTO health_events (source, severity, message, details_json, created_at)
            VALUES (?, ?, ?, ?, ?);
            {trim("health_events")}
            """,
            (entry.source, entry.level, entry.message, to_json(details), entry.at),
        )


def _entry_for(event: Event) -> Entry | None:
    if event.type == "call.finished" and (fault := STORAGE_FAULTS.get(event.data["error"])):
        return Entry(event.at, "critical", "storage", f"{event.data['operation']} failed: {fault}")
    if event.type not in LINES:
        return None
    level, template = LINES[event.type]
    area = event.type.partition(".")[0]
    source = event.data.get("source", area) if area in ("log", "health") else area
    values = defaultdict(str, event.data, clientName=event.data.get("clientName") or UNNAMED_CLIENT)
    return Entry(event.at, level, source, Wording().vformat(template, (), values))
