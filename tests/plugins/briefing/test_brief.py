import json

import pytest

from kundun.api import Caller, KundunError, to_json
from kundun_briefing import rendering

CODE = "def limit():\n    return 10\n\n\ndef other():\n    return 1\n"


@pytest.fixture
def repository(make_sandbox):
    sandbox = make_sandbox({"quota.py": CODE}, git=True)
    sandbox.commit("First")
    return sandbox


def hand_off(sandbox, summary="Read the terms"):
    sandbox.call("end_session", summary=summary, next_steps="Ask for more")


def brief(sandbox):
    return sandbox.tool("get_session_brief")


def subjects(reply):
    return [commit["subject"] for commit in reply["git"]["commits"]]


def as_client(sandbox, session, operation="list_tasks", **arguments):
    caller = Caller(transport="stdio", session_id=session, client_name="editor")
    return sandbox.project.dispatch(operation, arguments, caller).reply


def test_it_tells_what_changed_since_the_hand_off(repository):
    old = repository.call(
        "add_memory", type="decision", title="Ten", content="Terms", about="limit"
    )
    task = repository.call("create_task", title="Raise it")["id"]
    hand_off(repository)
    repository.write("quota.py", CODE.replace("10", "50"))
    repository.commit("Allow fifty")
    repository.write("draft.py", "class Draft:\n    def save(self): ...\n")
    repository.call("update_task", task_id=task, status="in_progress", note="Half done")
    new = repository.call("add_memory", type="risk", title="Costs", content="It is dear.")

    reply = brief(repository)

    assert reply["handoff"]["nextSteps"] == "Ask for more"
    assert subjects(reply) == ["Allow fifty"]
    assert (reply["git"]["filesChanged"], reply["git"]["dirty"]) == (["quota.py", "draft.py"], True)
    changed = [(item["symbol"], item["status"]) for item in reply["changedSymbols"]]
    assert changed == [("limit", "modified"), ("Draft", "added")]
    assert [item["lastNote"] for item in reply["tasks"]["inProgress"]] == ["Half done"]
    assert [item["id"] for item in reply["tasks"]["changed"]] == [task]
    assert [item["id"] for item in reply["newMemories"]] == [new["id"]]
    assert [item["id"] for item in reply["staleMemories"]] == [old["id"]]


def test_the_gap_is_labelled_and_a_long_one_brings_advice(sandbox):
    hand_off(sandbox)
    gaps = []
    for hours in (5.9, 0.2, 13.8, 0.2, 315.8, 0.2):
        sandbox.clock.advance(hours=hours)
        gaps.append(sandbox.call("get_session_brief")["gap"])

    labels = "same-day overnight overnight multi-day multi-day stale"
    assert [gap["label"] for gap in gaps] == labels.split()
    assert ["advice" in gap for gap in gaps] == [False] * 5 + [True]


def test_another_branch_and_stashes_are_named(repository):
    hand_off(repository)
    repository.git("switch", "-c", "feature")
    repository.write("quota.py", "")
    repository.git("stash")

    git = brief(repository)["git"]

    assert (git["branch"], git["previousBranch"], git["stashes"]) == ("feature", "main", 1)
    assert git["dirty"] is False


def test_rewritten_history_is_read_by_time_and_says_so(repository, monkeypatch):
    repository.write("notes.txt", "one")
    repository.commit("Draft")
    repository.clock.advance(minutes=5)
    hand_off(repository)
    repository.clock.advance(minutes=5)
    monkeypatch.setenv("GIT_COMMITTER_DATE", repository.project.timestamp())
    repository.git("commit", "--amend", "-m", "Final")

    reply = brief(repository)

    assert (subjects(reply), reply["git"]["filesChanged"]) == (["Final"], ["notes.txt"])
    assert "by time" in reply["notes"][0]


@pytest.mark.parametrize("files", [{}, {".git/HEAD": "garbage"}, {".git": "gitdir: nowhere"}])
def test_a_missing_or_broken_repository_does_not_fail_it(make_sandbox, files):
    sandbox = make_sandbox(files)
    hand_off(sandbox)
    assert brief(sandbox)["git"]["available"] is False


def test_a_repository_without_commits(make_sandbox):
    sandbox = make_sandbox({"quota.py": CODE}, git=True)
    hand_off(sandbox)
    assert brief(sandbox)["git"]["filesChanged"] == ["quota.py"]


