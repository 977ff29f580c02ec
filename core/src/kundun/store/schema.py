"""The core's own tables in the knowledge and activity stores."""

import apsw

from kundun.store.faults import NewerStore
from kundun.store.migrations import Migration

LAST_TYPESCRIPT_VERSION = 5

# A store of the TypeScript Kundun-Agent also holds an index and run history, which are derived.
KNOWLEDGE = """
DROP TABLE IF EXISTS chunks_fts;
DROP TABLE IF EXISTS diagnostics;
DROP TABLE IF EXISTS symbols;
DROP TABLE IF EXISTS file_chunks;
DROP TABLE IF EXISTS files;
DROP TABLE IF EXISTS scan_runs;
DROP TABLE IF EXISTS cleanup_runs;
DROP TABLE IF EXISTS sessions;
DROP TABLE IF EXISTS health_events;
DROP TABLE IF EXISTS metrics_snapshots;
DROP TABLE IF EXISTS project_meta;
DROP TABLE IF EXISTS _migrations;

CREATE TABLE project_meta (store_id TEXT NOT NULL, created_at TEXT NOT NULL);
INSERT INTO project_meta VALUES (lower(hex(randomblob(4))), strftime('%Y-%m-%dT%H:%M:%fZ'));
"""

ACTIVITY = """
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type TEXT NOT NULL,
    at TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE TABLE scan_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    finished_at TEXT,
    files_scanned INTEGER NOT NULL DEFAULT 0,
    files_indexed INTEGER NOT NULL DEFAULT 0,
    files_skipped INTEGER NOT NULL DEFAULT 0,
    errors_count INTEGER NOT NULL DEFAULT 0,
    duration_ms INTEGER,
    status TEXT NOT NULL
);
CREATE TABLE cleanup_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at TEXT NOT NULL,
    finished_at TEXT,
    removed_chunks INTEGER NOT NULL DEFAULT 0,
    removed_files INTEGER NOT NULL DEFAULT 0,
    removed_memories INTEGER NOT NULL DEFAULT 0,
    vacuum_executed INTEGER NOT NULL DEFAULT 0,
    duration_ms INTEGER,
    status TEXT NOT NULL
);
"""


def refuse_unknown_format(db: apsw.Connection) -> None:
    """Raise NewerStore for a format that this release cannot read.

    `user_version` stays 0 until a change that the migrations table cannot express.
    """
    if version := db.pragma("user_version"):
        raise NewerStore("core", f"format {version}")
    if db.table_exists(None, "_migrations"):
        version = db.execute("SELECT coalesce(max(version), 0) FROM _migrations").get
        if version > LAST_TYPESCRIPT_VERSION:
            raise NewerStore("the TypeScript program", str(version))


MIGRATIONS = (
    Migration(name="project", store="knowledge", apply=KNOWLEDGE),
    Migration(name="history", store="activity", apply=ACTIVITY),
)
