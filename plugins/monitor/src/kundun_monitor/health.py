"""`kundun health`: every plugin's measured state, and one verdict."""

from collections.abc import Mapping
from typing import Any

import apsw

from kundun.api import (
    Component,
    Health,
    NoParameters,
    Operation,
    Project,
    Reply,
    Resource,
    table,
)
from kundun_monitor.metrics import recent_activity
from kundun_monitor.records import ago

WORST_FIRST = ("error", "warning", "ok")
SHOWN_PROBLEMS = 10


def _components(project: Project) -> Mapping[str, Component]:
    try:
        return project.ask(Health()).components
    except (apsw.CorruptError, apsw.NotADBError):
        if not (damage := project.knowledge.damage()):
            raise  # an expendable store, which the dispatcher rebuilds
        detail = f"The knowledge store is damaged ({damage}). Run `kundun doctor`."
        return {"sqlite": Component("error", detail)}


def _verdict(components: Mapping[str, Component]) -> str:
    return min((part.status for part in components.values()), key=WORST_FIRST.index)


def health_in_brief(project: Project) -> Reply:
    """Return the verdict, and under `problems` the detail of each component that is not ok."""
    components = _components(project)
    problems = {name: part.detail for name, part in components.items() if part.status != "ok"}
    return {"status": _verdict(components)} | ({"problems": problems} if problems else {})


def get_health(project: Project, _: NoParameters) -> Reply:
    components = _components(project)
    problems = project.activity.db.execute(
        """
        SELECT max(created_at), severity, source, substr(message, 1, 500), count(*)
          FROM health_events WHERE created_at >= ?
         GROUP BY severity, source, message ORDER BY 1 DESC LIMIT ?
        """,
        (ago(project, days=1), SHOWN_PROBLEMS),
    ).fetchall()
    keys = ("at", "severity", "source", "message", "count")
    return {
        "status": _verdict(components),
        "components": components,
        **recent_activity(project),
        "recentProblems": [dict(zip(keys, problem, strict=True)) for problem in problems],
    }


def render(health: dict[str, Any]) -> str:
    components = ((name, part.status, part.detail) for name, part in health["components"].items())
    latency = health["avgToolLatencyMs"]
    lines = [
        f"Health: {health['status']}",
        table(components),
        f"Errors in the last 24 hours: {health['errorsLast24h']}",
        f"Average tool latency: {'no calls yet' if latency is None else f'{latency} ms'}",
    ]
    lines += [
        f"{problem['at']}  {problem['severity']}  {problem['source']}: {problem['message']}"
        for problem in health["recentProblems"]
    ]
    return "\n".join(lines)


GET_HEALTH = Operation(
    name="get_health",
    summary="Check Kundun's stores, index and plugins.",
    parameters=NoParameters,
    run=get_health,
    render=render,
    command="health",
    tools="standard",
    works_with_broken_config=True,
)
RESOURCE = Resource(
    uri="kundun://project/health",
    name="health",
    description="The measured state of Kundun's stores, index and plugins.",
    operation="get_health",
    updated_by=("health.warning", "health.error"),
)
