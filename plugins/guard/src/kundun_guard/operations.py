"""The declarations. Their code is imported when it runs, to keep start-up short."""

from typing import Any

from kundun.api import Command, NoParameters, Operation, lazy
from kundun_guard import rendering
from kundun_guard.parameters import (
    BLOCKED,
    AlertsParameters,
    CheckParameters,
    InstallParameters,
    UninstallParameters,
    WatchParameters,
)

DECLARATIONS: list[Operation[Any, Any] | Command[Any, Any]] = [
    Operation(
        name="check_changes",
        summary="After editing: what the change broke or left out, and rules it breaks.",
        details="It exits with 1 on a violation: an added line that a memory forbids, or that "
        "repeats a failed approach. With --strict, it does so for anything broken too, "
        "and when a plugin fails to judge.",
        parameters=CheckParameters,
        run=lazy("kundun_guard.check:check_changes"),
        render=rendering.report,
        exit_code=lambda report: report.exit_code(),
        command="check",
        forwardable=True,
        tools="agent",
        advice="after editing: calls and references that no longer fit, and files left out.",
        order=12,
    ),
    Operation(
        name="list_alerts",
        summary="List the latest alerts.",
        parameters=AlertsParameters,
        run=lazy("kundun_guard.alerts:list_alerts"),
        render=rendering.alerts,
        command="alerts",
    ),
    Command(
        command="watch",
        summary="Alert when a save breaks a rule, resembles a failed approach or touches a risk.",
        details="The daemon does the same. With --json, each alert is one line of JSON.",
        parameters=WatchParameters,
        run=lazy("kundun_guard.watch:watch"),
        render=lambda reply: "A watcher is running." if reply["watching"] else "No watcher runs.",
    ),
    Command(
        command="install git",
        summary="Add a pre-commit hook that stops a commit which a memory forbids.",
        details="Your own hooks keep running. `core.hooksPath` and worktrees are honoured.",
        parameters=InstallParameters,
        run=lazy("kundun_guard.git_hooks:install"),
        render=rendering.hook_changes,
    ),
    Command(
        command="uninstall git",
        summary="Take Kundun's lines out of the git hooks.",
        parameters=UninstallParameters,
        run=lazy("kundun_guard.git_hooks:uninstall"),
        render=rendering.hook_changes,
    ),
    Command(
        command="git-hook pre-commit",
        summary="Check what is staged against the rules. The installed hook runs this.",
        details=f"It exits with {BLOCKED} on a violation. A failure of its own is only a note.",
        parameters=NoParameters,
        run=lazy("kundun_guard.check:check_commit"),
        render=rendering.refusal,
        exit_code=lambda verdict: BLOCKED if verdict.violations else 0,
        works_when_disabled=True,
    ),
    Command(
        command="git-hook post-commit",
        summary="Record the last commit as a memory. The installed hook runs this.",
        parameters=NoParameters,
        run=lazy("kundun_guard.capture:capture_commit"),
        works_when_disabled=True,
    ),
]
