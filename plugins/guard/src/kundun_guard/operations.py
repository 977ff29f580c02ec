"""The declarations. Their code is imported when it runs, to keep start-up short."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kundun.api import Command, Host, NoParameters, Operation, Project, Reply, explain
from kundun_guard import rendering
from kundun_guard.parameters import (
    BLOCKED,
    AlertsParameters,
    CheckParameters,
    InstallParameters,
    UninstallParameters,
    WatchParameters,
)

if TYPE_CHECKING:
    from kundun_guard.results import CommitVerdict, Verdict


def _check_changes(project: Project, given: CheckParameters) -> Verdict:
    from kundun_guard.check import check_changes

    return check_changes(project, given)


def _list_alerts(project: Project, given: AlertsParameters) -> Reply:
    from kundun_guard.alerts import list_alerts

    return list_alerts(project, given)


def _watch(host: Host, given: WatchParameters) -> Reply | None:
    from kundun_guard.watch import watch

    return watch(host, given)


def _install(host: Host, given: InstallParameters) -> Reply:
    from kundun_guard.git_hooks import install

    return install(host, given)


def _uninstall(host: Host, given: UninstallParameters) -> Reply:
    from kundun_guard.git_hooks import uninstall

    return uninstall(host, given)


def _check_commit(host: Host, given: NoParameters) -> CommitVerdict:
    from kundun_guard.check import check_commit
    from kundun_guard.results import CommitVerdict

    try:
        return check_commit(host, given)
    except Exception as error:  # pre-commit and Husky stop a commit on any exit code but 0
        return CommitVerdict([], [f"This commit was not checked. {explain(error)}"])


def _capture_commit(host: Host, given: NoParameters) -> None:
    from kundun_guard.capture import capture_commit

    capture_commit(host, given)


DECLARATIONS: list[Operation[Any, Any] | Command[Any, Any]] = [
    Operation(
        name="check_changes",
        summary="After editing: check the uncommitted change for broken rules, related memories, "
        "dangling references and new findings.",
        details="It exits with 1 on a violation: an added line that a memory forbids, or that "
        "repeats a failed approach.",
        parameters=CheckParameters,
        run=_check_changes,
        render=rendering.verdict,
        exit_code=lambda verdict: 1 if verdict.violations else 0,
        command="check",
        forwardable=True,
        tools="agent",
    ),
    Operation(
        name="list_alerts",
        summary="List the latest alerts.",
        parameters=AlertsParameters,
        run=_list_alerts,
        render=rendering.alerts,
        command="alerts",
    ),
    Command(
        command="watch",
        summary="Alert when a save breaks a rule, resembles a failed approach or touches a risk.",
        details="The daemon does the same. With --json, each alert is one line of JSON.",
        parameters=WatchParameters,
        run=_watch,
        render=lambda reply: "A watcher is running." if reply["watching"] else "No watcher runs.",
    ),
    Command(
        command="install git",
        summary="Add a pre-commit hook that stops a commit which a memory forbids.",
        details="Your own hooks keep running. `core.hooksPath` and worktrees are honoured.",
        parameters=InstallParameters,
        run=_install,
        render=rendering.hook_changes,
    ),
    Command(
        command="uninstall git",
        summary="Take Kundun's lines out of the git hooks.",
        parameters=UninstallParameters,
        run=_uninstall,
        render=rendering.hook_changes,
    ),
    Command(
        command="git-hook pre-commit",
        summary="Check what is staged against the rules. The installed hook runs this.",
        details=f"It exits with {BLOCKED} on a violation. A failure of its own is only a note.",
        parameters=NoParameters,
        run=_check_commit,
        render=rendering.refusal,
        exit_code=lambda verdict: BLOCKED if verdict.violations else 0,
        works_when_disabled=True,
    ),
    Command(
        command="git-hook post-commit",
        summary="Record the last commit as a memory. The installed hook runs this.",
        parameters=NoParameters,
        run=_capture_commit,
        works_when_disabled=True,
    ),
]
