"""What tasks add to joint answers."""

import json
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple, get_args

from kundun.api import (
    Brief,
    Cleanup,
    CodeContext,
    Component,
    Doctor,
    Find,
    Health,
    Metrics,
    Problem,
    Project,
    Reply,
    Section,
    Summary,
    timestamp,
)
from kundun_tasks import reading, writing
from kundun_tasks.matching import matching_ids
from kundun_tasks.model import Priority, Status
from kundun_tasks.settings import TaskSettings

RELATED_TASKS = 5
LISTED_TASKS = 10
NOTE_CHARACTERS = 160


class Mention(NamedTuple):
    """A task in few tokens, beside the answer to another question."""

    id: int
    title: str
    status: str
    priority: str
    open_blockers: Sequence[int] = ()
    last_note: str = ""


def _mentions(
    project: Project, where: str, limit: int, order: str = reading.WORK_ORDER, **values: Any
) -> list[Mention]:
    db = project.knowledge.db
    mentions = []
    for task in reading.select(db, where, values, order=order, limit=limit):
        notes = reading.with_log(db, task).notes
        note = notes[-1].text if notes else ""
        note = note if len(note) <= NOTE_CHARACTERS else note[:NOTE_CHARACTERS] + "…"
        mentions.append(
            Mention(task.id, task.title, task.status, task.priority, task.open_blockers, note)
        )
    return mentions


def _next(project: Project) -> Mention | None:
    return next(iter(_mentions(project, reading.READY, 1)), None)


def code_context(project: Project, request: CodeContext) -> Reply:
    paths = json.dumps(list({span.path for span in request.spans}))
    where = f"{reading.OPEN} AND {reading.ABOUT_PATHS}"
    return {"relatedTasks": _mentions(project, where, RELATED_TASKS, paths=paths)}


def summary(project: Project, _: Summary) -> Reply:
    return {
        "counts": {"openTasks": reading.count(project.knowledge.db, reading.OPEN)},
        "openTasks": _mentions(project, reading.OPEN, LISTED_TASKS),
        "nextTask": _next(project),
    }


def brief(project: Project, request: Brief) -> Reply:
    # That a cleanup archived a task finished long ago is no news.
    changed = (
        "updated_at > :since AND NOT (status = 'archived' AND ifnull(completed_at < :since, 0))"
    )
    return {
        "tasks": {
            "inProgress": _mentions(project, "status = 'in_progress'", LISTED_TASKS),
            "next": _next(project),
            "changed": _mentions(
                project, changed, LISTED_TASKS, "updated_at DESC", since=request.since
            ),
            "blocked": _mentions(project, reading.WAITING, LISTED_TASKS),
        }
    }


def find(project: Project, request: Find) -> Reply:
    ids = json.dumps(matching_ids(project.knowledge.db, request.query))
    where = "id IN (SELECT value FROM json_each(:ids))"
    return {"tasks": _mentions(project, where, request.limit, ids=ids)}


def health(project: Project, _: Health) -> Reply:
    db = project.knowledge.db
    open_count, waiting = reading.count(db, reading.OPEN), reading.count(db, reading.WAITING)
    return {"components": {"tasks": Component("ok", f"{open_count:,} open, {waiting:,} blocked.")}}


def metrics(project: Project, _: Metrics) -> Reply:
    return {"taskCount": reading.count(project.knowledge.db)}


def cleanup(project: Project, request: Cleanup) -> Reply:
    days = project.settings(TaskSettings).cleanup.archive_completed_tasks_after_days
    values = {"before": timestamp(project.now() - timedelta(days=days))}
    where = "status = 'completed' AND coalesce(completed_at, updated_at) <= :before"
    if request.dry_run:
        return {"archivedTasks": len(reading.select(project.knowledge.db, where, values))}
    with project.knowledge.writing() as db:
        over = [reading.with_log(db, task) for task in reading.select(db, where, values)]
        for task in over:
            writing.save(db, writing.with_status(task, "archived", project.timestamp(), "cleanup"))
    for task in over:
        project.emit("task.updated", id=task.id, title=task.title, status="archived")
    return {"archivedTasks": len(over)}


def doctor(project: Project, _: Doctor) -> Reply:
    """Another program may have written values that no list or queue knows."""
    problems = [
        Problem(
            "tasks",
            f"Task #{task.id} has the unknown {field} `{getattr(task, field)}`.",
            f"Set it with `kundun task update {task.id} --{field}`.",
        )
        for field, known in (("status", Status), ("priority", Priority))
        for task in reading.select(project.knowledge.db, f"{field} NOT IN {get_args(known)}")
    ]
    return {"problems": problems}


SECTIONS = (
    Section(CodeContext, code_context),
    Section(Summary, summary),
    Section(Brief, brief),
    Section(Find, find),
    Section(Health, health),
    Section(Metrics, metrics),
    Section(Cleanup, cleanup),
    Section(Doctor, doctor),
)
