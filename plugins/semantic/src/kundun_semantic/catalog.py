"""Which summary stands for which chunk, and whether its vector is stored yet.

A vector leads to code only through this table and a file id that the index still has. So a
vector that outlives its code brings nothing back.
"""

import json
from collections.abc import Iterable, Iterator, Set
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import apsw

from kundun.api import DAMAGE, Index, KundunError, Project
from kundun_semantic.summaries import key_of, summaries_of

BUSY_MS = 10_000
AMONG = "IN (SELECT value FROM json_each(?))"
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
DROP TABLE IF EXISTS files;  -- release 0.1's catalog, which is made again from the index
DROP TABLE IF EXISTS summaries;
CREATE TABLE IF NOT EXISTS summarised_files (id INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS chunk_summaries (
    file_id INTEGER NOT NULL,
    chunk_id INTEGER NOT NULL,
    key INTEGER NOT NULL,
    text TEXT NOT NULL,
    is_source INTEGER NOT NULL,
    stored INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (file_id, chunk_id, key)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS summaries_by_key ON chunk_summaries (key);
CREATE INDEX IF NOT EXISTS summaries_in_line ON chunk_summaries (stored, is_source DESC);
"""


class Coverage(NamedTuple):
    done: int
    total: int


@contextmanager
def open_database(project: Project) -> Iterator[apsw.Connection]:
    """Open this plugin's database. It is apart from the index, so that it outlasts a rebuild."""
    path = project.data_path("cache", "vectors.sqlite")
    with closing(apsw.Connection(str(path))) as db:
        db.set_busy_timeout(BUSY_MS)
        db.transaction_mode = "IMMEDIATE"
        try:
            db.execute(SCHEMA).fetchall()
            yield db
        except DAMAGE as error:
            if _is_sound(db):
                raise  # it is the index, which the core rebuilds
            db.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 1)
            db.execute("VACUUM")
            raise KundunError(
                "The stored vectors were damaged, and have been dropped.",
                "Run `kundun embed`.",
                code="store_unavailable",
            ) from error


def forget_summaries(project: Project) -> None:
    """Erase the summaries, which quote code. They are made again, and their vectors stay."""
    if project.data_path("cache", "vectors.sqlite").exists():
        with open_database(project) as db:
            db.execute(
                """
                DELETE FROM summarised_files;
                DELETE FROM chunk_summaries;
                DELETE FROM facts WHERE name = 'index version';
                VACUUM;
                PRAGMA wal_checkpoint(TRUNCATE);
                """
            ).fetchall()


def _is_sound(db: apsw.Connection) -> bool:
    try:
        return bool(db.execute("PRAGMA quick_check(1)").get == "ok")
    except (*DAMAGE, apsw.SQLError):
        return False


def fact(db: apsw.Connection, name: str) -> str | None:
    value: str | None = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).get
    return value


def on_change(db: apsw.Connection, name: str, value: str, sql: str) -> None:
    """Record a fact and, if it was another before, run the SQL that this calls for."""
    if fact(db, name) != value:
        with db:
            if fact(db, name) != value:  # another process may have come first
                db.execute(sql)
                db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))


def column(db: apsw.Connection, query: str, *values: Any) -> set[int]:
    rows: Any = db.execute(query, values)
    return {value for (value,) in rows}


class Catalog:
    def __init__(self, db: apsw.Connection) -> None:
        self._db = db

    def follow(self, index: Index) -> None:
        """Summarise the files that are new, and forget those that are gone."""
        db, version = self._db, repr(index.version)
        if fact(db, "index version") == version:
            return
        with db:
            on_change(
                db,
                "index",
                index.identity,
                "DELETE FROM summarised_files; DELETE FROM chunk_summaries",
            )
            live, known = index.paths().keys(), column(db, "SELECT id FROM summarised_files")
            for file_id in known - live:
                db.execute("DELETE FROM summarised_files WHERE id = ?", (file_id,))
                db.execute("DELETE FROM chunk_summaries WHERE file_id = ?", (file_id,))
            for file in filter(None, map(index.file_by_id, sorted(live - known))):
                db.execute("INSERT INTO summarised_files VALUES (?)", (file.id,))
                db.executemany(
                    "REPLACE INTO chunk_summaries VALUES (?, ?, ?, ?, ?, 0)",
                    [
                        (file.id, chunk_id, key_of("code", text), text, file.role == "source")
                        for chunk_id, text in summaries_of(index, file)
                    ],
                )
            db.execute("REPLACE INTO facts VALUES ('index version', ?)", (version,))

    def reset_unless(self, space: str) -> None:
        """Record the model and store in use. If they changed, no summary counts as stored."""
        on_change(self._db, "space", space, "UPDATE chunk_summaries SET stored = 0")

    def mark_all_unstored(self) -> None:
        self._db.execute("UPDATE chunk_summaries SET stored = 0")

    def coverage(self) -> Coverage:
        return Coverage(
            *self._db.execute("SELECT count(nullif(stored, 0)), count(*) FROM chunk_summaries").get
        )

    def waiting(self, most: int) -> dict[int, str]:
        """Return summaries by key that have no vector yet, those of source files first."""
        query = (
            "SELECT key, text FROM chunk_summaries WHERE stored = 0 ORDER BY is_source DESC LIMIT ?"
        )
        return dict(self._db.execute(query, (most,)))

    def mark_stored(self, keys: Iterable[int]) -> None:
        update = f"UPDATE chunk_summaries SET stored = 1 WHERE key {AMONG}"
        self._db.execute(update, (json.dumps(list(keys)),))

    def keys(self, file_ids: Set[int] | None = None) -> set[int]:
        query = f"SELECT key FROM chunk_summaries WHERE ? OR file_id {AMONG}"
        return column(self._db, query, file_ids is None, json.dumps(list(file_ids or ())))

    def chunks_of(self, key: int) -> set[int]:
        return column(self._db, "SELECT chunk_id FROM chunk_summaries WHERE key = ?", key)
