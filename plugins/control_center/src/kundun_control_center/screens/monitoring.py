"""Sessions with what the hooks said in them, health and logs."""

from datetime import datetime, timedelta
from typing import Any

from kundun.api import timestamp
from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

SESSIONS_A_PAGE = 50
LINES_A_PAGE = 200
ANSWERS_A_PAGE = 20
LOGGED_PROBLEMS = 5
START_HOOK_LEAD = timedelta(seconds=5)  # a client runs its first hook as it starts its servers


def _hook_answers(visit: Visit, **filters: object) -> dict[str, Any]:
    answers = visit.page_of(
        "list_hook_answers",
        ANSWERS_A_PAGE,
        "answers",
        conversation=visit.get("conversation"),
        refused=visit.get("refused"),
        **filters,
    )
    return {"hooks": answers, "answers_size": ANSWERS_A_PAGE}


def _sessions(visit: Visit) -> dict[str, Any]:
    found = visit.page_of("get_sessions", SESSIONS_A_PAGE)
    return {"found": found, "page_size": SESSIONS_A_PAGE, **_hook_answers(visit)}


def _session(visit: Visit) -> dict[str, Any]:
    """A hook's event names no MCP session, so its answers are matched by their time."""
    reply = visit.call("get_session", session_id=visit.get("id"))
    session = reply["session"]
    start = datetime.fromisoformat(session["startedAt"]) - START_HOOK_LEAD
    return {**reply, **_hook_answers(visit, since=timestamp(start), until=session.get("endedAt"))}


def _health(visit: Visit) -> dict[str, Any]:
    """The log has warnings that are no fault of Kundun's, such as refused calls, and older ones."""
    health = visit.call("get_health")
    faults = health["recentProblems"]
    logged = visit.call("get_logs", level="warning", limit=LINES_A_PAGE)["logs"]
    listed = tuple(fault["message"] for fault in faults)
    others = [
        {**line, "severity": line["level"], "count": 1}
        for line in logged
        if not line["message"].startswith(listed)
    ]
    components: dict[tuple[str, str], list[str]] = {}  # those that say the same share a row
    for name, component in health["components"].items():
        verdict = component["status"], visit.without_repeat(component["detail"])
        components.setdefault(verdict, []).append(name)
    return {
        "health": health,
        "components": components,
        "problems": [*faults, *others[:LOGGED_PROBLEMS]],
    }


def _logs(visit: Visit) -> dict[str, Any]:
    found = visit.page_of("get_logs", LINES_A_PAGE, level=visit.get("level"), query=visit.get("q"))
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
        load=_session,
        needs=("get_session",),
        poll_seconds=2,
    ),
    Page(
        name="health",
        title="Health",
        template="health.html",
        load=_health,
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
