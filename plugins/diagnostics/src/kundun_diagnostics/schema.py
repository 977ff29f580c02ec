"""This plugin's tables. They name a file by its path, because its id changes with its content."""

from kundun.api import Migration

FINDINGS = """
CREATE TABLE diagnostics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    relative_path TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    language TEXT NOT NULL,
    severity TEXT NOT NULL,
    code TEXT NOT NULL,
    message TEXT NOT NULL,
    line INTEGER NOT NULL,
    "column" INTEGER NOT NULL,
    symbol TEXT,
    source TEXT NOT NULL,
    created_at TEXT NOT NULL,
    resolved_at TEXT,
    UNIQUE (relative_path, fingerprint)
);

-- The content that each file was last checked with, and the rules. `failures` is {code: reason}.
CREATE TABLE diagnostics_checks (
    relative_path TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    recipe INTEGER NOT NULL,
    failures TEXT
) WITHOUT ROWID;
"""
LATEST_RUN = """
CREATE TABLE diagnostics_latest_run (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    finished_at TEXT NOT NULL,
    duration_ms INTEGER NOT NULL,
    files_analyzed INTEGER NOT NULL,
    findings INTEGER NOT NULL
);
"""
MIGRATIONS = (
    Migration(name="findings", store="index", apply=FINDINGS),
    Migration(name="latest-run", store="activity", apply=LATEST_RUN),
)
