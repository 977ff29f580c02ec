import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import Host, JsonText
from kundun_agents.clients import CLIENTS
from kundun_agents.setup import application_folder, powershell_line

THEIRS = {
    ".mcp.json": '{\n    "mcpServers": {\n        "other": {"command": "o"} // mine\n    }\n}\n',
    ".claude/settings.json": '{\n\t"hooks": {\n\t\t"SessionStart": [\n\t\t\t{}\n\t\t]\n\t}\n}',
    ".vscode/mcp.json": '\ufeff{\r\n  /* mine */\r\n  "servers": {},\r\n}\r\n',
    ".gemini/settings.json": '{\n  "theme": "http://not//a-comment"\n}\n'.encode("utf-16"),
    ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "other" # too\n',
    "AGENTS.md": "# Convenções\n".encode("cp1252"),
    "CLAUDE.md": "Be brief.",
    ".cursor/mcp.json": '\ufeff{"mcpServers": {}}\n'.encode("utf-16-be"),
}


def contents(*folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if ".kundun" not in path.parts}


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize("client", CLIENTS)
def test_install_is_repeatable_and_uninstall_restores_every_byte(
    kundun, sandbox, home, client, scope
):
    for name, text in THEIRS.items():
        sandbox.write(name, text)
    before = contents(sandbox.root, home)

    _, planned = kundun("install", client, "--scope", scope, "--dry-run")
    assert contents(sandbox.root, home) == before
    assert "kundun" in planned["files"][0]["diff"]

    assert kundun("install", client, "--scope", scope)[1]["files"]
    assert kundun("install", client, "--scope", scope)[1]["files"] == []
    kundun("uninstall", client, "--scope", scope)
    assert contents(sandbox.root, home) == before


def test_the_registered_command_serves_the_checkout_that_starts_it(kundun, sandbox, tmp_path):
    sandbox.git("init", "-q")
    sandbox.write("api/click.py", "raise SystemExit('project code ran')")
    kundun("install", "codex")
    sandbox.commit("Set up")
    linked = tmp_path.resolve() / "linked"
    sandbox.git("worktree", "add", "-q", str(linked))
    server = tomllib.loads((linked / ".codex/config.toml").read_text("utf-8"))["mcp_servers"][
        "kundun"
    ]
    assert server["args"][-5:] == ["mcp", "--tools", "agent", "--replies", "text"]
    command = [server["command"], *server["args"][:-5], "--json", "init"]
    reply = json.loads(subprocess.check_output(command, cwd=linked / "api"))
    assert reply["projectRoot"] == str(linked)


def holds(raw, path):
    return json.dumps(str(path))[1:-1].encode() in raw or path.as_posix().encode() in raw


@pytest.mark.parametrize("options", [(), ("--portable",)])
def test_the_projects_path_is_only_in_the_users_own_files(kundun, sandbox, home, options):
    old = {"command": "/old/python", "args": ["--project-root", str(sandbox.root), "mcp"]}
    sandbox.write(".mcp.json", json.dumps({"mcpServers": {"kundun": old}}))
    sandbox.write(".codex/config.toml", f"[mcp_servers.kundun]\nargs = {json.dumps(old['args'])}\n")
    kundun("install", *CLIENTS, *options)
    assert not [file for file, raw in contents(sandbox.root).items() if holds(raw, sandbox.root)]
    assert [holds(raw, sandbox.root) for raw in contents(home).values()] == [True] * 3
    for editor in (".vscode", ".cursor"):
        assert "${workspaceFolder}" in (sandbox.root / editor / "mcp.json").read_text()


def test_an_installation_inside_the_project_is_started_from_outside(kundun, sandbox, monkeypatch):
    monkeypatch.setattr("sys.executable", str(sandbox.root / ".venv/bin/python"))
    kundun("install", "claude")
    assert not [file for file, raw in contents(sandbox.root).items() if holds(raw, sandbox.root)]
    server = json.loads((sandbox.root / ".mcp.json").read_text())["mcpServers"]["kundun"]
    assert b"context_for" in subprocess.check_output([server["command"], "instructions"])
    kundun("uninstall", "claude")
    assert not contents(sandbox.root)


def test_a_root_that_was_only_named_can_be_found_afterwards(kundun, sandbox):
    kundun("install", "gemini")
    assert Host().project(start=sandbox.root).root == sandbox.root


