"""The core's own sections."""

import time
from datetime import timedelta

import apsw

from kundun.commands.cleanup import last_cleanup
from kundun.commands.health import health
from kundun.declarations.results import CleanupResult, MetricsResult, SummaryResult
from kundun.declarations.sections import Cleanup, Health, Metrics, Section, Summary
from kundun.index.status import index_status
from kundun.project.project import Project
from kundun.system.files import statuses
from kundun.values.timestamps import timestamp

IMPORTANT_FILES = 12
ABANDONED_SECONDS = 86_400


def summary(project: Project, _: Summary) -> SummaryResult:
    important = project.index.db.execute(
        """
        SELECT relative_path FROM files WHERE role = 'source'
         ORDER BY importance_score + 8 * ln(1 + min(line_count, 2000)) DESC, relative_path LIMIT ?
        """,
        (IMPORTANT_FILES,),
    ).fetchall()
    status = index_status(project.indexer)
    shown = ("startedAt", "status", "filesIndexed", "durationMs")
    return SummaryResult(
        project_name=project.name,
        project_root=str(project.root),
        counts={"files": status.files, "chunks": status.chunks, "symbols": status.symbols},
        languages=status.languages,
        important_files=[str(path) for (path,) in important],
        last_scans=[{key: scan[key] for key in shown} for scan in status.last_scans[:3]],
        last_cleanup=last_cleanup(project),
    )


def metrics(project: Project, _: Metrics) -> MetricsResult:
    status, cleanup = index_status(project.indexer), last_cleanup(project)
    stores = (project.knowledge, project.activity, project.stores.index_writer)
    durations = (scan["durationMs"] for scan in status.last_scans if scan["status"] == "completed")
    return MetricsResult(
        indexed_files=status.files,
        indexed_chunks=status.chunks,
        db_size_bytes=sum(store.size_bytes() for store in stores),
        scan_duration_ms=next(durations, None),
        cleanup_duration_ms=cleanup["durationMs"] if cleanup else None,
        last_cleanup_at=cleanup["finishedAt"] if cleanup else None,
    )


def cleanup(project: Project, request: Cleanup) -> CleanupResult:
    settings = project.config.core.cleanup

    def before(days: int) -> str:
        return timestamp(project.now() - timedelta(days=days))

    def purge(db: apsw.Connection, rows: str, *values: str) -> int:
        count = int(db.execute(f"SELECT count(*) FROM {rows}", values).get)
        if count and not request.dry_run:
            db.execute(f"DELETE FROM {rows}", values)
        return count

    orphans = "WHERE file_id NOT IN (SELECT id FROM files)"
    with project.indexer.view(), project.stores.index_writer.writing() as db:
        gone_before = before(settings.delete_deleted_files_after_days)
        files = purge(db, "removed_files WHERE deleted_at <= ?", gone_before)
        chunks, symbols = purge(db, f"file_chunks {orphans}"), purge(db, f"symbols {orphans}")
    # A day's grace at least, or this very run's events would make a dry run count differently.
    old = before(max(1, settings.delete_logs_after_days))
    with project.activity.writing() as db:
        events = purge(db, "events WHERE at < ?", old)
        runs = sum(
            purge(db, f"{table} WHERE started_at < ? AND id < (SELECT max(id) FROM {table})", old)
            for table in ("scan_runs", "cleanup_runs")
        )
    temporary = _remove_abandoned_files(project, request.dry_run)
    return CleanupResult(
        removed_files=files,
        removed_chunks=chunks,
        removed_symbols=symbols,
        extra={"removedEvents": events, "removedRuns": runs, "removedTemporaryFiles": temporary},
    )


def _remove_abandoned_files(project: Project, dry_run: bool) -> int:
    """Delete the temporary files that killed processes left behind, and return their number."""
    temporary = statuses(
        file
        for folder in (project.data_path(), project.user_folder)
        for pattern in (".*.tmp", ".*.partial*")
        for file in folder.rglob(pattern)
    )
    before = time.time() - ABANDONED_SECONDS
    abandoned = [file for file, status in temporary.items() if status.st_mtime < before]
    if not dry_run:
        for file in abandoned:
            file.unlink(missing_ok=True)
    return len(abandoned)


SECTIONS = (
    Section(Summary, summary),
    Section(Metrics, metrics),
    Section(Health, health),
    Section(Cleanup, cleanup),
)
