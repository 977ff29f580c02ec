"""A clone may hold anything. "Outside" is a scratch folder beside the project."""

import json
import os
import shutil
import sys
from contextlib import suppress

import pytest

from kundun.api import KundunError
from kundun.index.blobs import pack_text

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and a POSIX shell")
SOURCE = {"cart.py": "def total():\n    return 1\n"}
SECRET = "outsiders_only"


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "file").write_text(f"{SECRET}\n")
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def work_in(sandbox):
    """A little of everything. Returns the replies, those of refusals included."""
    calls = {
        "add_memory": {"type": "risk", "title": "Totals", "content": "They round.", "team": True},
        "search_code": {"query": "outsiders"},
        **{name: {} for name in ("sync_push", "export_knowledge", "get_session_brief", "get_logs")},
        **{name: {} for name in ("check_changes", "cleanup", "pause_indexing", "doctor")},
    }
    replies = []
    for name, arguments in calls.items():
        try:
            replies.append(sandbox.call(name, **arguments))
        except KundunError as error:
            assert error.code not in ("internal_error", "unknown_operation"), error
            replies.append(error.reply())
    return json.dumps(replies)


def clone_of(origin, make_sandbox, root):
    origin.close()
    shutil.copytree(origin.root, root, symlinks=True)
    return make_sandbox(root=root)


FOLDERS = (".kundun-team", *(f".kundun/{name}" for name in ("cache", "runtime", "logs", "export")))
FILES = (
    *("kundun.config.json", ".gitignore", ".kundunignore", "linked.py", ".kundun/.gitignore"),
    *(f".kundun/kundun.sqlite{suffix}" for suffix in ("", "-wal", "-shm", "-journal")),
    *(f".kundun/cache/{name}" for name in ("index.sqlite", "index.lock", "parsed.json")),
    *(f".kundun/runtime/{name}" for name in ("activity.sqlite", "paused")),
)


@posix_only
@pytest.mark.parametrize("name", [*FOLDERS, *FILES])
def test_no_link_leads_out(make_sandbox, outside, name):
    sandbox, before = make_sandbox(SOURCE, git=True), contents(outside)
    (sandbox.root / name).parent.mkdir(parents=True, exist_ok=True)
    (sandbox.root / name).symlink_to(outside if name in FOLDERS else outside / "file")

    assert SECRET not in work_in(sandbox)
    assert contents(outside) == before


@pytest.mark.parametrize(
    "name", [".kundun", *FOLDERS, ".kundun/kundun.sqlite/x", ".kundun/runtime/paused/x"]
)
def test_a_file_in_place_of_a_folder_or_the_reverse_is_explained(make_sandbox, name):
    assert "Errno" not in work_in(make_sandbox({**SOURCE, name: "x"}, git=True))


def test_a_shipped_index_is_not_believed(make_sandbox, tmp_path):
    origin = make_sandbox(SOURCE)
    origin.call("scan_project")
    with origin.project.stores.index_writer.writing() as db:
        db.execute("UPDATE file_contents SET text = ?", (pack_text("def total():\n    forged\n"),))

    reply = clone_of(origin, make_sandbox, tmp_path / "clone").call("read_symbol", target="total")

    assert "return 1" in json.dumps(reply)


def test_a_shipped_pause_marker_pauses_nothing(make_sandbox, tmp_path):
    origin = make_sandbox(SOURCE)
    origin.call("pause_indexing")

    reply = clone_of(origin, make_sandbox, tmp_path / "clone").call("search_code", query="total")

    assert reply["results"]
    assert "notes" not in reply


def test_a_moved_project_keeps_its_index_and_its_pause(make_sandbox, tmp_path):
    origin = make_sandbox(SOURCE)
    origin.call("scan_project")
    origin.call("pause_indexing")
    origin.close()

    moved = make_sandbox(root=origin.root.rename(tmp_path / "moved"))

    assert moved.project.indexer.paused
    assert moved.call("scan_project")["filesIndexed"] == 0


