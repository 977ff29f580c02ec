"""The dashboard."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from kundun.api import Reply, count_of
from kundun_control_center.formats import label
from kundun_control_center.hookspecs import Page
from kundun_control_center.screens.changes import at_a_glance
from kundun_control_center.visit import Visit

WEEK_OF_SNAPSHOTS = 2_016
CHART_POINTS = 150
HEADROOM = 1.15


class Growth(NamedTuple):
    """The chart of the index's size. `points` lie on a 100 by 100 grid, from the first to now."""

    points: str
    first: Reply
    last: Reply


def _growth(history: Sequence[Reply]) -> Growth:
    """Return the chart of a history that is ordered newest first."""
    shown = history[:: len(history) // CHART_POINTS + 1][::-1]
    times = [datetime.fromisoformat(point["createdAt"]).timestamp() for point in shown]
    span = times[-1] - times[0] or 1
    top = HEADROOM * max(point["indexedChunks"] for point in shown) or 1
    heights = [100 - 100 * point["indexedChunks"] / top for point in shown]
    points = [(100 * (at - times[0]) / span, y) for at, y in zip(times, heights, strict=True)]
    text = " ".join(f"{x:.1f},{y:.1f}" for x, y in [*points, (100, heights[-1])])
    return Growth(text, shown[0], shown[-1])


def _current_operation(index: Reply, sessions: Sequence[Reply]) -> str:
    if index["state"] == "scanning":
        return f"Indexing {index['done']:,} of {count_of(index['total'], 'file')}"
    running = [
        f"{label(session['currentOperation'])} for {session.get('clientName', 'a client')}"
        for session in sessions
        if "currentOperation" in session
    ]
    return ", ".join(running) or ("Idle, indexing paused" if index["paused"] else "Idle")


def load(visit: Visit) -> dict[str, Any]:
    metrics = visit.call("get_metrics", limit=WEEK_OF_SNAPSHOTS)
    index = visit.call("index_status")
    tasks = visit.attempt("list_tasks", status=["pending", "in_progress", "blocked"], limit=1)
    visit.take_notes(tasks)  # its tile says that there are none
    return {
        "metrics": metrics,
        "index": index,
        "health": visit.call("get_health"),
        "growth": _growth([metrics, *metrics["snapshots"]]),
        "operation": _current_operation(index, visit.call("get_sessions")["sessions"]),
        "events": visit.call("get_recent_events", limit=7)["events"],
        # Listing findings first checks what is unchecked, which would compete with a scan.
        "findings": index["state"] == "ready" and visit.attempt("list_findings", limit=1),
        "change_glance": at_a_glance(visit, is_indexed=index["state"] != "scanning"),
        "memory_stats": visit.attempt("memory_stats"),
        "important": visit.attempt("list_important_memories", limit=6),
        "tasks": tasks,
        "hooks": visit.attempt("list_hook_answers", limit=4),
    }


PAGES = [
    Page(
        name="dashboard",
        title="Dashboard",
        template="dashboard.html",
        load=load,
        needs=("get_metrics",),
        icon="M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
        order=10,
        poll_seconds=5,
    )
]
