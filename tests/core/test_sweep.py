"""With no watcher, a call reuses the last walk for as long as that would find the same files."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kundun.index.selecting.sweep import LISTING_IS_SLOW, WALK_FILE, sweep, sweep_at_start
from kundun.index.selecting.walk import Walker
from kundun.system.git import Git
from kundun.system.stamps import HEAD_START, STAMPS_FILE

pytestmark = pytest.mark.skipif(not LISTING_IS_SLOW, reason="every sweep lists the folders")
PIPE_BYTES = 70_000
FILES = {".gitignore": "out\n", "a.py": "1", "d/a.py": "1", "d/e/b.go": "1", "out/c.py": "1"}


@pytest.fixture
def walks(monkeypatch):
    """The whole walks so far. Ignore files count as settled, though they were only just written."""
    made, walk_all = [], Walker.walk_all
    monkeypatch.setattr(Walker, "walk_all", lambda *given: made.append(given) or walk_all(*given))
    monkeypatch.setattr("kundun.index.selecting.trail.is_racy", lambda *_: False)
    return made


def age(sandbox):
    """Date everything back, so that any later change shows however coarse the clock is."""
    for folder, _, files in os.walk(sandbox.root):
        for name in (".", *files):
            os.utime(os.path.join(folder, name), (1, 1), follow_symlinks=False)


def swept(sandbox, **options):
    sandbox.project.data_path("cache", "any")
    return sweep(sandbox.project.indexer.new_walker(), **options)


def save_by_renaming(sandbox, place, text):
    sandbox.write("../draft", text).replace(sandbox.root / place)


def test_edits_show_without_another_walk(make_sandbox, indexed, walks):
    sandbox = make_sandbox(FILES, git=True)
    indexed(sandbox)
    sandbox.write("a.py", "in place")
    save_by_renaming(sandbox, "d/a.py", "renamed")
    sandbox.commit("git's index changes, and none of its answers")
    assert {"a.py": "in place", "d/a.py": "renamed"}.items() <= indexed(sandbox).items()
    assert len(walks) == 1
    sandbox.call("scan_project")
    assert len(walks) == 1
    sandbox.call("scan_project", force=True)
    assert len(walks) == 2


def test_git_is_asked_about_ignored_files_only_once_its_index_has_changed(make_sandbox, walks):
    sandbox = make_sandbox(FILES, git=True)
    sandbox.commit("First")
    age(sandbox)
    assert "out/c.py" not in swept(sandbox)
    with patch.object(Git, "run_bytes", side_effect=AssertionError):
        assert "out/c.py" not in swept(sandbox)
    sandbox.git("add", "-f", "out/c.py")
    assert "out/c.py" in swept(sandbox)


def test_a_git_that_failed_is_asked_again(make_sandbox, walks):
    sandbox = make_sandbox(FILES, git=True)
    sandbox.git("add", "-f", "out/c.py")
    with patch.object(Git, "run_bytes", return_value=None):
        assert "out/c.py" not in swept(sandbox)
    assert "out/c.py" in swept(sandbox)


def test_a_new_config_and_a_damaged_record_each_bring_a_walk(make_sandbox, indexed, walks):
    sandbox = make_sandbox(FILES)
    sandbox.configure(exclude=["e"])
    assert "d/e/b.go" not in indexed(sandbox)
    sandbox.configure(exclude=["elsewhere"])
    assert "d/e/b.go" in indexed(sandbox)
    for file in (os.path.join(*WALK_FILE), STAMPS_FILE):
        for damaged in (b"", b"\x85damaged", (sandbox.root / file).read_bytes()[:-9]):
            walks.clear()
            sandbox.write(file, damaged)
            assert "d/e/b.go" in indexed(sandbox) and len(walks) == 1


def test_a_command_sees_what_was_edited_before_its_input_came(make_sandbox):
    sandbox = make_sandbox({"a.py": "def early(): ...\n"})
    sandbox.call("scan_project")
    sandbox.write("a.py", "def later(): ...\n")
    assert "def later" in sandbox.run("read", "later").stdout
    sandbox.call("scan_project")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(sandbox.command("context", "-"), **pipes) as command:
        command.stdin.write(" " * PIPE_BYTES)  # returns once the command is reading
        sandbox.write("a.py", "def latest(): ...\n")
        assert "def latest" in command.communicate("latest")[0]


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a command fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_sweep_at_a_commands_start_undoes_no_later_scan(make_sandbox, indexed, walks):
    sandbox = make_sandbox(FILES)
    indexed(sandbox)
    HEAD_START.begin(str(sandbox.root / "d"))
    assert sweep_at_start(sandbox.project.indexer.new_walker()) == swept(sandbox)
    HEAD_START.begin(str(sandbox.root))
    earlier = HEAD_START.take()
    sandbox.write("new.py", "1")
    with sandbox.project.serving("test"):  # a watcher leaves the saved walk as it is
        indexed(sandbox)
    with patch.object(HEAD_START, "take", lambda: earlier):
        assert "new.py" in indexed(sandbox)


def test_a_folder_that_could_not_be_listed_is_tried_again(make_sandbox, walks, monkeypatch):
    sandbox, scandir = make_sandbox(FILES), os.scandir
    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", lambda path: scandir("gone" if path[-2:] == "/d" else path))
        assert "d/a.py" not in swept(sandbox)
    assert "d/a.py" in swept(sandbox)


places = st.sampled_from(["a.py", "d", "d/a.py", "d/e", "d/pyvenv.cfg", "out", "out/c.py", "f/g"])
rule_files = st.sampled_from([".gitignore", "d/.gitignore", ".kundunignore", ".git/info/exclude"])
steps = st.one_of(
    st.tuples(st.sampled_from(["write", "save"]), places, st.sampled_from(["", "x" * 600_000])),
    st.tuples(st.just("write"), rule_files, st.sampled_from(["", "a.py", "e/", "out/", "!out"])),
    st.tuples(st.sampled_from(["move", "link", "remove", "track", "untrack"]), places, places),
)


def apply(sandbox, action, place, other):
    path = sandbox.root / place
    if action in ("remove", "link"):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    if action == "write":
        sandbox.write(place, other)
    elif action == "save":
        save_by_renaming(sandbox, place, other)
    elif action == "move":
        os.renames(path, sandbox.root / other)
    elif action == "link":
        path.symlink_to(sandbox.root / other)
    elif action == "track":
        sandbox.git("add", "-f", place, check=False)
    elif action == "untrack":
        sandbox.git("rm", "-rf", "--cached", place, check=False)


@settings(max_examples=15)
@given(steps=st.lists(steps, min_size=3, max_size=10))
def test_after_any_change_a_sweep_equals_a_whole_walk(make_sandbox, walks, steps):
    sandbox = make_sandbox(FILES, git=True)
    for step in steps:
        age(sandbox)
        swept(sandbox, afresh=True)
        with suppress(OSError):
            apply(sandbox, *step)
        assert swept(sandbox) == sandbox.project.indexer.new_walker().walk_all()
    sandbox.close()
