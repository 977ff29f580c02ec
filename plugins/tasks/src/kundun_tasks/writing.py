"""Write tasks to the store. The caller owns the transaction and the clock."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter

import apsw

from kundun.api import InvalidArgument, KundunError, Project, mask_secrets, without_colours
from kundun_tasks import reading
from kundun_tasks.matching import index_words
from kundun_tasks.model import OPEN_STATUSES, Status, StatusChange, Task, numbered

LINKS = {
    "waits for": "SELECT task_id, blocker_id FROM task_blockers",
    "is part of": "SELECT id, parent_id FROM tasks WHERE parent_id IS NOT NULL",
}


class Cycle(KundunError):
    code = "task_cycle"

    def __init__(self, task_ids: Sequence[int], relation: str) -> None:
        self.task_ids = task_ids
        chain = numbered([*task_ids, task_ids[0]], f" {relation} ")
        super().__init__(f"That would make a cycle: {chain}.", "Remove one of those links first.")


def clean_text(text: str) -> str:
    return mask_secrets(without_colours(text).replace("\r\n", "\n").strip())


def clean_title(title: str) -> str:
    if not without_colours(title).strip():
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


def save(db: apsw.Connection, task: Task, *, check_cycles: bool = True) -> None:
    """Store a task that was loaded with its log. Notes and history are only ever added to."""
    stored = reading.require_with_log(db, task.id)
    linked = set(task.blocked_by) - set(stored.blocked_by)
    if task.parent_id is not None and task.parent_id != stored.parent_id:
        linked.add(task.parent_id)
    for other_id in linked:
        reading.require(db, other_id)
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
    # A task that nothing links to, as a new one, is on no cycle but its own.
    if check_cycles and linked and (stored.blocks or stored.subtasks or task.id in linked):
        refuse_cycles(db, task.id)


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


def refuse_cycles(db: apsw.Connection, edited_id: int | None = None) -> None:
    """Raise if blockers or parents form a cycle, which is spelt out from the edited task."""
    for relation, query in LINKS.items():
        graph = TopologicalSorter[int]()
        for task_id, other_id in db.execute(query):
            graph.add(other_id, task_id)
        try:
            graph.prepare()
        except CycleError as error:
            cycle = error.args[1][:-1]
            start = cycle.index(edited_id) if edited_id in cycle else 0
            raise Cycle(cycle[start:] + cycle[:start], relation) from None
