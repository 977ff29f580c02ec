"""Find the sessions whose process ended without a word."""

from typing import Any

from kundun.api import Project
from kundun_contracts.sessions import Clients
from kundun_monitor.records import ago

MISSED_HEARTBEATS_MINUTES = 3


class ClientService(Clients):
    def __init__(self, project: Project) -> None:
        self._project = project

    def connected(self) -> list[str]:
        settle_sessions(self._project)
        query = "SELECT session_id FROM sessions WHERE ended_at IS NULL"
        return [str(session_id) for (session_id,) in self._project.activity.db.execute(query)]


def open_session_count(project: Project) -> int:
    """Return how many clients are connected now, to any process."""
    return len(ClientService(project).connected())


def settle_sessions(project: Project) -> None:
    """Bring the table up to date: store this process's sessions, and end the lost ones.

    A process on another machine, or behind a reused id, is judged by its heartbeat. One that was
    only asleep takes its session up again with its next beat.
    """
    import platform

    from kundun_monitor.tracker import Tracker

    project.state(Tracker).flush()
    overdue = ago(project, minutes=MISSED_HEARTBEATS_MINUTES)
    rows: list[Any] = project.activity.db.execute(
        """
        SELECT session_id, client_name, machine, process_id, heartbeat_at
          FROM sessions WHERE status = 'active'
        """
    ).fetchall()
    for session_id, client_name, machine, process_id, heartbeat_at in rows:
        if machine == platform.node() and not _is_running(process_id):
            _end(project, session_id, client_name, "crashed")
        elif heartbeat_at < overdue:
            _end(project, session_id, client_name, "disconnected")


def _is_running(process_id: int) -> bool:
    import psutil  # type: ignore[import-untyped]

    try:
        return bool(psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)


def _end(project: Project, session_id: str, client_name: str | None, status: str) -> None:
    stored = project.activity.record(
        """
        UPDATE sessions SET status = ?, ended_at = heartbeat_at, current_operation = NULL
         WHERE session_id = ? AND status = 'active'
        """,
        (status, session_id),
    )
    if stored is None or not project.activity.db.changes():
        return  # the store is busy, or another process came first
    project.emit("session.ended", sessionId=session_id, clientName=client_name, status=status)
    if status == "crashed":
        message = f"The process that served {client_name or 'a client'} is gone ({session_id})."
        project.report("session", message, "warning")
