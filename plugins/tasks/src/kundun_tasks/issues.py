"""Another tool's issues as tasks."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import attrs

from kundun.api import Project, Reply, mask_secrets, structure_arguments
from kundun_contracts.sources import Issue
from kundun_contracts.tasks import ImportCounts
from kundun_tasks.records import Record, checked_time, exported, import_tasks
from kundun_tasks.writing import clean_title


def record_of(source: str, issue: Issue) -> Record:
    """Return an issue as a record that keeps to every limit. Raises KundunError."""

    def uid(key: str) -> str:
        return hashlib.sha256(f"{source}:{key}".encode()).hexdigest()[:32]

    times = {
        name: checked_time(text)
        for name in ("created_at", "updated_at", "completed_at")
        if (text := getattr(issue, name))
    }
    notes = [
        {"at": checked_time(comment.at), "text": comment.text, "by": mask_secrets(comment.by or "")}
        for comment in issue.comments
    ]
    fields = {
        "uid": uid(issue.key),
        "title": clean_title(issue.title),
        "description": issue.description,
        "status": "archived" if issue.is_deleted else issue.status,
        "priority": issue.priority,
        "related_files": list(issue.related_files),
        "blocked_by": list(map(uid, issue.blocked_by)),
        "parent": issue.parent and uid(issue.parent),
        "notes": notes,
    }
    return structure_arguments(Record, fields | times, local=True)


def adopt_issues(project: Project, source: str, issues: Sequence[Issue]) -> ImportCounts:
    stored = exported(project.knowledge.db)
    records = {}
    for issue in issues:
        record = record_of(source, issue)
        if record.uid in stored:
            record = _with_local_parts(record, stored[record.uid])
        records[record.uid] = record
    _break_cycles(project, records, stored)
    labelled = {issue.key: record for issue, record in zip(issues, records.values(), strict=True)}
    return import_tasks(project, labelled)


def _with_local_parts(record: Record, stored: Reply) -> Record:
    """Keep what was added to the task here, of which the other tool knows nothing."""
    return attrs.evolve(
        record,
        related_files=(*stored.get("relatedFiles", ()), *record.related_files),
        related_memories=tuple(map(str, stored.get("relatedMemories", ()))),
        claimed_by=stored.get("claimedBy") if record.status == "in_progress" else None,
    )


def _break_cycles(
    project: Project, records: dict[str, Record], stored: Mapping[str, Reply]
) -> None:
    """Drop a link from each cycle, since one cycle would keep every issue out."""
    blockers = {uid: task.get("blockedBy", ()) for uid, task in stored.items()}
    blockers |= {uid: record.blocked_by for uid, record in records.items()}
    parents = {uid: [task.get("parent") or ""] for uid, task in stored.items()}
    parents |= {uid: [record.parent or ""] for uid, record in records.items()}
    for uid, blocker in _links_to_drop(blockers, records.__contains__):
        kept = tuple(other for other in records[uid].blocked_by if other != blocker)
        records[uid] = attrs.evolve(records[uid], blocked_by=kept)
        project.note(f"`{records[uid].title}` is without a blocker that would make a cycle.")
    for uid, _ in _links_to_drop(parents, records.__contains__):
        records[uid] = attrs.evolve(records[uid], parent=None)
        project.note(f"`{records[uid].title}` is without a parent that would make a cycle.")


def _links_to_drop(
    links: Mapping[str, Iterable[str]], may_change: Callable[[str], bool]
) -> Iterator[tuple[str, str]]:
    graph = {uid: list(dict.fromkeys(others)) for uid, others in links.items()}
    while True:
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            cycle = error.args[1]  # each is linked to by the next
            other, uid = next(pair for pair in pairwise(cycle) if may_change(pair[1]))
            graph[uid].remove(other)
            yield uid, other
        else:
            return
