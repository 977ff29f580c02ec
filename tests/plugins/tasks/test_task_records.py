import pytest

from kundun.api import KundunError
from kundun_contracts.tasks import TaskArchive


def export(sandbox):
    return {f"{task['uid']}.md": task for task in sandbox.project.service(TaskArchive).export()}


def load(sandbox, records):
    return sandbox.project.service(TaskArchive).restore(records, {})


@pytest.fixture
def source(sandbox):
    for title in ("Schema", "API", "Release"):
        sandbox.call("create_task", title=title, description="Two\nlines", files=["src/é.go"])
    sandbox.call("update_task", task_id=1, blocked_by=[2], parent=3, note="Waiting.")
    sandbox.call("complete_task", task_id=2)
    return sandbox


def test_a_round_trip_loses_nothing_and_a_second_import_changes_nothing(source, make_sandbox):
    target, records = make_sandbox(), export(source)

    assert export(target) == {}
    assert load(target, records).created == 3
    assert load(target, records).unchanged == 3
    assert export(target) == records


def test_links_follow_tasks_whose_ids_were_taken(source, make_sandbox):
    target = make_sandbox()
    target.call("create_task", title="Mine")

    load(target, export(source))

    tasks = {task["title"]: task for task in target.call("list_tasks")["tasks"]}
    assert [tasks[title]["id"] for title in ("Mine", "API", "Release", "Schema")] == [1, 2, 3, 4]
    assert (tasks["Schema"]["blockedBy"], tasks["Schema"]["parentId"]) == ([2], 3)


def test_the_later_version_wins(source, make_sandbox):
    target, older = make_sandbox(), export(source)
    load(target, older)
    source.clock.advance(minutes=1)
    source.call("update_task", task_id=1, blocked_by=[])
    source.call("update_task", task_id=2, blocked_by=[1])

    assert load(source, older).updated == 0
    assert load(target, export(source)).updated == 2
    assert export(target) == export(source)


def test_a_record_written_by_hand_is_imported_once(sandbox):
    records = {"mine.md": {"title": "By hand", "status": "In progress", "createdAt": "2026-01-31"}}
    assert load(sandbox, records).created == 1
    assert load(sandbox, records).unchanged == 1


@pytest.mark.parametrize(
    "fault", [{"status": "soon"}, {"updatedAt": "01/02/2026"}, {"uid": "x", "blockedBy": ["x"]}]
)
def test_a_bad_record_is_named_and_nothing_is_written(sandbox, fault):
    with pytest.raises(KundunError, match=r"bad\.md"):
        load(sandbox, {"good.md": {"title": "A"}, "bad.md": {"title": "B", **fault}})
    assert export(sandbox) == {}


def test_a_chain_of_blockers_is_checked_for_cycles_once(sandbox):
    def statements(length):
        records = {
            f"{n}.md": {"uid": f"{length}-{n}", "title": "Step", "blockedBy": [f"{length}-{n - 1}"]}
            for n in range(length)
        }
        run = []
        sandbox.project.knowledge.db.exec_trace = lambda *_: run.append(1) or True
        load(sandbox, records)
        return len(run)

    assert statements(100) * 5 > statements(400)


def test_importing_a_typed_task_again_does_not_reopen_it(sandbox):
    typed = {"a.md": {"title": "Schema"}}
    load(sandbox, typed)
    sandbox.call("update_task", task_id=1, status="completed", priority="high")
    before = export(sandbox)
    assert load(sandbox, typed).unchanged == 1
    assert export(sandbox) == before
