"""`kundun install`, `uninstall`, `instructions` and `hook`."""

from typing import Any, Literal, NamedTuple

import attrs

from kundun.api import Command, NoParameters, ToolSet, deferred, param

ClientName = Literal[
    "claude", "claude-desktop", "codex", "cursor", "vscode", "gemini", "windsurf", "cline"
]
INSTRUCTIONS = """\
## Kundun

The `kundun` MCP server indexes this project and keeps its memories and tasks.

- Start any task with `context_for`, before searching or opening files.
- Read one definition with `read_symbol`. Check `find_references` before changing it.
- Save a decision, a risk or a failed approach with `add_memory`, and name its code in `about`.
- A memory marked stale describes code that has changed: check it before relying on it.
- Resume with `get_session_brief`. Before you stop, call `end_session`.
"""


@attrs.frozen(kw_only=True)
class UninstallParameters:
    client: tuple[ClientName, ...] = param(
        (),
        help="claude, claude-desktop, codex, cursor, vscode, gemini, windsurf or cline. "
        "With none, Kundun looks for clients and asks.",
        positional=True,
    )
    scope: Literal["project", "user"] = param("project", help="This project, or all of yours.")
    dry_run: bool = param(False, help="Show the difference and change nothing.")
    yes: bool = param(False, help="Take every client that is found, without asking.")


@attrs.frozen(kw_only=True)
class InstallParameters(UninstallParameters):
    tools: ToolSet = param("standard", help="The tools that the server will list.")
    portable: bool = param(
        False, help="Write plain `kundun` with no path of this machine, for files that you commit."
    )


class FileEdit(NamedTuple):
    path: str
    action: Literal["create", "update", "delete"]
    diff: str | None = None


class Report(NamedTuple):
    clients: list[str]
    dry_run: bool
    files: list[FileEdit]
    notes: list[str]


def _render(report: Report) -> str:
    lines = [edit.diff or f"{edit.action}d {edit.path}" for edit in report.files]
    return "\n".join(lines) or "Nothing to change."


COMMANDS: list[Command[Any, Any]] = [
    Command(
        command="install",
        summary="Register the server, hooks and instructions with a coding agent.",
        details="Other entries and comments are kept. `kundun install git` adds the commit guard.",
        parameters=InstallParameters,
        run=deferred("kundun_agents.installer:set_up"),
        render=_render,
        extensible=True,
    ),
    Command(
        command="uninstall",
        summary="Remove what `install` added, and nothing else.",
        details="`kundun uninstall git` removes the commit guard.",
        parameters=UninstallParameters,
        run=deferred("kundun_agents.installer:set_up"),
        render=_render,
        extensible=True,
    ),
    Command(
        command="instructions",
        summary="Print the instructions that `install` puts in AGENTS.md.",
        parameters=NoParameters,
        run=lambda *_: {"instructions": INSTRUCTIONS},
        render=lambda reply: reply["instructions"].rstrip(),
    ),
    Command(
        command="hook",
        summary="Answer a client's hook event, read from standard input. Always exits 0.",
        parameters=NoParameters,
        run=deferred("kundun_agents.hook:answer_hook"),
        ignores_unknown_options=True,
    ),
]
