import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kundun.api import Host, own_command
from kundun.cli.program import run


@pytest.fixture
def kundun(capsys):
    def command(*arguments):
        code = run([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return command


def test_json_and_the_root_go_before_or_after_the_command(kundun, sandbox):
    options = ("--json", "--project-root", sandbox.root)
    for arguments in [(*options, "indexing", "status"), ("indexing", "status", *options)]:
        assert json.loads(kundun(*arguments)[1])["ok"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["scna"], 2, "Did you mean `scan`"),
        (["None"], 2, "There is no command `None`"),
        (["scan", "--forse"], 2, "--force"),
        (["indexing", "skipped", "--limit", "many"], 2, "`limit` must be a number"),
        (["scan", "--project-root", "missing"], 1, "is not a folder"),
        (["scan", "--project-root", Path.home()], 1, "home folder"),
        (["scan", "--project-root", os.path.abspath(os.sep)], 1, "whole drive"),
    ],
)
def test_a_failure_has_its_code_and_cause_in_both_forms(kundun, sandbox, arguments, code, message):
    exit_code, output, errors = kundun("--project-root", sandbox.root, *arguments, "--json")
    assert exit_code == code
    assert message in errors and message in json.loads(output)["error"]["message"]


def test_the_project_is_named_or_found_upwards(kundun, make_sandbox, tmp_path, monkeypatch):
    found, named = make_sandbox({"a/b/c.txt": "x"}, git=True), make_sandbox()
    monkeypatch.chdir(found.root / "a" / "b")
    assert Host().project().root == found.root
    monkeypatch.setenv("KUNDUN_PROJECT_ROOT", str(named.root))
    assert Host().project().root == named.root
    monkeypatch.delenv("KUNDUN_PROJECT_ROOT")
    monkeypatch.chdir(tmp_path)
    assert "No project was found" in kundun("scan")[2]
    assert json.loads(kundun("init", "--json")[1])["projectRoot"] == str(tmp_path.resolve())


def test_init_keeps_a_config_unless_forced_and_stays_out_of_git(kundun, make_sandbox):
    sandbox = make_sandbox(git=True)
    sandbox.configure(projectName="mine")
    init = ("init", "--json", "--project-root", sandbox.root)
    assert json.loads(kundun(*init)[1])["projectName"] == "mine"
    assert json.loads(kundun(*init, "--force", "--name", "new")[1])["projectName"] == "new"
    assert sandbox.git("status", "--porcelain").stdout == "?? kundun.config.json\n"


def test_every_command_has_help(kundun):
    for declared in Host().declarations():
        if declared.command:
            code, output, _ = kundun(*declared.command.split(), "--help")
            assert (code, declared.summary.split()[0] in output) == (0, True), declared.command
    assert kundun("--version")[1].startswith("kundun 0.")


def test_stored_text_cannot_drive_the_terminal(kundun, make_sandbox):
    sandbox = make_sandbox({"a.txt": "needle \x1b]0;title\x07\n"})
    output = kundun("--project-root", sandbox.root, "search", "needle")[1]
    assert "needle" in output and "\x1b" not in output and "\x07" not in output


def test_shells_can_complete_commands_and_choices(kundun, monkeypatch, capsys):
    monkeypatch.setenv("_KUNDUN_COMPLETE", "bash_complete")
    for line, expected in [("kundun sca", "scan"), ("kundun mcp --tools l", "lean")]:
        monkeypatch.setenv("COMP_WORDS", line)
        monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
        with pytest.raises(SystemExit):
            kundun()
        assert capsys.readouterr().out.strip() == f"plain,{expected}"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_is_no_error_message():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*own_command(), "instructions"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_a_command_imports_no_server_and_no_parser(make_sandbox):
    sandbox = make_sandbox()
    program, *arguments = sandbox.command("--help")
    done = subprocess.run([program, "-X", "importtime", *arguments], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"mcp", "starlette", "tree_sitter", "numpy", "bs4", "jinja2"})
