"""A command gives the same through the project's server as in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Listener
from typing import NamedTuple

import pytest

from kundun.cli.forwarding.client import handshake
from kundun.cli.forwarding.registry import all_entries, entries_around
from kundun.cli.forwarding.server import WORKERS, accepting_commands
from kundun.testing import Sandbox

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals or Unix permissions")
FILES = {
    "shop/cart.py": "def total():\n    return tax(1)\n\n\ndef tax(n):\n    return 'año'\n",
    "tests/test_cart.py": "from shop.cart import total\n\n\ndef test_total():\n    total()\n",
    "kundun.config.json": '{"misspelt": 1}',
}
# The real program. It then tells whether it did the work itself, which needs click.
PROGRAM = """
import atexit, sys
atexit.register(lambda: sys.stderr.write("!" if "click" in sys.modules else "~"))
from kundun.cli import main
main()
"""
PLUGIN = """
import time
import attrs
from kundun.api import Operation, hookimpl

@attrs.frozen
class Nothing: ...

def wait(project, given):
    with (project.root / "began").open("a") as file:
        file.write("x")
    while not (project.root / "go").exists():
        time.sleep(0.02)
    return {"waited": True}

def wait_and_save(project, given):
    try:
        wait(project, given)
        return project.dispatch("create_task", {"title": "Late"}, project.caller).value
    finally:
        (project.root / "ended").touch()

@hookimpl
def kundun_operations():
    for run, command, effect in ((wait, "wait", "read"), (wait_and_save, "save", "write")):
        yield Operation(name=command, summary="Wait.", parameters=Nothing, run=run,
                        command=command, effect=effect, forwardable=True)
