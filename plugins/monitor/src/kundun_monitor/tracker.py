"""The sessions of this process. A call only changes memory; a job writes it down."""

import os
import platform
import threading
from collections import Counter, deque
from contextlib import suppress
from typing import NamedTuple

import apsw
import attrs

from kundun.api import Caller, Event, KundunError, Project, mask_secrets
from kundun_monitor.logfiles import UNNAMED_CLIENT, Entry, LogFiles
from kundun_monitor.records import KEPT_ROWS, ago, trim

HEARTBEAT_SECONDS = 60
REASON_CHARACTERS = 300
HTTP_SILENCE_MINUTES = 30  # an HTTP client need not say that it leaves
SAVE_SESSION = """
INSERT INTO sessions (
    session_id, client_name, client_version, transport, project_root, machine, process_id,
    started_at, last_activity_at, heartbeat_at, ended_at, status, tools_called, errors_count,
    total_latency_ms, current_operation
) VALUES (
    :session_id, :client_name, :client_version, :transport, :root, :machine, :process_id,
    :started_at, :last_activity_at, :now, :ended_at, :status, :tools_called, :errors_count,
    :total_latency_ms, :current_operation
) ON CONFLICT (session_id) DO UPDATE SET
    client_name = :client_name, client_version = :client_version,
    last_activity_at = :last_activity_at, heartbeat_at = :now,
    ended_at = :ended_at, status = :status, tools_called = :tools_called,
    errors_count = :errors_count, total_latency_ms = :total_latency_ms,
    current_operation = :current_operation
"""


class ToolCall(NamedTuple):
    session_id: str
    operation: str
    at: str
    duration_ms: float
    error: str | None
    reason: str | None


@attrs.define(kw_only=True)
class TrackedSession:
    session_id: str
    transport: str
    started_at: str
    last_activity_at: str
    client_name: str | None = None
    client_version: str | None = None
    status: str = "active"
    ended_at: str | None = None
    tools_called: int = 0
    errors_count: int = 0
    total_latency_ms: float = 0
    running: tuple[str, ...] = ()

    def handle(self, event: Event, caller: Caller) -> None:
        if caller.client_name:
            self.client_name = mask_secrets(caller.client_name)
            self.client_version = caller.client_version and mask_secrets(caller.client_version)
        if event.type == "client.disconnected":
            self.status, self.ended_at, self.running = "closed", event.at, ()
            return
        self.status, self.ended_at, self.last_activity_at = "active", None, event.at
        if event.type == "call.started":
            self.running += (event.data["operation"],)
        elif event.type == "call.finished":
            running = Counter(self.running) - Counter([event.data["operation"]])
            self.running = tuple(running.elements())
            self.tools_called += 1
            self.errors_count += bool(event.data["error"])
            self.total_latency_ms += event.data["durationMs"]


class Tracker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = threading.Lock()  # guards memory, and is never held while writing
        self._writing = threading.Lock()
        self._sessions: dict[str, TrackedSession] = {}
        self._announced: dict[str, str] = {}
        self._calls: deque[ToolCall] = deque(maxlen=KEPT_ROWS)
        self._changed = False
        self._beat_at = project.timestamp()

    def handle(self, event: Event, caller: Caller) -> None:
        session_id, data = str(caller.session_id), event.data
        with self._lock:
            if session_id not in self._sessions:
                if event.type not in ("client.connected", "call.started"):
                    return  # a call that outlived its client
                self._sessions[session_id] = TrackedSession(
                    session_id=session_id,
                    transport=caller.transport,
                    started_at=event.at,
                    last_activity_at=event.at,
                )
            self._sessions[session_id].handle(event, caller)
            if event.type == "call.finished":
                # A reason may quote an argument.
                reason = data.get("reason") and mask_secrets(data["reason"])[:REASON_CHARACTERS]
                outcome = data["durationMs"], data["error"], reason
                self._calls.append(ToolCall(session_id, data["operation"], event.at, *outcome))
            self._changed = True
        if event.type.startswith("client."):
            self.flush()

    def beat(self) -> None:
        """Write what changed, and now and then show that the sessions are alive."""
        alive = []
        if self._beat_at <= ago(self._project, seconds=HEARTBEAT_SECONDS):
            self._beat_at = self._project.timestamp()
            with self._lock:
                self._end_silent_sessions()
                alive = [
                    session.session_id
                    for session in self._sessions.values()
                    if not session.ended_at
                ]
                self._changed |= bool(self._sessions)
        self.flush()
        for session_id in alive:
            self._project.emit("session.heartbeat", sessionId=session_id)

    def _end_silent_sessions(self) -> None:
        limit = ago(self._project, minutes=HTTP_SILENCE_MINUTES)
        for session in self._sessions.values():
            silent = session.last_activity_at < limit and not session.running
            if silent and session.transport == "mcp-http" and not session.ended_at:
                session.status, session.ended_at = "disconnected", session.last_activity_at

    def flush(self) -> None:
        """Write down what changed. If the store is busy, it stays in memory for the next turn."""
        with self._writing:
            with self._lock:
                if not self._changed:
                    return
                self._changed = False
                sessions = [attrs.evolve(session) for session in self._sessions.values()]
                calls = list(self._calls)
            if not self._save(sessions, calls):
                self._changed = True
                return
            self._forget(sessions, len(calls))
            if calls:
                names = {session.session_id: session.client_name for session in sessions}
                entries = [_log_entry(call, names.get(call.session_id)) for call in calls]
                LogFiles(self._project).append(entries)
            for session in sessions:
                self._announce(session)

    def _save(self, sessions: list[TrackedSession], calls: list[ToolCall]) -> bool:
        project = self._project
        process = {
            "root": str(project.root),
            "machine": platform.node(),
            "process_id": os.getpid(),
            "now": project.timestamp(),
        }
        with suppress(apsw.Error, OSError, KundunError), project.activity.writing() as db:
            for session in sessions:
                current = {"current_operation": next(iter(session.running), None)}
                db.execute(SAVE_SESSION, attrs.asdict(session) | process | current)
            db.executemany("INSERT INTO tool_calls VALUES (NULL, ?, ?, ?, ?, ?, ?)", calls)
            db.execute(f"{trim('tool_calls')}; {trim('sessions')}")
            return True
        return False

    def _forget(self, sessions: list[TrackedSession], call_count: int) -> None:
        with self._lock:
            for _ in range(call_count):
                self._calls.popleft()
            for session in sessions:
                if session.status == "closed":
                    del self._sessions[session.session_id]

    def _announce(self, session: TrackedSession) -> None:
        """Tell the other processes of a session whose status is new."""
        if self._announced.pop(session.session_id, None) != session.status:
            self._project.emit(
                "session.ended" if session.ended_at else "session.started",
                sessionId=session.session_id,
                clientName=session.client_name,
                transport=session.transport,
                status=session.status,
            )
        if session.status != "closed":
            self._announced[session.session_id] = session.status


def _log_entry(call: ToolCall, client_name: str | None) -> Entry:
    outcome = f"failed with {call.error}" if call.error else "answered"
    client = f"{client_name or UNNAMED_CLIENT}, session {call.session_id[:8]}"
    message = f"{call.operation} {outcome} in {call.duration_ms:.0f} ms ({client})."
    text = f"{message} {call.reason or ''}".rstrip()
    return Entry(call.at, "warning" if call.error else "info", "mcp", text)
