"""The order in which sub-tasks and their parents are offered."""

import pytest

# Tasks are numbered from 1. Each case gives their fields, and the order of the work.
CASES = {
    "parts come first, with the priority of any ancestor": (
        [{"priority": "high"}, {"priority": "critical"}, {"parent_id": 2}, {"parent_id": 3}],
        [4, 3, 2, 1],
    ),
    "an urgent part does not hurry its parent": (
        [{}, {"priority": "low"}, {"parent_id": 2, "priority": "high"}],
        [3, 1, 2],
    ),
    "a blocked ancestor holds every part": (
        [{"status": "blocked"}, {"parent_id": 1}, {"parent_id": 2}, {}],
        [4],
    ),
    "so does an ancestor's blocker": (
        [{"blocked_by": [4]}, {"parent_id": 1}, {"parent_id": 2}, {"priority": "low"}],
        [4, 3, 2, 1],
    ),
    "a closed task between them changes nothing": (
        [{}, {"parent_id": 1, "status": "completed"}, {"parent_id": 2}],
        [3, 1],
    ),
    "a closed parent hands nothing down": (
        [{}, {"status": "archived", "priority": "high", "blocked_by": [1]}, {"parent_id": 2}],
        [1, 3],
    ),
    "a parent may name a part as its blocker": (
        [{"blocked_by": [3]}, {"parent_id": 1}, {"parent_id": 1}],
        [2, 3, 1],
    ),
    "a part may wait for its parent": (
        [{}, {"parent_id": 1, "blocked_by": [1]}, {"parent_id": 2}, {"parent_id": 1}],
        [4, 1, 3, 2],
    ),
    "a parent's blocker may wait for a part": (
        [{"blocked_by": [4]}, {"parent_id": 1}, {"parent_id": 1}, {"blocked_by": [3]}],
        [3, 4, 2, 1],
    ),
}


@pytest.mark.parametrize(("tasks", "order"), CASES.values(), ids=CASES)
def test_the_order_of_work(make_sandbox, tasks, order):
    sandbox = make_sandbox()
    for _ in tasks:
        sandbox.call("create_task", title="Work")
    for task_id, fields in enumerate(tasks, 1):
        sandbox.call("update_task", task_id=task_id, **fields)
    for task_id in order:
        assert sandbox.call("get_session_brief")["tasks"]["next"]["id"] == task_id
        assert sandbox.call("next_task", claim=True)["task"]["id"] == task_id
        sandbox.call("complete_task", task_id=task_id)
    assert sandbox.call("next_task")["task"] is None


def test_a_parent_is_not_offered_while_its_part_is_worked_on(make_sandbox):
    sandbox = make_sandbox()
    sandbox.call("create_task", title="Whole", priority="high")
    sandbox.call("create_task", title="Part", parent_id=1)
    assert sandbox.call("next_task", claim=True)["task"]["id"] == 2
    assert sandbox.call("next_task", claim=True)["task"] is None
    assert sandbox.call("next_task")["task"]["id"] == 2
