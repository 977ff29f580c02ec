"""Hand-offs of conversations that run side by side, in one worktree or in several."""

import json
import time

import pytest

from kundun.api import Caller, to_json
from kundun_agents.hooks.command import answer_event
from kundun_agents.hooks.events import parse_event

CODE = "def limit():\n    return 10\n"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def main(make_sandbox):
    sandbox = make_sandbox({"quota.py": CODE}, git=True)
    sandbox.commit("First")
    sandbox.call("scan_project")
    return sandbox


@pytest.fixture
def add_worktree(main, make_sandbox, tmp_path):
    def add(branch="wires"):
        main.git("worktree", "add", "-b", branch, str(tmp_path / "side"))
        return make_sandbox(root=tmp_path / "side")

    return add


def hook(sandbox, event, session="one", **more):
    message = {"hook_event_name": event, "session_id": session, "cwd": str(sandbox.root), **more}
    return answer_event(sandbox.project, parse_event(json.dumps(message).encode())).context


def client(session):
    return Caller(transport="stdio", session_id=session, client_name="editor")


def call(sandbox, session, operation, **arguments):
    time.sleep(0.002)  # times are kept to the millisecond
    return sandbox.project.dispatch(operation, arguments, client(session)).reply


def brief(sandbox):
    return call(sandbox, "reader", "get_session_brief")


def summaries(reply):
    told = [reply["handoff"], reply.get("automaticHandoff"), *reply.get("parallelHandoffs", ())]
    return list(dict.fromkeys(handoff["summary"] for handoff in told if handoff))


def test_another_worktree_is_named_and_marks_no_point_in_this_one(main, add_worktree):
    side = add_worktree()
    main.call("add_memory", type="risk", title="Costs", content="It is dear.")
    side.write("wires.py", CODE)
    side.commit("Add wires")
    side.call("end_session", summary="Half done")

    reply, told = brief(main), hook(main, "SessionStart")

    assert reply["handoff"]["otherWorktree"] == str(side.root)
    assert reply["handoff"]["branch"] == "wires"
    assert (reply["gap"]["hours"], reply["git"].get("previousBranch")) == (None, None)
    assert [memory["title"] for memory in reply["newMemories"]] == ["Costs"]
    assert f"another worktree: {side.root}" in told and "branch wires] Half done" in told
    assert "otherWorktree" in main.call("list_handoffs")["handoffs"][0]
    assert "otherWorktree" not in brief(side)["handoff"]


def test_each_worktree_resumes_from_its_own(main, add_worktree):
    side = add_worktree()
    main.call("end_session", summary="On main")
    main.write("quota.py", CODE.replace("10", "50"))
    main.commit("Allow fifty")
    side.call("end_session", summary="On the side")

    reply = brief(main)

    assert (summaries(reply), summaries(brief(side))) == (["On main"], ["On the side"])
    assert [commit["subject"] for commit in reply["git"]["commits"]] == ["Allow fifty"]
    assert [other["summary"] for other in reply["otherWorktrees"]] == ["On the side"]


def test_a_removed_worktree_is_not_the_next_one_in_its_folder(main, add_worktree):
    side = add_worktree()
    side.call("end_session", summary="Half done")
    side.project.close()
    main.git("worktree", "remove", "--force", str(side.root))
    assert brief(main)["handoff"]["removedWorktree"] == str(side.root)

    assert "removedWorktree" in brief(add_worktree("cards"))["handoff"]


def test_a_moved_worktree_keeps_its_hand_off(main, add_worktree, make_sandbox, tmp_path):
    side = add_worktree()
    side.call("end_session", summary="Half done")
    side.project.close()
    main.git("worktree", "move", str(side.root), str(tmp_path / "moved"))

    assert brief(make_sandbox(root=tmp_path / "moved"))["gap"]["label"] == "same-day"


