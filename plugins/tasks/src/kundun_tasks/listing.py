"""The operations that list and show tasks."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from kundun.api import (
    NoParameters,
    Operation,
    Project,
    Resource,
    limit_param,
    limits,
    next_page,
    offset_param,
    param,
)
from kundun_tasks import reading, rendering
from kundun_tasks.matching import matching_ids
from kundun_tasks.model import OPEN_STATUSES, Priority, Status, Task

CHANGES = ("task.created", "task.updated")


@attrs.frozen(kw_only=True)
class Filters:
    query: str = param(
        "", help="Words to look for.", positional=True, max_length=limits.QUERY_CHARACTERS
    )
    status: tuple[Status, ...] = param((), help="Only these statuses.")
    with_notes: bool = param(False, help="Include each task's notes and status history.")
    priority: tuple[Priority, ...] = param((), help="Only these priorities.")
    parent: int | None = param(None, help="Only the sub-tasks of this task.")
    file: str | None = param(
        None, help="Only tasks about this file.", max_length=limits.PATH_CHARACTERS
    )
    ready: bool = param(False, help="Only open tasks that nothing blocks.")
    limit: int = limit_param(100)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class OneTask:
    task_id: int = param(help="The task's id.", flag="id", positional=True)


@attrs.frozen(kw_only=True)
class Listing:
    """A page of tasks. `total` and `by_status` count every page."""

    count: int
    total: int
    by_status: Mapping[str, int]
    tasks: Sequence[Task]
    next_offset: int | None = None


class Shown(NamedTuple):
    task: Task


class Blocker(NamedTuple):
    blocker: Task
    blocks: Sequence[Task]


class Blockers(NamedTuple):
    blockers: Sequence[Blocker]


def list_tasks(project: Project, given: Filters) -> Listing:
    db = project.knowledge.db
    where, values = _condition(project, given)
    by_status = dict(
        db.execute(f"SELECT status, count(*) FROM tasks WHERE {where} GROUP BY status", values)
    )
    tasks = reading.select(db, where, values, limit=given.limit, offset=given.offset)
    total, end = sum(by_status.values()), given.offset + len(tasks)
    if not total:
        project.note("No task matches." if reading.count(db) else "This project has no tasks yet.")
    return Listing(
        count=len(tasks),
        total=total,
        by_status=by_status,
        tasks=[reading.with_log(db, task) for task in tasks] if given.with_notes else tasks,
        next_offset=end if end < total else None,
    )


def _condition(project: Project, given: Filters) -> tuple[str, dict[str, Any]]:
    conditions, values = [reading.READY if given.ready else "1"], {}
    allowed: dict[str, Sequence[object] | None] = {
        "status": given.status or None,
        "priority": given.priority or None,
        "parent_id": [given.parent] if given.parent else None,
        "id": matching_ids(project.knowledge.db, given.query) if given.query.strip() else None,
    }
    for column, choices in allowed.items():
        if choices is not None:
            conditions.append(f"{column} IN (SELECT value FROM json_each(:{column}))")
            values[column] = json.dumps(choices)
    if given.file:
        conditions.append(reading.ABOUT_PATHS)
        values["paths"] = json.dumps([project.relative(given.file)])
    return " AND ".join(conditions), values


def show_task(project: Project, given: OneTask) -> Shown:
    db = project.knowledge.db
    return Shown(reading.require_with_log(db, given.task_id))


def task_blockers(project: Project, _: NoParameters) -> Blockers:
    open_tasks = {task.id: task for task in reading.select(project.knowledge.db, reading.OPEN)}
    blockers = [
        Blocker(task, waiting)
        for task in open_tasks.values()
        if (waiting := [open_tasks[task_id] for task_id in task.blocks if task_id in open_tasks])
    ]
    if not blockers:
        project.note("No open task waits for another.")
    return Blockers(blockers)


def _render_listing(listing: Listing) -> str:
    if any(task.history for task in listing.tasks):
        text = "\n\n".join(map(rendering.whole, listing.tasks))
    else:
        text = rendering.rows(listing.tasks)
    return f"{text}\n{next_page(listing.total, listing.next_offset)}".rstrip()


def _render_blockers(found: Blockers) -> str:
    return "\n".join(
        rendering.rows([blocker])
        + "".join(f"\n  blocks #{task.id} {task.title}" for task in blocks)
        for blocker, blocks in found.blockers
    )


OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="list_tasks",
        summary="List or search tasks, the most urgent first.",
        details="A search reads titles, descriptions, related files and notes.",
        parameters=Filters,
        run=list_tasks,
        render=_render_listing,
        command="task list",
        forwardable=True,
        tools="standard",
        paged="tasks",
    ),
    Operation(
        name="show_task",
        summary="Show one task with its notes and status history.",
        parameters=OneTask,
        run=show_task,
        render=lambda shown: rendering.whole(shown.task),
        command="task show",
        forwardable=True,
    ),
    Operation(
        name="task_blockers",
        summary="List which open task blocks which.",
        parameters=NoParameters,
        run=task_blockers,
        render=_render_blockers,
        command="task blockers",
        forwardable=True,
    ),
]

RESOURCES = (
    Resource(
        uri="kundun://project/tasks",
        name="tasks",
        description="The open tasks, the most urgent first.",
        operation="list_tasks",
        arguments={"status": OPEN_STATUSES},
        updated_by=CHANGES,
    ),
    Resource(
        uri="kundun://task/{id}",
        name="task",
        description="One task with its notes and status history.",
        operation="show_task",
        updated_by=CHANGES,
    ),
)
