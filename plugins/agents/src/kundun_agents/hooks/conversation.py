"""What is kept about a conversation between its events, in the activity store."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from math import inf
from typing import Any, NamedTuple

from kundun.api import FileChange, Project, changes_since, checkouts_of, timestamp
from kundun_agents.hooks.authorship import Origin, origin_of
from kundun_agents.hooks.events import HookEvent
from kundun_agents.hooks.own_lines import Baseline, own_changes

KEPT = timedelta(days=14)
MOST_BASELINE_FILES = 200
# A file's time may be rounded down: to the kernel's tick, or on some file systems to 2 seconds.
TICK_SECONDS = 0.02
COARSE_TICK_SECONDS = 2


class Start(NamedTuple):
    """When a conversation began, and the times of its latest turn and summary."""

    at: str
    turn_at: str
    summary_at: str | None


class Conversation:
    def __init__(self, project: Project, event: HookEvent) -> None:
        self.project = project
        self._store = project.activity
        self.id = event.conversation
        self._agent = event.agent

    def _rows(self, query: str) -> list[Any]:
        return self._store.db.execute(query, {"id": self.id, "agent": self._agent}).fetchall()

    def _record(self, sql: str, **values: object) -> None:
        if self.id:
            own = {"id": self.id, "agent": self._agent, "now": self.project.timestamp()}
            self._store.record(sql, own | values)

    # Its course

    @property
    def start(self) -> Start | None:
        """None before its first event, and after its end."""
        query = """
            SELECT started_at, turn_at, summary_at FROM hook_conversations
             WHERE id = :id AND is_open
        """
        return next(map(Start._make, self._rows(query)), None)

    def is_first(self) -> bool:
        return not self._rows("SELECT 1 FROM hook_conversations LIMIT 1")

    def begin(self) -> None:
        """Note how the files stand, unless that was done at an earlier event."""
        if self.start or not self.id:
            return
        project = self.project
        origins = {checkout.prefix: origin_of(checkout) for checkout in checkouts_of(project)}
        # Which files a closed conversation edited still matters to those that ran beside it.
        self._record(
            """
            INSERT INTO hook_conversations (id, started_at, origins, turn_at)
            VALUES (:id, :now, :origins, :now)
                ON CONFLICT DO UPDATE
               SET started_at = :now, origins = :origins, turn_at = :now, is_open = 1;
            DELETE FROM hook_conversations WHERE turn_at < :cutoff;
            DELETE FROM hook_files WHERE conversation = :id OR NOT is_edited AND conversation IN
                   (SELECT id FROM hook_conversations WHERE NOT is_open);
            UPDATE hook_files SET text = NULL, is_known = 0 WHERE is_known AND conversation IN
                   (SELECT id FROM hook_conversations WHERE NOT is_open)
            """,
            origins=json.dumps(origins),
            cutoff=timestamp(project.now() - KEPT),
        )
        uncommitted = [(change.old_path, change.path) for change in changes_since(project) or ()]
        self._keep_baselines(dict.fromkeys(path for pair in uncommitted for path in pair), {})

    def follow(self, elsewhere: "Conversation") -> None:
        """Begin as of its start in another worktree, if this one was made since.

        All work in so new a worktree is its own, even if no hook saw it.
        """
        start, marker = elsewhere.start, self.project.root / ".git"
        if start and marker.is_file() and _written_at(self.project, ".git") >= _seconds(start.at):
            stashes = next(iter(elsewhere._origins().values()), Origin(None, None, ())).stashes
            self._record(
                """
                INSERT OR IGNORE INTO hook_conversations (id, started_at, origins, turn_at)
                VALUES (:id, :at, :origins, :at)
                """,
                at=start.at,
                origins=json.dumps({"": Origin(None, None, stashes)}),
            )

    def begin_turn(self) -> None:
        self.begin()
        self._record("UPDATE hook_conversations SET turn_at = :now WHERE id = :id")

    def summarise(self, summary: str) -> None:
        self._record(
            "UPDATE hook_conversations SET summary = :summary, summary_at = :now WHERE id = :id",
            summary=summary,
        )

    def keep_last_message(self, message: str) -> None:
        self._record(
            "UPDATE hook_conversations SET last_message = :message WHERE id = :id", message=message
        )

    def close(self) -> None:
        """Mark it as ended. If it is resumed, it starts afresh.

        Its summary dates from now, since only conversations that start later are told of it.
        """
        self._record("UPDATE hook_conversations SET is_open = 0, summary_at = :now WHERE id = :id")

    # What each of its agents was told

    def told(self) -> set[str]:
        query = "SELECT item FROM hook_told WHERE conversation = :id AND agent = :agent"
        return {item for (item,) in self._rows(query)}

    def tell(self, items: Iterable[str]) -> None:
        if items := list(items):
            self._record(
                "INSERT OR IGNORE INTO hook_told SELECT :id, :agent, value FROM json_each(:items)",
                items=json.dumps(items),
            )

    def forget(self, item: str) -> None:
        self._record(
            "DELETE FROM hook_told WHERE conversation = :id AND agent = :agent AND item = :item",
            item=item,
        )

    def forget_notes(self) -> None:
        """Have memories and documents told again, after the agent has lost them."""
        self._record(
            """
            DELETE FROM hook_told
             WHERE conversation = :id AND agent = :agent AND item NOT LIKE 'stop %'
            """
        )

    # What it changed

    def will_edit(self, paths: Iterable[str]) -> None:
        paths = list(paths)
        first_edits = [path for path in paths if not self._has_baseline(path)]
        self._keep_baselines(first_edits, self._written_by_shell(first_edits))
        self._record(
            """
            UPDATE hook_files SET is_edited = 1
             WHERE conversation = :id AND path IN (SELECT value FROM json_each(:paths))
            """,
            paths=json.dumps(paths),
        )

    def _has_baseline(self, path: str) -> bool:
        query = "SELECT is_known FROM hook_files WHERE conversation = ? AND path = ?"
        return bool(self._store.db.execute(query, (self.id, path)).get)

    def _written_by_shell(self, paths: Sequence[str]) -> dict[str, Baseline]:
        """Return the earlier texts of those files that this turn has changed unannounced."""
        project, start = self.project, self.start
        since = _seconds(start.turn_at) if start else inf
        written = {path for path in paths if since <= _written_at(project, path) < inf}
        return {
            change.path: Baseline(None if change.status == "added" else change.old_text, True)
            for change in (own_changes(project, self._origins(), {}) if written else ())
            if change.path in written and project.index.file(change.path)
        }

    def _keep_baselines(self, paths: Iterable[str], earlier: Mapping[str, Baseline]) -> None:
        """Texts come from the index, which masks secrets and leaves sensitive files out."""
        project, baselines = self.project, {}
        for count, path in enumerate(paths):
            file = project.index.file(path) if count < MOST_BASELINE_FILES else None
            is_absent = not os.path.lexists(project.root / path)
            baselines[path] = Baseline(file and project.index.text(file), bool(file) or is_absent)
        if baselines:
            self._record(
                """
                REPLACE INTO hook_files (conversation, path, text, is_known)
                SELECT :id, key, value ->> 0, value ->> 1 FROM json_each(:baselines)
                """,
                baselines=json.dumps({**baselines, **earlier}),
            )

    def changes(self, start: Start) -> list[FileChange]:
        """Return how the files differ from its start.

        A file that only another conversation has edited is that one's.
        """
        query = "SELECT path, text, is_known FROM hook_files WHERE conversation = :id"
        baselines = {path: Baseline(text, known) for path, text, known in self._rows(query)}
        theirs = self._rows(
            """
            SELECT path FROM hook_files WHERE is_edited AND conversation IN
                   (SELECT id FROM hook_conversations WHERE turn_at >=
                           (SELECT started_at FROM hook_conversations WHERE id = :id))
            EXCEPT SELECT path FROM hook_files WHERE is_edited AND conversation = :id
            """
        )
        foreign = {path for (path,) in theirs}
        changes = own_changes(self.project, self._origins(), baselines)
        own = [change for change in changes if change.path not in foreign]
        return written_since(self.project, own, start.at)

    def _origins(self) -> dict[str, Origin]:
        [(origins,)] = self._rows("SELECT origins FROM hook_conversations WHERE id = :id")
        return {prefix: Origin(*fields) for prefix, fields in json.loads(origins).items()}


def written_since(project: Project, changes: Iterable[FileChange], since: str) -> list[FileChange]:
    earliest = _seconds(since)
    return [change for change in changes if _written_at(project, change.path) >= earliest]


def _seconds(at: str) -> float:
    return datetime.fromisoformat(at).timestamp()


def _written_at(project: Project, path: str) -> float:
    """Return the latest time at which a file may have been written. A removal counts as new."""
    try:
        status = (project.root / path).lstat()
    except OSError:
        return inf
    at = max(status.st_mtime, status.st_ctime)
    return at + (COARSE_TICK_SECONDS if at.is_integer() else TICK_SECONDS)
