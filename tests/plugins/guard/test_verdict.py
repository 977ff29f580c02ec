"""How `check` reviews a branch, and how its verdict reads."""

import json
from contextlib import suppress
from subprocess import CalledProcessError
from types import SimpleNamespace

import pytest

from kundun.api import (
    Breakage,
    Caller,
    Check,
    CheckResult,
    KundunError,
    Omission,
    Section,
    hookimpl,
)
from kundun_guard.check import check_changes
from kundun_guard.parameters import CheckParameters

CALLER = "from pay import receipt\n\n\ndef show():\n    return receipt()\n"


def replace(sandbox, path, old, new):
    sandbox.write(path, (sandbox.root / path).read_text().replace(old, new))


def tool_text(sandbox, **arguments):
    caller = Caller(transport="stdio", wants_text=True)
    return sandbox.project.dispatch("check_changes", arguments, caller).reply["text"]


@pytest.fixture
def branch(shop):
    """The branch has committed a rename that breaks `app.py`. Since then, main broke the rule."""
    shop.write("app.py", CALLER)
    shop.commit("Use it")
    shop.git("branch", "feature")
    shop.git("branch", "-M", "main")
    shop.write("wait.py", "time.sleep(1)\n")
    shop.commit("Theirs")
    shop.git("switch", "-q", "feature")
    replace(shop, "pay.py", "receipt", "invoice")
    shop.commit("Ours")
    return shop


@pytest.mark.parametrize("is_merging", [False, True])
def test_a_base_has_the_branch_judged_and_not_the_base(branch, is_merging):
    assert branch.call("check_changes")["danglingReferences"] == []
    if is_merging:
        branch.git("merge", "-q", "--no-commit", "main")
    reply = branch.call("check_changes", base="main", detailed=True)
    assert [(r["tier"], r["line"]) for r in reply["remarks"]] == [("broken", 1), ("broken", 5)]
    changed = [(row["symbol"], row["status"]) for row in reply["changedDefinitions"]]
    assert changed == [("receipt", "removed"), ("invoice", "added")]
    assert "app.py" in branch.call("analyze_impact", base="main")["files"]
    assert reply["changedFiles"] == [{"relativePath": "pay.py", "status": "modified"}]


@pytest.mark.parametrize("operation", ["check_changes", "analyze_impact"])
def test_an_unknown_base_is_refused_by_name(shop, operation):
    with pytest.raises(KundunError, match="no branch, tag or commit `--all`"):
        shop.call(operation, base="--all")


def test_a_strict_check_fails_and_writes_sarif(branch):
    done = branch.run("check", "--base", "main", "--strict", "--format", "sarif")
    (run,) = json.loads(done.stdout)["runs"]
    assert done.returncode == 1
    assert [(r["ruleId"], r["level"]) for r in run["results"]] == [
        ("dangling-reference", "error")
    ] * 2
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["dangling-reference"]


def test_a_repeated_fault_is_said_once_with_each_line(branch):
    assert tool_text(branch, base="main").split("\n") == [
        "Broken:",
        "  In 2 places: refers to pay.py::receipt, which is gone",
        "      app.py:1  from pay import receipt",
        "      app.py:5  return receipt()",
        "",
        "BROKEN: 2 broken places, from 1 changed file.",
    ]


def test_a_tools_last_line_outlasts_notes_and_a_long_reply(shop):
    assert tool_text(shop).endswith("Found nothing broken by 0 changed files.")
    shop.write("wait.py", "time.sleep(1)\n" * 2_000)
    assert tool_text(shop).endswith("BROKEN: 2,000 violations, from 1 changed file.")


def test_proofs_come_before_hints(make_sandbox):
    result = CheckResult(
        usually_changed_too=[
            Omission(relative_path=path, reason="a sibling") for path in ("a.py", "b.py")
        ],
        problems=[Breakage(kind="lack", relative_path="a.py", line=1, message="lacks erase")],
    )
    stranger = SimpleNamespace(
        kundun_sections=hookimpl(lambda: [Section(Check, lambda *_: result)])
    )
    sandbox = make_sandbox({"a.py": "class Disk: ...\n"}, git=True, plugins={"stranger": stranger})
    text = tool_text(sandbox)
    assert text.startswith("Broken:\n  a.py:1 lacks erase\n      class Disk: ...\n\nHints")
    assert "b.py may have been left out: a sibling" in text
    assert "a.py may have been left out" not in text


def test_it_names_the_files_that_it_could_not_judge(shop):
    shop.write("big.py", "x = 1\n" * 1_000_000)
    shop.write("vendor/lib.py", "x = 1\n")
    shop.write("app.zig", "const x = 1;\n")
    shop.write("README.md", "Words.\n")
    shop.write("sound.py", "x = 1\n")
    reasons = {row["relativePath"]: row["reason"] for row in shop.call("check_changes")["unjudged"]}
    assert reasons == {
        "app.zig": "no language pack reads it",
        "big.py": "it is larger than `maxFileSizeKb`",
        "vendor/lib.py": "`exclude` names it",
    }
    assert tool_text(shop).endswith("3 files could not be judged.")


def test_another_worktrees_commit_overlaps_until_we_have_it(shop):
    def overlaps():
        return [tuple(row.values()) for row in shop.call("check_changes")["overlaps"]]

    other = shop.root.with_name("other")
    shop.git("worktree", "add", "-qb", "cheaper", str(other))
    theirs = (other / "pay.py").read_text().replace("bill(1)", "bill(0)")
    (other / "pay.py").write_text(theirs)
    shop.git("-C", str(other), "commit", "-qam", "Cheaper")
    replace(shop, "pay.py", "bill(1)", "bill(2)")
    assert overlaps() == [("pay.py", "charge", "cheaper")]
    shop.write("pay.py", theirs.replace("paid", "settled"))
    shop.commit("Squashed, with more")
    replace(shop, "pay.py", "bill(0)", "bill(2)")
    assert overlaps() == []


@pytest.mark.parametrize("has_conflict", [False, True])
def test_the_lines_of_an_unfinished_merge_are_left_out(branch, has_conflict):
    if has_conflict:
        branch.write("wait.py", "pass\n")
        branch.commit("Ours too")
    with suppress(CalledProcessError):
        branch.git("merge", "-q", "--no-commit", "main")
    branch.write("wait.py", "time.sleep(1)\ntime.sleep(2)\n")
    assert [row["line"] for row in branch.call("check_changes")["violations"]] == [2]


def test_a_verdict_that_lacks_a_plugins_part_is_no_pass(make_sandbox):
    failing = SimpleNamespace(kundun_sections=hookimpl(lambda: [Section(Check, lambda *_: 1 / 0)]))
    sandbox = make_sandbox({"a.py": "x = 1\n"}, git=True, plugins={"stranger": failing})
    assert tool_text(sandbox).split("\n")[-1].startswith("INCOMPLETE: `stranger` failed")
    with sandbox.project.scope():
        reports = [check_changes(sandbox.project, CheckParameters(strict=s)) for s in (False, True)]
    assert [report.exit_code() for report in reports] == [0, 1]
