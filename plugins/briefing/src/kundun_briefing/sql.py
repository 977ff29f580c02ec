"""Read-only SQL on the knowledge store."""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import apsw

from kundun.api import KundunError, Project, Reply
from kundun_briefing.parameters import QueryParameters

SECONDS = 2.0
VALUE_BYTES = 500_000
RESULT_CHARACTERS = 5_000_000
COLUMNS = 100
PATTERN_BYTES = 500  # one LIKE is one step, which no deadline interrupts
BUSY_MS = 5_000
STEPS_BETWEEN_CHECKS = 50
READING = {apsw.SQLITE_SELECT, apsw.SQLITE_READ, apsw.SQLITE_FUNCTION, apsw.SQLITE_RECURSIVE}
# FTS5 asks for `data_version` on its own behalf.
DESCRIBING = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "data_version"}
TABLES = """
    SELECT t.name AS "table", (SELECT group_concat(name, ', ') FROM pragma_table_info(t.name))
           AS columns
      FROM pragma_table_list AS t
     WHERE t.type IN ('table', 'view', 'virtual') AND t.name NOT LIKE 'sqlite%' ORDER BY 1
"""


def query(project: Project, given: QueryParameters) -> Reply:
    # A connection of its own, so that no limit or authorizer is left on the shared one.
    flags = apsw.SQLITE_OPEN_READONLY
    with closing(apsw.Connection(project.knowledge.db.filename, flags=flags)) as db:
        _confine(db)
        try:
            return _run(project, db, given.sql.strip() or TABLES, given.limit)
        except (apsw.AuthError, apsw.ReadOnlyError):
            problem = "Only reading is allowed.", "Give a SELECT statement."
        except apsw.InterruptError:
            problem = f"The query ran for more than {SECONDS:g} seconds.", "Narrow it."
        except apsw.ExecTraceAbort:
            problem = "There is more than one statement.", "Give them one at a time."
        except (
            apsw.SQLError,
            apsw.TooBigError,
            apsw.BindingsError,
            apsw.MismatchError,
            UnicodeDecodeError,
        ) as error:
            problem = f"The query failed: {error}.", "Without SQL, `query` lists the tables."
    raise KundunError(*problem, code="bad_query")


def _confine(db: apsw.Connection) -> None:
    deadline = time.monotonic() + SECONDS
    db.set_busy_timeout(BUSY_MS)
    db.limit(apsw.SQLITE_LIMIT_LENGTH, VALUE_BYTES)
    db.limit(apsw.SQLITE_LIMIT_COLUMN, COLUMNS)
    db.limit(apsw.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, PATTERN_BYTES)
    db.set_progress_handler(lambda: time.monotonic() > deadline, STEPS_BETWEEN_CHECKS)
    db.authorizer = _authorize


def _authorize(action: int, name: str | None, *_: str | None) -> int:
    describes = action == apsw.SQLITE_PRAGMA and (name or "").lower() in DESCRIBING
    return apsw.SQLITE_OK if action in READING or describes else apsw.SQLITE_DENY


def _run(project: Project, db: apsw.Connection, sql: str, limit: int) -> Reply:
    statements: list[list[str]] = []

    def only_the_first(cursor: apsw.Cursor, *_: object) -> bool:
        if cursor.has_vdbe:  # a trailing comment has none
            statements.append([name for name, _ in cursor.get_description()])
        return len(statements) <= 1

    db.exec_trace = only_the_first
    rows = list(_bounded(project, db.execute(sql), limit))
    return {"count": len(rows), "columns": statements[0] if statements else [], "rows": rows}


def _bounded(project: Project, cursor: apsw.Cursor, limit: int) -> Iterator[list[Any]]:
    size = 0
    for number, row in enumerate(cursor):
        if number == limit or size > RESULT_CHARACTERS:
            project.note(f"There are more than these {number:,} rows. Use LIMIT and OFFSET.")
            return
        size += len(str(row))
        yield [_as_json(value) for value in row]


def _as_json(value: object) -> object:
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and math.isinf(value) else value
