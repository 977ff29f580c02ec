"""Git as people set it up: its settings change no answer, and run no program."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from kundun.api import Extractor, Facts, Language, Symbol, changes_since
from kundun.project import changes
from kundun.system.git import Git

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell and names")
BEFORE, AFTER = "def f():\n    return 1\n", "def f():\n    return 2\n"


@pytest.fixture
def edited(make_sandbox):
    sandbox = make_sandbox({"a.py": BEFORE}, git=True)
    sandbox.commit("Start")
    sandbox.write("a.py", AFTER)
    return sandbox


def added_lines(sandbox, **options):
    with sandbox.project.scope():
        found = changes_since(sandbox.project, **options)
        return {change.path: change.added_lines for change in found if change.added_lines}


def with_submodule(make_sandbox, outer):
    library = make_sandbox({"b.py": BEFORE}, git=True)
    library.commit("Start")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    outer.commit("Add the library")
    return make_sandbox(root=outer.root / "lib")


@posix_only
@pytest.mark.parametrize("where", ["repository", "submodule"])
@pytest.mark.parametrize(
    "key",
    [
        *("filter.own.clean", "filter.own.process", "filter.a=b.clean", "diff.own.textconv"),
        *("diff.own.command", "diff.external", "core.fsmonitor", "core.hooksPath"),
    ],
)
def test_no_setting_makes_git_run_a_program(make_sandbox, edited, tmp_path, key, where):
    inner = with_submodule(make_sandbox, edited) if where == "submodule" else edited
    program = tmp_path / "post-index-change"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    inner.write("same.py", BEFORE)
    inner.write("a.py", BEFORE + "#\n")
    inner.write(".gitattributes", f"* diff=own filter={'a=b' if '=' in key else 'own'}\n")
    inner.commit("More")
    inner.git("config", key, str(tmp_path if key == "core.hooksPath" else program))
    inner.git("config", "filter.own.required", "true")
    inner.write("a.py", AFTER + "#\n")
    os.utime(inner.root / "same.py", (0, 0))

    lines = added_lines(edited) if "=" not in key else None
    for command in ("status", "diff", "show", "log -p", "blame a.py", "ls-files -m"):
        assert edited.project.git.run(*command.split()) is not None or "=" in key
    edited.call("get_session_brief")

    assert not (tmp_path / "ran").exists()
    assert lines is None or (2, "    return 2") in lines["a.py" if inner is edited else "lib/a.py"]


@pytest.mark.parametrize(
    "setting", ["diff.interHunkContext=9", "diff.noprefix=true", "diff.mnemonicPrefix=true"]
)
def test_no_setting_shifts_the_added_lines(make_sandbox, monkeypatch, setting):
    sandbox = make_sandbox({"a.txt": "1\n2\n3\n"}, git=True)
    sandbox.commit("Start")
    sandbox.git("config", *setting.split("="))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u3")
    sandbox.write("a.txt", "x\n2\ny\n")
    assert added_lines(sandbox) == {"a.txt": [(1, "x"), (3, "y")]}


@posix_only
@pytest.mark.parametrize("staged", [False, True])
def test_many_files_of_any_name_take_few_git_processes(make_sandbox, monkeypatch, staged):
    names = ['say "hi".txt', "two words.txt", "line\nbreak.txt", "é\t.txt", "gone.txt"]
    names += [f"{number}.txt" for number in range(120)]
    sandbox = make_sandbox({name: f"{len(name)}\n" for name in names}, git=True)
    sandbox.commit("Start")
    for name in names:
        sandbox.write(name, f"{len(name)}\n++ b/0.txt\n")
    sandbox.git("rm", "-f", "gone.txt")
    names.remove("gone.txt")
    sandbox.git("add", *names)
    calls, start = [], Git._start
    monkeypatch.setattr(Git, "_start", lambda *given: calls.append(given) or start(*given))

    with sandbox.project.scope():
        found = changes_since(sandbox.project, staged=staged)
        seen = {change.path: (change.old_text, change.added_lines) for change in found}

    assert seen.pop("gone.txt") == ("8\n", [])
    assert seen == {name: (f"{len(name)}\n", [(2, "++ b/0.txt")]) for name in names}
    assert len(calls) < 40


def test_an_edit_inside_a_submodule_is_a_change(make_sandbox, edited):
    library = with_submodule(make_sandbox, edited)
    library.write("b.py", AFTER)
    library.write("new.py", "x = 1\n")
    expected = {"lib/b.py": [(2, "    return 2")], "lib/new.py": [(1, "x = 1")]}
    assert added_lines(edited) == expected
    library.commit("Not yet recorded outside")
    assert added_lines(edited) == expected


def test_a_separate_git_folder_is_a_repository(edited, tmp_path):
    edited.git("init", "-q", "--separate-git-dir", str(tmp_path / "store"))
    assert list(added_lines(edited)) == ["a.py"]


def test_a_moved_worktree_keeps_its_repository_and_its_knowledge(make_sandbox, edited, tmp_path):
    edited.call("create_task", title="Shared")
    edited.git("worktree", "add", "-q", str(tmp_path / "side"))
    moved = make_sandbox({"a.py": AFTER}, root=(tmp_path / "side").rename(tmp_path / "moved"))
    assert list(added_lines(moved)) == ["a.py"]
    assert moved.call("list_tasks")["total"] == 1


def test_a_git_file_cannot_claim_another_project_s_repository(make_sandbox, edited, tmp_path):
    edited.git("worktree", "add", "-q", str(tmp_path / "side"))
    for target in (".git", ".git/worktrees/side"):
        git = make_sandbox({".git": f"gitdir: {edited.root / target}\n"}).project.git
        assert git.head() is None and "git worktree repair" in git.failure().fix


def test_each_reason_for_having_no_git_is_named(make_sandbox, edited, monkeypatch):
    assert make_sandbox().project.git.failure().code == "no_repository"
    git = edited.project.git
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert git.head() is None and "--add safe.directory" in git.failure().fix
    monkeypatch.setenv("PATH", os.devnull)
    assert not shutil.which("git") and "Install it" in git.failure().fix


class SlowParser:
    def extract(self, path, text):
        if "slow" in text:
            time.sleep(3)
        count = 70_000 if "many" in text else 1 // ("raise" not in text)
        return Facts([Symbol("toy", "function", 1, 1, 1)] * count)

    def tokens(self, path, text, symbol):
        return text.split()


@pytest.mark.parametrize(
    ("old", "new"), [("slow", "x"), ("many", "x"), ("raise", "x"), ("x", "many"), ("x", "raise")]
)
def test_a_file_that_cannot_be_parsed_hides_no_other_change(
    make_sandbox, plugin, monkeypatch, old, new
):
    toy = plugin(
        languages=[Language(name="toy", patterns=("*.toy",))],
        extractors=[Extractor(language="toy", version=1, load=SlowParser)],
    )
    sandbox = make_sandbox({"a.py": BEFORE, "b.toy": old}, git=True, plugins={"toy": toy})
    sandbox.commit("Start")
    sandbox.write("a.py", AFTER)
    sandbox.write("b.toy", new)

    with sandbox.project.scope() as call:
        good, bad = changes_since(sandbox.project)
        assert [(symbol.name, status) for symbol, status in good.symbols] == [("f", "modified")]
        monkeypatch.setattr(changes, "COMPARE_SECONDS", 0.1 if old == "slow" else 60)
        assert (good.is_parsed, bad.is_parsed, bad.symbols) == (True, False, [])
        assert bad.added_lines == [(1, new)]
    assert "b.toy were not compared" in call.notes[0]


def test_a_folder_of_several_repositories_has_the_changes_of_each(make_sandbox):
    outer = make_sandbox()
    for name in ("api", "web"):
        inner = make_sandbox({"a.py": BEFORE}, root=outer.root / name, git=True)
        inner.commit("Start")
        inner.write("a.py", AFTER)
    assert added_lines(outer) == {f"{name}/a.py": [(2, "    return 2")] for name in ("api", "web")}


def test_a_call_looks_drivers_up_once_and_the_next_call_asks_again(make_sandbox, monkeypatch):
    sandbox = make_sandbox({"a.py": "def pay(): ...\n"}, git=True)
    sandbox.commit("First")
    sandbox.call("add_memory", type="risk", title="Pay", content="Once.", about="pay")
    assert sandbox.call("get_session_brief")["git"]["branch"] == "main"
    sandbox.git("switch", "-qc", "other")
    commands, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda c, **more: commands.append(c) or run(c, **more))
    assert sandbox.call("get_session_brief")["git"]["branch"] == "other"
    assert sum("--get-regexp" in command for command in commands) == 1
