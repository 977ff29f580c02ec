"""Where each client keeps its settings, and what Kundun adds to them."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from kundun_agents.edits import Edit, Hooks, Instructions, JsonServer, TomlServer


class Setup(NamedTuple):
    """What to install: two command lines, in a project's `root` or with None for the user."""

    root: Path | None
    server: list[str]
    hook: list[str]

    def entry(self, **more: str) -> dict[str, Any]:
        return {**more, "command": self.server[0], "args": self.server[1:]}

    def folder(self, name: str, variable: str = "") -> Path:
        """Return a client's dot-folder: the project's, or the user's, which a variable may move."""
        return (
            self.root / name if self.root else Path(os.environ.get(variable) or Path.home() / name)
        )

    def shell_hook(self) -> dict[str, str]:
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        return {"type": "command", "command": join(self.hook)}

    def project_instructions(self, name: str = "AGENTS.md") -> list[Edit]:
        return [Instructions(self.root / name)] if self.root else []


def application_folder(name: str) -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming", name)
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / name
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", name)


def _grouped(hook: dict[str, Any], tool_event: str, edit_tools: str) -> dict[str, Any]:
    return {"SessionStart": {"hooks": [hook]}, tool_event: {"matcher": edit_tools, "hooks": [hook]}}


def _claude(setup: Setup) -> list[Edit]:
    folder = setup.folder(".claude", "CLAUDE_CONFIG_DIR")
    user_file = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")
    hook = {"type": "command", "command": setup.hook[0], "args": setup.hook[1:]}
    return [
        JsonServer(
            setup.root / ".mcp.json" if setup.root else user_file,
            "mcpServers",
            setup.entry(type="stdio"),
        ),
        Hooks(
            folder / "settings.json",
            _grouped(hook, "PreToolUse", "Edit|Write|MultiEdit|NotebookEdit"),
        ),
        Instructions((setup.root or folder) / "CLAUDE.md"),
    ]


def _codex(setup: Setup) -> list[Edit]:
    folder = setup.folder(".codex", "CODEX_HOME")
    return [
        TomlServer(folder / "config.toml", "mcp_servers", setup.entry()),
        Hooks(
            folder / "hooks.json",
            _grouped(setup.shell_hook(), "PreToolUse", "apply_patch|Edit|Write"),
        ),
        Instructions((setup.root or folder) / "AGENTS.md"),
    ]


def _gemini(setup: Setup) -> list[Edit]:
    folder = setup.folder(".gemini")
    # Only the event after a tool can add context, so risks arrive as a file is read.
    hooks = _grouped(setup.shell_hook(), "AfterTool", "read_file|write_file|replace")
    return [
        JsonServer(folder / "settings.json", "mcpServers", setup.entry()),
        Hooks(folder / "settings.json", hooks),
        Instructions((setup.root or folder) / "GEMINI.md"),
    ]


def _cursor(setup: Setup) -> list[Edit]:
    folder, hook = setup.folder(".cursor"), {"command": setup.shell_hook()["command"]}
    hooks = {"sessionStart": hook, "postToolUse": {**hook, "matcher": "Read|Write"}}
    return [
        JsonServer(folder / "mcp.json", "mcpServers", setup.entry()),
        Hooks(folder / "hooks.json", hooks, required={"version": 1}),
        *setup.project_instructions(),
    ]


def _vscode(setup: Setup) -> list[Edit]:
    folder = setup.root / ".vscode" if setup.root else application_folder("Code") / "User"
    hooks = setup.root / ".github" if setup.root else Path.home() / ".copilot"
    events = dict.fromkeys(("SessionStart", "PreToolUse"), setup.shell_hook())
    return [
        JsonServer(folder / "mcp.json", "servers", setup.entry(type="stdio")),
        Hooks(hooks / "hooks" / "kundun.json", events),
        *setup.project_instructions(),
    ]


def _windsurf(setup: Setup) -> list[Edit]:
    file = Path.home() / ".codeium" / "windsurf" / "mcp_config.json"
    return [JsonServer(file, "mcpServers", setup.entry()), *setup.project_instructions()]


def _cline_folder() -> Path:
    """Return the VS Code extension's folder, unless only the command-line program is in use."""
    extension = application_folder("Code") / "User" / "globalStorage" / "saoudrizwan.claude-dev"
    program = Path.home() / ".cline" / "data"
    return program if program.exists() and not extension.exists() else extension


def _cline(setup: Setup) -> list[Edit]:
    file = _cline_folder() / "settings" / "cline_mcp_settings.json"
    return [JsonServer(file, "mcpServers", setup.entry()), *setup.project_instructions()]


def _claude_desktop(setup: Setup) -> list[Edit]:
    file = application_folder("Claude") / "claude_desktop_config.json"
    return [JsonServer(file, "mcpServers", setup.entry())]


class Client(NamedTuple):
    """A coding agent that can be set up. The first of its edits registers the server."""

    edits: Callable[[Setup], list[Edit]]
    program: str
    home: Callable[[], Path]
    next_step: str

    def is_present(self) -> bool:
        return bool(self.program and shutil.which(self.program)) or self.home().exists()


def _in_home(*parts: str) -> Callable[[], Path]:
    return lambda: Path.home().joinpath(*parts)


CLIENTS = {
    "claude": Client(
        _claude, "claude", _in_home(".claude"), "Approve the server when Claude Code asks."
    ),
    "claude-desktop": Client(
        _claude_desktop, "", lambda: application_folder("Claude"), "Restart Claude Desktop."
    ),
    "codex": Client(
        _codex, "codex", _in_home(".codex"), "In Codex, trust this project and its hooks."
    ),
    "cursor": Client(
        _cursor, "cursor", _in_home(".cursor"), "Enable the server in Cursor's MCP settings."
    ),
    "vscode": Client(
        _vscode, "code", lambda: application_folder("Code"), "Start the server when VS Code asks."
    ),
    "gemini": Client(_gemini, "gemini", _in_home(".gemini"), "In Gemini CLI, trust this folder."),
    "windsurf": Client(
        _windsurf, "windsurf", _in_home(".codeium", "windsurf"), "Restart Windsurf."
    ),
    "cline": Client(_cline, "cline", _cline_folder, "Reload Cline's MCP servers."),
}
