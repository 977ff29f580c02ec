"""Reading memories and tasks from an export, or from handwritten Markdown files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from kundun.api import (
    InvalidArgument,
    KundunError,
    NotFound,
    Project,
    decode,
    read_regular,
)
from kundun_contracts.tasks import FrontMatter, ImportCounts, TaskArchive
from kundun_memory import front_matter, store
from kundun_memory.anchors.creation import AnchorMaker
from kundun_memory.anchors.excluded import forget_excluded
from kundun_memory.exporting import FOLDERS, TASK_KIND
from kundun_memory.handwritten import fields_given, read_memory
from kundun_memory.keys import settle_keys
from kundun_memory.markdown import history_from
from kundun_memory.model import Change, Memory, new_uid
from kundun_memory.owners import is_user_store, tracked_at
from kundun_memory.saving import Writer, writer
from kundun_memory.selection import EVERY

FILE_BYTES = 20_000_000
EXPORTED_FILE_BYTES = 500_000_000  # a history, or a task's notes, can grow without a limit


class Entry(NamedTuple):
    memory: Memory
    history: list[Change]
    code: dict[str, str]
    name: str
    given: set[str]


def import_from(project: Project, source: Path) -> dict[str, Any]:
    """Read every file, name those that fail, and store the rest in one transaction."""
    folder = source if source.is_dir() else source.parent
    paths = _markdown_files(source)
    reader = _Reader(project, tracked_at(project, source))
    for path in paths:
        reader.read(path, path.relative_to(folder).as_posix())
    with writer(project) as writing:
        purged, entries = store.purged_uids(writing.db), []
        store.keep_code(writing.db, reader.maker.sources)
        for entry in reader.entries:
            if entry.memory.uid in purged:
                project.note(
                    f"{entry.name} is left out: its memory was purged here. "
                    "To bring it back, remove its `uid` line."
                )
            else:
                entries.append(entry)
        counts, ids = store_entries(project, writing, entries)
        tasks = _import_tasks(project, reader.tasks, ids)
    return {"memories": counts, "tasks": tasks._asdict(), "skipped": reader.skipped}


def store_entries(
    project: Project, writing: Writer, entries: Sequence[Entry]
) -> tuple[dict[str, int], dict[str, int]]:
    """Add or update memories. Return how many met each fate, and their new ids by the old."""
    counts = dict.fromkeys(("created", "updated", "unchanged"), 0)
    ids, taken = {}, set(store.ids_of(writing.db, EVERY))
    # Those that can keep their id go first, so that a renumbered one takes none of theirs.
    for entry in sorted(entries, key=lambda entry: entry.memory.id in taken or not entry.memory.id):
        verdict, saved = _store(project, writing, entry)
        counts[verdict] += 1
        ids[str(entry.memory.id)] = saved.id
    forget_excluded(project)
    settle_keys(project, writing, "imported")
    return counts, ids


def _markdown_files(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    if files := sorted(path for path in source.rglob("*") if path.suffix.lower() == ".md"):
        return files
    raise NotFound(f"There is no Markdown file at {source}.", "Name what `kundun export` wrote.")


class _Reader:
    def __init__(self, project: Project, tracked: set[Path]) -> None:
        self._project = project
        self._tracked = tracked
        self._names: dict[object, str] = {}
        self.maker = AnchorMaker(project)
        self.entries: list[Entry] = []
        self.tasks: dict[str, dict[str, Any]] = {}
        self.skipped: list[dict[str, str]] = []

    def read(self, path: Path, name: str) -> None:
        try:
            front, body = front_matter.split(_text_of(path))
            kinds = [front.pop(key) for key in list(front) if key.lower() == "kind"]
            if TASK_KIND in (str(kind).lower() for kind in kinds):
                self._require_project("A task")
                self.tasks[name] = front_matter.with_body(front, "description", body)
                return
            memory = read_memory(self._project, front, body, self.maker)
            if path in self._tracked:
                memory = attrs.evolve(memory, origin="repository")
            if memory.team or not all(anchor.is_scope for anchor in memory.anchors):
                self._require_project("A memory for a team, or about particular code,")
            identity = memory.uid or (memory.type, memory.title, memory.content)
            if (first := self._names.setdefault(identity, name)) != name:
                raise InvalidArgument(
                    f"It is the same memory as {first}.", "Remove one, or its `uid`."
                )
            code, given = _code_of(self._project, memory, path), fields_given(front)
            self.entries.append(Entry(memory, history_from(front), code, name, given))
        except KundunError as error:
            self.skipped.append({"file": name, "reason": str(error)})

    def _require_project(self, what: str) -> None:
        if is_user_store(self._project):
            raise InvalidArgument(f"{what} belongs to one project.", "Import it without `scope`.")


def _text_of(path: Path) -> str:
    largest = EXPORTED_FILE_BYTES if path.parent.name in FOLDERS else FILE_BYTES
    try:
        return decode(read_regular(path, largest)[0])
    except OSError as error:
        raise KundunError(f"{path.name} cannot be read. {error.strerror}.") from None


def _code_of(project: Project, memory: Memory, file: Path) -> dict[str, str]:
    code = {}
    for anchor in memory.anchors:
        if (path := file.parent.parent / "code" / f"{anchor.text_hash}.txt").is_file():
            code[anchor.text_hash] = project.languages.mask(anchor.path, _text_of(path))
    return code


def _store(project: Project, writing: Writer, entry: Entry) -> tuple[str, Memory]:
    db, new = writing.db, entry.memory
    store.keep_code(db, entry.code)
    old = store.with_uid(db, new.uid) if new.uid else store.with_same_text(db, new)
    if old is None:
        return "created", _create(writing, entry)
    local = ("id", "uid", "created_at", "updated_at", "last_used_at", "use_count", "origin")
    kept = {*local, *(() if new.uid else _left_as_stored(entry, old))}
    merged = attrs.evolve(new, **{name: getattr(old, name) for name in kept})
    if merged.unused() == old.unused():
        return "unchanged", old
    if new.updated_at and new.updated_at < old.updated_at:
        project.note(f"Memory {old.id} was edited after its file was written, and stays as it is.")
        return "unchanged", old
    origin = old.origin if merged.statement == old.statement else new.origin or old.origin
    merged = attrs.evolve(merged, origin=origin, updated_at=new.updated_at or writing.now)
    saved = writing.adopt(old, merged, "imported", by=None)
    if not new.uid:
        writing.archive_superseded(old, saved, from_repository=bool(new.origin))
    return "updated", saved


def _left_as_stored(entry: Entry, old: Memory) -> set[str]:
    """Return the fields that a handwritten file does not change in the memory of its text."""
    left_out = attrs.fields_dict(Memory).keys() - entry.given
    named = [anchor.about for anchor in old.anchors if not anchor.mention]
    if named == [anchor.about for anchor in entry.memory.anchors]:
        left_out.add("anchors")  # reading a file again confirms nothing
    return left_out


def _create(writing: Writer, entry: Entry) -> Memory:
    new = entry.memory
    created_at = new.created_at or writing.now
    new = attrs.evolve(
        new,
        id=0 if store.count(writing.db, EVERY.among([new.id])) else new.id,
        uid=new.uid or new_uid(),
        created_at=created_at,
        updated_at=new.updated_at or created_at,
    )
    saved = store.put(writing.db, new)
    for change in entry.history:
        store.record_change(writing.db, saved.id, change)
    writing.announce(None, saved, "imported")
    if not entry.memory.uid:  # an export has them archived already
        writing.archive_superseded(None, saved, from_repository=bool(new.origin))
    return saved


def _import_tasks(
    project: Project, tasks: Mapping[str, FrontMatter], memory_ids: Mapping[str, int]
) -> ImportCounts:
    if tasks and (archive := project.service(TaskArchive)):
        return archive.restore(tasks, memory_ids)
    if tasks:
        project.note("The task files were left out: the tasks plugin is not installed.")
    return ImportCounts(0, 0, 0)
