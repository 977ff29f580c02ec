"""`kundun check` and the pre-commit hook."""

import os
from collections.abc import Sequence

from kundun.api import (
    FileChange,
    Host,
    NoParameters,
    Project,
    Violation,
    changes_since,
    explain,
)
from kundun_contracts.guard import Verdict
from kundun_guard.parameters import CheckParameters
from kundun_guard.results import CommitVerdict
from kundun_guard.verdict import verdict_on


def check_changes(project: Project, given: CheckParameters) -> Verdict:
    verdict = verdict_on(project, _changes(project, given.staged))
    if not verdict.files_checked:
        project.note("Nothing is staged." if given.staged else "There is no uncommitted change.")
    return verdict


def is_guarded(project: Project) -> bool:
    """Return whether git hooks should act. They may be shared with projects that use no Kundun."""
    # Our own hook script tests the variable too, but that of the pre-commit framework does not.
    is_skipped = os.environ.get("KUNDUN_GUARD") == "off"
    return not is_skipped and project.is_in_use and "guard" not in project.plugins.disabled


def check_commit(host: Host, _: NoParameters) -> CommitVerdict:
    """Check only what can stop a commit."""
    try:
        project = host.project()
        if not is_guarded(project):
            return CommitVerdict([])
        with project.scope(host.caller) as call:
            return CommitVerdict(_staged_violations(project), call.notes)
    except Exception as error:  # pre-commit and Husky stop a commit on any exit code but 0
        return CommitVerdict([], [f"This commit was not checked. {explain(error)}"])


def _staged_violations(project: Project) -> Sequence[Violation]:
    found = verdict_on(project, _changes(project, staged=True), violations_only=True).violations
    # What a merge brings in was judged when it was committed.
    if found and (own := changes_since(project, "MERGE_HEAD", staged=True)) is not None:
        new_to_both = set(verdict_on(project, own, violations_only=True).violations)
        return [violation for violation in found if violation in new_to_both]
    return found


def _changes(project: Project, staged: bool) -> list[FileChange]:
    changes = changes_since(project, staged=staged)
    if changes is None:
        raise project.git.failure()
    return changes
