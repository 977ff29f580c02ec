"""`kundun sync init`, `push`, `pull`, `status` and `resolve`."""

from pathlib import Path
from typing import Any

import attrs

from kundun.api import (
    Event,
    InvalidArgument,
    KundunError,
    NoParameters,
    Operation,
    Project,
    Reply,
    count_of,
    limits,
    param,
)
from kundun_sync import exchange
from kundun_sync.comparison import holds_secret
from kundun_sync.folder import NAME
from kundun_sync.places import REPOSITORY_KEY
from kundun_sync.remote import Remote, address_of
from kundun_sync.rendering import render_report
from kundun_sync.settings import Sync, SyncSettings

IN_BULK = ("pulled", "imported")  # these come inside a transaction, or by the thousand


@attrs.frozen(kw_only=True)
class InitParameters:
    repository: str | None = param(
        None,
        help=f"A git URL or path. Without it, memories go to {NAME}/ in the project.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    branch: str | None = param(None, help="Its branch. The default is main.", max_length=200)


@attrs.frozen(kw_only=True)
class PullParameters:
    apply: bool = param(False, help="Store the changes. Without it, they are only listed.")


@attrs.frozen(kw_only=True)
class ResolveParameters:
    id: str | None = param(
        None,
        help="A memory's id or uid. Without it, every conflict.",
        positional=True,
        max_length=64,
    )
    keep: exchange.Keep = param(help="The version that stands. `both` makes yours a new memory.")


def init(project: Project, given: InitParameters) -> Reply:
    address = given.repository and address_of(given.repository, Path.cwd())
    if given.branch and not address and project.settings(SyncSettings).sync.repository:
        raise InvalidArgument(
            "A branch was given without its repository, which would then be forgotten.",
            "Give the URL or path too.",
        )
    if address:
        if holds_secret(address):
            raise InvalidArgument(
                "The URL holds a password or a token, and the config would store it.",
                "Use SSH or a git credential helper.",
            )
        Remote(address, given.branch or Sync().branch).check_access()
        project.consent.grant(REPOSITORY_KEY, address)
    if address or project.settings(SyncSettings).sync.repository:
        project.update_config({REPOSITORY_KEY: address or None, "sync.branch": given.branch})
    return {"place": address or NAME}


def push(project: Project, _: NoParameters) -> exchange.Report:
    report = exchange.push(project)
    if report.outgoing and report.place == NAME:
        project.note(f"Commit {NAME}/ to share this.")
    return report


def pull(project: Project, given: PullParameters) -> exchange.Report:
    return exchange.pull(project) if given.apply else exchange.status(project)


def resolve(project: Project, given: ResolveParameters) -> Reply:
    resolved = exchange.resolve(project, given.id, given.keep)
    if resolved and given.keep != "team":
        project.note("`kundun sync push` shares your version.")
    return {"resolved": resolved}


def push_after(project: Project, event: Event) -> None:
    """Push after a change, if `sync.autoPush` is on. A failed push never fails the change."""
    if event.data.get("action") not in IN_BULK and project.settings(SyncSettings).sync.auto_push:
        try:
            report = exchange.push(project)
        except (KundunError, OSError) as error:
            project.note(f"It was saved, but not pushed. {error}")
        else:
            if report.conflicts or report.skipped:
                project.note("Not everything was pushed: see `kundun sync status`.")


OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="sync_init",
        summary="Choose where team memories go: a separate git repository, or this project.",
        details="It records the repository in the config, and your consent to it. "
        f"A teammate who has that config runs `kundun trust {REPOSITORY_KEY}`.",
        parameters=InitParameters,
        run=init,
        render=lambda result: f"Team memories go to {result['place']}",
        command="sync init",
        effect="write",
        local=True,
    ),
    Operation(
        name="sync_push",
        summary="Write the memories marked `team` to the team folder or repository.",
        details="What the team has changed meanwhile is never overwritten.",
        parameters=NoParameters,
        run=push,
        render=render_report,
        command="sync push",
        tools="all",
        effect="write",
    ),
    Operation(
        name="sync_pull",
        summary="List the team's new, edited and deleted memories, and with `apply` store them.",
        parameters=PullParameters,
        run=pull,
        render=render_report,
        command="sync pull",
        tools="all",
        effect="write",
    ),
    Operation(
        name="sync_status",
        summary="Show the team memories to push and to pull, conflicts, and skipped files.",
        parameters=NoParameters,
        run=lambda project, _: exchange.status(project),
        render=render_report,
        command="sync status",
        tools="all",
    ),
    Operation(
        name="sync_resolve",
        summary="Settle a team memory that both sides edited, or whose file was edited by hand.",
        details="A local version that loses stays in the memory's history.",
        parameters=ResolveParameters,
        run=resolve,
        render=lambda result: f"Resolved {count_of(len(result['resolved']), 'conflict')}.",
        command="sync resolve",
        tools="all",
        effect="write",
    ),
]
