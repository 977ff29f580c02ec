"""`kundun install`, `uninstall`, `instructions` and `hook`."""

from typing import Any

from kundun.api import Command, Host, NoParameters
from kundun_agents.instructions import INSTRUCTIONS
from kundun_agents.parameters import InstallParameters, Report, UninstallParameters


def _set_up(host: Host, given: UninstallParameters) -> Report:
    from kundun_agents.installer import set_up

    return set_up(host, given)


def _answer_hook(host: Host, given: NoParameters) -> None:
    from kundun_agents.hooks.command import answer_hook

    answer_hook(host)


def _render(report: Report) -> str:
    lines = [edit.diff or f"{edit.action}d {edit.path}" for edit in report.files]
    return "\n".join(lines) or "Nothing to change."


COMMANDS: list[Command[Any, Any]] = [
    Command(
        command="install",
        summary="Register the server, hooks and instructions with a coding agent.",
        details="Other entries and comments are kept. `kundun install git` adds the commit guard.",
        parameters=InstallParameters,
        run=_set_up,
        render=_render,
        extensible=True,
    ),
    Command(
        command="uninstall",
        summary="Remove what `install` added, and nothing else.",
        details="`kundun uninstall git` removes the commit guard.",
        parameters=UninstallParameters,
        run=_set_up,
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
        run=_answer_hook,
        ignores_unknown_options=True,
        forwardable=True,
        works_when_disabled=True,
    ),
]
