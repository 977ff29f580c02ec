"""The tables of tasks."""

import apsw

from kundun.api import Migration, RecordKind, words_of

# `tasks` starts as the TypeScript Kundun-Agent made it, so that its stores are adopted in place.
TASKS = """
CREATE TABLE IF NOT EXISTS tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    description TEXT,
    status TEXT NOT NULL DEFAULT 'pending',
    priority TEXT NOT NULL DEFAULT 'medium',
    related_files TEXT,
    related_memories TEXT,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    completed_at TEXT
);
CREATE INDEX IF NOT EXISTS idx_tasks_status ON tasks (status);
CREATE INDEX IF NOT EXISTS idx_tasks_updated_at ON tasks (updated_at);

ALTER TABLE tasks ADD COLUMN uid TEXT;
ALTER TABLE tasks ADD COLUMN parent_id INTEGER REFERENCES tasks (id);
ALTER TABLE tasks ADD COLUMN claimed_by TEXT;
UPDATE tasks SET
    uid = lower(hex(randomblob(16))),
    description = coalesce(description, ''),
    related_files = CASE
        WHEN coalesce(related_files, '') IN ('', 'null') THEN '[]'
        WHEN json_valid(related_files) AND related_files LIKE '[%' THEN related_files
        ELSE json_array(related_files) END,
    related_memories = CASE
        WHEN coalesce(related_memories, '') IN ('', 'null') THEN '[]'
        WHEN json_valid(related_memories) AND related_memories LIKE '[%' THEN related_memories
        ELSE json_array(related_memories) END;
CREATE UNIQUE INDEX tasks_by_uid ON tasks (uid);
CREATE INDEX tasks_by_parent ON tasks (parent_id);

CREATE TABLE task_blockers (
    task_id INTEGER NOT NULL REFERENCES tasks (id),
    blocker_id INTEGER NOT NULL REFERENCES tasks (id),
    PRIMARY KEY (task_id, blocker_id)
) WITHOUT ROWID;
CREATE INDEX task_blockers_by_blocker ON task_blockers (blocker_id);

CREATE TABLE task_notes (
    task_id INTEGER NOT NULL REFERENCES tasks (id),
    at TEXT NOT NULL,
    text TEXT NOT NULL,
    author TEXT
);
CREATE INDEX task_notes_by_task ON task_notes (task_id);

CREATE TABLE task_history (
    task_id INTEGER NOT NULL REFERENCES tasks (id),
    at TEXT NOT NULL,
    status TEXT NOT NULL,
    author TEXT
);
CREATE INDEX task_history_by_task ON task_history (task_id);

CREATE VIRTUAL TABLE task_words USING fts5 (
    text, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO task_words (rowid, text)
SELECT id, concat_ws(' ', title, description, related_files) FROM tasks;
"""

# Words arrive split and folded, so this tokenizer only stems them.
WORDS = """
DROP TABLE task_words;
CREATE VIRTUAL TABLE task_words USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'porter ascii'
);
"""


# A step reads the tables as they stood at its time, and never through today's code.
SEARCHED_TEXTS = """
SELECT id, concat_ws(' ', title, description,
       (SELECT group_concat(value, ' ') FROM json_each(related_files)),
       (SELECT group_concat(text, ' ') FROM task_notes WHERE task_id = tasks.id))
  FROM tasks
"""


def _index_words(db: apsw.Connection) -> None:
    db.execute(WORDS).fetchall()
    for task_id, text in db.execute(SEARCHED_TEXTS).fetchall():
        words = " ".join(words_of(str(text), single_characters=True))
        db.execute("INSERT INTO task_words (rowid, text) VALUES (?, ?)", (task_id, words))


MIGRATIONS = (
    Migration(name="tasks", store="knowledge", apply=TASKS),
    Migration(name="folded-words", store="knowledge", apply=_index_words),
)

RECORDS = RecordKind(noun="task", plural="tasks", versions="SELECT uid, updated_at FROM tasks")
