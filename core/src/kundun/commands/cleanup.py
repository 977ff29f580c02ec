"""`kundun cleanup`: each plugin removes its own, by hand, on a timer, or after some scans."""

import re
import time
from datetime import datetime, timedelta
from typing import Any

import apsw
import attrs

from kundun.declarations.jobs import Job
from kundun.declarations.operations import Operation
from kundun.declarations.sections import Cleanup
from kundun.index.writing.history import recent_runs
from kundun.project.project import Project
from kundun.values.parameters import param
from kundun.values.rendering import table
from kundun.values.replies import Reply, to_reply

CHECK_SECONDS = 60.0
VACUUM_FRACTION = 0.1  # of an index's pages that are free, before rewriting it is worth the time


@attrs.frozen(kw_only=True)
class CleanupParameters:
    dry_run: bool = param(False, help="Count what would go, and change nothing.")


def clean_up(project: Project, *, dry_run: bool) -> Reply:
    if dry_run:
        counts = project.ask(Cleanup(dry_run=True))
        return {"dryRun": True, **to_reply(counts), "vacuumExecuted": False}
    started, started_at = time.perf_counter(), project.timestamp()
    project.emit("cleanup.started")
    counts = project.ask(Cleanup(dry_run=False))
    vacuumed = project.config.core.cleanup.vacuum_after_cleanup and _vacuum(project)
    project.activity.record(
        """
        INSERT INTO cleanup_runs (started_at, finished_at, removed_chunks, removed_files,
                                  removed_memories, vacuum_executed, duration_ms, status)
        VALUES (?, ?, ?, ?, ?, ?, ?, 'completed')
        """,
        (
            started_at,
            project.timestamp(),
            counts.removed_chunks,
            counts.removed_files,
            counts.removed_memories,
            vacuumed,
            round((time.perf_counter() - started) * 1000),
        ),
    )
    project.emit("cleanup.completed", **to_reply(counts))
    return {"dryRun": False, **to_reply(counts), "vacuumExecuted": vacuumed}


def _vacuum(project: Project) -> bool:
    index = project.stores.index_writer
    stores = [project.knowledge, project.activity]
    if index.db.pragma("freelist_count") > VACUUM_FRACTION * index.db.pragma("page_count"):
        stores.append(index)
    try:
        for store in stores:
            store.db.execute("VACUUM")
            store.shrink_log()
        index.shrink_log()
    except apsw.BusyError:
        return False
    return True


def last_cleanup(project: Project) -> dict[str, Any] | None:
    return next(iter(recent_runs(project.activity, "cleanup_runs", 1)), None)


def clean_up_if_due(project: Project) -> None:
    """Run a cleanup if its interval or its number of scans has passed.

    Time counts from the last cleanup or, before there was one, from the first scan.
    """
    config = project.config.core
    if not config.enable_auto_cleanup:
        return
    since, scans = project.activity.db.execute(
        """
        SELECT coalesce(last, min(started_at)), count(started_at)
          FROM (SELECT max(finished_at) AS last FROM cleanup_runs)
          LEFT JOIN scan_runs ON started_at > coalesce(last, '')
        """
    ).get
    interval = timedelta(hours=config.cleanup.interval_hours)
    overdue = since and project.now() - datetime.fromisoformat(since) >= interval
    if overdue or scans >= config.cleanup.after_scans:
        clean_up(project, dry_run=False)


def _cleanup_job(project: Project) -> float:
    clean_up_if_due(project)
    return min(CHECK_SECONDS, project.config.core.cleanup.interval_hours * 3600)


def render(reply: Reply) -> str:
    counts = table(
        (re.sub("(?=[A-Z])", " ", key).capitalize(), f"{number:,}")
        for key, number in reply.items()
        if type(number) is int and number
    )
    lines = [counts or "Nothing is due for cleanup."]
    if reply["dryRun"]:
        lines.append("This was a dry run: nothing has changed.")
    if reply["vacuumExecuted"]:
        lines.append("The stores were compacted.")
    return "\n".join(lines)


CLEANUP = Operation(
    name="cleanup",
    summary="Remove long-expired memories and old logs; archive old tasks.",
    parameters=CleanupParameters,
    run=lambda project, given: clean_up(project, dry_run=given.dry_run),
    render=render,
    command="cleanup",
    tools="standard",
    effect="destructive",
)
CLEANUP_JOB = Job(name="cleanup", run=_cleanup_job, delay=5)
