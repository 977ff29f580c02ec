"""A real server, spoken to line by line."""

import json
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from kundun.api import own_command
from kundun_mcp.requests import LINE_BYTES

HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


class Server:
    def __init__(self, command, version="2025-11-25"):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.send(id=0, method="initialize", params=HELLO | {"protocolVersion": version})
        self.receive()
        self.send(method="notifications/initialized")

    def write(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}))

    def begin(self, request_id, tool, **arguments):
        self.send(id=request_id, method="tools/call", params={"name": tool, "arguments": arguments})

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def call(self, tool, **arguments):
        self.begin("call", tool, **arguments)
        return json.loads(self.receive()["result"]["content"][0]["text"])

    def close(self):
        with self.process:
            self.process.stdin.close()


@pytest.fixture
def server(sandbox):
    started = Server(sandbox.command("mcp"))
    yield started
    started.close()


def test_every_line_that_is_no_message_gets_an_error(server):
    big = {"name": "add_memory", "arguments": {"content": '"id": 9} ' * (LINE_BYTES // 10)}}
    lines = [
        ("{not json", -32700, None),
        ("[]", -32600, None),
        ('[{"jsonrpc": "2.0", "id": 1, "method": "ping"}]', -32600, None),
        ('{"jsonrpc": "2.0"}', -32600, None),
        (json.dumps({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": big}), -32600, 7),
        (json.dumps({"method": "tools/call", "params": big, "id": "last"}), -32600, "last"),
    ]
    for line, code, request_id in lines:
        server.write(f"\r\n{line}")
        reply = server.receive()
        assert (reply["error"]["code"], reply["id"]) == (code, request_id)
    assert server.call("list_tasks")["ok"]


def test_the_version_that_has_batches_gets_one_answer_for_each(sandbox):
    def batch(*members):
        server.write(json.dumps([{"jsonrpc": "2.0", **member} for member in members]))

    server = Server(sandbox.command("mcp"), "2025-03-26")
    call = {"method": "tools/call", "params": {"name": "list_tasks"}}
    batch({"method": "notifications/initialized"})
    batch({"id": 1, "method": "ping"}, {"id": "two", **call}, {"id": 3, "method": "nothing"}, {})
    errors = {reply["id"]: reply.get("error", {}).get("code") for reply in server.receive()}
    assert errors == {1: None, "two": None, 3: -32601, None: -32600}
    with sandbox.project.knowledge.writing():
        write = {"name": "create_task", "arguments": {"title": "Never mind"}}
        batch({"id": 4, "method": "ping"}, {"id": 5, "method": "tools/call", "params": write})
        server.send(method="notifications/cancelled", params={"requestId": 5})
        assert [reply["id"] for reply in server.receive()] == [4]
    server.close()


@pytest.mark.parametrize("way", ["option", "variable"])
def test_the_project_is_sought_from_the_folder_that_the_client_names(
    make_sandbox, tmp_path, monkeypatch, way
):
    sandbox = make_sandbox({"kundun.config.json": "{}", "api/pay.py": "def charge(): ...\n"})
    folder = str(sandbox.root / "api")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", folder if way == "variable" else "")
    server = Server([*own_command(), "mcp", *(["--folder", folder] if way == "option" else [])])
    assert server.call("read_symbol", target="charge")["relativePath"] == "api/pay.py"
    server.close()


def test_refused_calls_are_freed(server):
    def megabytes_after(calls):
        for _ in range(calls):
            assert not server.call("add_memory", type="bug", title="Log", content="x" * 2**21)["ok"]
        return psutil.Process(server.process.pid).memory_info().rss / 1e6

    before = megabytes_after(10)
    assert megabytes_after(50) - before < 60


def test_a_cancelled_write_is_not_begun(server, sandbox):
    server.call("list_tasks")
    with sandbox.project.knowledge.writing():
        server.begin(1, "add_memory", type="bug", title="Cancelled", content="Never mind.")
        while "currentOperation" not in sandbox.call("get_sessions")["sessions"][0]:
            time.sleep(0.05)
        server.send(method="notifications/cancelled", params={"requestId": 1})
        server.send(id=2, method="ping")
        while server.receive()["id"] != 2:
            pass
    while "currentOperation" in sandbox.call("get_sessions")["sessions"][0]:
        time.sleep(0.05)
    assert server.call("list_important_memories")["count"] == 0


@pytest.mark.parametrize("ending", ["closed", "killed"])
def test_a_snapshot_holds_every_write(server, sandbox, ending):
    for number in range(5):
        server.call("create_task", title=f"Task {number}")
    if ending == "killed":
        (snapshot,) = sandbox.project.stores.snapshots.all()
        deadline = time.monotonic() + 60
        while b"Task 4" not in snapshot.read_bytes() and time.monotonic() < deadline:
            time.sleep(0.1)
        server.process.kill()
    server.close()
    shutil.rmtree(sandbox.root / ".kundun")

    sandbox.call("doctor", restore=True)

    assert sandbox.call("list_tasks")["total"] == 5


@pytest.mark.skipif(sys.platform == "win32", reason="needs `ulimit`")
def test_parallel_calls_fit_in_256_open_files(make_sandbox):
    sandbox = make_sandbox({f"m{n}.py": f"def load_cart_{n}(): ...\n" for n in range(20)})
    server = Server(["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", *sandbox.command("mcp")])
    for number in range(1, 101):
        server.begin(number, "context_for", task=f"load cart {number}")
    results = [server.receive()["result"] for _ in range(100)]
    server.close()
    assert [result for result in results if result["isError"] or "missing" in str(result)] == []
