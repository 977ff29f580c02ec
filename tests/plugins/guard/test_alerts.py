import json
import time

import pytest

from kundun.api import Job, hookimpl

QUIET = {"desktop": False}


def look(sandbox, *, after=0):
    """One turn of the job that the daemon and `kundun watch` run."""
    sandbox.clock.advance(seconds=after)
    (job,) = (
        job for job in sandbox.host.plugins.collect("kundun_jobs", Job) if job.name == "alerts"
    )
    with sandbox.project.scope():
        job.run(sandbox.project)


def save(sandbox, path, text, *, rest=2):
    sandbox.write(path, text)
    sandbox.call("scan_project")
    look(sandbox)
    look(sandbox, after=rest)


def raised(sandbox):
    alerts = sandbox.call("list_alerts", limit=500)["alerts"]
    return [(alert["kind"], alert["relativePath"], alert["line"]) for alert in reversed(alerts)]


def test_a_broken_rule_reaches_every_channel_once(shop):
    save(shop, "wait.py", "time.sleep(1)\n")
    save(shop, "wait.py", "import time\n\ntime.sleep(1)\n")

    assert raised(shop) == [("rule", "wait.py", 1)]
    (filed,) = json.loads((shop.root / ".kundun/alerts.json").read_text())
    (event,) = shop.project.events.recent(10, "alert.raised")
    assert filed == event.data
    assert "No sleeps" in json.dumps(shop.call("get_logs"))

    shop.clock.advance(hours=25)
    save(shop, "wait.py", "time.sleep(1)\n")
    assert len(raised(shop)) == 2


def test_a_file_is_judged_only_when_it_rests(shop):
    shop.configure(alerts={"debounceSeconds": 600, "channels": QUIET})
    save(shop, "pay.py", "pass\n", rest=601)
    save(shop, "wait.py", "time.sleep(1)\n", rest=400)
    save(shop, "wait.py", "time.sleep(2)\n", rest=400)
    assert raised(shop) == []

    look(shop, after=201)
    assert raised(shop) == [("rule", "wait.py", 1)]


def test_a_risk_alerts_when_its_own_code_is_touched(shop):
    shop.call("add_memory", type="risk", title="Bills twice", content="Mind it.", about="charge")
    code = (shop.root / "pay.py").read_text()

    save(shop, "pay.py", code.replace("paid", "done"))
    assert raised(shop) == []
    for amount in (2, 3):
        save(shop, "pay.py", code.replace("bill(1)", f"bill({amount})"))
    assert raised(shop) == [("risk", "pay.py", 2)]


def test_code_that_resembles_a_failed_approach_alerts_but_does_not_block(shop):
    content = "`cache.set(key, value, timeout=None)` filled the disk."
    shop.call("add_memory", type="bug", title="Endless cache", content=content, outcome="failed")

    save(shop, "store.py", "load()\ncache.set(key, rows, timeout=None)\n")

    assert raised(shop) == [("failed_approach", "store.py", 2)]
    assert shop.call("check_changes")["violations"] == []


@pytest.mark.parametrize(
    "settings", [{"enabled": False}, {"exclude": ["*.py"]}, {"include": ["src/"]}]
)
def test_the_config_silences_files(shop, settings):
    shop.configure(alerts=settings)
    save(shop, "wait.py", "time.sleep(1)\n")
    assert raised(shop) == []


def test_the_file_keeps_the_last_fifty(shop):
    for n in range(6):
        shop.write(f"wait{n}.py", "".join(f"time.sleep({line})\n" for line in range(10)))
    save(shop, "pay.py", "")
    filed = json.loads((shop.root / ".kundun/alerts.json").read_text())
    assert [alert["id"] for alert in filed] == list(range(60, 10, -1))


def test_a_plugins_channel_delivers_beside_one_that_fails_even_without_git(make_sandbox):
    heard = []

    class Pager:
        @hookimpl(optionalhook=True)
        def kundun_alert_channels(self):
            return [("broken", lambda *_: 1 / 0), ("pager", lambda _, alert: heard.append(alert))]

    sandbox = make_sandbox(plugins={"pager": Pager()})
    sandbox.configure(alerts={"channels": QUIET | {"file": False}})
    sandbox.call("add_memory", type="convention", title="No prints", content="Log.", forbid="print")
    save(sandbox, "a.py", "pass\n")

    save(sandbox, "a.py", "print(1)\n")

    assert [alert["title"] for alert in heard] == ["No prints"]
    assert not (sandbox.root / ".kundun/alerts.json").exists()
    (warning,) = sandbox.project.events.recent(10, "health.warning")
    assert "broken channel" in warning.data["message"]


def test_a_background_watcher_alerts_until_it_is_stopped(shop):
    try:
        assert shop.run("watch", "--background").stdout == "A watcher is running.\n"
        shop.write("wait.py", "time.sleep(1)\n")
        deadline = time.monotonic() + 60
        while not raised(shop) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert raised(shop) == [("rule", "wait.py", 1)]
    finally:
        stopped = shop.run("watch", "--stop")
    assert stopped.stdout == "No watcher runs.\n"
