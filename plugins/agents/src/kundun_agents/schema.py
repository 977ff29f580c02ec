"""The tables in which hooks keep track of conversations. All are expendable."""

from kundun.api import Migration

DELIVERIES = """
CREATE TABLE hook_deliveries (
    conversation TEXT NOT NULL,
    memory_id INTEGER NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (conversation, memory_id)
) WITHOUT ROWID
"""

CONVERSATIONS = """
DROP TABLE hook_deliveries;
CREATE TABLE hook_conversations (
    id TEXT PRIMARY KEY,
    started_at TEXT NOT NULL,
    commit_sha TEXT,
    turn_at TEXT NOT NULL,
    is_open INTEGER NOT NULL DEFAULT 1,
    summary TEXT,
    summary_at TEXT
);
CREATE TABLE hook_told (
    conversation TEXT NOT NULL REFERENCES hook_conversations ON DELETE CASCADE,
    agent TEXT NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (conversation, agent, item)
) WITHOUT ROWID;
CREATE TABLE hook_files (
    conversation TEXT NOT NULL REFERENCES hook_conversations ON DELETE CASCADE,
    path TEXT NOT NULL,
    is_known INTEGER NOT NULL,
    is_edited INTEGER NOT NULL DEFAULT 0,
    text TEXT,
    PRIMARY KEY (conversation, path)
);
"""

MIGRATIONS = (
    Migration(name="deliveries", store="activity", apply=DELIVERIES),
    Migration(name="conversations", store="activity", apply=CONVERSATIONS),
)
