"""Sessions, health and logs."""

from typing import Any

from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

SESSIONS_A_PAGE = 50
LINES_A_PAGE = 200


def _sessions(visit: Visit) -> dict[str, Any]:
    found = visit.call("get_sessions", limit=SESSIONS_A_PAGE, offset=visit.offset())
    return {"found": found, "page_size": SESSIONS_A_PAGE}


def _logs(visit: Visit) -> dict[str, Any]:
    found = visit.attempt(
        "get_logs",
        level=visit.get("level"),
        query=visit.get("q"),
        limit=LINES_A_PAGE,
        offset=visit.offset(),
    )
    return {"found": found, "page_size": LINES_A_PAGE}


PAGES = [
    Page(
        name="sessions",
        title="Sessions",
        template="sessions.html",
        load=_sessions,
        needs=("get_sessions",),
        icon="M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3",
        order=20,
        poll_seconds=2,
    ),
    Page(
        name="sessions/show",
        title="Session",
        template="session.html",
        load=lambda visit: visit.call("get_session", session_id=visit.get("id")),
        needs=("get_session",),
        poll_seconds=2,
    ),
    Page(
        name="health",
        title="Health",
        template="health.html",
        load=lambda visit: {"health": visit.call("get_health")},
        needs=("get_health",),
        icon="M3 12h4l3-7 4 14 3-7h4",
        order=80,
        poll_seconds=15,
    ),
    Page(
        name="logs",
        title="Logs",
        template="logs.html",
        load=_logs,
        needs=("get_logs",),
        icon="M4 6h16M4 10h11M4 14h16M4 18h8",
        order=90,
        poll_seconds=1,
    ),
]
