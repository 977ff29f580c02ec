"""This plugin's tables. All are derived from git, and can be rebuilt."""

from kundun.api import Migration

# A newer commit has a higher id. `history_state` has one row: what the other tables were read from.
TABLES = """
CREATE TABLE history_state (id INTEGER PRIMARY KEY CHECK (id = 1), head TEXT, depth INTEGER);
CREATE TABLE history_commits (
    id INTEGER PRIMARY KEY,
    sha TEXT NOT NULL,
    file_count INTEGER NOT NULL
);
CREATE TABLE history_changes (
    commit_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (commit_id, path)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE history_words USING fts5 (
    message, content = '', contentless_delete = 1, tokenize = 'porter ascii'
);
"""

GRAFTS = "ALTER TABLE history_state ADD COLUMN grafts TEXT"
ANSWERS = "CREATE TABLE history_answers (question TEXT PRIMARY KEY, answer TEXT NOT NULL)"

MIGRATIONS = (
    Migration(name="log", store="index", apply=TABLES),
    Migration(name="grafts", store="index", apply=GRAFTS),
    Migration(name="answers", store="activity", apply=ANSWERS),
)
