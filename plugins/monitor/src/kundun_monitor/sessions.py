"""`kundun sessions`."""

from typing import Any, NamedTuple

import attrs

from kundun.api import (
    NotFound,
    Operation,
    Project,
    Resource,
    count_of,
    limit_param,
    offset_param,
    param,
    table,
)
from kundun_monitor.liveness import open_session_count, settle_sessions
from kundun_monitor.records import ago

IDLE_MINUTES = 5
SHOWN_CALLS = 100


@attrs.frozen(kw_only=True)
class ListParameters:
    limit: int = limit_param(20)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class ShowParameters:
    session_id: str = param(help="The id that `kundun sessions` shows.", max_length=200)


class Session(NamedTuple):
    session_id: str
    status: str
    transport: str
    project_root: str
    process_id: int
    started_at: str
    last_activity_at: str
    tools_called: int
    errors_count: int
    client_name: str | None = None
    client_version: str | None = None
    ended_at: str | None = None
    current_operation: str | None = None
    avg_latency_ms: float | None = None


class Sessions(NamedTuple):
    active_count: int
    total: int
    sessions: list[Session]
    next_offset: int | None = None


def _select(project: Project, clauses: str, **values: object) -> list[Session]:
    rows = project.activity.db.execute(
        f"""
        SELECT session_id,
               iif(status = 'active' AND current_operation IS NULL AND last_activity_at < :idle,
                   'idle', status),
               transport, project_root, process_id, started_at, last_activity_at, tools_called,
               errors_count, client_name, client_version, ended_at, current_operation,
               round(total_latency_ms / tools_called, 1)
          FROM sessions {clauses}
        """,
        {"idle": ago(project, minutes=IDLE_MINUTES), **values},
    )
    return list(map(Session._make, rows))


def get_sessions(project: Project, given: ListParameters) -> Sessions:
    active = open_session_count(project)
    total = project.activity.db.execute("SELECT count(*) FROM sessions").get
    order = "ORDER BY ended_at IS NOT NULL, last_activity_at DESC LIMIT :limit OFFSET :offset"
    sessions = _select(project, order, limit=given.limit, offset=given.offset)
    end = given.offset + len(sessions)
    return Sessions(active, total, sessions, end if end < total else None)


def get_session(project: Project, given: ShowParameters) -> dict[str, Any]:
    settle_sessions(project)
    found = _select(project, "WHERE session_id = :id", id=given.session_id)
    if not found:
        raise NotFound(f"There is no session {given.session_id}.", "`kundun sessions` lists them.")
    calls = project.activity.db.execute(
        """
        SELECT operation, created_at, round(duration_ms, 1), error, reason
          FROM tool_calls WHERE session_id = ? ORDER BY id DESC LIMIT ?
        """,
        (given.session_id, SHOWN_CALLS),
    )
    keys = ("operation", "at", "durationMs", "error", "reason")
    return {"session": found[0], "calls": [dict(zip(keys, call, strict=True)) for call in calls]}


def render(result: Sessions) -> str:
    if not result.total:
        return "No MCP client has connected yet. `kundun install CLIENT` sets one up."
    heading = (
        "CLIENT",
        "SESSION",
        "TRANSPORT",
        "STATUS",
        "LAST ACTIVITY",
        "CALLS",
        "ERRORS",
        "NOW",
    )
    rows = (
        (
            session.client_name or "unknown",
            session.session_id,
            session.transport,
            session.status,
            session.last_activity_at,
            session.tools_called,
            session.errors_count,
            session.current_operation,
        )
        for session in result.sessions
    )
    return f"{count_of(result.active_count, 'client')} connected.\n{table([heading, *rows])}"


OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="get_sessions",
        summary="List current and recent MCP clients.",
        parameters=ListParameters,
        run=get_sessions,
        render=render,
        command="sessions",
        tools="standard",
        paged="sessions",
    ),
    Operation(
        name="get_session",
        summary="Show one client session with its latest calls.",
        parameters=ShowParameters,
        run=get_session,
    ),
]
RESOURCE = Resource(
    uri="kundun://project/sessions",
    name="sessions",
    description="The MCP clients that work on this project now, and those that did recently.",
    operation="get_sessions",
    updated_by=("session.started", "session.ended"),
)
