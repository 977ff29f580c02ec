"""Stop objects to faults in the conversation's own lines, and to nothing else."""

import json
from types import SimpleNamespace

import pytest

from kundun.api import Check, CheckResult, Omission, Section, hookimpl
from kundun_agents.hooks.command import answer_event
from kundun_agents.hooks.events import parse_event

CODE = "def charge():\n    return 1\n\n\ndef refund():\n    return -1\n"
THEIRS = "THEIRS = float(1)\n"
MINE = "MINE = float(2)\n"


def prepare(sandbox):
    sandbox.git("init", "-q", "-b", "main")
    sandbox.write("pay.py", CODE)
    sandbox.write("shop.py", "from pay import charge\n\ncharge()\n")
    sandbox.commit("First")
    sandbox.call("scan_project")
    sandbox.call("add_memory", type="risk", title="No floats", content="Drift.", forbid="float")


@pytest.fixture
def hook(kundun, sandbox):
    prepare(sandbox)

    def text(name, session="first", cwd=sandbox.root, **more):
        message = {"hook_event_name": name, "session_id": session, "cwd": str(cwd), **more}
        _, reply = kundun("hook", stdin=json.dumps(message), named_root=None)
        specific = (reply or {}).get("hookSpecificOutput", {})
        return specific.get("additionalContext") or specific.get("permissionDecisionReason", "")

    return text


def will_write(hook, path, content, **more):
    arguments = {"file_path": path, "content": content}
    return hook("PreToolUse", tool_name="Write", tool_input=arguments, **more)


def append(sandbox, path, text):
    sandbox.write(path, (sandbox.root / path).read_text() + text)


def places(said):
    faults = said.partition("Only a guess")[0]
    return [word.strip(",)") for word in faults.split() if ".py:" in word and "::" not in word]


def branch_of_a_teammate(sandbox):
    sandbox.git("switch", "-qc", "theirs")
    sandbox.write("pay.py", THEIRS + CODE.replace("charge", "bill"))
    sandbox.write("legacy.py", THEIRS)
    sandbox.commit("Theirs")
    sandbox.git("switch", "-q", "main")


@pytest.mark.parametrize(
    "command",
    [
        "merge -q --no-commit theirs",
        "merge -q --no-edit theirs",
        "rebase -q theirs",
        "cherry-pick theirs",
        "merge -q --squash theirs",
        "merge -q --squash theirs && commit -q --no-edit",
    ],
)
def test_own_commit_is_judged_and_what_git_brings_in_is_not(hook, sandbox, command):
    branch_of_a_teammate(sandbox)
    hook("SessionStart")
    will_write(hook, "pay.py", CODE)
    append(sandbox, "pay.py", MINE)
    sandbox.commit("Mine")
    for step in command.split("&&"):
        sandbox.git(*step.split())
    assert places(hook("Stop")) == ["pay.py:8"]


def test_an_older_stash_is_not_its_own_and_its_own_stash_is(hook, sandbox):
    sandbox.write("pay.py", THEIRS + CODE)
    sandbox.write("legacy.py", THEIRS)
    sandbox.git("stash", "-u")
    hook("SessionStart")
    sandbox.git("stash", "pop")
    append(sandbox, "pay.py", MINE)
    sandbox.git("stash", "-u")
    sandbox.git("switch", "-qc", "next")
    sandbox.git("stash", "pop")
    assert places(hook("Stop")) == ["pay.py:8"]


@pytest.mark.parametrize("command", ["commit -qa --amend --no-edit", "reset -q HEAD~"])
def test_rewriting_an_earlier_commit_does_not_make_it_its_own(hook, sandbox, command):
    sandbox.write("pay.py", THEIRS + CODE)
    sandbox.commit("Earlier")
    hook("SessionStart")
    append(sandbox, "pay.py", MINE)
    sandbox.git(*command.split())
    assert places(hook("Stop")) == ["pay.py:8"]


def test_a_shell_edit_is_not_lost_by_a_later_edit_of_the_file(hook, sandbox):
    hook("SessionStart")
    append(sandbox, "pay.py", MINE)
    will_write(hook, "pay.py", CODE + MINE + "RATE = 1\n")
    append(sandbox, "pay.py", "RATE = 1\n")
    assert places(hook("Stop")) == ["pay.py:7"]


