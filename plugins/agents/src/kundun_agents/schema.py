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

ANSWERS = """
CREATE TABLE hook_answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    conversation TEXT NOT NULL,
    client TEXT NOT NULL,
    event TEXT NOT NULL,
    refused INTEGER NOT NULL,
    text TEXT NOT NULL,
    files TEXT NOT NULL
)
"""

# Refusals used to quote the edit, secrets included, below their first line.
UNQUOTED_REFUSALS = """
PRAGMA secure_delete = ON;
UPDATE hook_answers SET text = substr(text, 1, instr(text || char(10), char(10)) - 1)
 WHERE refused AND event = 'before_edit'
"""

# By the folder of each checkout: its commit, its latest entry in the reflog, and its stashes.
ORIGINS = """
ALTER TABLE hook_conversations ADD COLUMN origins TEXT NOT NULL DEFAULT '{}';
UPDATE hook_conversations
   SET origins = json_object('', json_array(commit_sha, commit_sha, json_array()));
ALTER TABLE hook_conversations DROP COLUMN commit_sha
"""

MIGRATIONS = (
    Migration(name="deliveries", store="activity", apply=DELIVERIES),
    Migration(name="conversations", store="activity", apply=CONVERSATIONS),
    Migration(name="answers", store="activity", apply=ANSWERS),
    Migration(name="unquoted-refusals", store="activity", apply=UNQUOTED_REFUSALS),
    Migration(name="origins", store="activity", apply=ORIGINS),
    Migration(
        name="last-messages",
        store="activity",
        apply="ALTER TABLE hook_conversations ADD COLUMN last_message TEXT NOT NULL DEFAULT ''",
    ),
)
