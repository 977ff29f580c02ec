import json
from concurrent.futures import ThreadPoolExecutor

import apsw
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import Cleanup, CodeContext, Doctor, KundunError, Span


def create(sandbox, title="A task", **fields):
    return sandbox.call("create_task", title=title, **fields)["id"]


def show(sandbox, task):
    return sandbox.call("show_task", task_id=task)["task"]


def listed(sandbox, **filters):
    return [task["id"] for task in sandbox.call("list_tasks", **filters)["tasks"]]


def test_tasks_come_by_priority_and_pending_before_started(sandbox):
    expected = []
    for priority in ("low", "medium", "high", "critical"):
        started, pending = (create(sandbox, priority=priority) for _ in range(2))
        sandbox.call("update_task", task_id=started, status="in_progress")
        expected = [pending, started, *expected]

    offered = []
    while task := sandbox.call("next_task")["task"]:
        offered.append(task["id"])
        sandbox.call("complete_task", task_id=task["id"])

    assert offered == expected


def test_finishing_the_last_blocker_frees_a_task(sandbox):
    first, second = create(sandbox), create(sandbox)
    waiting = create(sandbox, priority="critical", blocked_by=[first, second])

    assert "unblocked" not in sandbox.call("complete_task", task_id=first)
    (blockage,) = sandbox.call("task_blockers")["blockers"]
    assert (blockage["blocker"]["id"], blockage["blocks"][0]["id"]) == (second, waiting)
    assert sandbox.call("archive_task", task_id=second)["unblocked"] == [waiting]
    assert sandbox.call("next_task")["task"]["id"] == waiting


@pytest.mark.parametrize(("link", "words"), [("blocked_by", "waits for"), ("parent", "is part of")])
def test_a_cycle_is_spelled_out_and_changes_nothing(sandbox, link, words):
    first = create(sandbox, "First")
    last = create(sandbox, **{link: create(sandbox, **{link: first})})

    with pytest.raises(KundunError, match=f"#1 {words} #3 {words} #2 {words} #1"):
        sandbox.call("update_task", task_id=first, title="Renamed", **{link: last})

    assert show(sandbox, first)["title"] == "First"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"title": " \n"}, "needs a title"),
        ({"blocked_by": [9]}, "no task 9"),
        ({"parent": 9}, "no task 9"),
        ({"files": ["../other.go"]}, "outside the project"),
    ],
)
def test_a_bad_task_is_not_stored(sandbox, fields, message):
    with pytest.raises(KundunError, match=message):
        create(sandbox, **fields)
    assert listed(sandbox) == []


def test_parts_come_before_their_whole_and_are_named_when_it_closes(sandbox):
    whole = create(sandbox)
    part = create(sandbox, parent=whole)

    assert show(sandbox, whole)["subtasks"] == listed(sandbox, parent=whole) == [part]
    assert sandbox.call("next_task")["task"]["id"] == part
    assert f"#{part}" in sandbox.call("complete_task", task_id=whole)["notes"][0]


def test_claims_from_many_threads_never_collide(sandbox):
    tasks = {create(sandbox) for _ in range(12)}

    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: sandbox.call("next_task", claim=True), range(15)))

    assert sorted(reply["task"]["id"] for reply in replies if reply["task"]) == sorted(tasks)
    assert "12 in progress" in sandbox.call("next_task", claim=True)["notes"][0]


def test_a_retried_completion_rewrites_nothing_and_reopening_is_on_record(sandbox):
    task = create(sandbox)
    sandbox.call("complete_task", task_id=task, note="Shipped.")
    done = show(sandbox, task)
    sandbox.clock.advance(minutes=5)

    sandbox.call("complete_task", task_id=task)
    assert show(sandbox, task) == done

    sandbox.call("update_task", task_id=task, status="pending")
    reopened = show(sandbox, task)
    assert reopened["completedAt"] is None
    assert [step["status"] for step in reopened["history"]] == ["pending", "completed", "pending"]
    assert [note["text"] for note in reopened["notes"]] == ["Shipped."]
    assert sandbox.tool("list_tasks", with_notes=True)["tasks"] == [reopened]


def test_a_memory_that_does_not_exist_is_pointed_out(sandbox):
    known = sandbox.call("add_memory", type="bug", title="Slow", content="Very.")["id"]
    (note,) = sandbox.call("create_task", title="Speed up", memories=[known, 99])["notes"]
    assert "99" in note


