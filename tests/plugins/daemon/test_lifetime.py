import json
import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from kundun.api import KundunError
from kundun_daemon import control, listener
from kundun_daemon.testing import daemon_in_thread

LIGHT = {"localApiPort": 0, "launchMcpAutomatically": False}


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


@pytest.fixture
def stoppable(sandbox):
    sandbox.configure(desktop=LIGHT)
    yield sandbox
    if daemon := control.find(sandbox.project):
        daemon.stop()


def refusal(sandbox):
    with pytest.raises(KundunError) as error, daemon_in_thread(sandbox.host):
        pass
    return str(error.value)


def test_start_restart_and_stop_in_the_background(stoppable):
    stoppable.write("kundun/__init__.py", "raise SystemExit('project code ran')")
    first = control.start(stoppable.project)
    assert control.start(stoppable.project).record == first.record
    assert stoppable.call("get_status")["daemonUrl"] == first.url

    restart = stoppable.call("restart_daemon")
    second = control.find(stoppable.project)
    assert restart["restarted"] and second.record.started_at > first.record.started_at
    assert second.url == restart["url"] == first.url
    assert second.call("get_health")["components"]["daemon"]["detail"].endswith(f"{second.url}.")

    second.stop()
    assert control.find(stoppable.project) is None
    assert not (stoppable.root / ".kundun/runtime/daemon.json").exists()
    assert "No daemon" in stoppable.call("restart_daemon")["reason"]


def test_a_killed_daemon_is_not_found_and_can_be_replaced(stoppable, wait_until):
    killed = control.start(stoppable.project)
    psutil.Process(killed.record.pid).kill()
    wait_until(lambda: control.find(stoppable.project) is None)

    with daemon_in_thread(stoppable.host) as daemon:
        assert daemon.call("get_sessions")["ok"]


@pytest.mark.skipif(os.name == "nt", reason="needs SIGTERM")
def test_a_terminated_daemon_cleans_up_and_ends_though_a_call_is_stuck(stoppable, wait_until):
    def events(type):
        return stoppable.call("get_recent_events", type=type)["events"]

    command = stoppable.command("daemon", "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process, ThreadPoolExecutor() as pool:
        try:
            assert json.loads(process.stdout.readline())["running"]
            with stoppable.project.knowledge.writing():
                pool.submit(control.find(stoppable.project).call, "cleanup")
                wait_until(lambda: events("cleanup.started"))
                process.terminate()
                assert process.wait(40) == 0
        finally:
            process.kill()

    assert events("daemon.stopped") and not events("cleanup.completed")


def test_mcp_may_restart_where_the_config_allows_it(serve):
    served = serve(LIGHT, allowRestartFromMcp=True)

    assert served.sandbox.tool("restart_daemon")["restarted"]


def test_a_project_has_one_daemon(served):
    assert served.daemon.url in refusal(served.sandbox)
    assert served.client.get("/health").status_code == 200


def test_a_taken_port_is_named_also_from_the_background(sandbox, taken_port):
    sandbox.configure(desktop={"localApiPort": taken_port})

    with pytest.raises(KundunError, match=f"port {taken_port} .* another program"):
        control.start(sandbox.project)


def test_the_default_port_gives_way_and_the_choice_is_recorded(serve, taken_port, monkeypatch):
    monkeypatch.setattr(listener, "DEFAULT_PORT", taken_port)

    served = serve({"localApiPort": taken_port})

    recorded = json.loads((served.sandbox.root / ".kundun/runtime/daemon.json").read_text())
    assert recorded["port"] > taken_port and recorded["url"] == served.daemon.url


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "shop.example"])
def test_no_config_makes_it_listen_beyond_loopback(sandbox, monkeypatch, host):
    monkeypatch.setattr(
        socket, "create_server", lambda *_, **__: pytest.fail("It tried to listen.")
    )
    sandbox.configure(desktop={"localApiHost": host, "localApiPort": 0})

    assert "loopback only" in refusal(sandbox)


def test_the_config_can_turn_it_off(sandbox):
    sandbox.configure(desktop={"enabled": False, "localApiPort": 0})

    assert "desktop.enabled" in refusal(sandbox)
