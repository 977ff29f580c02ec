"""Tasks as plain records that name each other by uid, for moving them between stores."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

import apsw
import attrs

from kundun.api import (
    InvalidArgument,
    KundunError,
    Project,
    Reply,
    limits,
    param,
    structure_arguments,
    timestamp,
    to_reply,
)
from kundun_contracts.tasks import FrontMatter, ImportCounts
from kundun_tasks import reading, writing
from kundun_tasks.model import (
    TEXT_CHARACTERS,
    TITLE_CHARACTERS,
    Note,
    Priority,
    Status,
    StatusChange,
    Task,
)

DERIVED_KEYS = ("parentId", "openBlockers", "blocks", "subtasks")
# A larger id would leave SQLite few to hand out after it.
LARGEST_ID = 2**31
ANNOUNCED = 50  # of one import: an event for each of thousands would push all others out


@attrs.frozen(kw_only=True)
class Entry:
    """A note, or a step of the status history."""

    at: str = param()
    text: str = param("", max_length=TEXT_CHARACTERS)
    status: Status = param("pending")
    by: str | None = param(None, max_length=TITLE_CHARACTERS)


@attrs.frozen(kw_only=True)
class Record:
    uid: str = param("", max_length=TITLE_CHARACTERS)
    id: int | None = param(None, minimum=1, maximum=LARGEST_ID)
    title: str = param(max_length=TITLE_CHARACTERS)
    description: str = param("", max_length=TEXT_CHARACTERS)
    status: Status = param("pending")
    priority: Priority | None = param(None)
    related_files: tuple[str, ...] = param((), max_length=limits.PATH_CHARACTERS, flag="files")
    related_memories: tuple[str, ...] = param((), max_length=TITLE_CHARACTERS, flag="memories")
    blocked_by: tuple[str, ...] = param(())
    parent: str | None = param(None)
    claimed_by: str | None = param(None, max_length=TITLE_CHARACTERS)
    notes: tuple[Entry, ...] = param(())
    history: tuple[Entry, ...] = param(())
    created_at: str = param("")
    updated_at: str = param("")
    completed_at: str = param("")

    @property
    def identity(self) -> str:
        """A record written by hand is known by its title, so that importing it twice is safe."""
        return self.uid or hashlib.sha256(self.title.encode()).hexdigest()[:32]


def exported(db: apsw.Connection) -> dict[str, Reply]:
    """Return every task's record by its uid."""
    uids = dict(db.execute("SELECT id, uid FROM tasks"))
    records = {}
    for task in reading.select(db, order="id"):
        stored = to_reply(reading.with_log(db, task))
        records[uids[task.id]] = {
            "uid": uids[task.id],
            **{key: value for key, value in stored.items() if key not in DERIVED_KEYS},
            "blockedBy": sorted(uids[blocker] for blocker in task.blocked_by),
            "parent": uids.get(task.parent_id),
        }
    return records


def checked_records(files: Mapping[str, FrontMatter]) -> dict[str, Record]:
    """Check records. One that Kundun wrote may be as long as it was stored."""
    records = {}
    for label, fields in files.items():
        was_stored = "uid" in fields and "createdAt" in fields
        with _named_in_errors(label):
            records[label] = structure_arguments(Record, fields, local=True, limited=not was_stored)
    return records


def import_tasks(project: Project, records: Mapping[str, Record]) -> ImportCounts:
    with project.knowledge.writing() as db:
        before = exported(db)
        _merge(project, db, {label: _filled_in(new, before) for label, new in records.items()})
        changed = [record for uid, record in exported(db).items() if record != before.get(uid)]
    for record in changed[-ANNOUNCED:]:
        kind = "task.updated" if record["uid"] in before else "task.created"
        project.emit(kind, id=record["id"], title=record["title"])
    created = sum(record["uid"] not in before for record in changed)
    return ImportCounts(created, len(changed) - created, len(records) - len(changed))


def _filled_in(record: Record, stored: Mapping[str, Reply]) -> Record:
    """Complete a handwritten record from its stored task, so that a re-import reopens none."""
    if record.uid or record.identity not in stored:
        return record
    known = structure_arguments(Record, stored[record.identity], local=True, limited=False)
    given = attrs.asdict(record, recurse=False, filter=lambda field, value: value != field.default)
    return attrs.evolve(known, **given)


def _merge(project: Project, db: apsw.Connection, records: Mapping[str, Record]) -> None:
    """Store the records, first the tasks and then their links.

    The later version wins, but keeps all notes.
    """
    ids: dict[str, int] = dict(db.execute("SELECT uid, id FROM tasks"))
    local, taken = set(ids), set(ids.values())
    # Those whose id is free go first, or the others might be given it.
    for record in sorted(
        records.values(), key=lambda record: record.id is None or record.id in taken
    ):
        if record.identity not in ids:
            task = writing.insert(db, record.identity, project.timestamp(), record.id)
            ids[record.identity] = task.id
    # A handwritten file may name a task by its id, as the flags do.
    ids = {f"{mark}{task_id}": task_id for task_id in ids.values() for mark in ("", "#")} | ids
    for label, record in records.items():
        with _named_in_errors(label):
            stored = reading.require(db, ids[record.identity])
            task = _as_task(project, record, stored, ids)
            if record.identity not in local or task.updated_at >= stored.updated_at:
                writing.save(db, task, check_cycles=False)
            else:
                writing.save(db, stored._replace(notes=task.notes))
    try:
        writing.refuse_cycles(db)  # once, at the end: old and new links together may look like one
    except writing.Cycle as cycle:
        labels = {ids[record.identity]: label for label, record in records.items()}
        with _named_in_errors(next(filter(None, map(labels.get, cycle.task_ids)), "The store")):
            raise


def _as_task(project: Project, record: Record, stored: Task, ids: Mapping[str, int]) -> Task:
    for uid in filter(None, (*record.blocked_by, record.parent)):
        if uid not in ids:
            project.note(f"`{record.title}` is linked to a task that is not here: {uid[:80]}.")
    return stored._replace(
        title=writing.clean_title(record.title),
        description=writing.clean_text(record.description),
        status=record.status,
        priority=record.priority or "medium",
        related_files=_paths(project, record),
        related_memories=record.related_memories,
        blocked_by=[ids[uid] for uid in record.blocked_by if uid in ids],
        parent_id=ids.get(record.parent or ""),
        claimed_by=record.claimed_by,
        notes=[
            Note(checked_time(note.at), writing.clean_text(note.text), note.by)
            for note in record.notes
        ],
        history=[
            StatusChange(checked_time(step.at), step.status, step.by) for step in record.history
        ],
        created_at=checked_time(record.created_at or stored.created_at),
        updated_at=checked_time(record.updated_at or stored.updated_at),
        completed_at=checked_time(record.completed_at) if record.completed_at else None,
    )


def _paths(project: Project, record: Record) -> Sequence[str]:
    try:
        return writing.clean_paths(project, record.related_files)
    except InvalidArgument:
        if record.uid and record.created_at:  # the TypeScript program stored any path
            return record.related_files
        raise


def checked_time(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text.strip())
        return timestamp(moment.replace(tzinfo=moment.tzinfo or UTC))
    except (ValueError, OverflowError):
        raise InvalidArgument(
            f"`{text[:80]}` is not a time.", "Write it like 2026-01-31 or 2026-01-31T09:30:00Z."
        ) from None


@contextmanager
def _named_in_errors(label: str) -> Iterator[None]:
    try:
        yield
    except KundunError as error:
        raise InvalidArgument(f"{label}: {error.cause}", error.fix, code=error.code) from None
