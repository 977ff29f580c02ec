"""A verdict on the uncommitted or the staged change."""

import os
from collections.abc import Iterator, Sequence

import msgspec

from kundun.api import (
    Check,
    CheckResult,
    FileChange,
    Host,
    MemorySummary,
    NoParameters,
    Project,
    Span,
    changes_since,
    merge,
)
from kundun_contracts.memories import OUTSIDE_DEFINITIONS, Memories
from kundun_guard.parameters import CheckParameters
from kundun_guard.results import CommitVerdict, Verdict
from kundun_guard.rules import guarding_memories, judged, violations


def check_changes(project: Project, given: CheckParameters) -> Verdict:
    changes = _changes(project, given.staged)
    if not changes:
        project.note("Nothing is staged." if given.staged else "There is no uncommitted change.")
    own = CheckResult(
        violations=violations(project, changes),
        related_memories=touched_memories(project, changes),
    )
    result = merge(own, project.ask(Check(changes)))
    return Verdict(files_checked=len(changes), **msgspec.structs.asdict(result))


def is_guarded(project: Project) -> bool:
    """Return whether git hooks should act. They may be shared with projects that use no Kundun."""
    # Our own hook script tests the variable too, but that of the pre-commit framework does not.
    is_skipped = os.environ.get("KUNDUN_GUARD") == "off"
    return not is_skipped and project.is_in_use and "guard" not in project.plugins.disabled


def check_commit(host: Host, _: NoParameters) -> CommitVerdict:
    """Check only what can stop a commit."""
    project = host.project()
    if not is_guarded(project):
        return CommitVerdict([])
    with project.scope(host.caller) as call:
        changes = _changes(project, staged=True) if guarding_memories(project) else []
        found = violations(project, changes)
        # What a merge brings in was judged when it was committed.
        if found and (own := changes_since(project, "MERGE_HEAD", staged=True)) is not None:
            new_to_both = set(violations(project, own))
            found = [violation for violation in found if violation in new_to_both]
    return CommitVerdict(found, call.notes)


def _changes(project: Project, staged: bool) -> list[FileChange]:
    changes = changes_since(project, staged=staged)
    if changes is None:
        raise project.git.failure()
    return judged(project, changes)


def touched_memories(project: Project, changes: Sequence[FileChange]) -> Sequence[MemorySummary]:
    spans = [span for change in changes for span in _spans(change)]
    memories = project.service(Memories)
    return memories.about(spans) if memories and spans else []


def _spans(change: FileChange) -> Iterator[Span]:
    for symbol, status in change.symbols:
        path = change.old_path if status == "removed" else change.path
        yield Span(path, symbol.qualified_name, symbol.first_line, symbol.end_line)
    if not change.symbols:
        yield Span(change.path, OUTSIDE_DEFINITIONS, 1, change.text.count("\n") + 1)
