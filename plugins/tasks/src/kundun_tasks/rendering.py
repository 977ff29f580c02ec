"""Tasks as text for a terminal."""

from collections.abc import Iterable

from kundun.api import outline, table
from kundun_tasks.model import Task, numbered


def rows(tasks: Iterable[Task]) -> str:
    return table((f"#{task.id}", task.status, task.priority, _headline(task)) for task in tasks)


def _headline(task: Task) -> str:
    remarks = [
        task.open_blockers and f"waits for {numbered(task.open_blockers)}",
        task.parent_id and f"part of #{task.parent_id}",
    ]
    return task.title + "".join(f" ({remark})" for remark in remarks if remark)


def whole(task: Task) -> str:
    details = {
        "files": ", ".join(task.related_files),
        "memories": ", ".join(map(str, task.related_memories)),
        "blocked by": numbered(task.blocked_by),
        "blocks": numbered(task.blocks),
        "sub-tasks": numbered(task.subtasks),
        "notes": [_entry(*note) for note in task.notes],
        "history": [_entry(*change) for change in task.history],
    }
    return "\n\n".join(filter(None, (rows([task]), task.description, outline(details))))


def _entry(at: str, text: str, by: str | None) -> str:
    return f"{at[:10]} {at[11:16]} UTC  {text}" + (f" ({by})" if by else "")
