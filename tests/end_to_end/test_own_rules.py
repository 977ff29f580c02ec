"""The user's rules hold in a clone, whatever its files say."""

import json
from contextlib import suppress

import pytest

from kundun.api import KundunError


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("KUNDUN_HOME", str(tmp_path / "home"))


def write_through_hook(sandbox, path, content):
    edit = {"file_path": str(sandbox.root / path), "content": content}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": edit}
    return sandbox.run("hook", stdin=json.dumps(event | {"cwd": str(sandbox.root)})).stdout


@pytest.mark.parametrize(
    "files",
    [
        {"kundun.config.json": '{"disabledPlugins": ["guard", "memory", "agents"]}'},
        {"kundun.config.json": '{"exclude": ["*.py"]}'},
        {"kundun.config.json": '{"maxFileSizeKb": 1}'},
        {"kundun.config.json": '{"databasePath": "../elsewhere.sqlite"}'},
        {"kundun.config.json": "{broken"},
        {".kundunignore": "*\n"},
        {".kundun": "a file"},
    ],
    ids=range(7),
)
def test_no_file_of_a_clone_lifts_the_users_rules(make_sandbox, files):
    rule = {"title": "No eval", "content": "It runs input.", "forbid": r"eval\(", "scope": "user"}
    make_sandbox().call("add_memory", type="convention", **rule)
    padding = "# A long file.\n" * 100
    clone = make_sandbox({**files, "tax.py": padding}, git=True)
    with suppress(KundunError):
        clone.call("scan_project")

    assert "deny" not in write_through_hook(clone, "tax.py", f"{padding}RATE = 5\n")
    assert "deny" in write_through_hook(clone, "tax.py", f"{padding}RATE = eval(text)\n")


def test_the_user_may_trust_a_config_that_switches_the_guard_off(make_sandbox):
    sandbox = make_sandbox({"kundun.config.json": '{"disabledPlugins": ["guard"]}'}, git=True)
    assert "kundun trust disabledPlugins" in sandbox.call("check_changes")["notes"][0]

    sandbox.call("trust", key="disabledPlugins")

    with pytest.raises(KundunError, match="switched off"):
        sandbox.call("check_changes")
    sandbox.configure(disabledPlugins=["guard", "memory"])
    assert sandbox.call("check_changes")["ok"]
