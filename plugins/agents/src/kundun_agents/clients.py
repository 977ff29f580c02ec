"""Where each client keeps its settings, and what Kundun adds to them."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from kundun.api import decode, read_regular
from kundun_agents.edits import (
    BLOCK,
    Edit,
    Hooks,
    Instructions,
    JsonServer,
    Leftover,
    Obsolete,
    TomlServer,
)
from kundun_agents.settings_file import MAX_BYTES
from kundun_agents.setup import Setup, application_folder, config_folder

COMMON_EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "Stop")
# The clients' own 1.5 and 1 are too little on a busy machine. Codex allows no more than 3.
CLAUDE_END_SECONDS, CODEX_END_SECONDS = 5, 3
WORKSPACE = ("--folder", "${workspaceFolder}")
# Copilot CLI loads other clients' hook files too, and denies a tool whose hook fails, as it does
# where Kundun is not installed. Both sh and PowerShell read this.
NEVER_FAIL = "; exit 0"
MCP_JSON_MARKS = ("alwaysLoad", "tools")  # of Claude Code and Copilot CLI, which share that file


def _grouped(hook: dict[str, str], events: Iterable[str], **matchers: str) -> dict[str, Any]:
    """Return an entry for each event, and for each named one an entry with its matcher."""
    plain: dict[str, Any] = {event: {"hooks": [hook]} for event in events}
    return plain | {event: {"matcher": names, "hooks": [hook]} for event, names in matchers.items()}


def _claude(setup: Setup) -> list[Edit]:
    folder = setup.folder(".claude", "CLAUDE_CONFIG_DIR")
    user_file = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")
    # One string, since the other clients that load this file ignore `args`.
    hook = {"type": "command", "command": setup.hook_line + NEVER_FAIL}
    if hook["command"].startswith("&"):
        hook["shell"] = "powershell"
    hooks = _grouped(
        hook, COMMON_EVENTS, PreToolUse="Edit|Write|MultiEdit|NotebookEdit", PostToolUse="Read"
    )
    hooks["SessionEnd"] = {"hooks": [{**hook, "timeout": CLAUDE_END_SECONDS}]}
    return [
        JsonServer(
            setup.root / ".mcp.json" if setup.root else user_file,
            "mcpServers",
            setup.entry(type="stdio", alwaysLoad=True),  # or its tools are hidden until a search
            MCP_JSON_MARKS if setup.root else (),
        ),
        *(_claude_instructions(setup.root) if setup.root else [Instructions(folder / "CLAUDE.md")]),
        Hooks(folder / "settings.json", hooks),
    ]


def _claude_instructions(root: Path) -> list[Edit]:
    """A new CLAUDE.md would stop Claude Code from reading AGENTS.md. A rule file does not."""
    main, rule = Instructions(root / "CLAUDE.md"), Instructions(root / ".claude/rules/kundun.md")
    is_users = os.path.lexists(main.path)
    with suppress(OSError):
        text = decode(read_regular(main.path, MAX_BYTES)[0])
        is_users = not text.strip() or bool(BLOCK.sub("", text).strip())
    return [main, Obsolete(rule)] if is_users else [rule, Obsolete(main)]


def _codex(setup: Setup) -> list[Edit]:
    folder, hook = setup.folder(".codex", "CODEX_HOME"), setup.shell_hook()
    hooks = _grouped(hook, COMMON_EVENTS, PreToolUse="apply_patch|Edit|Write")
    hooks["SessionEnd"] = {"hooks": [{**hook, "timeout": CODEX_END_SECONDS}]}
    return [
        TomlServer(folder / "config.toml", "mcp_servers", setup.entry()),
        Hooks(folder / "hooks.json", hooks),
        Instructions((setup.root or folder) / "AGENTS.md"),
    ]


def _gemini(setup: Setup) -> list[Edit]:
    folder = setup.folder(".gemini")
    # Only the event after a tool can add context, so warnings arrive as a file is read.
    hooks = _grouped(
        setup.shell_hook(),
        ("SessionStart", "BeforeAgent", "AfterAgent", "SessionEnd"),
        BeforeTool="write_file|replace",
        AfterTool="read_file|write_file|replace",
        PreCompress="manual",
    )
    return [
        JsonServer(folder / "settings.json", "mcpServers", setup.entry()),
        Hooks(folder / "settings.json", hooks),
        Instructions((setup.root or folder) / "GEMINI.md"),
    ]


def _cursor(setup: Setup) -> list[Edit]:
    folder, hook = setup.folder(".cursor"), {"command": setup.hook_line}
    hooks = dict.fromkeys(("sessionStart", "beforeSubmitPrompt", "stop", "sessionEnd"), hook)
    hooks["preToolUse"] = {**hook, "matcher": "Write"}
    hooks["postToolUse"] = {**hook, "matcher": "Read|Write"}
    return [
        JsonServer(folder / "mcp.json", "mcpServers", setup.entry(*WORKSPACE)),
        Hooks(folder / "hooks.json", hooks, required={"version": 1}),
        *setup.project_instructions(),
    ]


def _copilot_hooks(setup: Setup) -> Edit:
    """Return the file that VS Code and Copilot CLI share."""
    folder = setup.root / ".github" if setup.root else setup.folder(".copilot", "COPILOT_HOME")
    hook = {"type": "command", "command": setup.hook_line + NEVER_FAIL}
    events = dict.fromkeys((*COMMON_EVENTS, "PreToolUse", "PostToolUse", "PreCompact"), hook)
    return Hooks(folder / "hooks" / "kundun.json", events, required={"version": 1})


def _vscode(setup: Setup) -> list[Edit]:
    folder = setup.root / ".vscode" if setup.root else application_folder("Code") / "User"
    return [
        JsonServer(folder / "mcp.json", "servers", setup.entry(*WORKSPACE, type="stdio")),
        _copilot_hooks(setup),
        *setup.project_instructions(),
    ]


def _windsurf(setup: Setup) -> list[Edit]:
    file = Path.home() / ".codeium" / "windsurf" / "mcp_config.json"
    return [JsonServer(file, "mcpServers", setup.pinned_entry()), *setup.project_instructions()]


def _in_first(setup: Setup, folders: list[Path], name: str) -> list[Edit]:
    """Register the server in the first folder, and take it out of those no longer read."""
    entry = setup.pinned_entry()
    first, *others = (JsonServer(folder / name, "mcpServers", entry) for folder in folders)
    return [first, *map(Obsolete, others)]


def _cline_folders() -> list[Path]:
    """Return Cline's folder first. It is the VS Code extension's only in an older Cline."""
    shared = Path.home() / ".cline" / "data"
    extension = application_folder("Code") / "User" / "globalStorage" / "saoudrizwan.claude-dev"
    is_older = extension.exists() and not shared.exists()
    return [extension, shared] if is_older else [shared, extension]


def _cline(setup: Setup) -> list[Edit]:
    servers = _in_first(setup, _cline_folders(), "settings/cline_mcp_settings.json")
    return [*servers, *setup.project_instructions()]


def _claude_desktop_folders() -> list[Path]:
    """Return the folder of the Windows store's build, if that is installed, and the usual one."""
    local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    store = sorted(local.glob("Packages/Claude_*/LocalCache/Roaming/Claude"))
    return [*store[:1], application_folder("Claude")]


