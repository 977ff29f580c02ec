"""This plugin's sections."""

from kundun.api import (
    Cleanup,
    CleanupResult,
    Component,
    Health,
    HealthResult,
    Project,
    Section,
    Summary,
    SummaryResult,
    count_of,
)
from kundun_monitor.records import ago

EXPIRING = {
    "removedSessions": "sessions WHERE ended_at < ?",
    "removedToolCalls": "tool_calls WHERE created_at < ?",
    "removedHealthEvents": "health_events WHERE created_at < ?",
    "removedMetrics": "metrics_snapshots WHERE created_at < ?",
}


def summary(project: Project, _: Summary) -> SummaryResult:
    from kundun_monitor.health import health_in_brief

    return SummaryResult(health=health_in_brief(project))


def health(project: Project, _: Health) -> HealthResult:
    from kundun_monitor.liveness import open_session_count

    server = Component("warning", "The MCP plugin is not loaded, so no client can connect.")
    if "mcp" in project.plugins.names:
        server = Component("ok", f"{count_of(open_session_count(project), 'client')} connected.")
    return HealthResult(components={"mcp": server})


def cleanup(project: Project, request: Cleanup) -> CleanupResult:
    from kundun_monitor.logfiles import LogFiles, day_of

    # A day's grace at least, or what this very run records would make a dry run count differently.
    old = ago(project, days=max(1, project.config.core.cleanup.delete_logs_after_days))
    logs = [file for file in LogFiles(project).files() if day_of(file) < old[:10]]
    counts = {}
    with project.activity.writing() as db:
        for key, rows in EXPIRING.items():
            counts[key] = db.execute(f"SELECT count(*) FROM {rows}", (old,)).get
            if not request.dry_run:
                db.execute(f"DELETE FROM {rows}", (old,))
    for file in [] if request.dry_run else logs:
        file.unlink(missing_ok=True)
    return CleanupResult(removed_logs=len(logs), extra=counts)


SECTIONS = (Section(Summary, summary), Section(Health, health), Section(Cleanup, cleanup))
