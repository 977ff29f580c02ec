"""Other people's rules: installed for real, or misbehaving."""

import asyncio
import importlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from kundun.api import Health

REPOSITORY = Path(__file__).parents[3]
EXAMPLE_PACK = REPOSITORY / "tests" / "example_pack"
# In a module of its own, which a spawned worker can import.
TROUBLE = """
import os, re
from kundun.api import Place, Rule, hookimpl

VERSION = 1

def find(document):
    if "raise" in document.text:
        raise ValueError("no good")
    if "hang" in document.text:
        re.match("(a+)+b", "a" * 99)
    if "crash" in document.text:
        os._exit(3)
    return [Place(1)]

@hookimpl
def kundun_rules():
    texts = dict.fromkeys(("message", "reason", "fix"), "Hm.")
    yield Rule(code="odd/trouble", languages=("text",), severity="info", find=find,
               flags=(), allows=(), version=VERSION, **texts)
    yield Rule(code="odd/steady", languages=("text",), severity="info", find=steady,
               flags=(), allows=(), **texts)

def steady(document):
    return [Place(1)]
"""


@pytest.fixture
def trouble(tmp_path, monkeypatch):
    (tmp_path / "trouble_rules.py").write_text(TROUBLE, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "trouble_rules", raising=False)
    return {"trouble": importlib.import_module("trouble_rules")}


@pytest.mark.parametrize(
    ("word", "reason"),
    [("raise", "no good"), ("hang", "more than 2 seconds"), ("crash", "crashed")],
)
def test_a_failing_rule_is_named_and_the_others_go_on(make_sandbox, trouble, word, reason):
    sandbox = make_sandbox({"a.txt": word, "b.txt": "fine"}, plugins=trouble)
    sandbox.configure(diagnostics={"secondsPerRule": 2})

    outcome = sandbox.project.dispatch("run_diagnostics", {}, sandbox.host.caller)

    (failure,) = outcome.reply["failedRules"]
    assert (failure["code"], failure["relativePath"]) == ("odd/trouble", "a.txt")
    assert reason in failure["reason"]
    assert outcome.reply["findings"] == 3
    assert outcome.value.exit_code() == 1
    assert "odd/trouble" in sandbox.call("list_findings")["notes"][0]
    assert sandbox.ask(Health())["components"]["diagnostics"]["status"] == "error"


def test_a_rule_that_keeps_crashing_is_reported_for_every_file(make_sandbox, trouble):
    sandbox = make_sandbox({f"{n}.txt": "crash" for n in range(30)}, plugins=trouble)
    reply = sandbox.call("run_diagnostics", code="odd/steady")
    assert (reply["failedRules"][0]["files"], reply["findings"]) == (30, 30)


def test_a_new_version_of_a_rule_checks_its_files_again(make_sandbox, trouble):
    first = make_sandbox({"a.txt": "fine", "a.js": ""}, plugins=trouble)
    assert first.call("run_diagnostics")["filesUpdated"] == 2

    trouble["trouble"].VERSION = 2

    assert make_sandbox(root=first.root, plugins=trouble).call("list_findings")["filesUpdated"] == 1


def test_a_pack_whose_rules_do_not_load_is_no_clean_result(make_sandbox, trouble):
    del trouble["trouble"].VERSION
    (failure,) = make_sandbox(plugins=trouble).call("run_diagnostics")["failedRules"]
    assert failure["code"] == "plugin trouble" and "VERSION" in failure["reason"]


def test_a_spawned_worker_imports_nothing_from_the_project(make_sandbox, monkeypatch):
    files = dict.fromkeys(["signal.py", "pickle.py"], "raise SystemExit(9)\n")
    sandbox = make_sandbox(files | {"a.js": "eval(text);"})
    monkeypatch.chdir(sandbox.root)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.setattr("threading.active_count", lambda: 2)

    assert sandbox.call("run_diagnostics")["findings"] == 1


def test_the_tutorial_is_the_example_pack_in_under_forty_lines():
    tutorial = (REPOSITORY / "docs" / "writing-rules.md").read_text("utf-8")
    texts = [file.read_text("utf-8") for file in EXAMPLE_PACK.iterdir() if file.is_file()]

    assert all(text in tutorial for text in texts)
    assert sum(text.count("\n") for text in texts) < 40


def test_an_installed_pack_reports_through_the_command_and_mcp(make_sandbox, tmp_path, monkeypatch):
    source, site = shutil.copytree(EXAMPLE_PACK, tmp_path / "pack"), tmp_path / "site"
    uv = shutil.which("uv")
    install = (
        [uv, "pip", "install", "-p", sys.executable] if uv else [sys.executable, "-mpip", "install"]
    )
    subprocess.run([*install, "--quiet", "--no-deps", "--target", site, source], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    sandbox = make_sandbox({"Dockerfile": "FROM python:latest\n"})

    async def ask():
        program, *arguments = sandbox.command("mcp")
        server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            called = await client.call_tool("run_diagnostics", {})
            read = await client.read_resource("kundun://project/diagnostics")
        return json.loads(called.content[0].text), json.loads(read.contents[0].text)

    for reply in asyncio.run(ask()):
        assert [row["code"] for row in reply["results"]] == ["docker/latest-tag"]
    sandbox.write("Dockerfile", "FROM node:latest\n")
    assert "Dockerfile:1:10: warning docker/latest-tag" in sandbox.run("diagnostics").stdout
