import pytest

from kundun.api import Caller, KundunError, NoParameters, Operation, Summary, hookimpl
from kundun_monitor.metrics import take_snapshot_if_due

AGENT = Caller(transport="stdio", session_id="one")
FILES = {"notes.md": "# Notes\n\nSome text.\n"}


class Broken:
    @hookimpl
    def kundun_rules(self):
        raise RuntimeError("no parser")


class Crashing:
    @hookimpl
    def kundun_operations(self):
        return [Operation(name="crash", summary="-", parameters=NoParameters, run=lambda *_: 1 / 0)]


def test_a_scanned_project_is_healthy_and_an_unscanned_one_says_why_not(make_sandbox):
    sandbox = make_sandbox(FILES)
    assert "Not built" in sandbox.call("get_status")["problems"]["indexer"]

    sandbox.call("scan_project")
    health = sandbox.call("get_health")
    assert health["status"] == "ok"
    assert {"mcp", "sqlite", "wal", "scanner", "indexer", "cleanup"} <= set(health["components"])
    assert sandbox.ask(Summary())["health"] == {"status": "ok"}


def test_a_failed_plugin_shows_by_name(make_sandbox):
    health = make_sandbox(plugins={"broken": Broken()}).call("get_health")

    assert health["status"] == "error"
    assert "broken" in health["components"]["plugins"]["detail"]


def test_a_broken_config_is_a_finding_and_not_a_failure(sandbox):
    sandbox.write("kundun.config.json", "{ nope")

    assert sandbox.call("get_health")["components"]["config"]["status"] == "error"


def test_a_damaged_knowledge_store_shows(sandbox):
    sandbox.write(".kundun/kundun.sqlite", b"not a database " * 500)

    assert sandbox.call("get_health")["components"]["sqlite"]["status"] == "error"


def test_faults_count_for_a_day_and_refusals_not_at_all(make_sandbox):
    sandbox = make_sandbox(plugins={"crashing": Crashing()})
    for arguments in ({}, {}, {"wrong": 1}):
        with pytest.raises(KundunError):
            sandbox.call("crash", **arguments)

    health = sandbox.call("get_health")
    assert health["errorsLast24h"] == 2
    assert health["recentProblems"][0]["count"] == 2
    assert "Traceback" in sandbox.call("get_logs", level="error")["logs"][0]["message"]
    sandbox.clock.advance(hours=25)
    assert sandbox.call("get_health")["errorsLast24h"] == 0


def test_snapshots_are_spaced_however_many_processes_serve(make_sandbox):
    sandbox = make_sandbox(FILES)
    other = make_sandbox(root=sandbox.root)
    sandbox.call("scan_project")
    take_snapshot_if_due(sandbox.project)
    take_snapshot_if_due(other.project)
    sandbox.write("more.md", "More.\n")
    sandbox.call("scan_project")
    sandbox.clock.advance(minutes=6)
    take_snapshot_if_due(sandbox.project)

    metrics = sandbox.call("get_metrics")
    assert [snapshot["indexedFiles"] for snapshot in metrics["snapshots"]] == [2, 1]
    assert metrics["indexedFiles"] == 2 and metrics["dbSizeBytes"] > 0


def test_latency_is_measured_for_each_tool(sandbox):
    for name in ("index_status", "index_status", "get_sessions"):
        sandbox.project.dispatch(name, {}, AGENT)

    metrics = sandbox.call("get_metrics")
    calls = [(tool["operation"], tool["calls"]) for tool in metrics["toolLatency"]]
    assert calls == [("index_status", 2), ("get_sessions", 1)]
    assert metrics["avgToolLatencyMs"] > 0


def test_cleanup_removes_old_records_just_as_its_dry_run_says(sandbox):
    sandbox.project.dispatch("index_status", {}, AGENT)
    sandbox.project.announce("client.disconnected", caller=AGENT)
    sandbox.project.report("test", "Something broke.")
    take_snapshot_if_due(sandbox.project)
    sandbox.clock.advance(days=20)
    keys = ["Logs", "Sessions", "ToolCalls", "HealthEvents", "Metrics"]

    counts = [sandbox.call("cleanup", dry_run=dry_run) for dry_run in (True, False, False)]

    assert [[count[f"removed{key}"] for key in keys] for count in counts] == [
        [1] * 5,
        [1] * 5,
        [0] * 5,
    ]


@pytest.mark.parametrize("command", ["status", "health", "sessions", "events", "logs", "projects"])
def test_each_command_prints_text(make_sandbox, command):
    sandbox = make_sandbox(FILES)
    sandbox.call("scan_project")
    sandbox.project.dispatch("index_status", {}, AGENT)
    sandbox.project.announce("client.disconnected", caller=AGENT)

    result = sandbox.run(command)

    assert result.returncode == 0 and result.stdout.strip() and not result.stderr
