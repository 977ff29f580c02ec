"""Any sequence of operations, against a model of the queue."""

from graphlib import CycleError, TopologicalSorter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    invariant,
    rule,
    run_state_machine_as_test,
)

from kundun.api import Cleanup, KundunError
from kundun_contracts.tasks import TaskArchive

PRIORITIES = ["critical", "high", "medium", "low"]
OPEN = ["pending", "in_progress", "blocked"]


class Queue(RuleBasedStateMachine):
    tasks = Bundle("tasks")

    def __init__(self, sandbox):
        super().__init__()
        self.sandbox = sandbox
        self.status, self.priority, self.blockers = {}, {}, {}

    def best(self, statuses):
        free = [
            task
            for task, status in self.status.items()
            if status in statuses and not any(self.status[b] in OPEN for b in self.blockers[task])
        ]
        return min(free, key=self.rank, default=None)

    def rank(self, task):
        return PRIORITIES.index(self.priority[task]), OPEN.index(self.status[task]), task

    def offered(self, **arguments):
        return (self.sandbox.call("next_task", **arguments)["task"] or {}).get("id")

    @rule(target=tasks, priority=st.sampled_from(PRIORITIES))
    def create(self, priority):
        task = self.sandbox.call("create_task", title="Work", priority=priority)["id"]
        self.status[task], self.priority[task], self.blockers[task] = "pending", priority, []
        return task

    @rule(task=tasks, status=st.sampled_from([*OPEN, "completed", "archived"]))
    def move(self, task, status):
        self.sandbox.call("update_task", task_id=task, status=status)
        self.status[task] = status

    @rule(task=tasks, blockers=st.lists(tasks, max_size=2))
    def block(self, task, blockers):
        try:
            TopologicalSorter(self.blockers | {task: blockers}).prepare()
        except CycleError:
            with pytest.raises(KundunError, match="cycle"):
                self.sandbox.call("update_task", task_id=task, blocked_by=blockers)
        else:
            self.sandbox.call("update_task", task_id=task, blocked_by=blockers)
            self.blockers[task] = blockers

    @rule()
    def claim(self):
        task = self.offered(claim=True)
        assert task == self.best(["pending"])
        if task:
            self.status[task] = "in_progress"

    @rule()
    def clean_up_much_later(self):
        self.sandbox.clock.advance(days=31)
        self.sandbox.ask(Cleanup(dry_run=False))
        self.status |= {task: "archived" for task, s in self.status.items() if s == "completed"}

    @rule()
    def import_own_export(self):
        archive = self.sandbox.project.service(TaskArchive)
        records = {task["uid"]: task for task in archive.export()}
        assert archive.restore(records, {}).unchanged == len(records)

    @invariant()
    def the_best_unblocked_task_is_offered(self):
        assert self.offered() == self.best(["pending", "in_progress"])

    @invariant()
    def no_task_is_lost(self):
        listed = self.sandbox.call("list_tasks")["tasks"]
        assert {task["id"]: task["status"] for task in listed} == self.status

    def teardown(self):
        self.sandbox.close()


def test_no_sequence_offers_a_blocked_task_or_loses_one(make_sandbox):
    run_state_machine_as_test(
        lambda: Queue(make_sandbox()), settings=settings(max_examples=20, stateful_step_count=30)
    )