@pytest.mark.parametrize(("branch", "is_own"), [("main", True), ("wires", False)])
def test_an_older_hand_off_from_a_folder_that_is_gone_goes_by_its_branch(
    main, tmp_path, branch, is_own
):
    main.call("end_session", summary="Half done")
    with main.project.knowledge.writing() as db:
        db.execute(
            "UPDATE handoffs SET worktree_id = NULL, worktree = ?, branch = ?",
            ((tmp_path / "gone").as_uri(), branch),
        )
    assert ("removedWorktree" not in brief(main)["handoff"]) == is_own


def test_a_hand_off_replaces_only_what_its_author_wrote_or_saw(main):
    call(main, "a", "end_session", summary="A, early")
    call(main, "a", "end_session", summary="A, late", next_steps="Test it")
    call(main, "c", "get_session_brief")
    call(main, "b", "end_session", summary="B")
    assert summaries(brief(main)) == summaries(brief(main)) == ["B", "A, late"]

    call(main, "c", "end_session", summary="C")
    assert summaries(brief(main)) == ["C", "B"]

    told = hook(main, "SessionStart")
    assert "] C " in told and "] B" in told
    call(main, "d", "end_session", summary="D")
    assert summaries(brief(main)) == ["D"]


def test_many_long_hand_offs_share_the_room_and_the_rest_are_counted(main, add_worktree):
    add_worktree().call("end_session", summary="Elsewhere. " * 500)
    for n in range(12):
        call(main, str(n), "end_session", summary=f"Story {n}. " * 500, next_steps="Go on")
    for n in range(60):
        main.write(f"package/module_{n}.py", CODE)

    reply = brief(main)

    assert len(to_json(reply)) <= 4_000
    assert {handoff["nextSteps"] for handoff in reply["parallelHandoffs"]} == {"Go on"}
    assert f"no room here: {12 - len(summaries(reply))}." in " ".join(reply["notes"])


def work_side_by_side(main, *sessions):
    for session in sessions:
        hook(main, "SessionStart", session)
    for session in sessions:
        edit = {"file_path": str(main.root / f"{session}.py"), "content": CODE}
        hook(main, "PreToolUse", session, tool_name="Write", tool_input=edit)
        main.write(f"{session}.py", CODE)
    for session in sessions:
        hook(main, "Stop", session)


def test_automatic_hand_offs_stand_until_a_conversation_that_saw_them_ends(main):
    work_side_by_side(main, "a", "b")
    hook(main, "SessionEnd", "a")
    work_side_by_side(main, "c")
    hook(main, "SessionEnd", "b")
    later, earlier = summaries(brief(main))
    assert "b.py" in later and earlier == "It changed a.py (added)."

    hook(main, "SessionEnd", "c")

    told = hook(main, "SessionStart", "d")
    assert "c.py" in told and later in told and earlier not in told


@pytest.mark.parametrize("ends_first", [True, False])
def test_a_written_hand_off_does_not_hide_a_parallel_automatic_one(main, ends_first):
    hook(main, "SessionStart", "writer")
    work_side_by_side(main, "silent")
    if ends_first:
        hook(main, "SessionEnd", "silent")
    call(main, "writer", "end_session", summary="By hand")
    for session in ("writer", "silent"):
        hook(main, "SessionEnd", session)

    written, automatic = summaries(brief(main))

    assert written == "By hand" and "silent.py" in automatic


def test_only_a_client_that_is_gone_and_wrote_nothing_is_said_to_have_left(main):
    call(main, "polite", "end_session", summary="First")
    call(main, "other", "end_session", summary="Second")
    call(main, "silent", "list_tasks")
    main.project.announce("client.disconnected", caller=client("polite"))
    assert "lastSession" not in brief(main)

    main.project.announce("client.disconnected", caller=client("silent"))

    assert brief(main)["lastSession"]["handedOff"] is False


def test_a_secret_across_the_cut_of_a_subject_is_masked(main):
    main.write("quota.py", "")
    main.commit(f"{'x' * 80} {TOKEN}")
    assert "a1B2" not in to_json(brief(main))
