"""The tables of hand-offs and of the markers that stand in for them."""

from kundun.api import Migration

HANDOFFS = """
CREATE TABLE handoffs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at TEXT NOT NULL,
    summary TEXT NOT NULL,
    next_steps TEXT NOT NULL,
    commit_sha TEXT,
    branch TEXT,
    worktree TEXT NOT NULL,
    client TEXT,
    session_id TEXT
);
"""

MARKERS = """
CREATE TABLE session_markers (
    session_id TEXT PRIMARY KEY,
    seen_at TEXT NOT NULL,
    commit_sha TEXT,
    branch TEXT,
    client TEXT
);
"""

MIGRATIONS = (
    Migration(name="handoffs", store="knowledge", apply=HANDOFFS),
    Migration(name="markers", store="activity", apply=MARKERS),
)
