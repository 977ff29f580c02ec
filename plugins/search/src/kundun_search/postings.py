"""Read the search tables."""

import json
import weakref
from collections.abc import Iterable
from typing import Any

import apsw

Positions = list[list[int]]  # for each term of a query, where it stands among a file's terms
NOTHING = '""'
AMONG = "IN (SELECT value FROM json_each(?))"

_prepared: weakref.WeakSet[apsw.Connection] = weakref.WeakSet()


def any_of(terms: Iterable[str]) -> str:
    """Return an FTS5 query. A term holds no ASCII punctuation, so quotes make it plain text."""
    return " OR ".join(f'"{term}"' for term in terms) or NOTHING


def all_of(terms: Iterable[str]) -> str:
    return " ".join(f'"{term}"' for term in terms) or NOTHING


def phrase_of(terms: Iterable[str]) -> str:
    return f'"{" ".join(terms)}"'


def numbers(db: apsw.Connection, query: str, *values: int | str) -> list[int]:
    """One JSON array crosses into Python several times faster than a row for each number."""
    found: list[int] = json.loads(db.execute(query, values).get)
    return found


def files_with(db: apsw.Connection, table: str, match: str) -> list[int]:
    return numbers(db, f"SELECT json_group_array(rowid) FROM {table}(?)", match)


def positions_in(
    db: apsw.Connection, table: str, match: str, file_ids: list[int]
) -> dict[int, Positions]:
    """Return, for those of the files that match, where each phrase of the query stands."""
    if db not in _prepared:
        db.register_fts5_function("positions", _positions)
        _prepared.add(db)
    # The plus makes this one pass over the terms' lists, not a new search for each file.
    query = f"SELECT rowid, positions({table}) FROM {table}(?) WHERE +rowid {AMONG}"
    return dict(db.execute(query, (match, json.dumps(file_ids))))


def _positions(row: apsw.FTS5ExtensionApi, /, *_: Any) -> Any:
    return apsw.pyobject([row.phrase_column_offsets(n, 0) for n in range(row.phrase_count)])
