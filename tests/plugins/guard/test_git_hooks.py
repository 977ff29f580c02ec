import os
import sys

import pytest

from kundun.api import KundunError, structure_arguments

posix = pytest.mark.skipif(os.name == "nt", reason="needs file modes and symbolic links")
SHELL_HOOK = b"#!/bin/sh -e\n# caf\xe9\necho ran >> ran.log\nexit 0\n"
PYTHON_HOOK = f"#!{sys.executable}\nprint('ran', file=open('ran.log', 'a'))\n".encode()


def command(sandbox, words, **arguments):
    declared = next(
        declared for declared in sandbox.host.declarations() if declared.command == words
    )
    return declared.run(
        sandbox.host, structure_arguments(declared.parameters, arguments, local=True)
    )


def try_commit(sandbox, code):
    sandbox.write("wait.py", code)
    sandbox.git("add", "wait.py")
    return sandbox.git("commit", "-m", "Wait", check=False)


def hooks(sandbox):
    folder = sandbox.root / ".git/hooks"
    return {
        hook.name: (hook.read_bytes(), hook.lstat().st_mode) for hook in folder.glob("p*-commit*")
    }


def test_a_violation_stops_the_commit_and_says_how_to_go_on(shop, monkeypatch):
    command(shop, "install git")
    shop.write("pay.py", "time.sleep(1)\n")

    refused = shop.git("commit", "-am", "Wait", check=False)

    assert refused.returncode
    assert "memory #1: No sleeps" in refused.stderr
    assert "KUNDUN_GUARD=off" in refused.stderr
    monkeypatch.setenv("KUNDUN_GUARD", "off")
    assert shop.git("commit", "-am", "Wait", check=False).returncode == 0


def test_a_hook_that_may_be_committed_does_not_hold_the_projects_path(shop, monkeypatch):
    shop.git("config", "core.hooksPath", ".githooks")
    monkeypatch.setattr("sys.executable", str(shop.root / ".venv/bin/python"))
    command(shop, "install git")
    script = (shop.root / ".githooks/pre-commit").read_text()
    assert "[ -x ./.venv/bin/python ]" in script and shop.root.as_posix() not in script


def test_a_merge_is_not_blamed_for_what_it_brings_in(shop):
    shop.git("switch", "-c", "side")
    try_commit(shop, "time.sleep(1)\n")
    shop.git("switch", "main")
    command(shop, "install git")
    shop.git("merge", "--no-ff", "--no-commit", "side")

    assert "wait.py:2" in try_commit(shop, "time.sleep(1)\ntime.sleep(2)\n").stderr
    assert try_commit(shop, "time.sleep(1)\n").returncode == 0


def test_a_failure_of_kundun_does_not_stop_the_commit(shop):
    command(shop, "install git")
    shop.write("kundun.config.json", "{broken")

    done = try_commit(shop, "pass\n")

    assert done.returncode == 0
    assert "kundun.config.json" in done.stderr


@posix
@pytest.mark.parametrize("kind", ["shell", "python", "link", "disabled"])
def test_the_users_hook_runs_as_before_and_comes_back_as_it_was(shop, kind):
    script = PYTHON_HOOK if kind == "python" else SHELL_HOOK
    file = shop.write("mine.sh" if kind == "link" else ".git/hooks/pre-commit", script)
    file.chmod(0o644 if kind == "disabled" else 0o755)
    if kind == "link":
        (shop.root / ".git/hooks/pre-commit").symlink_to("../../mine.sh")
    log, before = shop.write("ran.log", ""), hooks(shop)

    command(shop, "install git")
    assert command(shop, "install git")["changes"] == []
    assert try_commit(shop, "pass\n").returncode == 0
    assert log.read_text() == ("" if kind == "disabled" else "ran\n")

    command(shop, "uninstall git")
    assert hooks(shop) == before


def test_a_dry_run_and_an_uninstall_leave_nothing(shop):
    before = hooks(shop)
    assert "+#!/bin/sh" in command(shop, "install git", dry_run=True)["changes"][0]["diff"]
    assert hooks(shop) == before

    command(shop, "install git", capture=True)
    command(shop, "uninstall git")
    assert hooks(shop) == before


