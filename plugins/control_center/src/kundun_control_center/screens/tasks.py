"""The task board, and one task."""

from typing import Any

from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

COLUMNS = ("pending", "in_progress", "blocked", "completed")
PRIORITIES = ("low", "medium", "high", "critical")
CARDS_A_COLUMN = 25
LINKED_TASKS = 50
NEEDS = ("list_tasks",)


def _board(visit: Visit) -> dict[str, Any]:
    columns = {
        status: visit.attempt(
            "list_tasks",
            status=status,
            query=visit.get("q"),
            priority=visit.get("priority"),
            limit=CARDS_A_COLUMN,
            offset=visit.offset(status),
        )
        for status in COLUMNS
    }
    return {
        "columns": columns,
        "next_task": visit.call("next_task")["task"],
        "priorities": PRIORITIES,
        "page_size": CARDS_A_COLUMN,
    }


def _one(visit: Visit) -> dict[str, Any]:
    def task_of(task_id: object) -> Any:
        return visit.call("show_task", task_id=task_id)["task"]

    task = task_of(visit.get("id"))
    linked = {
        "Part of": [task["parentId"]] if task["parentId"] else [],
        "Sub-tasks": task.get("subtasks", []),
        "Blocked by": task["blockedBy"],
        "Blocks": task.get("blocks", []),
    }
    return {
        "task": task,
        "linked": {name: list(map(task_of, ids[:LINKED_TASKS])) for name, ids in linked.items()},
        "statuses": (*COLUMNS, "archived"),
        "priorities": PRIORITIES,
    }


PAGES = [
    Page(
        name="tasks",
        title="Tasks",
        template="tasks.html",
        load=_board,
        needs=NEEDS,
        icon="M4 4h4v16H4zM10 4h4v10h-4zM16 4h4v13h-4z",
        order=60,
    ),
    Page(name="tasks/show", title="Task", template="task.html", load=_one, needs=NEEDS),
]
