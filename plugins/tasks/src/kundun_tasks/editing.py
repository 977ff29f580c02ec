"""The operations that make and change tasks."""

import os
from typing import Any, NamedTuple

import attrs

from kundun.api import Operation, Project, limits, param
from kundun_contracts.memories import Memories
from kundun_tasks import reading, rendering, writing
from kundun_tasks.model import (
    OPEN_STATUSES,
    TEXT_CHARACTERS,
    TITLE_CHARACTERS,
    Note,
    Priority,
    Status,
    StatusChange,
    Task,
    numbered,
)
from kundun_tasks.queue import Queue


@attrs.frozen(kw_only=True)
class Details:
    """What both a new task and an edit may give. None leaves a value as it is."""

    description: str | None = param(
        None, help="What is to be done, and why.", max_length=TEXT_CHARACTERS, stdin=True
    )
    priority: Priority | None = param(None, help="A new task's is medium.")
    related_files: tuple[str, ...] | None = param(
        None, help="Its files or folders.", flag="files", max_length=limits.PATH_CHARACTERS
    )
    related_memories: tuple[int, ...] | None = param(
        None, help="The ids of memories that bear on it.", flag="memories", minimum=1
    )
    blocked_by: tuple[int, ...] | None = param(None, help="The ids of tasks that must end first.")
    parent_id: int | None = param(
        None, help="The task that this is a part of, or 0 for none.", flag="parent"
    )


@attrs.frozen(kw_only=True)
class NewTask(Details):
    title: str = param(help="One line.", max_length=TITLE_CHARACTERS)


@attrs.frozen(kw_only=True, slots=False)  # two bases with slots cannot be combined
class NoteParameters:
    task_id: int = param(help="The task's id.", flag="id", positional=True)
    note: str | None = param(
        None, help="A note to add: progress, or a reason.", max_length=TEXT_CHARACTERS, stdin=True
    )


@attrs.frozen(kw_only=True)
class Edit(Details, NoteParameters):
    title: str | None = param(None, help="One line.", max_length=TITLE_CHARACTERS)
    status: Status | None = param(None, help="Where the work stands.")


@attrs.frozen(kw_only=True)
class NextParameters:
    claim: bool = param(False, help="Take the best pending task and start it.")


class Saved(NamedTuple):
    """A task after a write. `unblocked` lists the tasks that were waiting for this one alone."""

    id: int
    status: Status
    unblocked: tuple[int, ...] = ()


class Next(NamedTuple):
    task: Task | None


def create_task(project: Project, given: NewTask) -> Saved:
    _note_unknown_memories(project, given)
    now = project.timestamp()
    with project.knowledge.writing() as db:
        task = writing.insert(db, os.urandom(16).hex(), now)._replace(
            title=writing.clean_title(given.title),
            history=[StatusChange(now, "pending", project.caller.client_name)],
        )
        writing.save(db, _with_details(project, task, given))
    project.emit("task.created", id=task.id, title=task.title)
    return Saved(task.id, task.status)


def update_task(project: Project, given: Edit) -> Saved:
    _note_unknown_memories(project, given)
    with project.knowledge.writing() as db:
        before = reading.require_with_log(db, given.task_id)
        task = _edited(project, before, given)
        if task == before:
            return Saved(task.id, task.status)
        writing.save(db, task._replace(updated_at=project.timestamp()))
    project.emit("task.updated", id=task.id, title=task.title, status=task.status)
    if before.status in OPEN_STATUSES and task.status not in OPEN_STATUSES:
        return _closed(project, task)
    if task.status == "in_progress" and before.status != "in_progress" and task.open_blockers:
        project.note(f"It still waits for {numbered(task.open_blockers)}.")
    return Saved(task.id, task.status)


def _note_unknown_memories(project: Project, given: Details) -> None:
    if given.related_memories and (memories := project.service(Memories)):
        for memory_id in given.related_memories:
            if not memories.exists(memory_id):
                project.note(f"This project has no memory {memory_id}.")


def _edited(project: Project, task: Task, given: Edit) -> Task:
    now, by = project.timestamp(), project.caller.client_name
    if given.title is not None:
        task = task._replace(title=writing.clean_title(given.title))
    if note := writing.clean_text(given.note or ""):
        task = task._replace(notes=[*task.notes, Note(now, note, by)])
    task = writing.with_status(task, given.status or task.status, now, by)
    return _with_details(project, task, given)


