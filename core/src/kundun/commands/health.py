"""The core's contribution to `kundun health`."""

import apsw

from kundun.commands.cleanup import last_cleanup
from kundun.commands.problems import recent_losses
from kundun.declarations.records import Component
from kundun.declarations.results import HealthResult
from kundun.declarations.sections import Health
from kundun.index.status import include_warnings, index_status
from kundun.project.project import Project
from kundun.system.mounts import remote_file_system
from kundun.values.errors import KundunError, describe
from kundun.values.rendering import count_of

LARGE_LOG_BYTES = 256_000_000


def health(project: Project, _: Health) -> HealthResult:
    measures = {
        "config": _config,
        "plugins": _plugins,
        "sqlite": _sqlite,
        "wal": _wal,
        "scanner": _scanner,
        "indexer": _indexer,
        "watcher": _watcher,
        "cleanup": _cleanup,
    }
    components = {}
    for name, measure in measures.items():
        try:
            components[name] = measure(project)
        except (KundunError, apsw.Error, OSError) as error:
            components[name] = Component("error", describe(error))
    return HealthResult(components=components)


def _config(project: Project) -> Component:
    warnings = [*project.config.warnings, *include_warnings(project.indexer, project.config.core)]
    return Component("warning", " ".join(warnings)) if warnings else Component("ok", "Valid.")


def _plugins(project: Project) -> Component:
    plugins = project.plugins
    off = f" Switched off: {', '.join(sorted(plugins.disabled))}." if plugins.disabled else ""
    if failures := plugins.check():
        return Component("error", " ".join(map(str, failures)) + off)
    return Component("ok", f"{len(plugins.names)} loaded.{off}")


def _sqlite(project: Project) -> Component:
    if damage := project.knowledge.damage():
        return Component(
            "error", f"The knowledge store is damaged ({damage}). Run `kundun doctor`."
        )
    project.knowledge.db.execute("SELECT 1 FROM project_meta").fetchall()
    if recent_losses(project):
        return Component("warning", "An earlier store was lost. Run `kundun doctor`.")
    return Component("ok", f"SQLite {apsw.sqlite_lib_version()}; the store passes its check.")


def _wal(project: Project) -> Component:
    mode = project.knowledge.db.pragma("journal_mode")
    if kind := remote_file_system(project.knowledge.path.parent):
        state = "has a rollback journal, which is safe there and slower"
        if mode == "wal":
            state = "is held open with a write-ahead log, which is unsafe from two machines"
        return Component("warning", f"On this shared drive ({kind}), the knowledge store {state}.")
    if mode != "wal":
        return Component("warning", f"The journal mode is {mode}, so readers wait for writers.")
    index = project.stores.index_writer
    if index.path.exists() and index.size_bytes() - index.path.stat().st_size > LARGE_LOG_BYTES:
        return Component("warning", "The index's log is large: a reader may be stuck.")
    return Component("ok", "Write-ahead logging is on.")


def _scanner(project: Project) -> Component:
    if project.indexer.paused:
        return Component("warning", "Paused, so answers may be stale.")
    if not (scans := project.indexer.recent_scans(1)):
        return Component("ok", "No scan yet.")
    last, meta = scans[0], project.indexer.meta()
    detail = f"The last scan, of {last['startedAt']}, is {last['status']}."
    if last["status"] != "failed":
        return Component("ok", detail)
    if meta.get("complete") and not meta.get("scanning"):
        return Component("ok", f"{detail} The index has caught up since.")
    return Component("error", detail)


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
    if not status.files:
        return Component("warning", "No file is indexed. `kundun indexing why PATH` says why.")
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
        if watcher.doubt:
            return Component("warning", f"The last call swept. {watcher.doubt}")
        if watcher.overflows:
            return Component(
                "warning", f"{detail} {count_of(watcher.overflows, 'overflow')} forced a sweep."
            )
        return Component("ok", detail)
    return Component("warning", f"Every call sweeps. {watching.fallback_reason}")


def _cleanup(project: Project) -> Component:
    last = last_cleanup(project)
    return Component("ok", f"Last run at {last['finishedAt']}." if last else "Not run yet.")