"""


class Result(NamedTuple):
    code: int
    out: str
    err: str
    forwarded: bool


def start(folder, *arguments, **variables):
    return subprocess.Popen(
        [sys.executable, "-P", "-c", PROGRAM, *map(str, arguments)],
        cwd=folder,
        env=os.environ | variables,
        encoding="utf-8",
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )


def finish(process, stdin=""):
    out, err = process.communicate(stdin, timeout=120)
    return Result(process.returncode, out, err[:-1], err[-1] == "~")


def run(folder, *arguments, stdin="", **variables):
    return finish(start(folder, *arguments, **variables), stdin)


def forwarded(folder, *arguments, **options):
    """On a loaded machine a handshake may come late, and the command then rightly runs alone."""
    results = (run(folder, *arguments, **options) for _ in range(10))
    return next(result for result in results if result.forwarded)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(sandbox):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(sandbox.command("mcp"), text=True, **pipes) as server:
        client = {"name": "test", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        call = {"name": "search_code", "arguments": {"query": "tax"}}
        for number, (method, given) in enumerate([("initialize", hello), ("tools/call", call)]):
            message = {"jsonrpc": "2.0", "id": number, "method": method, "params": given}
            print(json.dumps(message), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        try:
            yield server
        finally:
            server.stdin.close()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("forwarding") / "shop", FILES)
    sandbox.call("add_memory", type="risk", title="Tax rounds", content="Down.", about="tax")
    with serving(sandbox):
        yield sandbox
    sandbox.close()


@pytest.fixture
def slow(make_sandbox, tmp_path, monkeypatch):
    """A project whose commands `wait` and `save` last until the file `go` exists."""
    (tmp_path / "kundun_slow.py").write_text(PLUGIN)
    (info := tmp_path / "kundun_slow-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: kundun-slow\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[kundun]\nslow = kundun_slow\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    sandbox = make_sandbox(FILES)
    with serving(sandbox) as sandbox.server:
        forwarded(sandbox.root, "symbol", "tax")
        yield sandbox


@pytest.mark.parametrize(
    "arguments",
    [
        "search año",
        "--json references tax",
        "read nothing_has_this_name",
        "read nothing_has_this_name --json",
        "impact tax --depth many",
        "--project-root .. file shop/cart.py",
        "task show 99",
    ],
)
def test_output_and_exit_code_are_the_same(shop, arguments):
    folder = shop.root / "shop"
    alone = run(folder, *arguments.split(), KUNDUN_NO_SERVER="1")
    assert not alone.forwarded
    assert forwarded(folder, *arguments.split())[:3] == alone[:3]


def edit_of_tax(shop, session):
    change = {"file_path": str(shop.root / "shop/cart.py"), "old_string": "def tax("}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": change}
    return json.dumps(event | {"session_id": session, "cwd": str(shop.root)})


def test_an_edit_hook_stays_with_the_server_when_the_user_has_rules(
    make_sandbox, tmp_path, monkeypatch
):
    """Run again by itself, it would take its notes for told."""
    monkeypatch.setenv("KUNDUN_HOME", str(tmp_path / "home"))
    shop = make_sandbox(FILES)
    rule = {"type": "convention", "title": "No sleeps", "content": "Poll.", "forbid": "sleep"}
    shop.call("add_memory", scope="user", **rule)
    shop.call("add_memory", type="risk", title="Tax rounds", content="Down.", about="tax")
    with serving(shop):
        results = (run(shop.root, "hook", stdin=edit_of_tax(shop, str(n))) for n in range(10))
        assert "Tax rounds" in next(result for result in results if result.forwarded).out


def test_a_hook_and_a_write_get_their_standard_input(shop):
    alone = run(shop.root, "hook", stdin=edit_of_tax(shop, "alone"), KUNDUN_NO_SERVER="1")
    assert "Tax rounds" in alone.out
    results = (run(shop.root, "hook", stdin=edit_of_tax(shop, str(n))) for n in range(10))
    assert next(result for result in results if result.forwarded).out == alone.out

    saved = forwarded(
        shop.root, "--json", "task", "create", "--title", "Año", "--description", "-", stdin="ñ"
    )
    assert shop.call("show_task", task_id=json.loads(saved.out)["id"])["task"]["description"] == "ñ"


def test_a_file_written_just_now_is_found(shop):
    shop.write("shop/new.py", "def just_written(): ...\n")
    assert "shop/new.py" in forwarded(shop.root, "symbol", "just_written").out
    (shop.root / "shop/new.py").unlink()


def test_what_the_server_cannot_answer_alike_runs_alone(shop, make_sandbox, tmp_path):
    inner = make_sandbox({"a.py": "def inner(): ...\n"}, root=shop.root / "inner", git=True)
    other = make_sandbox(FILES, git=True)
    other.call("search_code", query="tax")
    start = json.dumps({"hook_event_name": "SessionStart", "cwd": str(other.root)})
    results = {
        "cannot be forwarded": run(shop.root, "doctor"),
        "help": run(shop.root, "search", "--help"),
        "a group's help": run(shop.root, "memory"),
        "a project inside": run(inner.root, "symbol", "inner"),
        "another project's event": run(shop.root, "hook", stdin=start),
        "another user folder": run(shop.root, "symbol", "tax", KUNDUN_HOME=str(tmp_path)),
    }
    assert {why: (result.forwarded, bool(result.out)) for why, result in results.items()} == (
        dict.fromkeys(results, (False, True))
    )


def test_a_server_with_other_plugins_is_passed_over(shop, slow):
    assert not run(shop.root, "symbol", "tax").forwarded


def test_a_client_without_the_token_is_told_nothing(shop):
    (entry,) = entries_around(shop.root)
    _, servers = entry.tokens()
    entry.tokens = lambda: (b"x" * 16, servers)
    assert handshake(entry) is None


@posix_only
def test_only_this_user_can_reach_the_socket(shop):
    (entry,) = entries_around(shop.root)
    assert os.stat(os.path.dirname(entry.address)).st_mode & 0o777 == 0o700


def test_servers_share_a_project_and_leave_nothing_behind(make_sandbox):
    sandbox = make_sandbox(FILES)
    with ExitStack() as stack:
        killed, _ = (stack.enter_context(serving(sandbox)) for _ in range(2))
        own = {entry.path for entry in entries_around(sandbox.root)}
        assert len(own) == 2
        killed.kill()
        killed.wait()
        assert forwarded(sandbox.root, "symbol", "tax").code == 0
    assert "cart.py" in run(sandbox.root, "symbol", "tax").out
    assert own.isdisjoint(entry.path for entry in all_entries())


@posix_only
def test_a_read_is_done_alone_when_the_server_hangs(slow):
    command = start(slow.root, "wait")
    until((slow.root / "began").exists)
    slow.server.send_signal(signal.SIGSTOP)
    try:
        slow.write("go", "")
        assert finish(command)[:2] == (0, "waited: yes\n")
        assert run(slow.root, "task", "list")[::3] == (0, False)
    finally:
        slow.server.send_signal(signal.SIGCONT)


def test_a_write_whose_reply_is_lost_is_not_repeated(slow):
    command = start(slow.root, "--json", "save")
    until((slow.root / "began").exists)
    slow.server.kill()
    slow.server.wait()
    slow.write("go", "")
    result = finish(command)
    assert (slow.root / "began").read_text() == "x"
    assert not result.forwarded or json.loads(result.out)["error"]["code"] == "server_lost"


@posix_only
def test_an_interrupted_command_saves_nothing(slow):
    command = start(slow.root, "save")
    until((slow.root / "began").exists)
    command.send_signal(signal.SIGINT)
    assert finish(command)[:3] == (130, "", "\n")
    slow.write("go", "")
    until((slow.root / "ended").exists)
    assert slow.call("list_tasks")["tasks"] == []


def test_a_server_goes_on_after_it_fails_to_accept(sandbox, monkeypatch):
    failures, accept = [ConnectionAbortedError()] * WORKERS, Listener.accept

    def flaky(listener):
        if failures:
            raise failures.pop()
        return accept(listener)

    monkeypatch.setattr(Listener, "accept", flaky)
    with tempfile.TemporaryDirectory() as folder:  # `tmp_path` is too long for a socket
        monkeypatch.setattr("kundun.cli.forwarding.registry._folder", lambda **_: folder)
        with accepting_commands(lambda *_: 0, sandbox.project):
            (entry,) = entries_around(sandbox.root)
            until(lambda: handshake(entry))
