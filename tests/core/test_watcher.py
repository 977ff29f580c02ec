import errno
import os
import queue
import shutil
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from watchdog.events import EventsLostEvent, FileModifiedEvent

from kundun.api import Health
from kundun.index.selecting.walk import Walker
from kundun.index.watching import events

only_inotify = pytest.mark.parametrize("watcher", ["inotify"], indirect=True)
only_portable = pytest.mark.parametrize("watcher", ["portable"], indirect=True)
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture
def serve(make_sandbox, indexed, watcher, monkeypatch):
    """Serve an indexed project, in which only calls refresh the index."""
    monkeypatch.setattr("kundun.runtime.background.START_SECONDS", 600)
    with ExitStack() as stack:

        def start(files, **options):
            sandbox = make_sandbox(files, **options)
            stack.enter_context(sandbox.project.serving("test"))
            indexed(sandbox)
            return sandbox

        yield start


@pytest.fixture
def sweeps(monkeypatch):
    walkers, walk_all = [], Walker.walk_all
    monkeypatch.setattr(
        Walker, "walk_all", lambda *given: walkers.append(given) or walk_all(*given)
    )
    return walkers


@pytest.fixture
def tamper(monkeypatch):
    """`tamper(change)` passes each event through `change`, which returns those to deliver."""
    dispatch = events.EventStream.dispatch

    def install(change):
        def deliver(stream, event):
            for changed in change(event):
                dispatch(stream, changed)

        monkeypatch.setattr(events.EventStream, "dispatch", deliver)

    return install


def is_marker(event):
    return "marker-" in Path(event.src_path).name


def watcher_health(sandbox):
    return sandbox.ask(Health())["components"]["watcher"]


def test_a_watched_call_does_not_sweep_and_is_never_stale(serve, indexed, watcher, monkeypatch):
    sandbox = serve({"src/a.txt": "0"})
    listed, scandir, caller = set(), os.scandir, threading.current_thread()

    def record(path):
        if threading.current_thread() is caller:  # watchdog lists new folders
            listed.add(Path(path).name)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", record)
        for n in range(30):
            sandbox.write("src/a.txt", str(n))
            assert indexed(sandbox) == {"src/a.txt": str(n)}
    assert listed == (set() if watcher == "inotify" else {"src"})


def test_moved_folders_and_new_ignore_rules_show_at_once(serve, indexed):
    sandbox = serve({"src/deep/a.txt": "1"})
    (sandbox.root / "src").rename(sandbox.root / "app")
    assert indexed(sandbox) == {"app/deep/a.txt": "1"}
    sandbox.write("app/deep/a.txt", "2")
    assert indexed(sandbox) == {"app/deep/a.txt": "2"}
    sandbox.write("app/.kundunignore", "deep\n")
    assert indexed(sandbox) == {}
    sandbox.write("app/deep/a.txt", "3")
    (sandbox.root / "app/.kundunignore").unlink()
    assert indexed(sandbox) == {"app/deep/a.txt": "3"}


def test_a_rename_that_changes_only_letter_case_leaves_one_name(serve, indexed):
    sandbox = serve({"src/user.txt": "1"})
    (sandbox.root / "src/user.txt").rename(sandbox.root / "src/User.txt")
    if os.listdir(sandbox.root / "src") != ["User.txt"]:
        pytest.skip("Wine ignores such a rename")
    assert indexed(sandbox) == {"src/User.txt": "1"}
    (sandbox.root / "src").rename(sandbox.root / "Src")
    assert indexed(sandbox) == {"Src/User.txt": "1"}


def test_a_watched_edit_leaves_nothing_for_a_scan(serve, indexed):
    sandbox = serve({"src/a.txt": "1", "lib/a.txt": "1"})
    sandbox.write("src/a.txt", "2")
    indexed(sandbox)
    walker = sandbox.project.indexer.new_walker()
    assert walker.walk_all()["src/a.txt"] == walker.walk(["src/a.txt"])["src/a.txt"]
    assert sandbox.call("scan_project")["filesIndexed"] == 0


def test_ignored_folders_are_not_watched(serve, indexed):
    sandbox = serve(dict.fromkeys(["src/a.txt", "out/x/b.txt", "node_modules/y/c.txt"], "x"))
    assert watcher_health(sandbox)["detail"] == "Watching 4 folders."
    sandbox.write(".gitignore", "out\n")
    indexed(sandbox)
    assert watcher_health(sandbox)["detail"] == "Watching 2 folders."
    watcher = sandbox.project.indexer.watching.watcher
    watcher.drain()
    sandbox.write("out/x/b.txt", "y")
    sandbox.write("node_modules/y/c.txt", "y")
    assert watcher.drain() == set()


