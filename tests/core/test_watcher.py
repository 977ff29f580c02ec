import errno
import os
import shutil
import sys

import pytest

from kundun.api import Health

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems sweep")


def watcher_health(sandbox):
    return sandbox.ask(Health())["components"]["watcher"]


def test_a_watched_call_lists_no_folder_and_is_never_stale(make_sandbox, indexed, monkeypatch):
    sandbox = make_sandbox({"src/a.txt": "0"})
    monkeypatch.setattr("kundun.runtime.background.START_SECONDS", 600)
    with sandbox.project.serving("test"):
        indexed(sandbox)
        with monkeypatch.context() as patch:
            patch.setattr(os, "scandir", None)
            for n in range(30):
                sandbox.write("src/a.txt", str(n))
                assert indexed(sandbox) == {"src/a.txt": str(n)}


def test_ignored_folders_take_no_watches(make_sandbox, indexed):
    sandbox = make_sandbox(dict.fromkeys(["src/a.txt", "out/x/b.txt", "node_modules/y/c.txt"], "x"))
    with sandbox.project.serving("test"):
        indexed(sandbox)
        assert watcher_health(sandbox)["detail"] == "Watching 4 folders."
        sandbox.write(".gitignore", "out\n")
        indexed(sandbox)
        assert watcher_health(sandbox)["detail"] == "Watching 2 folders."


def test_at_the_watch_limit_it_sweeps_and_says_so(make_sandbox, indexed, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    sandbox = make_sandbox({"a.txt": "1"})
    with sandbox.project.serving("test"):
        indexed(sandbox)
        sandbox.write("a.txt", "2")
        assert indexed(sandbox) == {"a.txt": "2"}
        health = watcher_health(sandbox)
    assert health["status"] == "warning" and "max_user_watches" in health["detail"]


def test_an_overflow_loses_no_edit(make_sandbox, indexed):
    sandbox = make_sandbox({"a.txt": "1", "b.txt": "1", "c.txt": "1"})
    with sandbox.project.serving("test"), open("/proc/sys/fs/inotify/max_queued_events") as limit:
        indexed(sandbox)
        sandbox.call("pause_indexing")
        for n in range(min(int(limit.read()), 100_000) + 10):
            os.utime(sandbox.root / ("a.txt", "b.txt")[n % 2])
        sandbox.write("c.txt", "2")
        sandbox.call("resume_indexing")
        assert indexed(sandbox)["c.txt"] == "2"


def test_a_server_notices_that_its_data_folder_was_replaced(make_sandbox, indexed):
    sandbox = make_sandbox({"a.txt": "x"})
    with sandbox.project.serving("test"):
        indexed(sandbox)
        sandbox.call("create_task", title="Before")
        shutil.rmtree(sandbox.root / ".kundun")
        assert "snapshot" in sandbox.call("create_task", title="After")["notes"][0]
        assert indexed(sandbox) == {"a.txt": "x"}
    other = make_sandbox(root=sandbox.root)
    assert [task["title"] for task in other.call("list_tasks")["tasks"]] == ["After"]
