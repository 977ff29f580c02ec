"""Files that change together."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from kundun.api import Check, CheckResult, Omission, Project, Record
from kundun_history.log import update

RECENT_COMMITS = 20  # of each file: habits change
FEWEST_TOGETHER = 5
NEARLY_ALWAYS = 0.85
LISTED = 10


class CoChange(Record, frozen=True):
    """A file that was in `together` of the latest `commits` of the file `changed`."""

    relative_path: str
    changed: str
    together: int
    commits: int


def co_changes(project: Project, paths: Collection[str]) -> Iterator[CoChange]:
    """Yield each other file that changed with any of some files, and is still there."""
    index = project.index
    if project.caller.wait_limit != 0:
        update(project, index)
    rows: Any = index.db.execute(
        """
        WITH own AS MATERIALIZED (
             SELECT path, commit_id,
                    row_number() OVER (PARTITION BY path ORDER BY commit_id DESC) AS age
               FROM history_changes WHERE path IN (SELECT value FROM json_each(?)))
        SELECT own.path, other.path FROM own JOIN history_changes AS other USING (commit_id)
         WHERE age <= ?
        """,
        (json.dumps(list(paths)), RECENT_COMMITS),
    )
    counts = Counter(rows)
    for (path, other), together in counts.most_common():
        if together > 1 and other not in paths and index.file(other):
            yield CoChange(other, path, together, counts[path, path])


def check(project: Project, request: Check) -> CheckResult:
    """Name the files that a change leaves alone, though they nearly always change with it."""
    if request.violations_only:
        return CheckResult()
    paths = {path for change in request.changes for path in (change.old_path, change.path)}
    forgotten: dict[str, CoChange] = {}
    for other in co_changes(project, paths) if paths else ():
        if other.together >= max(FEWEST_TOGETHER, NEARLY_ALWAYS * other.commits):
            forgotten.setdefault(other.relative_path, other)
    if (more := len(forgotten) - LISTED) > 0:
        project.note(f"{more} more files usually change with these.")
    return CheckResult(
        usually_changed_too=[
            Omission(
                relative_path=other.relative_path,
                reason=f"changed with {other.changed} in {other.together} of "
                f"{other.commits} commits",
            )
            for other in list(forgotten.values())[:LISTED]
        ]
    )