def test_an_edit_wakes_the_background_indexer(serve):
    sandbox = serve({"a.txt": "1"})
    sandbox.write("a.txt", "2")
    assert sandbox.project.indexer.watching.watcher.wait(20)


def test_a_server_notices_that_its_data_folder_was_replaced(serve, make_sandbox, indexed):
    if sys.platform == "win32":
        pytest.skip("an open database cannot be deleted")
    sandbox = serve({"a.txt": "x"})
    sandbox.call("create_task", title="Before")
    shutil.rmtree(sandbox.root / ".kundun")
    assert "snapshot" in sandbox.call("create_task", title="After")["notes"][0]
    assert indexed(sandbox) == {"a.txt": "x"}
    other = make_sandbox(root=sandbox.root)
    assert [task["title"] for task in other.call("list_tasks")["tasks"]] == ["After"]


@only_inotify
def test_at_the_watch_limit_it_sweeps_and_says_so(serve, indexed, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    sandbox = serve({"a.txt": "1"})
    sandbox.write("a.txt", "2")
    assert indexed(sandbox) == {"a.txt": "2"}
    health = watcher_health(sandbox)
    assert health["status"] == "warning" and "max_user_watches" in health["detail"]


@only_inotify
def test_an_overflow_loses_no_edit(serve, indexed):
    sandbox = serve({"a.txt": "1", "b.txt": "1", "c.txt": "1"})
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    for n in range(min(limit, 100_000) + 10):
        os.utime(sandbox.root / ("a.txt", "b.txt")[n % 2])
    sandbox.write("c.txt", "2")
    assert indexed(sandbox)["c.txt"] == "2"


@only_portable
def test_a_call_waits_for_late_events(serve, indexed, tamper, sweeps):
    sandbox, held = serve({"a.txt": "1"}), []

    def until_the_marker(event):
        held.append(event)
        while held and is_marker(event) and event.event_type == "created":
            threading.Event().wait(0.02)
            yield held.pop(0)

    tamper(until_the_marker)
    sandbox.write("a.txt", "2")
    assert indexed(sandbox) == {"a.txt": "2"}
    assert len(sweeps) == 1


@only_portable
def test_dropped_events_force_a_sweep(serve, indexed, tamper):
    sandbox = serve({"a.txt": "1"})
    tamper(lambda event: [event if is_marker(event) else EventsLostEvent("")])
    sandbox.write("a.txt", "2")
    assert indexed(sandbox) == {"a.txt": "2"}
    assert "forced a sweep" in watcher_health(sandbox)["detail"]


@only_portable
def test_calls_sweep_while_no_event_comes_and_only_the_first_waits(
    serve, indexed, tamper, sweeps, monkeypatch
):
    sandbox = serve({"a.txt": "0"})
    tamper(lambda event: [])
    for text, seconds in (("1", 0.01), ("2", 3_600)):
        monkeypatch.setattr("kundun.index.watching.portable.MARKER_SECONDS", seconds)
        sandbox.write("a.txt", text)
        assert indexed(sandbox) == {"a.txt": text}
    assert "late or missing" in watcher_health(sandbox)["detail"]

    tamper(lambda event: [event])
    watcher = sandbox.project.indexer.watching.watcher
    indexed(sandbox)
    sandbox.write("b.txt", "x")  # once this is reported, so is that call's marker
    assert watcher.wait(20)
    sweeps.clear()
    sandbox.write("a.txt", "3")
    assert indexed(sandbox)["a.txt"] == "3" and not sweeps


@only_portable
def test_where_no_marker_can_be_written_calls_sweep(serve, indexed, tamper, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    sandbox = serve({"a.txt": "1"})
    tamper(lambda event: [])
    monkeypatch.setattr(Path, "touch", refuse)
    sandbox.write("a.txt", "2")
    assert indexed(sandbox) == {"a.txt": "2"}
    assert "Read-only file system" in watcher_health(sandbox)["detail"]


@only_portable
def test_without_the_library_it_sweeps_and_says_so(serve, indexed, monkeypatch):
    monkeypatch.setitem(sys.modules, "kundun.index.watching.events", None)
    sandbox = serve({"a.txt": "1"})
    sandbox.write("a.txt", "2")
    assert indexed(sandbox) == {"a.txt": "2"}
    assert "Every call sweeps" in watcher_health(sandbox)["detail"]


@only_portable
def test_a_stream_that_ended_is_started_again(serve, indexed, sweeps, monkeypatch):
    observers, new_observer = [], events._new_observer
    monkeypatch.setattr(
        events, "_new_observer", lambda: observers.append(new_observer()) or observers[-1]
    )
    sandbox = serve({"a.txt": "1"})
    observers[0].stop()
    observers[0].join()
    for text in "23":
        sandbox.write("a.txt", text)
        assert indexed(sandbox) == {"a.txt": text}
    assert len(sweeps) == 2


@only_portable
@needs_git
def test_a_checkout_shows_even_if_the_marker_overtakes_it(serve, indexed, tamper):
    sandbox = serve({"a.txt": "1"}, git=True)
    sandbox.commit("first")
    sandbox.write("a.txt", "2")
    sandbox.commit("second")
    indexed(sandbox)
    tamper(lambda event: [event] if is_marker(event) else [])
    sandbox.git("checkout", "-q", "HEAD~")
    assert indexed(sandbox) == {"a.txt": "1"}


@only_portable
def test_a_burst_of_edits_forces_a_sweep(serve, indexed, tamper, monkeypatch):
    monkeypatch.setattr("kundun.index.watching.portable.BURST_PATHS", 3)
    sandbox = serve({"a.txt": "1"})
    tamper(lambda event: [] if event.src_path.endswith("late.txt") else [event])
    for name in ("b", "c", "d", "e", "late"):
        sandbox.write(f"{name}.txt", "x")
    assert "late.txt" in indexed(sandbox)


@only_portable
@needs_git
def test_git_never_sees_a_marker(serve, indexed, monkeypatch):
    sandbox = serve({"a.txt": "1", ".kundun/runtime/marker-0123abcd-1": ""}, git=True)
    sandbox.commit("first")
    assert not list(sandbox.root.rglob("marker-*"))
    monkeypatch.setattr(Path, "unlink", lambda *_, **__: None)  # as if killed
    assert indexed(sandbox) == {"a.txt": "1"}
    assert list(sandbox.root.rglob("marker-*"))
    assert sandbox.git("status", "--porcelain").stdout == ""


@only_portable
@pytest.mark.parametrize(
    "alias",
    [
        "sources/CAF\u00c9 MENU.TXT",
        "SOURCES/caf\u00e9 menu.txt",
        "sources/cafe\u0301 menu.txt",
        "sources/CAFMEN~1.TXT",
        "SOURCE~1/CAFMEN~1.TXT",
    ],
    ids=["file-case", "folder-case", "decomposed", "short-file", "short-folder"],
)
def test_an_event_may_spell_a_name_in_another_way(serve, indexed, tamper, alias):
    path = "sources/caf\u00e9 menu.txt"
    sandbox = serve({path: "1", "b.txt": "1"})
    respelled = FileModifiedEvent(str(sandbox.root / alias))
    tamper(lambda event: [event if is_marker(event) else respelled])
    sandbox.write(path, "2")
    assert indexed(sandbox) == {path: "2", "b.txt": "1"}
    (sandbox.root / path).unlink()
    assert indexed(sandbox) == {"b.txt": "1"}


@pytest.mark.skipif(sys.platform == "darwin", reason="it replaces the system's part")
def test_macos_reports_paths_and_dropped_events(tmp_path, monkeypatch):
    dropped = 1  # kFSEventStreamEventFlagMustScanSubDirs
    heard = queue.Queue()

    def run(callback, started):
        started()
        callback([str(tmp_path / "src" / "a.txt"), "/"], [1, 2], [0, dropped], [1, 2])

    fsevents = SimpleNamespace(
        Stream=lambda paths, latency: SimpleNamespace(run=run, stop=lambda: None),
        NativeEvent=lambda path, inode, flags, number: SimpleNamespace(
            path=path, must_scan_subdirs=flags & dropped, is_root_changed=False
        ),
    )
    monkeypatch.setitem(sys.modules, "_watchdog_fsevents", fsevents)
    monkeypatch.setattr(events, "_new_observer", events._fsevents_observer)
    stream = events.EventStream(tmp_path, heard.put, lambda: heard.put("lost"))
    try:
        assert [heard.get(timeout=20), heard.get(timeout=20)] == ["src/a.txt", "lost"]
    finally:
        stream.close()
