import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import apsw
import pytest

from kundun.api import KundunError, Migration

NO_SHM = shutil.ignore_patterns("*-shm")
FIRST = Migration(name="first", store="knowledge", apply="CREATE TABLE toys (name)")
SECOND = Migration(name="second", store="knowledge", apply="INSERT INTO toys VALUES ('top')")


def titles(sandbox):
    return [task["title"] for task in sandbox.call("list_tasks")["tasks"]]


def wreck(sandbox, pattern, offset=0):
    sandbox.project.close()
    for file in (sandbox.root / ".kundun").glob(pattern):
        kept = file.read_bytes()[:offset]
        file.write_bytes(kept + b"rubbish!" * ((file.stat().st_size - offset) // 8))


def test_racing_openers_apply_each_step_once(make_sandbox, plugin):
    root = make_sandbox().root
    racers = [
        make_sandbox(root=root, plugins={"toys": plugin(migrations=[FIRST, SECOND])})
        for _ in range(6)
    ]
    with ThreadPoolExecutor(6) as pool:
        counts = pool.map(
            lambda racer: racer.project.knowledge.db.execute("SELECT count(*) FROM toys").get,
            racers,
        )
    assert list(counts) == [1] * 6


def test_an_upgrade_takes_a_copy_and_a_downgrade_is_refused(make_sandbox, plugin):
    root = make_sandbox().root

    def version(*steps):
        return make_sandbox(root=root, plugins={"toys": plugin(migrations=steps)} if steps else {})

    version(FIRST).call("create_task", title="Keep")
    assert titles(version(FIRST, SECOND)) == ["Keep"]
    (copy,) = (root / ".kundun/snapshots").iterdir()
    assert apsw.Connection(str(copy)).execute("SELECT count(*) FROM toys").get == 0
    with pytest.raises(KundunError, match="Upgrade Kundun"):
        titles(version(FIRST))
    assert titles(version()) == ["Keep"]


def test_a_failing_step_is_undone_and_stops_only_its_plugin(make_sandbox, plugin):
    broken = Migration(name="broken", store="knowledge", apply="CREATE TABLE half (x); nonsense")
    sandbox = make_sandbox(plugins={"toys": plugin(migrations=[broken, FIRST])})
    assert titles(sandbox) == []
    assert [failure.during for failure in sandbox.project.plugins.failures] == ["migration broken"]
    assert not any(
        sandbox.project.knowledge.db.table_exists(None, name) for name in ("half", "toys")
    )


@pytest.mark.parametrize("offset", [0, 8192])
@pytest.mark.parametrize("pattern", ["cache/index.*", "runtime/activity.sqlite*"])
def test_an_expendable_store_heals_by_itself(make_sandbox, pattern, offset):
    sandbox = make_sandbox({"a.txt": "x"})
    sandbox.call("scan_project")
    wreck(sandbox, pattern, offset)
    assert sandbox.call("recent_changes")["changedFiles"][0]["relativePath"] == "a.txt"
    assert sandbox.call("doctor")["healthy"]


@pytest.mark.parametrize("offset", [0, 8192])
def test_damaged_knowledge_is_kept_until_a_restore_is_asked_for(sandbox, offset):
    sandbox.call("create_task", title="Keep")
    wreck(sandbox, "kundun.sqlite*", offset)
    damaged = (sandbox.root / ".kundun/kundun.sqlite").read_bytes()
    with pytest.raises(KundunError, match="kundun doctor"):
        titles(sandbox)
    assert "--restore" in sandbox.call("doctor", fix=True)["problems"][0]["mend"]
    assert (sandbox.root / ".kundun/kundun.sqlite").read_bytes() == damaged

    reply = sandbox.call("doctor", restore=True)
    assert reply["healthy"] and titles(sandbox) == ["Keep"]
    assert (sandbox.root / reply["previousStore"]).read_bytes() == damaged


def test_a_vanished_store_comes_back_from_its_snapshot(sandbox):
    sandbox.call("create_task", title="Keep")
    sandbox.project.close()
    shutil.rmtree(sandbox.root / ".kundun")
    assert "doctor --restore" in sandbox.call("list_tasks")["notes"][0]
    assert not sandbox.call("doctor")["healthy"]
    sandbox.call("create_task", title="Meanwhile")
    assert "1 task" in sandbox.call("doctor")["problems"][0]["problem"]
    assert sandbox.call("doctor", restore=True)["broughtBack"] == ["1 task"]
    assert titles(sandbox) == ["Keep", "Meanwhile"]


def test_snapshots_are_daily_and_bounded(sandbox):
    for day in range(17):
        sandbox.call("create_task", title=f"Day {day}")
        sandbox.clock.advance(days=1)
    assert len(sandbox.call("doctor")["snapshots"]) == 14


@pytest.mark.parametrize(
    ("pragma", "code"), [("max_page_count = 1", "disk_full"), ("query_only = 1", "read_only")]
)
def test_a_write_that_cannot_be_made_is_explained_and_loses_nothing(sandbox, pragma, code):
    sandbox.call("create_task", title="Keep")
    sandbox.project.knowledge.db.execute(f"PRAGMA {pragma}").fetchall()
    with pytest.raises(KundunError) as raised:
        for n in range(50):
            sandbox.call("create_task", title=f"Big {n}", description="words " * 3000)
    assert raised.value.code == code
    assert "Keep" in titles(sandbox)


def test_a_locked_activity_store_never_fails_a_call(make_sandbox, monkeypatch):
    monkeypatch.setattr("kundun.store.stores.SHORT_WAIT_MS", 1)
    sandbox = make_sandbox({"a.txt": "x"})
    sandbox.call("index_status")
    with make_sandbox(root=sandbox.root).project.activity.writing():
        assert sandbox.call("scan_project")["new"] == 1


def test_doctor_finds_and_fixes_an_index_that_is_behind(make_sandbox):
    sandbox = make_sandbox({"a.txt": "x"})
    sandbox.call("scan_project")
    sandbox.write("b.txt", "x")
    assert [problem["area"] for problem in sandbox.call("doctor")["problems"]] == ["index"]
    assert sandbox.call("doctor", fix=True)["healthy"]
    assert sandbox.call("doctor")["problems"] == []


def test_events_reach_another_process(make_sandbox):
    sandbox = make_sandbox({"a.txt": "x"})
    follower = make_sandbox(root=sandbox.root).project.events
    start = follower.last_id()
    sandbox.call("scan_project")
    types = [event.type for event in follower.after(start)]
    assert (types[0], types[-1]) == ("scan.started", "scan.completed")
    assert {"scan.progress", "index.started", "index.progress", "index.completed"} < set(types)


def test_a_dry_run_predicts_the_cleanup_and_changes_nothing(make_sandbox):
    sandbox = make_sandbox({"a.txt": "x"})
    sandbox.call("scan_project")
    (sandbox.root / "a.txt").unlink()
    sandbox.call("scan_project")
    assert sandbox.call("cleanup", dryRun=True)["removedFiles"] == 0
    sandbox.clock.advance(days=15)
    dry, again, real = (sandbox.call("cleanup", dryRun=flag) for flag in (True, True, False))
    assert dry == again == real | {"dryRun": True, "vacuumExecuted": False}
    assert real["removedFiles"] == 1 and real["removedEvents"] and real["vacuumExecuted"]
    sandbox.configure(cleanup={"vacuumAfterCleanup": False})
    last = sandbox.call("cleanup")
    assert (last["removedFiles"], last["vacuumExecuted"]) == (0, False)


@pytest.mark.parametrize("enabled", [True, False])
def test_cleanup_runs_by_itself_after_some_scans(sandbox, enabled):
    sandbox.configure(enableAutoCleanup=enabled, cleanup={"afterScans": 3})
    for _ in range(4):
        sandbox.call("scan_project")
    assert len(sandbox.project.events.recent(9, "cleanup.completed")) == enabled


def test_a_running_process_follows_a_changed_database_path(sandbox, make_sandbox):
    sandbox.call("create_task", title="Before")
    sandbox.configure(databasePath=".kundun/other.sqlite")
    sandbox.call("create_task", title="After")

    tasks = make_sandbox(root=sandbox.root).call("list_tasks")["tasks"]

    assert [task["title"] for task in tasks] == ["After"]


@pytest.mark.parametrize(
    "sql", ["PRAGMA user_version = 1", "CREATE TABLE _migrations AS SELECT 6 AS version"]
)
def test_a_store_of_an_unknown_format_is_refused(sandbox, sql):
    db = apsw.Connection(str(sandbox.project.data_path("kundun.sqlite")))
    db.execute(sql)
    with pytest.raises(KundunError, match="Upgrade Kundun"):
        titles(sandbox)
    assert not db.table_exists(None, "tasks")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")
def test_a_store_that_is_deleted_in_use_still_gets_its_last_snapshot(sandbox):
    for title in ("First", "Last"):
        sandbox.call("create_task", title=title)
    shutil.rmtree(sandbox.root / ".kundun")
    sandbox.call("create_task", title="Meanwhile")

    assert "was lost" in sandbox.call("doctor")["problems"][0]["problem"]
    assert sandbox.call("get_health")["components"]["sqlite"]["status"] == "warning"
    assert sandbox.call("doctor", restore=True)["healthy"]
    assert titles(sandbox) == ["First", "Last", "Meanwhile"]


def test_a_worktree_whose_main_folder_moved_waits_for_the_repair(make_sandbox, tmp_path):
    main, linked = make_sandbox({"a.txt": "x"}, git=True), make_sandbox()
    main.commit("Start")
    main.git("worktree", "add", "-q", str(linked.root))
    linked.call("create_task", title="Shared")
    moved = main.root.rename(tmp_path / "moved")

    for process in (linked, make_sandbox(root=linked.root)):
        with pytest.raises(KundunError, match="git worktree repair"):
            process.call("create_task", title="Stranded")
    assert linked.call("search_code", query="x", exact=True)["count"] == 1
    with pytest.raises(KundunError, match="was moved"):
        titles(main)
    make_sandbox(root=moved).git("worktree", "repair")
    assert titles(linked) == ["Shared"]

    linked.write(".kundun/kundun.sqlite", "")  # as release 0.1 left it
    assert [problem["area"] for problem in linked.call("doctor")["problems"]] == ["worktree"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no table of mounts")
def test_on_a_network_drive_knowledge_has_a_rollback_journal(make_sandbox, monkeypatch):
    local = make_sandbox()
    local.call("create_task", title="Before")
    local.close()
    mounts = [("/", "ext4"), (str(local.root), "nfs4"), (f"{local.root}/.kun", "ext4")]
    monkeypatch.setattr("kundun.system.mounts._mounts", lambda folder: mounts)

    shared = make_sandbox(root=local.root)
    shared.call("create_task", title="After")

    assert titles(shared) == ["Before", "After"]
    assert not (shared.root / ".kundun/kundun.sqlite-wal").exists()
    assert "nfs4" in shared.call("get_health")["components"]["wal"]["detail"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs `ulimit`")
def test_on_a_full_disk_knowledge_can_still_be_read(sandbox):
    sandbox.call("create_task", title="Keep")
    sandbox.close()

    def run(*arguments):
        command = ["sh", "-c", 'ulimit -f 0 && exec "$@"', "sh", *sandbox.command(*arguments)]
        return subprocess.run(command, capture_output=True, text=True)

    assert "Keep" in run("task", "list").stdout
    assert "may be full" in run("task", "create", "--title", "More").stderr


@pytest.mark.parametrize("has_log", [False, True])
def test_on_a_read_only_disk_knowledge_can_be_exported(
    make_sandbox, monkeypatch, tmp_path, has_log
):
    def refuse(*_, **__):
        raise apsw.CantOpenError("unable to open database file")

    writer = make_sandbox()
    writer.call("create_task", title="Keep")
    if not has_log:
        writer.close()
    reader = make_sandbox(root=shutil.copytree(writer.root, tmp_path / "copy", ignore=NO_SHM))
    before = sorted(reader.root.glob(".kundun/kundun.*"))
    with monkeypatch.context() as patch:
        patch.setattr("kundun.store.stores.connect", refuse)
        assert reader.call("export_knowledge", folder=str(tmp_path / "out"))["tasks"] == 1
        with pytest.raises(KundunError, match="writable"):
            reader.call("create_task", title="Refused")
        assert sorted(reader.root.glob(".kundun/kundun.*")) == before
    reader.call("create_task", title="Later")
    assert titles(reader) == ["Keep", "Later"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
def test_a_file_that_vanishes_after_it_is_listed_fails_no_call(sandbox):
    """Servers rename and prune their copies at any moment. A dangling link looks the same."""
    sandbox.call("create_task", title="Keep")
    snapshots = sandbox.project.user_folder / "snapshots"
    for name in (".gone.partial", "2020-01-01-gone.sqlite"):
        (snapshots / name).symlink_to("nothing")
    os.utime(sandbox.write(".kundun/.old.tmp", ""), (0, 0))
    sandbox.write(".kundun/.new.tmp", "")

    assert sandbox.call("cleanup")["removedTemporaryFiles"] == 1
    assert len(sandbox.call("doctor")["snapshots"]) == 1
