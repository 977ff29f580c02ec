"""What `kundun doctor` looks at."""

import os
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from kundun.commands.restoring import in_words, lost_records
from kundun.config.settings import DEFAULT_DATABASE
from kundun.declarations.records import Problem
from kundun.declarations.sections import Doctor
from kundun.project.project import Project
from kundun.store.database import erase
from kundun.store.records import Versions
from kundun.system.paths import DATA_FOLDER
from kundun.values.errors import KundunError
from kundun.values.rendering import count_of

RESTORE = "`kundun doctor --restore` puts the newest snapshot in its place, and keeps this file."
SALVAGE = "There is no snapshot. Move it aside, or try `.recover` in the sqlite3 shell."
LOST_STORE_DAYS = 14  # after this long, whoever went on without it has made their choice
FIX = "Run `kundun doctor --fix`."


def find_problems(project: Project, *, fix: bool) -> list[Problem]:
    problems = [
        Problem("plugins", str(failure), "Upgrade it, or name it in `disabledPlugins`.")
        for failure in project.plugins.check()
    ]
    area = "config"  # of the step under way, in case it raises
    try:
        problems += [
            Problem(area, warning, "Correct or remove it.") for warning in project.config.warnings
        ]
        area = "index"
        problems += _expendable_stores(project, fix)
        problems += _index(project, fix)
        area = "knowledge"
        problems += [*_knowledge(project), *_stranded_store(project)]
    except KundunError as error:
        return [*problems, Problem(area, error.cause, error.fix)]
    unsound = {problem.area for problem in problems if not problem.fixed}
    if unsound.isdisjoint(("knowledge", "stores")):  # plugins read the stores
        problems += project.ask(Doctor(fix)).problems
    return problems


def recent_losses(project: Project) -> dict[Path, Versions]:
    """Return the snapshots that hold what the store lacks, newest first, with those records."""
    since = f"{project.now() - timedelta(days=LOST_STORE_DAYS):%Y-%m-%d}"
    return dict(lost_records(project, since if project.knowledge.path.exists() else ""))


def _knowledge(project: Project) -> Iterator[Problem]:
    store, snapshots = project.knowledge, project.stores.snapshots.all()
    if damage := store.damage():
        yield Problem(
            "knowledge", f"{store.path} is damaged: {damage}", RESTORE if snapshots else SALVAGE
        )
    elif losses := recent_losses(project):
        lost = in_words({record: at for held in losses.values() for record, at in held.items()})
        yield Problem(
            "knowledge",
            f"A store was lost. Its snapshots hold {', '.join(lost)} that this one lacks.",
            "`kundun doctor --restore` brings them back, and keeps what is here. If you meant to "
            f"start afresh, delete the snapshots in {project.stores.snapshots.folder}.",
        )
    elif broken := store.db.execute("PRAGMA foreign_key_check").fetchall():
        rows, (table, *_) = count_of(len(broken), "row"), broken[0]
        yield Problem("knowledge", f"{rows} in `{table!s}` point at nothing.", RESTORE)


def _stranded_store(project: Project) -> Iterator[Problem]:
    own = project.root / DEFAULT_DATABASE
    if project.stores.main_root != project.root and own.is_file():
        yield Problem(
            "worktree",
            f"{own} is not in use: a worktree shares the store of its main folder.",
            "To keep what it holds, move it into the `.kundun/` of an empty folder, run "
            "`kundun export` there, and import that here. Otherwise delete it.",
        )


def _expendable_stores(project: Project, fix: bool) -> Iterator[Problem]:
    folder = project.data_path()
    if not os.access(folder, os.W_OK):
        raise KundunError(f"{folder} is read-only.", f"Make {DATA_FOLDER} writable.")
    for store in (project.activity, project.stores.index_writer):
        if damage := store.damage():
            if fix:
                store.release()
                erase(store.path)
            yield Problem("stores", f"{store.path} is damaged: {damage}", FIX, fix)


def _index(project: Project, fix: bool) -> Iterator[Problem]:
    indexer = project.indexer
    if project.stores.index_writer.damage():
        return
    if indexer.paused:
        yield Problem("index", "Indexing is paused.", "Run `kundun indexing resume`.")
    interrupted = indexer.meta().get("scanning") and not indexer.is_scanning()
    if behind := indexer.files_behind():
        cause = "A scan was interrupted, and " if interrupted else ""
        if fix:
            indexer.scan(progress=project.caller.progress)
        yield Problem(
            "index", f"{cause}{count_of(behind, 'file')} on disk and in the index differ.", FIX, fix
        )
    with indexer.view() as index:
        query = "SELECT relative_path, error FROM files WHERE error IS NOT NULL LIMIT 20"
        failures = index.db.execute(query).fetchall()
    for path, error in failures:
        advice = "`kundun scan --force` tries again; .kundunignore leaves the file out."
        yield Problem("index", f"{path!s}: {error!s}", advice)
