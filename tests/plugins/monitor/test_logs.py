import json
import os
import shutil
import subprocess
import threading

import pytest

from kundun.api import Caller, KundunError
from kundun_monitor import logfiles


def messages(sandbox, **arguments):
    return [entry["message"] for entry in sandbox.call("get_logs", **arguments)["logs"]]


def test_lines_are_filtered_by_level_and_text_and_paged(sandbox):
    sandbox.project.log("test", "Plain")
    sandbox.project.report("test", "Odd", "warning")
    sandbox.project.report("test", "Broken\nin two lines")

    assert messages(sandbox, level="warning") == ["Broken\nin two lines", "Odd"]
    assert messages(sandbox, query="PLAIN") == ["Plain"]
    assert sandbox.call("get_logs", limit=2)["nextOffset"] == 2
    assert messages(sandbox, offset=2) == ["Plain"]


def test_a_storage_fault_is_critical(sandbox):
    sandbox.write(".kundun/kundun.sqlite", b"not a database " * 500)
    with pytest.raises(KundunError, match="damaged"):
        sandbox.call("cleanup")

    assert "damaged" in messages(sandbox, level="critical")[0]


def test_writers_that_rotate_together_lose_and_tear_no_line(make_sandbox, monkeypatch):
    monkeypatch.setattr(logfiles, "FILE_BYTES", 4_000)
    first = make_sandbox()
    sandboxes = [first, *(make_sandbox(root=first.root) for _ in range(3))]

    def write(number, sandbox):
        for line in range(100):
            sandbox.project.log("test", f"{number}-{line}")

    writers = [threading.Thread(target=write, args=pair) for pair in enumerate(sandboxes)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()

    assert len(set(messages(first, limit=1000))) == 400
    assert len(list((first.root / ".kundun/logs").iterdir())) > 3


def test_the_log_stays_bounded(sandbox, monkeypatch):
    monkeypatch.setattr(logfiles, "FILE_BYTES", 100)
    for line in range(100):
        sandbox.project.log("test", f"Line {line}")

    assert len(list((sandbox.root / ".kundun/logs").iterdir())) == logfiles.KEPT_FILES
    assert messages(sandbox, limit=1) == ["Line 99"]


def test_a_damaged_line_costs_only_itself(sandbox):
    sandbox.project.log("test", "Before")
    (file,) = (sandbox.root / ".kundun/logs").iterdir()
    with file.open("ab") as log:
        log.write(b'\xff{"at": \n[1]\n{"at":1,"level":[],"source":2,"message":3}\n')
    sandbox.project.log("test", "After")

    assert messages(sandbox) == ["After", "Before"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_linked_log_file_is_neither_read_nor_written(sandbox, tmp_path):
    outside = tmp_path / "outside"
    line = json.dumps({"at": "", "level": "info", "source": "", "message": "private"}) + "\n"
    outside.write_text(line)
    name = f"kundun-{sandbox.project.timestamp()[:10]}-0001.log"
    sandbox.project.data_path("logs", name).symlink_to(outside)

    sandbox.project.log("test", "Hello")

    assert outside.read_text() == line
    assert "private" not in messages(sandbox)


def test_follow_prints_new_lines_across_a_rotation(sandbox):
    sandbox.project.log("test", "Old")
    command = sandbox.command("logs", "--follow", "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["message"] == "Old"
            sandbox.clock.advance(days=1)
            sandbox.project.log("test", "New")
            assert json.loads(follower.stdout.readline())["message"] == "New"
        finally:
            follower.kill()


def test_projects_are_listed_once_used_and_forgotten_once_gone(make_sandbox):
    kept, gone = make_sandbox({"a.md": "A"}), make_sandbox({"b.md": "B"})
    kept.configure(projectName="shop")
    kept.call("scan_project")
    gone.call("scan_project")

    def listed():
        return {known["root"]: known["name"] for known in kept.call("list_projects")["projects"]}

    assert listed()[str(kept.root)] == "shop" and str(gone.root) in listed()
    gone.close()
    shutil.rmtree(gone.root)
    assert str(gone.root) not in listed()


def test_no_secret_is_kept_of_a_client_or_across_the_cut_of_a_line(sandbox):
    token = "ghp_" + "a1B2" * 9
    caller = Caller(transport="stdio", session_id="one", client_name=token, client_version=token)
    with pytest.raises(KundunError, match="must be one of"):
        sandbox.project.dispatch("list_tasks", {"status": token}, caller)
    sandbox.project.announce("client.disconnected", caller=caller)
    message = f"{'x' * (logfiles.MESSAGE_CHARACTERS - 20)} {token}"
    sandbox.project.announce("health.error", source=token, message=message, traceback=token)

    files = (file for file in (sandbox.root / ".kundun").rglob("*") if file.is_file())
    assert [file.name for file in files if b"a1B2" in file.read_bytes()] == []
    assert messages(sandbox, level="error")[0].startswith("xxx")
