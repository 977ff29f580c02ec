"""What one working session tells the next."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from kundun.api import InvalidArgument, Project, Reply, Restore, Result
from kundun_briefing.markers import Marker, marker_for
from kundun_briefing.parameters import HandoffParameters, HistoryParameters
from kundun_briefing.worktrees import CurrentWorktree, Worktree

KEPT_BRIEFINGS = 100
COLUMNS = """summary, next_steps, briefed_at, worktree, worktree_id,
             created_at, commit_sha, branch, client, session_id"""
INSERT = f"INSERT INTO handoffs ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


class Handoff(NamedTuple):
    """Its author had seen the hand-offs from before `briefed_at`. Its text is read when told."""

    id: int
    briefed_at: str
    worktree: Worktree
    marker: Marker


class Handoffs:
    """The hand-offs of this worktree and of the others, each newest first."""

    def __init__(self, project: Project) -> None:
        self._db = project.knowledge.db
        self._here = CurrentWorktree(project)
        self.own: list[Handoff] = []
        self.foreign: list[Handoff] = []
        rows: Any = self._db.execute(
            """
            SELECT id, briefed_at, worktree, worktree_id,
                   created_at, commit_sha, branch, client, session_id
              FROM handoffs ORDER BY created_at DESC, id DESC
            """
        ).fetchall()
        for id, briefed_at, uri, worktree_id, *marker in rows:
            handoff = Handoff(id, briefed_at, Worktree(uri, worktree_id), Marker(*marker))
            (self.own if self._is_own(handoff) else self.foreign).append(handoff)

    def _is_own(self, handoff: Handoff) -> bool:
        return self._here.is_same(handoff.worktree, handoff.marker)

    def current(self) -> list[Handoff]:
        """Return this worktree's hand-offs that no later one replaces."""
        return _not_replaced(self.own)

    def current_elsewhere(self) -> list[Handoff]:
        """Return the last hand-off of each other worktree."""
        last: dict[str, Handoff] = {}
        for handoff in self.foreign:
            last.setdefault(handoff.worktree.uri, handoff)
        return list(last.values())

    def reply(self, handoff: Handoff) -> Reply:
        query = "SELECT summary, next_steps FROM handoffs WHERE id = ?"
        summary, next_steps = self._db.execute(query, (handoff.id,)).get
        place = {}
        if not self._is_own(handoff):
            is_removed = self._here.is_removed(handoff.worktree)
            label = "removedWorktree" if is_removed else "otherWorktree"
            place[label] = str(handoff.worktree.folder)
        details = {"branch": handoff.marker.branch, "client": handoff.marker.client}
        return {
            **place,  # first, so that nobody reads the summary as this worktree's
            "summary": summary,
            "nextSteps": next_steps,
            "at": handoff.marker.at,
            **{key: value for key, value in details.items() if value},
        }

    def authors(self) -> set[str]:
        """Return the sessions that have written one here."""
        return {session for handoff in self.own if (session := handoff.marker.session_id)}


def _not_replaced(newest_first: Iterable[Handoff]) -> list[Handoff]:
    """A hand-off replaces those that its author wrote or had seen, and never a parallel one."""
    kept, seen_before, authors = [], "", set[str]()
    for handoff in newest_first:
        author = handoff.marker.session_id
        if handoff.marker.at >= seen_before and author not in authors:
            kept.append(handoff)
        seen_before = max(seen_before, handoff.briefed_at)
        if author:
            authors.add(author)
    return kept


def record_briefing(project: Project) -> None:
    """Note that the caller is told the hand-offs. Hooks and commands have no session."""
    if project.caller.transport != "http":  # a dashboard is no conversation
        project.activity.record(
            """
            REPLACE INTO briefings (session_id, at) VALUES (coalesce(?, ''), ?);
            DELETE FROM briefings WHERE session_id NOT IN
                (SELECT session_id FROM briefings ORDER BY at DESC LIMIT ?);
            """,
            (project.caller.session_id, project.timestamp(), KEPT_BRIEFINGS),
        )


def _briefed_at(project: Project) -> str:
    query = "SELECT coalesce(max(at), '') FROM briefings WHERE session_id IN ('', ?)"
    return str(project.activity.db.execute(query, (project.caller.session_id,)).get)


def end_session(project: Project, given: HandoffParameters) -> Reply:
    summary, next_steps = given.summary.strip(), given.next_steps.strip()
    if not summary:
        raise InvalidArgument("A hand-off needs a summary.", "Say what was done and what is open.")
    worktree, briefed_at = CurrentWorktree(project).worktree, _briefed_at(project)
    marker = marker_for(project, project.caller)
    with project.knowledge.writing() as db:
        db.execute(INSERT, (summary, next_steps, briefed_at, *worktree, *marker))
        handoff_id = db.last_insert_rowid()
    project.emit("handoff.created", id=handoff_id)
    return {"id": handoff_id}


def restore_handoffs(project: Project, request: Restore) -> Result:
    rows = request.source.execute(f"SELECT {COLUMNS} FROM handoffs ORDER BY id").fetchall()
    with project.knowledge.writing() as db:
        present = set(db.execute(f"SELECT {COLUMNS} FROM handoffs"))
        db.executemany(INSERT, [row for row in rows if row not in present])
    return Result()


def list_handoffs(project: Project, given: HistoryParameters) -> Reply:
    stored = Handoffs(project)
    handoffs = [
        {"id": handoff.id, **stored.reply(handoff), "commit": handoff.marker.commit}
        for handoff in [*stored.own, *stored.foreign][: given.limit]
    ]
    if not handoffs:
        project.note("No hand-off has been recorded yet.")
    return {"count": len(handoffs), "handoffs": handoffs}