def test_a_submodule_has_the_rules_and_its_own_history(hook, sandbox, make_sandbox):
    library = make_sandbox({"rates.py": "RATE = 5\n"}, git=True)
    library.commit("First")
    allowed = ("-c", "protocol.file.allow=always")
    sandbox.git(*allowed, "submodule", "add", "-q", str(library.root), "library")
    sandbox.commit("Add the library")
    library.write("legacy.py", THEIRS)
    library.commit("Theirs")
    inside = sandbox.root / "library"
    hook("SessionStart", cwd=inside)
    assert "No floats" in will_write(hook, "rates.py", MINE, cwd=inside)
    sandbox.git(*allowed, "-C", "library", "pull", "-q")
    append(sandbox, "library/rates.py", MINE)
    assert places(hook("Stop", cwd=inside)) == ["library/rates.py:2"]


def test_each_line_is_told_once_wherever_it_moves(hook, sandbox):
    hook("SessionStart")
    sandbox.write("pay.py", CODE + MINE)
    assert places(hook("Stop")) == ["pay.py:7"]
    sandbox.write("pay.py", "# Money.\n" + CODE + MINE + MINE)
    assert places(hook("Stop")) == ["pay.py:9"]


def test_a_mention_or_a_guess_stops_nothing(hook, sandbox):
    sandbox.write("card.py", "class Card:\n    def settle_up(self):\n        return 1\n")
    sandbox.write("till.py", "# See settle_up.\ndef close(card):\n    card.settle_up()\n")
    sandbox.commit("Cards")
    hook("SessionStart")
    sandbox.write("card.py", "class Card:\n    def pay(self):\n        return 1\n")
    assert sandbox.call("check_changes")["danglingReferences"][0]["certainty"] == "likely"
    assert hook("Stop") == ""


def test_a_hint_comes_once_and_only_with_a_fault(make_sandbox):
    hint = CheckResult(usually_changed_too=[Omission(relative_path="shop.py", reason="a sibling")])
    hints = SimpleNamespace(kundun_sections=hookimpl(lambda: [Section(Check, lambda *_: hint)]))
    sandbox = make_sandbox(plugins={"hints": hints})
    prepare(sandbox)

    def said(name, added):
        append(sandbox, "pay.py", added)
        event = parse_event(json.dumps({"hook_event_name": name, "session_id": "1"}).encode())
        return answer_event(sandbox.project, event).refusal

    said("SessionStart", "")
    assert said("Stop", "RATE = 1\n") == ""
    assert "shop.py may have been left out" in said("Stop", MINE)
    assert places(said("Stop", THEIRS)) == ["pay.py:9"]
    assert "shop.py" not in said("Stop", MINE)


def test_a_closed_conversation_keeps_its_files_from_one_beside_it(hook, sandbox):
    hook("SessionStart")
    will_write(hook, "theirs.py", "", session="second")
    sandbox.write("theirs.py", THEIRS)
    hook("SessionEnd", session="second")
    hook("SessionStart", session="third")
    assert hook("Stop") == ""


def test_an_edit_is_told_once_of_another_worktrees_edit(hook, sandbox):
    other = sandbox.root.with_name("other")
    sandbox.git("worktree", "add", "-qb", "cheaper", str(other))
    (other / "pay.py").write_text(CODE.replace("return 1", "return 0"))
    assert will_write(hook, "pay.py", CODE.replace("-1", "-2")) == ""
    text = CODE.replace("return 1", "return 2")
    assert "cheaper is changing pay.py::charge" in will_write(hook, "pay.py", text)
    assert will_write(hook, "pay.py", text) == ""


@pytest.mark.parametrize("way", ["moves there", "edits from afar"])
def test_its_work_in_a_new_worktree_is_judged(hook, sandbox, way):
    other = sandbox.root.with_name("other")
    hook("SessionStart")
    sandbox.git("worktree", "add", "-qb", "next", str(other))
    if way == "edits from afar":
        will_write(hook, str(other / "pay.py"), CODE + "RATE = 1\n")
    (other / "pay.py").write_text(CODE + MINE)
    sandbox.git("-C", str(other), "commit", "-qam", "Mine")
    if way == "moves there":
        assert places(hook("Stop", cwd=other)) == ["pay.py:7"]
    else:
        assert places(hook("Stop")) == [f"{other.as_posix()}/pay.py:7"]
    assert hook("Stop", session="second") == ""


def test_an_objection_says_when_only_some_files_were_judged(hook, sandbox):
    hook("SessionStart")
    for number in range(101):
        sandbox.write(f"rate{number}.py", MINE)
    assert hook("Stop").startswith("Only 100 changed files were judged")
