"""Costly results that plugins keep in the index, so that the next process has them too."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import apsw

from kundun.index.schema import read_meta
from kundun.store.database import Store, wait_for_locks
from kundun.values.errors import KundunError
from kundun.values.places import File

WAIT_MS = 20  # for a scan's lock. Whoever misses the results computes them again.
# The first write makes the tables, so a scan pays nothing for them.
TABLES = """
CREATE TABLE IF NOT EXISTS caches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    version TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS cache_entries (
    cache_id INTEGER NOT NULL REFERENCES caches ON DELETE CASCADE,
    key TEXT NOT NULL,
    file_id INTEGER REFERENCES files ON DELETE CASCADE,
    value BLOB NOT NULL,
    UNIQUE (cache_id, key)
);
CREATE INDEX IF NOT EXISTS cache_entries_by_file ON cache_entries (file_id);
"""


class Unsaved(NamedTuple):
    file_id: int | None
    compressed: bytes


class DiskCache:
    """Bytes by key. Writing under another `version` empties it, and an entry goes with its file.

    Anything may be missing: a damaged entry is, and so is one whose write would have had to wait.
    """

    def __init__(self, db: apsw.Connection, name: str, version: str) -> None:
        self._db = db
        self._name = name
        self._version = version
        self._id: int | None = None
        self.unsaved: dict[str, Unsaved] = {}
        with suppress(apsw.SQLError):  # no tables yet
            self._id = self._stored_id(db)

    def get(self, key: str, file: File | None = None) -> bytes | None:
        with suppress(zlib.error, TypeError):  # the checksum finds damage that SQLite misses
            if value := self._compressed(_key_of(key, file)):
                return zlib.decompress(value)
        return None

    def _compressed(self, key: str) -> bytes | None:
        if key in self.unsaved:
            return self.unsaved[key].compressed
        query = "SELECT value FROM cache_entries WHERE cache_id = ? AND key = ?"
        return self._db.execute(query, (self._id, key)).get if self._id else None

    def put(self, key: str, value: bytes, file: File | None = None) -> None:
        """Have an entry written as the call ends."""
        compressed = zlib.compress(value, 1)
        self.unsaved[_key_of(key, file)] = Unsaved(file.id if file else None, compressed)

    def _stored_id(self, db: apsw.Connection) -> int | None:
        query = "SELECT id FROM caches WHERE name = ? AND version = ?"
        found: int | None = db.execute(query, (self._name, self._version)).get
        return found

    def write(self, db: apsw.Connection) -> None:
        """Insert the unsaved entries, except those of files that have changed since."""
        if (cache_id := self._stored_id(db)) is None:
            db.execute("DELETE FROM caches WHERE name = ?", (self._name,))
            db.execute("INSERT INTO caches VALUES (NULL, ?, ?)", (self._name, self._version))
            cache_id = db.last_insert_rowid()
        db.executemany(
            """REPLACE INTO cache_entries SELECT ?1, ?2, ?3, ?4
                WHERE ?3 ISNULL OR EXISTS (SELECT 1 FROM files WHERE id = ?3)""",
            [(cache_id, key, *entry) for key, entry in self.unsaved.items()],
        )


def _key_of(key: str, file: File | None) -> str:
    return ascii((file.id, key) if file else key)  # a name that a user typed may not be UTF-8


def forget_joined(db: apsw.Connection) -> None:
    """Delete the entries of no one file, which may hold something of any."""
    with suppress(apsw.SQLError):  # no tables yet
        db.execute("DELETE FROM cache_entries WHERE file_id ISNULL")


def save(caches: Sequence[DiskCache], writer: Store, identity: str) -> None:
    """Write what some caches were given, if that is possible now. It never fails a call."""
    if not any(cache.unsaved for cache in caches):
        return
    with suppress(apsw.Error, OSError, KundunError):
        db = writer.db
        usual_ms = db.pragma("busy_timeout")
        wait_for_locks(db, WAIT_MS)
        try:
            with db:
                if read_meta(db).get("identity") == identity:  # a rebuilt index reuses file ids
                    db.execute(TABLES).fetchall()
                    for cache in caches:
                        if cache.unsaved:
                            cache.write(db)
        finally:
            wait_for_locks(db, usual_ms)