def test_each_client_gets_the_events_and_limits_that_it_has(kundun, sandbox):
    def read(name):
        return json.loads((sandbox.root / name).read_text())

    old = {"SessionEnd": [{"type": "command", "command": "kundun hook; exit 0"}]}
    sandbox.write(".github/hooks/kundun.json", json.dumps({"version": 1, "hooks": old}))
    kundun("install", "claude", "codex", "gemini", "vscode")
    assert read(".mcp.json")["mcpServers"]["kundun"]["alwaysLoad"] is True
    assert read(".codex/hooks.json")["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    assert "PreCompress" in read(".gemini/settings.json")["hooks"]
    events = read(".github/hooks/kundun.json")["hooks"].keys()
    assert events >= {"PreCompact", "PostToolUse"} and "SessionEnd" not in events


@pytest.mark.parametrize(
    "text", ['{"hooks": ', "[]", '{"hooks": 3}', '{"hooks": {"PreToolUse": 1}}']
)
def test_a_file_that_does_not_parse_stops_every_edit(kundun, sandbox, text):
    sandbox.write(".claude/settings.json", text)
    before = contents(sandbox.root)
    code, reply = kundun("install", "claude")
    assert (code, reply["error"]["code"]) == (1, "unreadable_settings")
    assert "settings.json" in reply["error"]["message"]
    assert contents(sandbox.root) == before


def test_what_the_user_adds_later_survives(kundun, sandbox):
    kundun("install", "claude", "codex")
    servers, hooks = sandbox.root / ".mcp.json", sandbox.root / ".claude/settings.json"
    values = json.loads(servers.read_text())
    values["mcpServers"]["kundun"]["env"] = {"A": "1"}
    servers.write_text(json.dumps(values))
    values = json.loads(hooks.read_text())
    values["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
    hooks.write_text(json.dumps(values))
    toml = sandbox.root / ".codex/config.toml"
    toml.write_text(toml.read_text() + "\n# about my profile\n[profile]\nx = 1\n")

    kundun("install", "claude", "--portable", "--tools", "lean")
    entry = json.loads(servers.read_text())["mcpServers"]["kundun"]
    assert (entry["args"], entry["env"]) == (
        ["mcp", "--tools", "lean", "--replies", "text"],
        {"A": "1"},
    )
    kundun("uninstall", "--yes")
    assert json.loads(hooks.read_text()) == {
        "hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}]}
    }
    assert toml.read_text() == "# about my profile\n[profile]\nx = 1\n"


def test_shared_instructions_stay_while_a_client_needs_them(kundun, sandbox):
    kundun("install", "codex", "cursor")
    kundun("uninstall", "codex")
    assert kundun("instructions")[1]["instructions"] in (sandbox.root / "AGENTS.md").read_text()
    kundun("uninstall", "cursor")
    assert [path.name for path in sandbox.root.iterdir()] == [".kundun"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
def test_a_link_out_of_the_project_is_not_written_through(kundun, sandbox, tmp_path):
    outside = tmp_path / "profile"
    outside.write_text("mine")
    (sandbox.root / "CLAUDE.md").symlink_to(outside)
    assert kundun("install", "claude")[1]["error"]["code"] == "unsafe_path"
    assert outside.read_text() == "mine"


def test_installing_again_repairs_what_the_first_release_wrote(kundun, sandbox):
    old = {"hooks": [{"type": "command", "command": "/old/bin/kundun", "args": ["hook"]}]}
    settings = sandbox.write(
        ".claude/settings.json", json.dumps({"hooks": {"SessionStart": [old]}})
    )
    sandbox.write("CLAUDE.md", "<!-- kundun:start -->\r\nOld.\r\n<!-- kundun:end -->\r\n")
    kundun("install", "claude", "--portable")
    assert not (sandbox.root / "CLAUDE.md").exists(), "it hides AGENTS.md from Claude Code"
    assert "context_for" in (sandbox.root / ".claude/rules/kundun.md").read_text()
    plugin = Path(__file__).parents[3] / "plugins/agents/claude-plugin/hooks/hooks.json"
    assert json.loads(settings.read_text()) == json.loads(plugin.read_text())


def test_uninstalling_claude_leaves_no_file(kundun, sandbox):
    kundun("install", "claude")
    kundun("uninstall", "claude")
    assert [path.name for path in sandbox.root.iterdir()] == [".kundun"]


@pytest.mark.skipif(sys.platform == "win32", reason="it runs sh")
@pytest.mark.parametrize("file", [".github/hooks/kundun.json", ".claude/settings.json"])
def test_a_shared_hook_does_not_fail_where_kundun_is_missing(kundun, sandbox, home, file):
    kundun("install", "vscode", "claude", "--portable")
    (entry,) = json.loads((sandbox.root / file).read_text())["hooks"]["PreToolUse"]
    command = entry.get("hooks", [entry])[0]["command"]
    assert subprocess.run(command, shell=True, env={"PATH": str(home)}).returncode == 0


@pytest.mark.parametrize(
    ("program", "line"),
    [
        (r"C:\Tools\kundun.exe", "C:/Tools/kundun.exe hook"),
        (r"C:\O'Neil $x\kundun.exe", r"& 'C:\O''Neil $x\kundun.exe' hook"),
    ],
)
def test_powershell_gets_a_call_operator_before_a_quoted_path(program, line):
    assert powershell_line([program, "hook"]) == line


@pytest.mark.parametrize(
    ("client", "old", "new"),
    [
        ("cline", "Code/User/globalStorage/saoudrizwan.claude-dev", ".cline/data"),
        ("claude-desktop", "Claude", "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude"),
    ],
)
def test_the_server_moves_to_the_folder_that_a_client_now_reads(kundun, home, client, old, new):
    for folder in (application_folder(old), home / new):
        folder.mkdir(parents=True)
        kundun("install", client)
        assert [file.is_relative_to(folder) for file in contents(home)] == [True]


def test_with_no_name_clients_are_detected(kundun, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    assert "No client" in kundun("install")[1]["error"]["message"]
    (home / ".gemini").mkdir()
    assert "--yes" in kundun("install")[1]["error"]["message"]
    assert kundun("install", "--yes")[1]["clients"] == ["gemini"]


gaps = st.sampled_from(["", " ", "\n", "\n\t", " /* a, } */ ", ' // "b\n'])
values = st.sampled_from(["1", '"//,}"', "[1,]", "{}", '{"kundun": null}'])


@given(st.lists(st.tuples(gaps, gaps, values, gaps), max_size=3), st.booleans(), gaps, st.data())
def test_json_edits_keep_all_other_values_and_comments(members, trailing_comma, end, data):
    body = ",".join(f'{a}"k{n}":{b}{value}{c}' for n, (a, b, value, c) in enumerate(members))
    text = "{" + body + "," * (trailing_comma and bool(members)) + end + "}"
    document = JsonText(text)
    expected = document.value | {"new": {"x": [1]}}
    document.set(["new", "x", 0], 1)
    assert document.value == expected
    assert document.text.count("/*") == text.count("/*")
    assert document.text.count('// "b') == text.count('// "b')
    del expected[key := data.draw(st.sampled_from(sorted(expected)))]
    document.remove([key])
    assert document.value == expected


@pytest.mark.parametrize("ending", ["", "\n", "\n\n\n"])
@pytest.mark.parametrize("text", ['model = "x"', '[mcp_servers.other]\ncommand = "x"'])
def test_toml_gets_its_ending_back(kundun, sandbox, text, ending):
    file = sandbox.write(".codex/config.toml", text + ending)
    kundun("install", "codex")
    assert "kundun" in tomllib.loads(file.read_text("utf-8"))["mcp_servers"]
    kundun("uninstall", "codex")
    assert file.read_text("utf-8") == text + ending


@pytest.mark.parametrize(
    ("first", "second"), [("claude", "copilot"), ("copilot", "claude"), ("vscode", "copilot")]
)
def test_uninstall_leaves_what_another_client_shares(kundun, sandbox, first, second):
    kundun("install", first)
    alone = contents(sandbox.root)
    kundun("install", second)
    kundun("uninstall", second)
    assert contents(sandbox.root) == alone
    kundun("uninstall", second)
    assert contents(sandbox.root) == alone


@pytest.mark.parametrize(
    ("client", "theirs", "hiding"),
    [
        ("copilot", ".github/mcp.json", ".mcp.json"),
        ("opencode", "CLAUDE.md", "AGENTS.md"),
        ("zed", "GEMINI.md", "AGENTS.md"),
    ],
)
def test_no_new_file_hides_the_one_that_a_client_reads(kundun, sandbox, client, theirs, hiding):
    file = sandbox.write(theirs, "{}\n")
    kundun("install", client)
    assert "kundun" in file.read_text("utf-8") and not (sandbox.root / hiding).exists()
    sandbox.write(hiding, "{}\n")
    kundun("uninstall", client)
    assert file.read_text("utf-8") == "{}\n"


def test_uninstall_removes_the_folders_that_install_made(kundun, sandbox):
    kundun("install", "kiro")
    kundun("uninstall", "kiro")
    assert not (sandbox.root / ".kiro").exists()


def test_install_says_what_can_be_imported(kundun, sandbox):
    sandbox.write(".serena/memories/style.md", "Tabs.")
    assert "kundun import --from serena" in kundun("install", "zed")[1]["notes"][-1]
