"""What one working session tells the next."""

from typing import Any, NamedTuple

from kundun.api import InvalidArgument, Project, Reply, mask_secrets
from kundun_briefing.markers import Marker, marker_for
from kundun_briefing.parameters import HandoffParameters, HistoryParameters


class Handoff(NamedTuple):
    id: int
    summary: str
    next_steps: str
    marker: Marker

    def reply(self) -> Reply:
        whereabouts = {"branch": self.marker.branch, "client": self.marker.client}
        return {
            "summary": self.summary,
            "nextSteps": self.next_steps,
            "at": self.marker.at,
            **{key: value for key, value in whereabouts.items() if value},
        }


def end_session(project: Project, given: HandoffParameters) -> Reply:
    summary, next_steps = (mask_secrets(text.strip()) for text in (given.summary, given.next_steps))
    if not summary:
        raise InvalidArgument("A hand-off needs a summary.", "Say what was done and what is open.")
    marker = marker_for(project, project.caller)
    with project.knowledge.writing() as db:
        db.execute(
            """
            INSERT INTO handoffs (summary, next_steps, worktree,
                                  created_at, commit_sha, branch, client, session_id)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            """,
            (summary, next_steps, _worktree(project), *marker),
        )
        handoff_id = db.last_insert_rowid()
    project.emit("handoff.created", id=handoff_id)
    return {"id": handoff_id}


def recent_handoffs(project: Project, limit: int) -> list[Handoff]:
    """Return the newest hand-offs. Worktrees share them, and each puts its own first."""
    rows: Any = project.knowledge.db.execute(
        """
        SELECT id, summary, next_steps, created_at, commit_sha, branch, client, session_id
          FROM handoffs ORDER BY worktree = ? DESC, id DESC LIMIT ?
        """,
        (_worktree(project), limit),
    )
    return [Handoff._make((*row[:3], Marker._make(row[3:]))) for row in rows]


def list_handoffs(project: Project, given: HistoryParameters) -> Reply:
    handoffs = [
        {"id": handoff.id, **handoff.reply(), "commit": handoff.marker.commit}
        for handoff in recent_handoffs(project, given.limit)
    ]
    if not handoffs:
        project.note("No hand-off has been recorded yet.")
    return {"count": len(handoffs), "handoffs": handoffs}


def _worktree(project: Project) -> str:
    return project.root.as_uri()
