"""The task board, and one task."""

from typing import Any

from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

# In the order of the lanes. Blocked is no step on the way to completed, so it stands aside.
STATUSES = ("blocked", "pending", "in_progress", "completed", "archived")
PRIORITIES = ("low", "medium", "high", "critical")
CARDS_A_COLUMN = 25
LINKED_TASKS = 50
NEEDS = ("list_tasks",)


def _board(visit: Visit) -> dict[str, Any]:
    filters = {"query": visit.get("q"), "priority": visit.get("priority")}
    columns = {
        status: visit.page_of("list_tasks", CARDS_A_COLUMN, status, status=status, **filters)
        for status in STATUSES
    }
    next_task = visit.call("next_task")
    visit.notes.clear()  # they explain empty lists, as each lane does for itself
    return {
        "archived": columns.pop("archived"),
        "columns": columns,
        "next": next_task,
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
        "linked": {
            name: (list(map(task_of, ids[:LINKED_TASKS])), ids[LINKED_TASKS:])
            for name, ids in linked.items()
            if ids
        },
        "statuses": STATUSES,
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
