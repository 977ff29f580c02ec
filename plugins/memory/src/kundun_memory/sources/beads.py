"""The export of beads: issues, and the memories of `bd remember`."""

from collections.abc import Iterator

from msgspec import Struct, field

from kundun.api import KundunError
from kundun_contracts.sources import Comment, Issue, Note, SourceFile, Unreadable
from kundun_memory.dates import moment
from kundun_memory.sources.json_lines import rows_in

STATUSES = {
    "open": "pending",
    "in_progress": "in_progress",
    "hooked": "in_progress",
    "closed": "completed",
}
HELD = "blocked"  # beads offers an issue of no other status as work, a team's own included
PRIORITIES = ("critical", "high", "medium", "low")
BLOCKING = ("blocks", "waits-for", "conditional-blocks")


class Dependency(Struct):
    depends_on_id: str
    type: str = "blocks"

    def __post_init__(self) -> None:
        self.type = self.type.strip().lower()


class Remark(Struct):
    text: str = ""
    author: str | None = None
    created_at: str = ""


class Row(Struct):
    kind: str = field(default="issue", name="_type")
    key: str = ""
    value: str = ""
    id: str = ""
    title: str = ""
    description: str = ""
    design: str = ""
    acceptance_criteria: str = ""
    notes: str = ""
    close_reason: str = ""
    status: str = "open"
    priority: int = 0  # some versions leave a zero out
    issue_type: str = ""
    assignee: str = ""
    labels: list[str] = []
    comments: list[Remark] = []
    dependencies: list[Dependency] = []
    created_at: str = ""
    updated_at: str = ""
    closed_at: str = ""


def read(file: SourceFile) -> Iterator[Note | Issue | Unreadable]:
    issues: dict[str, Issue] = {}
    for found in rows_in(file.text, Row):
        if isinstance(found, Unreadable):
            yield found
            continue
        line, row = found
        if row.kind == "memory" and row.key:
            yield Note(f"memory {row.key}", row.key, row.value, line=line)
        elif not row.id:
            yield Unreadable(line, "It is no issue with an `id`, and no memory with a `key`.")
        else:
            try:
                issue = _issue(row, line)
            except KundunError as error:
                yield Unreadable(line, str(error))
                continue
            # A merge may leave two versions of an issue.
            if issue.updated_at >= issues.get(row.id, issue).updated_at:
                issues[row.id] = issue
    yield from issues.values()


def _issue(row: Row, line: int) -> Issue:
    status = row.status.strip().lower().replace("-", "_") or "open"
    created, updated, closed = (
        text and moment(text) for text in (row.created_at, row.updated_at, row.closed_at)
    )
    links = [(link.type, link.depends_on_id) for link in row.dependencies]
    return Issue(
        key=row.id,
        title=row.title.strip() or row.id,
        description=_description(row, status),
        status=STATUSES.get(status, HELD),
        priority=PRIORITIES[max(0, min(row.priority, len(PRIORITIES) - 1))],
        parent=next((other for kind, other in links if kind == "parent-child"), None),
        blocked_by=[other for kind, other in links if kind in BLOCKING],
        comments=[
            Comment(
                moment(remark.created_at or created or "1970-01-01"), remark.text, remark.author
            )
            for remark in row.comments
            if remark.text.strip()
        ],
        created_at=created,
        updated_at=updated,
        completed_at=(closed or updated) if status == "closed" else "",
        is_deleted=status == "tombstone",
        line=line,
    )


def _description(row: Row, status: str) -> str:
    """Return the description, followed by whatever a task has no field for."""
    others = (link for link in row.dependencies if link.type not in (*BLOCKING, "parent-child"))
    parts = {
        "Design": row.design,
        "Acceptance criteria": row.acceptance_criteria,
        "Notes": row.notes,
        "Closed because": row.close_reason,
        "Type": "" if row.issue_type == "task" else row.issue_type,
        "Status": "" if status in (*STATUSES, HELD) else status,
        "Assignee": row.assignee,
        "Labels": ", ".join(row.labels),
        "Links": ", ".join(f"{link.type} {link.depends_on_id}" for link in others),
    }
    labelled = (f"{label}: {text.strip()}" for label, text in parts.items() if text.strip())
    return "\n\n".join(filter(None, (row.description.strip(), *labelled)))
