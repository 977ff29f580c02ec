"""The tables of hand-offs and of the markers that stand in for them."""

from kundun.api import Migration, RecordKind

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

# An older hand-off replaced all before it, as if its author had just been briefed.
ORIGINS = """
ALTER TABLE handoffs ADD COLUMN worktree_id TEXT;
ALTER TABLE handoffs ADD COLUMN briefed_at TEXT NOT NULL DEFAULT '';
UPDATE handoffs SET briefed_at = created_at;
"""

BRIEFINGS = """
CREATE TABLE briefings (session_id TEXT PRIMARY KEY, at TEXT NOT NULL);
"""

MIGRATIONS = (
    Migration(name="handoffs", store="knowledge", apply=HANDOFFS),
    Migration(name="markers", store="activity", apply=MARKERS),
    Migration(name="handoff-origins", store="knowledge", apply=ORIGINS),
    Migration(name="briefings", store="activity", apply=BRIEFINGS),
)

RECORDS = RecordKind(
    noun="hand-off", plural="hand-offs", versions="SELECT created_at || worktree, '' FROM handoffs"
)