def test_a_hooks_path_serves_every_worktree(shop, make_sandbox, tmp_path):
    shop.git("config", "core.hooksPath", str(tmp_path / "shared hooks"))
    shop.git("worktree", "add", str(tmp_path / "side"))
    command(shop, "install git")

    assert (tmp_path / "shared hooks/pre-commit").exists()
    assert "No sleeps" in try_commit(make_sandbox(root=tmp_path / "side"), "time.sleep(1)\n").stderr

    stranger = make_sandbox(git=True)
    stranger.git("config", "core.hooksPath", str(tmp_path / "shared hooks"))
    assert try_commit(stranger, "time.sleep(1)\n").returncode == 0
    assert not (stranger.root / ".kundun").exists()


def test_a_project_in_a_subfolder_is_guarded(shop, make_sandbox):
    inner = make_sandbox(root=shop.root / "services/it's here")
    inner.call("add_memory", type="convention", title="No prints", content="Log.", forbid="print")
    command(inner, "install git")
    assert "No prints" in try_commit(inner, "print(1)\n").stderr


def test_a_commit_is_captured_once_with_what_it_touched(shop):
    command(shop, "install git", capture=True)
    shop.write("pay.py", (shop.root / "pay.py").read_text().replace("bill(1)", "bill(2)"))
    shop.commit("Bill more")
    shop.git("commit", "--amend", "--no-verify", "-m", "Bill two")

    (memory,) = shop.call("list_important_memories", tags="commit")["memories"]

    assert (memory["title"], memory["importance"]) == ("Bill two", 10)
    assert [(anchor["symbol"], anchor["relation"]) for anchor in memory["anchors"]] == [
        ("charge", "modifies")
    ]


def test_installing_needs_a_repository(sandbox):
    with pytest.raises(KundunError, match="not in a git repository"):
        command(sandbox, "install git")


def test_the_entry_for_pre_commit_lets_a_commit_through_on_a_broken_config(shop):
    shop.write("kundun.config.json", "{broken")
    done = shop.run("git-hook", "pre-commit")
    assert done.returncode == 0 and "kundun.config.json" in done.stderr


@posix
@pytest.mark.parametrize("script", [None, "echo ran >> ran.log\n"])
def test_with_husky_the_hook_goes_where_an_install_does_not_overwrite_it(shop, monkeypatch, script):
    generated = '#!/usr/bin/env sh\n. "${0%/*}/h"'
    shop.write(".husky/_/pre-commit", generated).chmod(0o755)
    shop.git("config", "core.hooksPath", ".husky/_")
    command(shop, "install git")  # as release 0.1 did
    shop.write(".husky/_/h", 'sh -e "${0%/*}/../${0##*/}"\n')
    own = shop.write(".husky/pre-commit", script) if script else shop.root / ".husky/pre-commit"
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)

    command(shop, "install git")

    assert (shop.root / ".husky/_/pre-commit").read_text() == generated
    assert sys.executable not in own.read_text()
    assert "No sleeps" in try_commit(shop, "time.sleep(1)\n").stderr
    assert try_commit(shop, "pass\n").returncode == 0
    assert (shop.root / "ran.log").exists() == bool(script)
    command(shop, "uninstall git")
    assert (own.read_text() if own.exists() else None) == script


@pytest.mark.parametrize("hook", ["pre-commit", "post-commit"])
@pytest.mark.parametrize(("disabled", "variable"), [(["guard"], ""), ([], "off")])
def test_a_switched_off_guard_does_nothing(shop, monkeypatch, hook, disabled, variable):
    """The pre-commit framework runs these commands, and stops on any exit code but 0."""
    shop.configure(disabledPlugins=disabled)
    shop.call("trust", key="disabledPlugins")
    monkeypatch.setenv("KUNDUN_GUARD", variable)
    shop.write("pay.py", "time.sleep(1)\n")
    shop.git("add", "pay.py")

    done = shop.run("git-hook", hook)

    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert shop.call("get_metrics")["memoryCount"] == 1
