"""History as other plugins use it."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from kundun.api import Index, Project, keywords_of
from kundun_contracts.history import Activity, CoChange, History
from kundun_history.cochange import activity, co_changes
from kundun_history.log import update_for_command

QUERY_WORDS = 40
SIMILAR_COMMITS = 30


class HistoryService(History):
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _index(self) -> Index:
        update_for_command(self._project, self._project.index)
        return self._project.index

    def changed_with_words(self, text: str) -> Mapping[str, float]:
        query = " OR ".join(f'"{word}"' for word in keywords_of(text)[:QUERY_WORDS]) or '""'
        rows: Any = self._index.db.execute(
            """
            WITH similar AS MATERIALIZED (
                 SELECT rowid AS id, -rank AS score FROM history_words(?) ORDER BY rank LIMIT ?)
            SELECT path, sum(score * score / sqrt(file_count))
              FROM similar JOIN history_commits USING (id) JOIN history_changes ON commit_id = id
             GROUP BY path
            """,
            (query, SIMILAR_COMMITS),
        )
        return dict(rows)

    def co_changes(self, paths: Collection[str]) -> Sequence[CoChange]:
        return co_changes(self._project, paths)

    def activity(self, paths: Collection[str]) -> Mapping[str, Activity]:
        return activity(self._project, paths)
