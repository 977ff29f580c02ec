"""A verdict on the uncommitted or the staged change."""

from collections.abc import Iterator, Sequence

from kundun.api import (
    Check,
    CodeContext,
    FileChange,
    Host,
    KundunError,
    NoParameters,
    Project,
    Reply,
    Span,
    changes_since,
    to_reply,
)
from kundun_guard.parameters import CheckParameters
from kundun_guard.rules import guarding_memories, judged, violations

# No definition has this name, so it brings the memories about a file and not those about its parts.
OUTSIDE_DEFINITIONS = "<top level>"


def check_changes(project: Project, given: CheckParameters) -> Reply:
    changes = _changes(project, given.staged)
    if not changes:
        project.note("Nothing is staged." if given.staged else "There is no uncommitted change.")
    return {
        "filesChecked": len(changes),
        "violations": to_reply(violations(project, changes, staged=given.staged)),
        "relatedMemories": touched_memories(project, changes),
        "danglingReferences": _dangling(project, given.staged) if changes else [],
        "findings": [],
    } | project.gather(Check(changes))


def check_commit(host: Host, _: NoParameters) -> Reply:
    """Only what can stop a commit. Hooks may be shared with projects that have no rules."""
    project = host.project()
    if not project.is_in_use:
        return {"violations": []}
    with project.scope(host.caller) as call:
        changes = _changes(project, staged=True) if guarding_memories(project) else []
        found = violations(project, changes, staged=True)
        # What a merge brings in was judged when it was committed.
        if found and (own := changes_since(project, "MERGE_HEAD", staged=True)) is not None:
            new_to_both = set(violations(project, own, staged=True))
            found = [one for one in found if one in new_to_both]
    return {"violations": to_reply(found), "notes": call.notes}


def _changes(project: Project, staged: bool) -> list[FileChange]:
    changes = changes_since(project, staged=staged)
    if changes is None:
        raise KundunError(
            "A change is measured against git's last commit, and git finds no repository here.",
            "Run `git init`, or see what `git status` says.",
            code="no_repository",
        )
    return judged(project, changes)


def _dangling(project: Project, staged: bool) -> list[Reply]:
    if not project.offers("dangling_references"):
        return []
    found = project.call("dangling_references", staged=staged)
    if found["total"] > len(found["results"]):
        project.note(
            f"These are {len(found['results'])} of {found['total']:,} dangling references."
        )
    return list(found["results"])


def touched_memories(project: Project, changes: Sequence[FileChange]) -> list[Reply]:
    spans = [span for change in changes for span in _spans(change)]
    known = project.gather(CodeContext(spans), only=("memory",)) if spans else {}
    return list(known.get("relatedMemories", []))


def _spans(change: FileChange) -> Iterator[Span]:
    for symbol, status in change.symbols:
        path = change.old_path if status == "removed" else change.path
        yield Span(path, symbol.qualified_name, symbol.first_line, symbol.end_line)
    if not change.symbols:
        yield Span(change.path, OUTSIDE_DEFINITIONS, 1, change.text.count("\n") + 1)
