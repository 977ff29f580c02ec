"""What a task is."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kundun.api import NotFound

Status = Literal["pending", "in_progress", "blocked", "completed", "archived"]
Priority = Literal["low", "medium", "high", "critical"]
OPEN_STATUSES = ("pending", "in_progress", "blocked")
TITLE_CHARACTERS = 500
TEXT_CHARACTERS = 64_000


class Note(NamedTuple):
    at: str
    text: str
    by: str | None = None


class StatusChange(NamedTuple):
    at: str
    status: Status
    by: str | None = None


class Task(NamedTuple):
    """A task. It names others by id, and `notes` and `history` are loaded only on request.

    open_blockers: those of `blocked_by` that are neither completed nor archived.
    """

    id: int
    title: str
    description: str
    status: Status
    priority: Priority
    related_files: Sequence[str]
    related_memories: Sequence[int | str]
    blocked_by: Sequence[int]
    parent_id: int | None
    created_at: str
    updated_at: str
    completed_at: str | None
    claimed_by: str | None = None
    open_blockers: Sequence[int] = ()
    blocks: Sequence[int] = ()
    subtasks: Sequence[int] = ()
    notes: Sequence[Note] = ()
    history: Sequence[StatusChange] = ()


class UnknownTask(NotFound):
    code = "unknown_task"

    def __init__(self, task_id: int) -> None:
        super().__init__(
            f"This project has no task {task_id}.",
            "List the tasks to find its id: `kundun task list`.",
        )


def numbered(task_ids: Sequence[int], between: str = ", ") -> str:
    return between.join(f"#{task_id}" for task_id in task_ids)
