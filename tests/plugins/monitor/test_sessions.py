import json
import subprocess
import threading
import time

import apsw
import attrs
import pytest

from kundun.api import Caller, KundunError, NoParameters, Operation, hookimpl
from kundun_monitor.tracker import Tracker

AGENT = Caller(transport="stdio", session_id="one", client_name="agent", client_version="2")


def only_session(sandbox):
    (session,) = sandbox.call("get_sessions")["sessions"]
    return session


def test_a_session_counts_its_calls_and_errors_and_ends_as_closed(sandbox):
    sandbox.project.announce("client.connected", caller=AGENT)
    sandbox.project.dispatch("index_status", {}, AGENT)
    with pytest.raises(KundunError):
        sandbox.project.dispatch("index_status", {"nonsense": 1}, AGENT)

    session = only_session(sandbox)
    assert (session["status"], session["toolsCalled"], session["errorsCount"]) == ("active", 2, 1)
    assert session["avgLatencyMs"] >= 0
    calls = sandbox.call("get_session", session_id="one")["calls"]
    assert [call["error"] for call in calls] == ["invalid_argument", None]

    sandbox.project.announce("client.disconnected", caller=AGENT)
    assert only_session(sandbox)["status"] == "closed"
    assert sandbox.call("get_sessions")["activeCount"] == 0
    events = sandbox.call("get_recent_events", type="session.")["events"]
    assert [event["type"] for event in events] == ["session.ended", "session.started"]


def test_a_name_that_arrives_late_is_kept(sandbox):
    nameless = attrs.evolve(AGENT, client_name=None, client_version=None)
    sandbox.project.announce("client.connected", caller=nameless)
    sandbox.project.dispatch("index_status", {}, AGENT)
    sandbox.project.announce("client.disconnected", caller=nameless)

    assert only_session(sandbox)["clientName"] == "agent"


def test_commands_are_not_sessions(sandbox):
    sandbox.call("index_status")

    assert sandbox.call("get_sessions")["total"] == 0


def test_a_running_call_shows_and_does_not_reopen_a_session_that_it_outlives(make_sandbox):
    entered, release = threading.Event(), threading.Event()

    def wait(*_):
        entered.set()
        return {"released": release.wait(30)}

    class Slow:
        @hookimpl
        def kundun_operations(self):
            return [Operation(name="wait", summary="Wait.", parameters=NoParameters, run=wait)]

    sandbox = make_sandbox(plugins={"slow": Slow()})
    call = threading.Thread(target=sandbox.project.dispatch, args=("wait", {}, AGENT))
    call.start()
    entered.wait(30)
    assert only_session(sandbox)["currentOperation"] == "wait"

    sandbox.project.announce("client.disconnected", caller=AGENT)
    release.set()
    call.join()
    assert only_session(sandbox)["status"] == "closed"


def test_a_quiet_client_is_idle_and_still_connected(sandbox):
    sandbox.project.announce("client.connected", caller=AGENT)
    sandbox.clock.advance(hours=2)
    sandbox.project.state(Tracker).beat()

    assert only_session(sandbox)["status"] == "idle"
    assert sandbox.call("get_sessions")["activeCount"] == 1
    assert sandbox.call("get_recent_events", type="session.heartbeat")["events"]
    assert "heartbeat" not in str(sandbox.call("get_recent_events"))


def test_a_silent_http_client_is_disconnected_until_it_calls_again(sandbox):
    caller = attrs.evolve(AGENT, transport="mcp-http")
    sandbox.project.dispatch("index_status", {}, caller)
    sandbox.clock.advance(hours=1)
    sandbox.project.state(Tracker).beat()
    assert only_session(sandbox)["status"] == "disconnected"

    sandbox.project.dispatch("index_status", {}, caller)
    session = only_session(sandbox)
    assert (session["status"], session["toolsCalled"]) == ("active", 2)


def test_a_process_that_stops_beating_is_disconnected(sandbox):
    sandbox.project.announce("client.connected", caller=AGENT)
    sandbox.clock.advance(minutes=10)

    assert only_session(sandbox)["status"] == "disconnected"


def test_a_locked_activity_store_fails_no_call_and_loses_no_count(sandbox):
    sandbox.call("index_status")
    holder = apsw.Connection(str(sandbox.project.activity.path))
    holder.execute("BEGIN IMMEDIATE")
    sandbox.project.announce("client.connected", caller=AGENT)
    assert sandbox.project.dispatch("index_status", {}, AGENT).reply["ok"]
    holder.close()

    assert only_session(sandbox)["toolsCalled"] == 1
    assert not sandbox.project.plugins.failures


def test_a_killed_server_is_reported_as_crashed_once(sandbox):
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "editor", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "get_sessions"}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(sandbox.command("mcp"), **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                server.stdout.readline()
        assert only_session(sandbox)["status"] == "active"
        server.kill()

    deadline = time.monotonic() + 30  # a launcher on Windows takes its child along a moment later
    while only_session(sandbox)["status"] == "active" and time.monotonic() < deadline:
        time.sleep(0.05)
    session = only_session(sandbox)
    assert (session["clientName"], session["status"]) == ("editor", "crashed")
    (problem,) = sandbox.call("get_health")["recentProblems"]
    assert "editor" in problem["message"] and problem["count"] == 1