def test_an_edit_keeps_what_it_does_not_name_and_an_empty_list_clears(sandbox):
    blocker = create(sandbox)
    task = create(sandbox, files=".\\src\\a.go,src/a.go", blocked_by=[blocker], parent=blocker)

    sandbox.call("update_task", task_id=task, blocked_by=[], parent=0)

    after = show(sandbox, task)
    assert (after["relatedFiles"], after["blockedBy"], after["parentId"]) == (
        ["src/a.go"],
        [],
        None,
    )


def test_secrets_are_masked(sandbox):
    token = "ghp_" + "a1B2" * 9
    task = create(sandbox, f"Rotate {token}", description=f"It is {token}")
    sandbox.call("update_task", task_id=task, note=f"Still {token}")
    assert token not in json.dumps(show(sandbox, task))


@pytest.mark.parametrize(
    "query", ["refund", "how do we retry refunds?", "PAGINA", "退款", "ledger.go", "provider"]
)
def test_search_reads_every_part_of_a_task(sandbox, query):
    create(sandbox, "Tidy the docs")
    task = create(
        sandbox, "Retrying refunds", description="Na página 处理退款", files="pay/ledger.go"
    )
    sandbox.call("update_task", task_id=task, note="Asked the provider.")
    assert listed(sandbox, query=query) == [task]


@given(query=st.text())
def test_no_query_raises(sandbox, query):
    assert listed(sandbox, query=query) == []


def test_pages_hold_every_task_once_with_closed_ones_last(sandbox):
    archived, done, *pending = (create(sandbox, description="word " * 1200) for _ in range(9))
    sandbox.call("complete_task", task_id=done)
    sandbox.call("archive_task", task_id=archived)

    seen, offset = [], 0
    while offset is not None:
        reply = sandbox.tool("list_tasks", offset=offset, limit=5)
        seen += [task["id"] for task in reply["tasks"]]
        offset = reply.get("nextOffset")

    assert seen == [*pending, done, archived]
    assert reply["byStatus"] == {"pending": 7, "completed": 1, "archived": 1}


def test_open_tasks_arrive_with_their_file_or_folder(sandbox):
    by_file, by_folder, _, done = (
        create(sandbox, files=[path]) for path in ("src/pay/a.go", "src/pay", "src/pa", "src")
    )
    sandbox.call("complete_task", task_id=done)

    related = sandbox.ask(CodeContext([Span("src/pay/a.go", None, 1, 9)]))

    assert [task["id"] for task in related["relatedTasks"]] == [by_file, by_folder]


def test_cleanup_archives_only_what_was_completed_long_ago(sandbox):
    sandbox.configure(cleanup={"archiveCompletedTasksAfterDays": 5})
    old, recent, untouched = (create(sandbox) for _ in range(3))
    sandbox.call("complete_task", task_id=old)
    sandbox.clock.advance(days=6)
    sandbox.call("complete_task", task_id=recent)

    for dry_run, archived in ((True, []), (False, [old])):
        assert sandbox.ask(Cleanup(dry_run))["archivedTasks"] == 1
        assert listed(sandbox, status="archived") == archived
    assert listed(sandbox, ready=True) == [untouched]


def test_tasks_of_the_typescript_program_keep_their_ids(sandbox):
    (sandbox.root / ".kundun").mkdir()
    old = apsw.Connection(str(sandbox.root / ".kundun/kundun.sqlite"))
    old.execute(
        """
        CREATE TABLE tasks (id INTEGER PRIMARY KEY AUTOINCREMENT, title, description, status,
            priority, related_files, related_memories, created_at, updated_at, completed_at);
        INSERT INTO tasks VALUES
            (4, 'Refunds', NULL, 'blocked', 'high', '["a.go"]', '["7","x"]', '2026', '2026', NULL),
            (9, 'Coupons', 'Soon', 'waiting', 'low', 'b.go', NULL, '2026', '2026', NULL);
        """
    )
    old.close()

    assert show(sandbox, 4)["relatedMemories"] == [7, "x"]
    assert show(sandbox, 9)["relatedFiles"] == ["b.go"]
    assert listed(sandbox, query="coupon") == [9]
    assert create(sandbox) == 10
    problems = sandbox.ask(Doctor(False))["problems"]
    assert any("unknown status `waiting`" in problem["problem"] for problem in problems)


def test_the_command_line_shows_a_task_with_its_links(sandbox):
    task = create(sandbox, "Write the API", blocked_by=[create(sandbox, "Schema")])
    assert "Write the API (waits for #1)" in sandbox.run("task", "show", task).stdout