def _claude_desktop(setup: Setup) -> list[Edit]:
    return _in_first(setup, _claude_desktop_folders(), "claude_desktop_config.json")


class Layout(NamedTuple):
    """A client that differs from others only in where it looks, and in the form of an entry.

    Of several files, it reads the first that exists. If none does, the last is created.
    """

    project_files: tuple[str, ...]
    user_folder: Callable[[], Path]
    user_files: tuple[str, ...]
    group: str = "mcpServers"
    fields: Mapping[str, object] = {}
    marks: tuple[str, ...] = ()
    has_one_command_list: bool = False
    instructions: tuple[str, ...] = ("AGENTS.md",)
    hooks: Callable[[Setup], Edit] | None = None

    def edits(self, setup: Setup) -> list[Edit]:
        entry = {**self.fields, **setup.entry()}
        if self.has_one_command_list:
            entry["command"] = [entry["command"], *entry.pop("args")]
        folder = setup.root or self.user_folder()
        names = self.project_files if setup.root else self.user_files
        server = partial(JsonServer, group=self.group, entry=entry, marks=self.marks)
        edits = _in_file_read(folder, names, server)
        if self.hooks:
            edits.append(self.hooks(setup))
        if setup.root:
            edits += _in_file_read(setup.root, self.instructions, Instructions)
        return edits