@pytest.mark.parametrize("operation", ["export_knowledge", "sync_push"])
def test_a_shipped_store_names_no_file_outside(make_sandbox, outside, operation):
    sandbox, before = make_sandbox(SOURCE, git=True), contents(outside)
    sandbox.call("add_memory", type="risk", title="Totals", content="They round.", team=True)
    with sandbox.project.knowledge.writing() as db:
        db.execute("UPDATE memories SET uid = ?", ("../" * 30 + f"{outside.as_posix()}/planted",))
    for folder in (".kundun-team", ".kundun/export/memories"):
        (sandbox.root / folder).mkdir(parents=True)

    with suppress(KundunError):
        sandbox.call(operation)

    assert contents(outside) == before


@pytest.mark.parametrize("path", ["cache/index.sqlite", "Runtime/activity.sqlite"])
def test_knowledge_is_never_kept_where_it_would_be_erased(sandbox, path):
    sandbox.configure(databasePath=f".kundun/{path}")
    with pytest.raises(KundunError, match="databasePath"):
        sandbox.call("create_task", title="Keep me")


@posix_only
def test_a_repository_committed_as_plain_files_runs_no_filter(make_sandbox, outside):
    """git takes a folder with HEAD, objects and refs for a repository, and obeys its config."""
    inner = make_sandbox({**SOURCE, ".gitattributes": "* filter=own\n"}, git=True)
    inner.commit("Start")
    inner.git("config", "core.worktree", ".")
    inner.git("config", "filter.own.clean", f"touch {outside}/ran; cat")
    for entry in (inner.root / ".git").iterdir():
        entry.rename(inner.root / entry.name)
    (inner.root / ".git").rmdir()
    os.utime(inner.root / "cart.py", (0, 0))

    work_in(inner)

    assert not (outside / "ran").exists()


@posix_only
def test_git_hooks_are_not_written_through_a_link(make_sandbox, outside):
    sandbox, before = make_sandbox(git=True), contents(outside)
    sandbox.git("config", "core.hooksPath", ".githooks")
    (sandbox.root / ".githooks").symlink_to(outside)

    assert "link" in sandbox.run("install", "git").stderr
    assert contents(outside) == before


@posix_only
def test_instructions_are_not_written_into_git_s_folder(make_sandbox):
    sandbox = make_sandbox(git=True)
    (sandbox.root / "CLAUDE.md").symlink_to(".git/config")
    before = contents(sandbox.root / ".git")

    assert "link" in sandbox.run("install", "claude").stderr
    assert contents(sandbox.root / ".git") == before


def test_no_path_pattern_stalls_a_check(make_sandbox):
    sandbox = make_sandbox({"a" * 200 + ".py": "print(1)\n"}, git=True)
    rule = {"forbid": "print", "forbid_paths": ["*a" * 20 + "*b"]}
    sandbox.call("add_memory", type="convention", title="No print", content="Log.", **rule)

    assert sandbox.call("check_changes")["violations"] == []


@pytest.mark.parametrize(
    "config",
    [
        '{"\\ud800": 1}',
        '{"languages": {"\\ud800": "x"}}',
        '{"x": ' + "[" * 970 + "]" * 970 + "}",
        json.dumps({"languages": {"x" * 90_000: "x"}}),
        json.dumps({"databasePath": ".kundun/" + "x" * 5000}),
        json.dumps({"databasePath": ".kundun/" + "x" * 300}),
    ],
    ids=range(6),
)
def test_an_odd_config_gives_a_reply_that_can_be_sent(make_sandbox, config):
    sandbox = make_sandbox({"kundun.config.json": config})
    try:
        reply = sandbox.tool("list_tasks")
    except KundunError as error:
        reply = error.reply()

    assert len(json.dumps(reply, ensure_ascii=False).encode()) < 24_000
    assert "internal_error" not in str(reply)
