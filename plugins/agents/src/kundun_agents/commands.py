"""`kundun install`, `uninstall`, `instructions` and `hook`."""

from typing import Any

from kundun.api import Command, NoParameters, lazy
from kundun_agents.instructions import INSTRUCTIONS
from kundun_agents.parameters import InstallParameters, Report, UninstallParameters


def _render(report: Report) -> str:
    lines = [edit.diff or f"{edit.action}d {edit.path}" for edit in report.files]
    return "\n".join(lines) or "Nothing to change."


COMMANDS: list[Command[Any, Any]] = [
    Command(
        command="install",
        summary="Register the server, hooks and instructions with a coding agent.",
        details="Other entries and comments are kept. `kundun install git` adds the commit guard.",
        parameters=InstallParameters,
        run=lazy("kundun_agents.installer:install"),
        render=_render,
        extensible=True,
    ),
    Command(
        command="uninstall",
        summary="Remove what `install` added, and nothing else.",
        details="`kundun uninstall git` removes the commit guard.",
        parameters=UninstallParameters,
        run=lazy("kundun_agents.installer:uninstall"),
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
        run=lazy("kundun_agents.hooks.command:answer_hook"),
        ignores_unknown_options=True,
        forwardable=True,
        works_when_disabled=True,
    ),
]
