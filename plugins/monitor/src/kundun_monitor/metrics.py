"""`kundun metrics`: current counts, their snapshots, and the latency of tools."""

from collections import defaultdict
from operator import itemgetter
from typing import NamedTuple

import attrs

from kundun.api import Metrics, Operation, Project, Reply, Resource, outline, param, table, to_reply
from kundun_monitor.liveness import open_session_count
from kundun_monitor.records import KEPT_ROWS, ago, trim

SNAPSHOT_MINUTES = 5
COLUMNS = {
    "createdAt": "created_at",
    "activeSessions": "active_sessions",
    "indexedFiles": "indexed_files",
    "indexedChunks": "indexed_chunks",
    "memoryCount": "memory_count",
    "taskCount": "task_count",
    "diagnosticsCount": "diagnostics_count",
    "dbSizeBytes": "db_size_bytes",
    "avgToolLatencyMs": "avg_tool_latency_ms",
    "scanDurationMs": "scan_duration_ms",
    "cleanupDurationMs": "cleanup_duration_ms",
    "errorsLast24h": "errors_last_24h",
}


@attrs.frozen(kw_only=True)
class MetricsParameters:
    limit: int = param(3, help="How many snapshots to return.", minimum=0, maximum=KEPT_ROWS)


class ToolLatency(NamedTuple):
    operation: str
    calls: int
    median_ms: float
    p95_ms: float


def recent_activity(project: Project) -> Reply:
    """Return faults and tool latency over the last day.

    A call that was merely refused is no fault.
    """
    errors, latency = project.activity.db.execute(
        """
        SELECT (SELECT count(*) FROM health_events
                 WHERE created_at >= ?1 AND severity IN ('error', 'critical')),
               (SELECT round(avg(duration_ms), 1) FROM tool_calls WHERE created_at >= ?1)
        """,
        (ago(project, days=1),),
    ).get
    return {"errorsLast24h": errors, "avgToolLatencyMs": latency}


def current_metrics(project: Project) -> Reply:
    """Return a value for every column, and whatever else the plugins count."""
    return {
        **dict.fromkeys(COLUMNS, 0),
        "createdAt": project.timestamp(),
        "activeSessions": open_session_count(project),
        **to_reply(project.ask(Metrics())),
        **recent_activity(project),
    }


def take_snapshot_if_due(project: Project) -> None:
    """Store the metrics once an interval, however many processes serve the project."""
    taken = "SELECT 1 FROM metrics_snapshots WHERE created_at > :since"
    since = {"since": ago(project, minutes=SNAPSHOT_MINUTES)}
    if project.activity.db.execute(f"{taken} LIMIT 1", since).get:
        return
    project.activity.record(
        f"""
        INSERT INTO metrics_snapshots ({", ".join(COLUMNS.values())})
        SELECT {", ".join(f":{key}" for key in COLUMNS)} WHERE NOT EXISTS ({taken});
        {trim("metrics_snapshots")}
        """,
        current_metrics(project) | since,
    )


def _tool_latency(project: Project) -> list[ToolLatency]:
    durations: dict[str, list[float]] = defaultdict(list)
    for operation, duration in project.activity.db.execute(
        """
        SELECT operation, round(duration_ms, 1) FROM tool_calls
         WHERE created_at >= ? AND error IS NOT 'unknown_operation' ORDER BY 2
        """,
        (ago(project, days=1),),
    ):
        durations[operation].append(duration)
    tools = (
        ToolLatency(name, len(times), times[len(times) // 2], times[len(times) * 95 // 100])
        for name, times in durations.items()
    )
    return sorted(tools, key=lambda tool: (-tool.calls, tool.operation))


def get_metrics(project: Project, given: MetricsParameters) -> Reply:
    current = current_metrics(project)
    rows = project.activity.db.execute(
        f"SELECT {', '.join(COLUMNS.values())} FROM metrics_snapshots ORDER BY id DESC LIMIT ?",
        (given.limit,),
    )
    snapshots = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    return current | {"toolLatency": _tool_latency(project), "snapshots": snapshots}


def render(reply: Reply) -> str:
    current = outline(reply | {"toolLatency": None, "snapshots": None})
    latency = [("TOOL", "CALLS", "MEDIAN MS", "95% MS"), *reply["toolLatency"]]
    shown = ("createdAt", "indexedFiles", "memoryCount", "taskCount", "dbSizeBytes")
    snapshots = [("SNAPSHOT", "FILES", "MEMORIES", "TASKS", "BYTES")]
    snapshots += map(itemgetter(*shown), reply["snapshots"])
    return "\n\n".join([current, *(table(rows) for rows in (latency, snapshots) if rows[1:])])


GET_METRICS = Operation(
    name="get_metrics",
    summary="Get counts, store size and tool latency.",
    parameters=MetricsParameters,
    run=get_metrics,
    render=render,
    command="metrics",
    tools="standard",
)
RESOURCE = Resource(
    uri="kundun://project/metrics",
    name="metrics",
    description="Counts, store size and tool latency, with the latest snapshots of them.",
    operation="get_metrics",
    updated_by=("scan.completed", "cleanup.completed"),
)
