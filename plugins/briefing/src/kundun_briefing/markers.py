"""Where each MCP client was last seen. Written as it works, so that one outlives a kill."""

from datetime import datetime, timedelta
from typing import NamedTuple

from kundun.api import Caller, Project, mask_secrets

KEPT_MARKERS = 20
# Renewing a marker runs git, which would double the time of a warm call.
RENEW_AFTER = timedelta(seconds=15)


class Marker(NamedTuple):
    """A moment in the work, and where the repository stood then."""

    at: str
    commit: str | None
    branch: str | None
    client: str | None
    session_id: str | None


def marker_for(project: Project, caller: Caller) -> Marker:
    git = project.git
    client = caller.client_name and mask_secrets(caller.client_name)
    return Marker(project.timestamp(), git.head(), git.branch(), client, caller.session_id)


class Markers:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._due: dict[str | None, datetime] = {}

    def keep(self, caller: Caller, *, leaving: bool) -> None:
        now = self._project.now()
        if not leaving and now < self._due.get(caller.session_id, now):
            return
        self._due[caller.session_id] = now + RENEW_AFTER
        if leaving:
            self._due.pop(caller.session_id, None)
        self._project.activity.record(
            """
            REPLACE INTO session_markers (seen_at, commit_sha, branch, client, session_id)
            VALUES (?, ?, ?, ?, coalesce(?, ''));
            DELETE FROM session_markers WHERE session_id NOT IN
                (SELECT session_id FROM session_markers ORDER BY seen_at DESC LIMIT ?);
            """,
            (*marker_for(self._project, caller), KEPT_MARKERS),
        )


def markers_after(project: Project, at: str) -> list[Marker]:
    """Return the markers of the clients that were seen after a time, the latest first."""
    rows = project.activity.db.execute(
        """
        SELECT seen_at, commit_sha, branch, client, session_id FROM session_markers
         WHERE seen_at > ? ORDER BY seen_at DESC
        """,
        (at,),
    )
    return list(map(Marker._make, rows))