def _with_details(project: Project, task: Task, given: Details) -> Task:
    changes: dict[str, Any] = {"priority": given.priority or task.priority}
    if given.description is not None:
        changes["description"] = writing.clean_text(given.description)
    if given.related_files is not None:
        changes["related_files"] = writing.clean_paths(project, given.related_files)
    if given.related_memories is not None:
        changes["related_memories"] = list(dict.fromkeys(given.related_memories))
    if given.blocked_by is not None:
        changes["blocked_by"] = sorted(set(given.blocked_by))
    if given.parent_id is not None:
        changes["parent_id"] = given.parent_id or None
    return task._replace(**changes)


def _closed(project: Project, task: Task) -> Saved:
    db, values = project.knowledge.db, {"id": task.id}
    if parts := reading.select(db, f"parent_id = :id AND {reading.OPEN}", values):
        project.note(f"These sub-tasks are still open: {numbered([part.id for part in parts])}.")
    waited = "id IN (SELECT task_id FROM task_blockers WHERE blocker_id = :id)"
    freed = reading.select(db, f"{waited} AND {reading.READY}", values)
    return Saved(task.id, task.status, tuple(other.id for other in freed))


def next_task(project: Project, given: NextParameters) -> Next:
    db = project.knowledge.db
    task_id = _claim(project) if given.claim else Queue(db).best("pending", "in_progress")
    if task_id is not None:
        return Next(reading.require_with_log(db, task_id)._replace(history=()))
    started = reading.count(db, f"status = 'in_progress' AND {reading.READY}")
    waiting = reading.count(db, reading.OPEN) - started
    reason = f"No task is free to start: {started} in progress, {waiting} blocked."
    project.note(reason if started or waiting else "There is no open task.")
    return Next(None)


def _claim(project: Project) -> int | None:
    """Choose and start a task in one transaction, so that no two callers get the same one."""
    with project.knowledge.writing() as db:
        if (task_id := Queue(db).best("pending")) is None:
            return None
        task = reading.require_with_log(db, task_id)
        now, by = project.timestamp(), project.caller.client_name
        writing.save(db, writing.with_status(task, "in_progress", now, by))
    project.emit("task.updated", id=task.id, title=task.title, status="in_progress")
    return task.id


def _render_saved(saved: Saved) -> str:
    freed = f" That frees {numbered(saved.unblocked)}." if saved.unblocked else ""
    return f"Task #{saved.id} is {saved.status.replace('_', ' ')}.{freed}"


def _closing(verb: str, status: Status, summary: str) -> Operation[NoteParameters, Saved]:
    return Operation(
        name=f"{verb}_task",
        summary=summary,
        parameters=NoteParameters,
        run=lambda project, given: update_task(
            project, Edit(task_id=given.task_id, status=status, note=given.note)
        ),
        render=_render_saved,
        command=f"task {verb}",
        forwardable=True,
        effect="write",
    )


OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="create_task",
        summary="Record work that outlives this conversation.",
        parameters=NewTask,
        run=create_task,
        render=lambda saved: f"Created task #{saved.id}.",
        command="task create",
        forwardable=True,
        tools="standard",
        effect="write",
    ),
    Operation(
        name="update_task",
        summary="Change a task or add a note. A list replaces the old one.",
        details='An empty value, as in `--blocked-by ""`, clears a list.',
        parameters=Edit,
        run=update_task,
        render=_render_saved,
        command="task update",
        forwardable=True,
        tools="standard",
        effect="write",
    ),
    _closing("complete", "completed", "Mark a task as done."),
    _closing("archive", "archived", "Put a task away, done or not. Nothing is deleted."),
    Operation(
        name="next_task",
        summary="Get the most urgent unblocked task. Claim starts it.",
        parameters=NextParameters,
        run=next_task,
        render=lambda found: rendering.whole(found.task) if found.task else "",
        command="task next",
        forwardable=True,
        tools="standard",
        advice="what to work on.",
        order=11,
        effect="write",
    ),
]
