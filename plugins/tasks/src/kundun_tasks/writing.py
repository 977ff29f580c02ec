"""Write tasks to the store. The caller owns the transaction and the clock."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

import apsw

from kundun.api import InvalidArgument, KundunError, Project, mask_secrets
from kundun_tasks import reading
from kundun_tasks.matching import index_words
from kundun_tasks.model import OPEN_STATUSES, Status, StatusChange, Task, numbered

BLOCKERS_OF = "SELECT blocker_id FROM task_blockers WHERE task_id = ?"
PARENT_OF = "SELECT parent_id FROM tasks WHERE id = ? AND parent_id IS NOT NULL"


def clean_text(text: str) -> str:
    return mask_secrets(text.replace("\r\n", "\n").strip())


def clean_title(title: str) -> str:
    if not title.strip():
        raise InvalidArgument("A task needs a title.", "Say in a few words what is to be done.")
    return clean_text(" ".join(title.split()))


def clean_paths(project: Project, paths: Iterable[str]) -> list[str]:
    """Return the paths relative to the root. They need not exist: a task may be to write them."""
    return list(dict.fromkeys(filter(None, map(project.relative, paths))))


def insert(db: apsw.Connection, uid: str, now: str, wanted_id: int | None = None) -> Task:
    """Insert an empty task, for `save` to fill. It gets the wanted id if that is free."""
    db.execute(
        """
        INSERT INTO tasks (id, uid, title, description, related_files, related_memories,
                           created_at, updated_at)
        VALUES ((SELECT :id WHERE NOT EXISTS (SELECT 1 FROM tasks WHERE id = :id)),
                :uid, '', '', '[]', '[]', :now, :now)
        """,
        {"id": wanted_id, "uid": uid, "now": now},
    )
    return reading.require(db, db.last_insert_rowid())


def with_status(task: Task, status: Status, now: str, by: str | None) -> Task:
    """Return the task in another status. A retry, and archiving, keep the first completion time."""
    if status == task.status:
        return task
    completed_at = task.completed_at or (now if status == "completed" else None)
    return task._replace(
        status=status,
        updated_at=now,
        completed_at=None if status in OPEN_STATUSES else completed_at,
        claimed_by=by if status == "in_progress" else None,
        history=[*task.history, StatusChange(now, status, by)],
    )


def save(db: apsw.Connection, task: Task) -> None:
    """Store a task that was loaded with its log. Notes and history are only ever added to."""
    stored = reading.with_log(db, reading.require(db, task.id))
    if task.parent_id is not None and task.parent_id != stored.parent_id:
        _refuse_cycle(db, task.id, task.parent_id, PARENT_OF, "is part of")
    for blocker_id in set(task.blocked_by) - set(stored.blocked_by):
        _refuse_cycle(db, task.id, blocker_id, BLOCKERS_OF, "waits for")
    db.execute(
        """
        UPDATE tasks
           SET title = :title, description = :description, status = :status, priority = :priority,
               related_files = :related_files, related_memories = :related_memories,
               parent_id = :parent_id, claimed_by = :claimed_by, created_at = :created_at,
               updated_at = :updated_at, completed_at = :completed_at
         WHERE id = :id;
        DELETE FROM task_blockers WHERE task_id = :id;
        INSERT INTO task_blockers SELECT DISTINCT :id, value FROM json_each(:blocked_by);
        """,
        task._asdict()
        | {
            "related_files": json.dumps(list(task.related_files), ensure_ascii=False),
            "related_memories": json.dumps([str(memory_id) for memory_id in task.related_memories]),
            "blocked_by": json.dumps(list(task.blocked_by)),
        },
    )
    _append(db, "task_notes", task.id, task.notes, stored.notes)
    _append(db, "task_history", task.id, task.history, stored.history)
    index_words(db, task.id)


def _append(
    db: apsw.Connection,
    table: str,
    task_id: int,
    entries: Sequence[tuple[str, str, str | None]],
    stored: Sequence[tuple[str, str, str | None]],
) -> None:
    known = Counter(stored)
    for entry in entries:
        known[entry] -= 1
        if known[entry] < 0:
            db.execute(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", (task_id, *entry))


def _refuse_cycle(
    db: apsw.Connection, task_id: int, other_id: int, links_of: str, relation: str
) -> None:
    """Raise if `other_id` is unknown, or if following its links leads back to the task."""
    reading.require(db, other_id)
    reached_from, unvisited = {other_id: task_id}, [other_id]
    while unvisited and task_id not in reached_from:
        current = unvisited.pop()
        for (linked,) in db.execute(links_of, (current,)):
            if linked not in reached_from:
                reached_from[linked] = current
                unvisited.append(linked)
    if task_id in reached_from:
        cycle = [task_id, reached_from[task_id]]
        while cycle[-1] != task_id:
            cycle.append(reached_from[cycle[-1]])
        raise KundunError(
            f"That would make a cycle: {numbered(cycle[::-1], f' {relation} ')}.",
            "Remove one of those links first.",
            code="task_cycle",
        )
