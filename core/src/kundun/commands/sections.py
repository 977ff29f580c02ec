"""The core's shares of joint answers."""

import sys
import time
from datetime import timedelta
from typing import Any

import apsw

from kundun.commands.maintenance import last_cleanup
from kundun.declarations.sections import Cleanup, Component, Health, Metrics, Section, Summary
from kundun.index.status import index_status
from kundun.project.project import Project
from kundun.values.errors import KundunError, describe
from kundun.values.rendering import count_of
from kundun.values.timestamps import timestamp

IMPORTANT_FILES = 12
LARGE_LOG_BYTES = 256_000_000
ABANDONED_SECONDS = 86_400


def summary(project: Project, _: Summary) -> dict[str, Any]:
    important = project.index.db.execute(
        """
        SELECT relative_path FROM files WHERE role = 'source'
         ORDER BY importance_score + 8 * ln(1 + min(line_count, 2000)) DESC, relative_path LIMIT ?
        """,
        (IMPORTANT_FILES,),
    ).fetchall()
    status = index_status(project.indexer)
    shown = ("startedAt", "status", "filesIndexed", "durationMs")
    return {
        "projectName": project.name,
        "projectRoot": project.root,
        "counts": {"files": status.files, "chunks": status.chunks, "symbols": status.symbols},
        "languages": status.languages,
        "importantFiles": [path for (path,) in important],
        "lastScans": [{key: scan[key] for key in shown} for scan in status.last_scans[:3]],
        "lastCleanup": last_cleanup(project),
    }


def metrics(project: Project, _: Metrics) -> dict[str, Any]:
    status, cleanup = index_status(project.indexer), last_cleanup(project)
    stores = (project.knowledge, project.activity, project.stores.index_writer)
    durations = (scan["durationMs"] for scan in status.last_scans if scan["status"] == "completed")
    return {
        "indexedFiles": status.files,
        "indexedChunks": status.chunks,
        "dbSizeBytes": sum(store.size_bytes() for store in stores),
        "scanDurationMs": next(durations, None),
        "cleanupDurationMs": cleanup and cleanup["durationMs"],
        "lastCleanupAt": cleanup and cleanup["finishedAt"],
    }


def health(project: Project, _: Health) -> dict[str, Any]:
    components = {}
    for measure in (_config, _plugins, _sqlite, _wal, _scanner, _indexer, _watcher, _cleanup):
        try:
            component = measure(project)
        except (KundunError, apsw.Error, OSError) as error:
            component = Component("error", describe(error))
        components[measure.__name__.lstrip("_")] = component
    return {"components": components}


def _config(project: Project) -> Component:
    warnings = project.config.warnings
    return Component("warning", " ".join(warnings)) if warnings else Component("ok", "Valid.")


def _plugins(project: Project) -> Component:
    if failures := project.plugins.check():
        return Component(
            "error", " ".join(f"{f.plugin} ({f.during}): {f.reason}" for f in failures)
        )
    return Component("ok", f"{len(project.plugins.names)} loaded.")


def _sqlite(project: Project) -> Component:
    if damage := project.knowledge.damage():
        return Component(
            "error", f"The knowledge store is damaged ({damage}). Run `kundun doctor`."
        )
    project.knowledge.db.execute("SELECT 1 FROM project_meta").fetchall()
    return Component("ok", f"SQLite {apsw.sqlite_lib_version()}; the store passes its check.")


def _wal(project: Project) -> Component:
    if (mode := project.knowledge.db.pragma("journal_mode")) != "wal":
        return Component("warning", f"The journal mode is {mode}, so readers wait for writers.")
    index = project.stores.index_writer
    if index.path.exists() and index.size_bytes() - index.path.stat().st_size > LARGE_LOG_BYTES:
        return Component("warning", "The index's log is large: a reader may be stuck.")
    return Component("ok", "Write-ahead logging is on.")


def _scanner(project: Project) -> Component:
    if project.indexer.paused:
        return Component("warning", "Paused, so answers may be stale.")
    for scan in project.indexer.recent_scans(1):
        verdict = f"The last scan, of {scan['startedAt']}, is {scan['status']}."
        return Component("error" if scan["status"] == "failed" else "ok", verdict)
    return Component("ok", "No scan yet.")


def _indexer(project: Project) -> Component:
    status = index_status(project.indexer)
    progress = f"{status.done:,} of {count_of(status.total, 'file')}"
    if status.state == "interrupted":
        return Component(
            "warning", f"Incomplete: a scan stopped at {progress}. Any call resumes it."
        )
    if status.state == "scanning":
        return Component("ok", f"Indexing: {progress}.")
    if status.state == "empty":
        return Component("warning", "Not built yet. The first question about code builds it.")
    if status.files_with_errors:
        failed = count_of(status.files_with_errors, "file")
        return Component("warning", f"{failed} could not be analysed. Run `kundun doctor`.")
    return Component(
        "ok", f"{count_of(status.files, 'file')}, {count_of(status.symbols, 'symbol')}."
    )


def _watcher(project: Project) -> Component:
    watching = project.indexer.watching
    if watching is None:
        return Component("ok", "Not needed: a command sweeps before it answers.")
    if watcher := watching.usable_watcher():
        detail = f"Watching {count_of(watcher.watch_count, 'folder')}."
        if watcher.overflows:
            return Component(
                "warning", f"{detail} {count_of(watcher.overflows, 'overflow')} forced a sweep."
            )
        return Component("ok", detail)
    expected = sys.platform != "linux"
    return Component(
        "ok" if expected else "warning", f"Every call sweeps. {watching.fallback_reason}"
    )


def _cleanup(project: Project) -> Component:
    last = last_cleanup(project)
    return Component("ok", f"Last run at {last['finishedAt']}." if last else "Not run yet.")


def cleanup(project: Project, request: Cleanup) -> dict[str, Any]:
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
        counts = {
            "removedFiles": purge(db, "removed_files WHERE deleted_at <= ?", gone_before),
            "removedChunks": purge(db, f"file_chunks {orphans}"),
            "removedSymbols": purge(db, f"symbols {orphans}"),
        }
    # A day's grace at least, or this very run's events would make a dry run count differently.
    old = before(max(1, settings.delete_logs_after_days))
    with project.activity.writing() as db:
        counts["removedEvents"] = purge(db, "events WHERE at < ?", old)
        counts["removedRuns"] = sum(
            purge(db, f"{table} WHERE started_at < ? AND id < (SELECT max(id) FROM {table})", old)
            for table in ("scan_runs", "cleanup_runs")
        )
    return counts | {"removedTemporaryFiles": _remove_abandoned_files(project, request.dry_run)}


def _remove_abandoned_files(project: Project, dry_run: bool) -> int:
    """What a process that was killed while writing a file left behind."""
    abandoned = [
        file
        for folder in (project.data_path(), project.user_folder)
        for pattern in (".*.tmp", ".*.partial")
        for file in folder.rglob(pattern)
        if time.time() - file.lstat().st_mtime > ABANDONED_SECONDS
    ]
    for file in [] if dry_run else abandoned:
        file.unlink(missing_ok=True)
    return len(abandoned)


SECTIONS = (
    Section(Summary, summary),
    Section(Metrics, metrics),
    Section(Health, health),
    Section(Cleanup, cleanup),
)
