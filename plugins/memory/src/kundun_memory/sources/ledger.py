"""What earlier imports took in, so that the next one can tell new, edited and removed apart."""

from collections.abc import Iterable
from typing import NamedTuple

import apsw

from kundun.api import Project

REMOVED = ""  # the `original` of a note that has left its source


class Imported(NamedTuple):
    """A row of `imported_items`. An issue has no `uid`, and nothing `stored`."""

    key: str
    file: str
    written_at: float
    original: str
    uid: str = ""
    stored: str = ""


def imported_from(project: Project, source: str) -> dict[str, Imported]:
    if not project.knowledge.path.exists():
        return {}
    query = f"SELECT {', '.join(Imported._fields)} FROM imported_items WHERE source = ?"
    rows = map(Imported._make, project.knowledge.db.execute(query, (source,)))
    return {row.key: row for row in rows}


def imported_times(project: Project, source: str) -> dict[str, float]:
    """Return the time that each file had when it was last imported."""
    return {
        row.file: row.written_at for row in imported_from(project, source).values() if row.original
    }


def record(db: apsw.Connection, source: str, rows: Iterable[Imported]) -> None:
    db.executemany(
        "REPLACE INTO imported_items VALUES (?, ?, ?, ?, ?, ?, ?)", [(source, *row) for row in rows]
    )
