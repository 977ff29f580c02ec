"""This plugin's sections."""

import json
from datetime import timedelta
from typing import Any, get_args

from kundun.api import (
    Brief,
    BriefResult,
    Cleanup,
    CleanupResult,
    CodeContext,
    CodeContextResult,
    Component,
    Doctor,
    DoctorResult,
    Find,
    FindResult,
    Health,
    HealthResult,
    Metrics,
    MetricsResult,
    Problem,
    Project,
    Restore,
    Result,
    Section,
    Summary,
    SummaryResult,
    TaskOverview,
    TaskSummary,
    timestamp,
)
from kundun_contracts.memories import Memories
from kundun_tasks import reading, writing
from kundun_tasks.matching import matching_ids
from kundun_tasks.model import Priority, Status
from kundun_tasks.queue import Queue
from kundun_tasks.settings import TaskSettings

RELATED_TASKS = 5
LISTED_TASKS = 10
NOTE_CHARACTERS = 160


def _summaries(
    project: Project, where: str, limit: int, order: str = reading.WORK_ORDER, **values: Any
) -> list[TaskSummary]:
    db = project.knowledge.db
    summaries = []
    for task in reading.select(db, where, values, order=order, limit=limit):
        notes = reading.with_log(db, task).notes
        note = notes[-1].text if notes else ""
        note = note if len(note) <= NOTE_CHARACTERS else note[:NOTE_CHARACTERS] + "…"
        summaries.append(
            TaskSummary(task.id, task.title, task.status, task.priority, task.open_blockers, note)
        )
    return summaries


def _next(project: Project) -> TaskSummary | None:
    task_id = Queue(project.knowledge.db).best("pending", "in_progress")
    return next(iter(_summaries(project, "id = :id", 1, id=task_id)), None)


def code_context(project: Project, request: CodeContext) -> CodeContextResult:
    paths = json.dumps(list({span.path for span in request.spans}))
    where = f"{reading.OPEN} AND {reading.ABOUT_PATHS}"
    return CodeContextResult(related_tasks=_summaries(project, where, RELATED_TASKS, paths=paths))


def summary(project: Project, _: Summary) -> SummaryResult:
    return SummaryResult(
        counts={"openTasks": reading.count(project.knowledge.db, reading.OPEN)},
        open_tasks=_summaries(project, reading.OPEN, LISTED_TASKS),
        next_task=_next(project),
    )


def brief(project: Project, request: Brief) -> BriefResult:
    # That a cleanup archived a task finished long ago is no news.
    changed = (
        "updated_at > :since AND NOT (status = 'archived' AND ifnull(completed_at < :since, 0))"
    )
    return BriefResult(
        tasks=TaskOverview(
            in_progress=_summaries(project, "status = 'in_progress'", LISTED_TASKS),
            next=_next(project),
            changed=_summaries(
                project, changed, LISTED_TASKS, "updated_at DESC", since=request.since
            ),
            blocked=_summaries(project, reading.WAITING, LISTED_TASKS),
        )
    )


def find(project: Project, request: Find) -> FindResult:
    ids = json.dumps(matching_ids(project.knowledge.db, request.query))
    where = "id IN (SELECT value FROM json_each(:ids))"
    return FindResult(tasks=_summaries(project, where, request.limit, ids=ids))


def health(project: Project, _: Health) -> HealthResult:
    db = project.knowledge.db
    open_count, waiting = reading.count(db, reading.OPEN), reading.count(db, reading.WAITING)
    return HealthResult(
        components={"tasks": Component("ok", f"{open_count:,} open, {waiting:,} blocked.")}
    )


def metrics(project: Project, _: Metrics) -> MetricsResult:
    return MetricsResult(task_count=reading.count(project.knowledge.db))


def cleanup(project: Project, request: Cleanup) -> CleanupResult:
    days = project.settings(TaskSettings).cleanup.archive_completed_tasks_after_days
    values = {"before": timestamp(project.now() - timedelta(days=days))}
    where = "status = 'completed' AND coalesce(completed_at, updated_at) <= :before"
    if request.dry_run:
        return CleanupResult(archived_tasks=reading.count(project.knowledge.db, where, values))
    with project.knowledge.writing() as db:
        over = [reading.with_log(db, task) for task in reading.select(db, where, values)]
        for task in over:
            writing.save(db, writing.with_status(task, "archived", project.timestamp(), "cleanup"))
    for task in over:
        project.emit("task.updated", id=task.id, title=task.title, status="archived")
    return CleanupResult(archived_tasks=len(over))


def doctor(project: Project, _: Doctor) -> DoctorResult:
    """Report unknown statuses and priorities, which another program may have written."""
    problems = [
        Problem(
            "tasks",
            f"Task #{task.id} has the unknown {field} `{getattr(task, field)}`.",
            f"Set it with `kundun task update {task.id} --{field}`.",
        )
        for field, known in (("status", Status), ("priority", Priority))
        for task in reading.select(project.knowledge.db, f"{field} NOT IN {get_args(known)}")
    ]
    return DoctorResult(problems=problems)


def restore(project: Project, request: Restore) -> Result:
    from kundun_tasks.records import exported
    from kundun_tasks.service import ArchiveService

    memories = project.service(Memories)
    memory_ids = memories.restore(request) if memories else {}
    ArchiveService(project).restore(exported(request.source), memory_ids)
    return Result()


SECTIONS = (
    Section(CodeContext, code_context),
    Section(Summary, summary),
    Section(Brief, brief),
    Section(Find, find),
    Section(Health, health),
    Section(Metrics, metrics),
    Section(Cleanup, cleanup),
    Section(Doctor, doctor),
    Section(Restore, restore),
)