def _in_file_read(
    folder: Path, names: Sequence[str], edit: Callable[[Path], JsonServer | Instructions]
) -> list[Edit]:
    """Edit the file that is read today. An earlier install may have had to choose another."""
    present = [file for name in dict.fromkeys(names) if (file := folder / name).is_file()]
    first, *others = present or [folder / names[-1]]
    return [edit(first), *(Leftover(edit(file)) for file in others if not file.is_symlink())]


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


def _zed_folder() -> Path:
    return application_folder("Zed") if sys.platform == "win32" else config_folder("zed")


def _laid_out(layout: Layout, program: str, next_step: str) -> Client:
    return Client(layout.edits, program, layout.user_folder, next_step)


COPILOT = Layout(
    project_files=(".mcp.json", ".github/mcp.json", ".mcp.json"),
    user_folder=lambda: Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot"),
    user_files=("mcp-config.json",),
    fields={"type": "stdio", "tools": ["*"]},
    marks=MCP_JSON_MARKS,
    hooks=_copilot_hooks,
)
OPENCODE = Layout(
    project_files=("opencode.jsonc", "opencode.json"),
    user_folder=lambda: config_folder("opencode"),
    user_files=("opencode.jsonc", "opencode.json"),
    group="mcp",
    fields={"type": "local"},
    has_one_command_list=True,
    instructions=("AGENTS.md", "CLAUDE.md", "AGENTS.md"),
)
ZED = Layout(
    project_files=(".zed/settings.json",),
    user_folder=_zed_folder,
    user_files=("settings.json",),
    group="context_servers",
    instructions=(
        *(".rules", ".cursorrules", ".windsurfrules", ".clinerules"),
        *(".github/copilot-instructions.md", "AGENT.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"),
        "AGENTS.md",
    ),
)
KIRO = Layout(
    project_files=(".kiro/settings/mcp.json",),
    user_folder=_in_home(".kiro"),
    user_files=("settings/mcp.json",),
)
JUNIE = Layout(
    project_files=(".junie/mcp/mcp.json",),
    user_folder=_in_home(".junie"),
    user_files=("mcp/mcp.json",),
    instructions=(".junie/AGENTS.md", "AGENTS.md"),
)

CLIENTS = {
    "claude": Client(
        _claude, "claude", _in_home(".claude"), "Approve the server when Claude Code asks."
    ),
    "claude-desktop": Client(
        _claude_desktop, "", lambda: _claude_desktop_folders()[0], "Restart Claude Desktop."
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
    "cline": Client(_cline, "cline", lambda: _cline_folders()[0], "Reload Cline's MCP servers."),
    "copilot": _laid_out(COPILOT, "copilot", "In Copilot CLI, trust this folder."),
    "opencode": _laid_out(OPENCODE, "opencode", "Restart OpenCode."),
    "zed": _laid_out(ZED, "zed", "In Zed, trust this project."),
    "kiro": _laid_out(KIRO, "kiro", "Enable the server in Kiro's MCP panel."),
    "junie": _laid_out(JUNIE, "junie", "Restart Junie."),
}
