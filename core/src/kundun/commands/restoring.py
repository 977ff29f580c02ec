"""Bring back what snapshots hold and the knowledge store lacks. Nothing in the store is lost."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import apsw

from kundun.declarations.sections import Restore
from kundun.project.project import Project
from kundun.store.faults import DAMAGE, DamagedStore
from kundun.store.records import Versions, count_by_kind, missing_from
from kundun.store.snapshots import put_in_place, store_id_of, store_of
from kundun.values.errors import NotFound
from kundun.values.rendering import count_of


class Restored(NamedTuple):
    """The snapshots used, a copy of the store from before, and counts such as `3 memories`."""

    snapshots: Sequence[Path] = ()
    previous_store: Path | None = None
    brought_back: Sequence[str] = ()


def in_words(versions: Versions) -> list[str]:
    """Return a count for each kind of record: `3 memories`, `1 task`."""
    counts = count_by_kind(versions).items()
    return [count_of(count, kind.noun, kind.plural) for kind, count in counts]


def lost_records(project: Project, since: str = "") -> Iterator[tuple[Path, Versions]]:
    """Yield, newest first, each snapshot with what it holds and no newer one or the store does."""
    snapshots = project.stores.snapshots
    recent = [file for file in snapshots.all() if file.name > since]
    known = dict(_in_store(project)) if recent else {}
    for file in recent:
        if missing := missing_from(known, snapshots.versions(file) or {}):
            known |= missing
            yield file, missing


def restore(project: Project, wanted: str | None) -> Restored:
    """Merge the snapshot whose name starts with `wanted`, or else all that hold something lost."""
    stores = project.stores
    stores.snapshots.take_due()
    before = _in_store(project)
    sources = _sources(project, wanted)
    base = _base(project, sources, before)
    if not (sources or base):
        return Restored()
    previous = stores.set_knowledge_aside()
    merged = [source for source in sources if source != base]
    if base:
        stores.knowledge.release()
        put_in_place(base, stores.knowledge.path)
        if previous and before:
            merged.append(previous)
    for source in merged:
        is_named = bool(wanted) and source in sources
        with closing(stores.open_copy(source)) as copy:
            project.ask(Restore(copy, revives=is_named))
    with project.knowledge.writing():  # so that the next snapshot is of the whole
        after = _in_store(project)
    changed = {record: at for record, at in after.items() if before.get(record) != at}
    used = [base] if base and not sources else sources
    return Restored(used, previous, in_words(changed))


def _sources(project: Project, wanted: str | None) -> list[Path]:
    snapshots = project.stores.snapshots
    named = [file for file in snapshots.all() if file.name.startswith(wanted or "")]
    if not named:
        raise NotFound(
            f"There is no such snapshot in {snapshots.folder}.",
            "`kundun doctor` lists those that exist.",
        )
    return named if wanted else [file for file, _ in lost_records(project)]


def _base(project: Project, sources: Sequence[Path], present: Versions) -> Path | None:
    """Return the snapshot that takes the store's place, or None if the store is the fuller one.

    That one keeps its ids, which people and documents cite, and the rows of every plugin.
    """
    snapshots = project.stores.snapshots
    sizes = {file: count_by_kind(snapshots.versions(file) or {}).total() for file in sources}
    if not _is_sound(project):
        return max(sizes, key=sizes.__getitem__, default=snapshots.all()[0])
    others = [file for file in sources if store_of(file) != store_id_of(project.knowledge.db)]
    fullest = max(others, key=sizes.__getitem__, default=None)
    return fullest if fullest and sizes[fullest] >= count_by_kind(present).total() else None


def _is_sound(project: Project) -> bool:
    store = project.knowledge
    if not store.path.exists() or store.damage():
        return False
    return not store.db.execute("PRAGMA foreign_key_check").fetchall()


def _in_store(project: Project) -> Versions:
    """Return what the store holds, which is nothing if it is gone or cannot be read."""
    with suppress(*DAMAGE, DamagedStore, apsw.SQLError):
        if project.knowledge.path.exists():
            return project.stores.versions_in(project.knowledge.db)
    return {}
