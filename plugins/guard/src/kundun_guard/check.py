"""`kundun check` and the pre-commit hook."""

import os
from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, replace

from kundun.api import (
    FileChange,
    Host,
    NoParameters,
    Project,
    Violation,
    changes_since,
    changes_to_review,
    explain,
    limits,
    to_reply,
)
from kundun_contracts.guard import ChangedDefinition, ChangedFile
from kundun_contracts.successors import Successors
from kundun_guard.parameters import CheckParameters
from kundun_guard.results import CommitVerdict, Presentation, Report
from kundun_guard.sarif import sarif_log
from kundun_guard.verdict import verdict_on

TOOL_CHARACTERS = limits.REPLY_CHARACTERS * 3 // 4  # a reply that is cut would lose its last line
FOLLOWED_REMOVALS = 200  # each is compared with the words of every changed file


def check_changes(project: Project, given: CheckParameters) -> Report:
    changes = changes_to_review(project, given.base, staged=given.staged)
    verdict = verdict_on(project, changes)
    extra = {}
    if not changes:
        project.note(_why_empty(given))
    presentation = Presentation(given.format, given.strict)
    with project.scope() as call:
        notes = list(dict.fromkeys(call.notes))
        if given.format == "sarif":
            extra["sarif"] = sarif_log(project, verdict, notes)
        elif given.format == "text" and project.caller.is_mcp and project.caller.wants_text:
            call.notes.clear()  # they would come after the last line
            presentation = presentation._replace(notes=notes, room=TOOL_CHARACTERS)
    if given.detailed:
        extra["remarks"] = to_reply(verdict.remarks())
        extra["changedDefinitions"] = to_reply(list(_definitions(changes)))
        extra["changedFiles"] = to_reply(list(map(_file, changes)))
    verdict = replace(verdict, extra={**verdict.extra, **extra})
    return Report(**asdict(verdict), _presentation=presentation)


def _why_empty(given: CheckParameters) -> str:
    if given.base:
        return f"Nothing has changed since this branch left {given.base}."
    return "Nothing is staged." if given.staged else "There is no uncommitted change."


def _file(change: FileChange) -> ChangedFile:
    was = None if change.old_path == change.path else change.old_path
    return ChangedFile(change.path, change.status, was)


def _definitions(changes: Sequence[FileChange]) -> Iterator[ChangedDefinition]:
    successors, removals = Successors(changes), 0
    for change in changes:
        for symbol, status in change.symbols:
            path, now = change.path, None
            if status == "removed":
                path, removals = change.old_path, removals + 1
                now = successors.of(change, symbol) if removals <= FOLLOWED_REMOVALS else None
            yield ChangedDefinition(
                path, symbol.qualified_name, symbol.kind, symbol.start_line, status, now
            )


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
    staged = changes_to_review(project, None, staged=True)
    found = verdict_on(project, staged, violations_only=True).violations
    # What a merge brings in was judged when it was committed.
    if found and (own := changes_since(project, "MERGE_HEAD", staged=True)) is not None:
        new_to_both = set(verdict_on(project, own, violations_only=True).violations)
        return [violation for violation in found if violation in new_to_both]
    return found
