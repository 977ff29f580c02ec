"""Files that change together."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from kundun.api import Project
from kundun_contracts.history import Activity, CoChange
from kundun_history.log import update

RECENT_COMMITS = 20  # of each file: habits change
FADING = 0.92  # what a file's commit counts for, beside its next one


def co_changes(project: Project, paths: Collection[str]) -> list[CoChange]:
    """Pair each of some files with the others in its latest commits, the most frequent first."""
    index = project.index
    if project.caller.wait_limit != 0:
        update(project, index)
    rows: Any = index.db.execute(
        """
        WITH own AS MATERIALIZED (
             SELECT path, commit_id,
                    row_number() OVER (PARTITION BY path ORDER BY commit_id DESC) AS age
               FROM history_changes WHERE path IN (SELECT value FROM json_each(?)))
        SELECT own.path, other.path, age, file_count
          FROM own JOIN history_changes AS other USING (commit_id)
          JOIN history_commits ON id = commit_id
         WHERE age <= ?
        """,
        (json.dumps(list(paths)), RECENT_COMMITS),
    )
    counts: Counter[tuple[str, str]] = Counter()
    weights: defaultdict[tuple[str, str], float] = defaultdict(float)
    for path, other, age, file_count in rows:
        counts[path, other] += 1
        weights[path, other] += FADING**age / file_count**0.5
    return [
        CoChange(
            other, path, together, counts[path, path], weights[path, other] / weights[path, path]
        )
        for (path, other), together in counts.most_common()
        if other != path
    ]


def activity(project: Project, paths: Collection[str]) -> dict[str, Activity]:
    rows: Any = project.index.db.execute(
        """
        SELECT path, count(*), (SELECT max(id) FROM history_commits) - max(commit_id)
          FROM history_changes WHERE path IN (SELECT value FROM json_each(?)) GROUP BY path
        """,
        (json.dumps(list(paths)),),
    )
    return {path: Activity(commits, age) for path, commits, age in rows}
