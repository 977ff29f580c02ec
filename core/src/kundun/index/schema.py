"""The index's tables.

A file gets a new id whenever its content changes, so whatever is cached under an id is never
stale. The ids of its chunks and symbols are `file id << ORDINAL_BITS | position`.
"""

from collections.abc import Mapping
from typing import Any

import apsw

INDEX_FORMAT = 4
ORDINAL_BITS = 16
MAX_ORDINALS = 1 << ORDINAL_BITS
PARSER_MISSING = "Its parser cannot be loaded."  # how `files.error` then starts

SCHEMA = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    relative_path TEXT NOT NULL UNIQUE,
    language TEXT,
    role TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    line_count INTEGER NOT NULL,
    importance_score REAL NOT NULL,
    hash TEXT NOT NULL,
    modified_ms INTEGER NOT NULL,
    indexed_at TEXT NOT NULL,
    stamp INTEGER NOT NULL,
    recipe INTEGER NOT NULL,
    error TEXT
);
CREATE INDEX files_with_errors ON files (id) WHERE error IS NOT NULL;

CREATE TABLE file_contents (
    file_id INTEGER PRIMARY KEY,
    symbols BLOB,
    links BLOB,
    text BLOB NOT NULL
);

CREATE TABLE file_chunks (
    id INTEGER PRIMARY KEY,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    symbol INTEGER,
    file_id INTEGER AS (id >> {ORDINAL_BITS})
);

CREATE TABLE symbols (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL COLLATE NOCASE,
    kind TEXT NOT NULL,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    parent_symbol TEXT NOT NULL,
    file_id INTEGER AS (id >> {ORDINAL_BITS})
);
CREATE INDEX symbols_by_name ON symbols (name);

CREATE VIRTUAL TABLE mentions USING fts5 (
    names, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_$'"
);

CREATE TABLE skipped_files (
    relative_path TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    size_bytes INTEGER NOT NULL,
    stamp INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE removed_files (relative_path TEXT PRIMARY KEY, deleted_at TEXT NOT NULL) WITHOUT ROWID;
"""


def id_range(file_id: int) -> tuple[int, int]:
    """Return the lowest and the highest id that a file's chunks or symbols can have."""
    return file_id << ORDINAL_BITS, ((file_id + 1) << ORDINAL_BITS) - 1


def file_id_of(row_id: int) -> int:
    return row_id >> ORDINAL_BITS


def ordinal_of(row_id: int) -> int:
    return row_id & (MAX_ORDINALS - 1)


def under(column: str) -> str:
    """Return SQL for "the path is `:under`, or is in that folder".

    `0` is the character after `/`.
    """
    return f"({column} = :under OR ({column} >= :under || '/' AND {column} < :under || '0'))"


def read_meta(db: apsw.Connection) -> dict[str, Any]:
    try:
        return dict(db.execute("SELECT key, value FROM meta"))
    except apsw.SQLError:  # no tables yet
        return {}


def write_meta(db: apsw.Connection, values: Mapping[str, Any]) -> None:
    with db:
        db.executemany("REPLACE INTO meta VALUES (?, ?)", list(values.items()))
