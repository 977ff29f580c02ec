"""Which task comes next, given priorities, blockers and sub-tasks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple, get_args

import apsw

from kundun_tasks import reading
from kundun_tasks.model import OPEN_STATUSES, Priority

URGENCY = {priority: rank for rank, priority in enumerate(get_args(Priority))}


class Inherited(NamedTuple):
    """What a task has from itself and its open ancestors. `blockers` are the ancestors' alone."""

    urgency: int = 0
    is_blocked: bool = False
    blockers: frozenset[int] = frozenset()


class Queue:
    """The open tasks. A parent waits for its sub-tasks, and they wait for what blocks it.

    Both waits give way where they would make a task wait for itself.
    """

    def __init__(self, db: apsw.Connection) -> None:
        self._status: dict[int, str] = {}
        self._parts: dict[int | None, list[int]] = defaultdict(list)
        self._blockers: dict[int, set[int]] = defaultdict(set)
        self._inherited: dict[int, Inherited] = {}
        links: Any = db.execute(
            f"SELECT task_id, blocker_id FROM task_blockers JOIN tasks ON id = blocker_id "
            f"WHERE {reading.OPEN}"
        )
        for task, blocker in links:
            self._blockers[task].add(blocker)
        rows: Any = db.execute(
            "SELECT id, parent_id, status, priority FROM tasks "
            f"WHERE {reading.OPEN} OR id IN (SELECT parent_id FROM tasks)"
        )
        for task, parent, status, priority in rows:
            self._parts[parent].append(task)
            if status in OPEN_STATUSES:
                self._status[task] = status
                self._inherited[task] = Inherited(URGENCY.get(priority, 0), status == "blocked")
        self._hand_down()
        awaited = cache(self._awaited)
        self._prerequisites = cache(lambda task: set(_reached(task, awaited)))

    def best(self, *statuses: str) -> int | None:
        """Return the id of the most urgent task in one of these statuses that nothing holds up."""
        tasks = [task for task, status in self._status.items() if status in statuses]
        tasks.sort(key=lambda t: (-self._inherited[t].urgency, self._status[t] != "pending", t))
        return next(filter(self._is_free, tasks), None)

    def _hand_down(self) -> None:
        pending = [(root, Inherited()) for root in self._parts[None]]
        while pending:
            task, above = pending.pop()
            if own := self._inherited.get(task):
                above = self._inherited[task] = above._replace(
                    urgency=max(own.urgency, above.urgency),
                    is_blocked=own.is_blocked or above.is_blocked,
                )
                if self._blockers[task]:  # a parent may name its own sub-tasks as blockers
                    outside = self._blockers[task].difference(self._open_parts(task))
                    above = above._replace(blockers=above.blockers | outside)
            pending.extend((part, above) for part in self._parts[task])

    def _is_free(self, task: int) -> bool:
        inherited = self._inherited[task]
        if inherited.is_blocked or self._blockers[task] or any(self._awaited_parts(task)):
            return False
        return all(task in self._prerequisites(blocker) for blocker in inherited.blockers)

    def _open_parts(self, task: int) -> Iterator[int]:
        return (part for part in _reached(task, self._parts.__getitem__) if part in self._status)

    def _all_blockers(self, task: int) -> set[int]:
        return self._blockers[task] | self._inherited[task].blockers

    def _awaited_parts(self, task: int) -> Iterator[int]:
        parts = self._open_parts(task)
        return (part for part in parts if task not in _reached(part, self._all_blockers))

    def _awaited(self, task: int) -> set[int]:
        return self._all_blockers(task).union(self._awaited_parts(task))


def _reached(start: int, neighbours: Callable[[int], Iterable[int]]) -> Iterator[int]:
    """Yield each other task that links lead to, at any distance."""
    seen, pending = {start}, [start]
    while pending:
        for task in neighbours(pending.pop()):
            if task not in seen:
                seen.add(task)
                pending.append(task)
                yield task
