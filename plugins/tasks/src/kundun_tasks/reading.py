"""Read tasks from the store. Conditions are SQL about a row of `tasks`."""

import json
from collections.abc import Mapping
from typing import Any

import apsw

from kundun_tasks.model import OPEN_STATUSES, Note, StatusChange, Task, UnknownTask

OPEN = f"status IN {OPEN_STATUSES}"
OPEN_BLOCKERS = f"""
    task_blockers JOIN tasks AS blocker ON blocker.id = blocker_id
    WHERE task_id = tasks.id AND blocker.{OPEN}
"""
WAITING = f"{OPEN} AND (status = 'blocked' OR EXISTS (SELECT 1 FROM {OPEN_BLOCKERS}))"
READY = f"{OPEN} AND NOT ({WAITING})"
# Open tasks by priority, pending first, then parts before the whole. Closed ones newest first.
WORK_ORDER = f"""
    iif({OPEN}, NULL, status) = 'archived', iif({OPEN}, NULL, updated_at) DESC,
    CASE priority WHEN 'critical' THEN 0 WHEN 'high' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END,
    CASE status WHEN 'pending' THEN 0 WHEN 'in_progress' THEN 1 ELSE 2 END,
    EXISTS (SELECT 1 FROM tasks AS part WHERE part.parent_id = tasks.id AND part.{OPEN}),
    id
"""
# A related file that is a folder covers everything in it.
ABOUT_PATHS = """
    EXISTS (SELECT 1 FROM json_each(related_files) AS related, json_each(:paths) AS path
             WHERE instr(path.value || '/', rtrim(related.value, '/') || '/') = 1)
"""
COLUMNS = f"""
    id, title, description, status, priority, related_files, related_memories, parent_id,
    created_at, updated_at, completed_at, claimed_by,
    (SELECT json_group_array(blocker_id) FROM task_blockers WHERE task_id = tasks.id),
    (SELECT json_group_array(blocker_id) FROM {OPEN_BLOCKERS}),
    (SELECT json_group_array(task_id) FROM task_blockers WHERE blocker_id = tasks.id),
    (SELECT json_group_array(part.id) FROM tasks AS part WHERE part.parent_id = tasks.id)
"""
Values = Mapping[str, Any]


def select(
    db: apsw.Connection,
    where: str = "1",
    values: Values | None = None,
    *,
    order: str = WORK_ORDER,
    limit: int = -1,
    offset: int = 0,
) -> list[Task]:
    rows = db.execute(
        f"SELECT {COLUMNS} FROM tasks WHERE {where} ORDER BY {order} LIMIT :limit OFFSET :offset",
        {**(values or {}), "limit": limit, "offset": offset},
    )
    return [_task(row) for row in rows]


def _task(row: Any) -> Task:
    task_id, title, description, status, priority, files, memories, parent_id = row[:8]
    created_at, updated_at, completed_at, claimed_by = row[8:12]
    blocked_by, open_blockers, blocks, subtasks = map(json.loads, row[12:])
    return Task(
        id=task_id,
        title=title,
        description=description,
        status=status,
        priority=priority,
        related_files=json.loads(files),
        # Stored as text, which in a store of the TypeScript program may be any text.
        related_memories=[int(m) if str(m).isdecimal() else m for m in json.loads(memories)],
        blocked_by=blocked_by,
        parent_id=parent_id,
        created_at=created_at,
        updated_at=updated_at,
        completed_at=completed_at,
        claimed_by=claimed_by,
        open_blockers=open_blockers,
        blocks=blocks,
        subtasks=subtasks,
    )


def require(db: apsw.Connection, task_id: int) -> Task:
    if found := select(db, "id = :id", {"id": task_id}):
        return found[0]
    raise UnknownTask(task_id)


def require_with_log(db: apsw.Connection, task_id: int) -> Task:
    return with_log(db, require(db, task_id))


def count(db: apsw.Connection, where: str = "1", values: Values | None = None) -> int:
    return int(db.execute(f"SELECT count(*) FROM tasks WHERE {where}", values).get)


def with_log(db: apsw.Connection, task: Task) -> Task:
    """Return the task with its notes and status history, oldest first."""
    own = "WHERE task_id = ? ORDER BY at, rowid"
    notes = db.execute(f"SELECT at, text, author FROM task_notes {own}", (task.id,))
    history = db.execute(f"SELECT at, status, author FROM task_history {own}", (task.id,))
    return task._replace(
        notes=list(map(Note._make, notes)), history=list(map(StatusChange._make, history))
    )