def test_a_client_that_never_says_goodbye_leaves_a_marker(repository, make_sandbox):
    server = make_sandbox(root=repository.root)
    assert as_client(server, "killed", "get_session_brief")["handoff"] is None
    assert as_client(server, "killed", "get_sessions")["activeCount"] == 1
    assert "lastSession" not in repository.call("get_session_brief")
    repository.write("quota.py", "")
    repository.commit("Afterwards")
    repository.clock.advance(minutes=4)  # without a heartbeat

    reply = as_client(repository, "next", "get_session_brief")

    assert reply["handoff"]["automatic"] is True
    assert (reply["lastSession"]["client"], subjects(reply)) == ("editor", ["Afterwards"])


def test_a_silent_client_does_not_hide_the_hand_off_or_what_followed_it(repository):
    as_client(repository, "polite", "end_session", summary="Read the terms")
    repository.clock.advance(minutes=1)
    as_client(repository, "polite")
    assert "lastSession" not in repository.call("get_session_brief")
    repository.write("quota.py", "")
    repository.commit("Unreported")
    as_client(repository, "silent")
    repository.project.announce(
        "client.disconnected", caller=Caller(transport="stdio", session_id="silent")
    )

    reply = brief(repository)

    assert (reply["handoff"]["summary"], subjects(reply)) == ("Read the terms", ["Unreported"])
    assert reply["lastSession"]["handedOff"] is False


def test_a_busy_week_fits_in_a_thousand_tokens_and_says_what_was_cut(repository):
    hand_off(repository, "A long story. " * 500)
    for n in range(60):
        repository.write(f"package/module_{n}.py", CODE)
    for n in range(8):
        task = repository.call("create_task", title=f"Task {n} " * 50)["id"]
        repository.call("update_task", task_id=task, status=("in_progress", "blocked")[n % 2])
        repository.call("add_memory", type="bug", title=f"Bug {n}", content=f"Case {n}. " * 99)

    reply = brief(repository)

    assert len(to_json(reply)) <= 4_000
    assert reply["truncated"]["filesChanged"] == 60
    assert reply["handoff"]["nextSteps"] == "Ask for more"
    assert len(repository.call("list_handoffs")["handoffs"][0]["summary"]) == 6_999


def test_a_caller_with_no_time_to_wait_starts_no_index(repository):
    hand_off(repository)
    repository.write("quota.py", "")

    reply = repository.project.dispatch("get_session_brief", {}, Caller(wait_limit=0)).reply

    assert reply["git"]["filesChanged"] == ["quota.py"]
    assert not repository.project.indexer.meta().get("complete")


def test_a_hand_off_needs_words_and_keeps_no_secret(sandbox):
    with pytest.raises(KundunError, match="needs a summary"):
        hand_off(sandbox, "  ")
    token = "ghp_" + "a1B2" * 9
    hand_off(sandbox, f"Used {token}")
    assert token not in json.dumps(brief(sandbox))


def test_a_memory_is_cut_only_for_want_of_room(sandbox):
    contents = ["It fits. " * 100 + "End.", "It is too long. " * 400 + "End."]
    for n, content in enumerate(contents):
        sandbox.call("add_memory", type="decision", title=f"Rule {n}", content=content)

    reply = brief(sandbox)

    told = {memory["title"]: memory["content"] for memory in reply["newMemories"]}
    assert told["Rule 0"] == contents[0] and told["Rule 1"].endswith("…")
    assert len(to_json(reply)) <= 4_000


def test_a_memory_from_the_team_says_so_wherever_it_is_shown(repository, make_sandbox):
    fields = {"title": "Limit", "content": "The limit is ten.", "about": "limit", "team": True}
    repository.call("add_memory", type="decision", importance=90, **fields)
    repository.call("sync_push")
    repository.commit("Share")
    clone = make_sandbox()
    clone.git("clone", "-q", str(repository.root), ".")
    clone.call("sync_pull", apply=True)

    for name, arguments in {
        "get_session_brief": {},
        "project_summary": {},
        "find": {"query": "limit"},
        "context_for": {"task": "Raise the limit"},
        "get_file_context": {"path": "quota.py"},
    }.items():
        assert "from the team" in rendering.overview(clone.call(name, **arguments)), name
