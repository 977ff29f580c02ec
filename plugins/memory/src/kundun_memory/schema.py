"""The tables of memory. Lists are JSON arrays."""

import apsw

from kundun.api import Migration, RecordKind, words_of

# The first statement is the table of the TypeScript Kundun-Agent, so its stores are adopted.
MEMORIES = """
CREATE TABLE IF NOT EXISTS memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type TEXT NOT NULL,
    title TEXT NOT NULL,
    content TEXT NOT NULL,
    tags TEXT,
    source TEXT,
    confidence REAL NOT NULL DEFAULT 1,
    importance_score REAL NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    last_used_at TEXT,
    expires_at TEXT,
    archived_at TEXT
);
ALTER TABLE memories ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN key TEXT;
ALTER TABLE memories ADD COLUMN outcome TEXT;
ALTER TABLE memories ADD COLUMN rationale TEXT;
ALTER TABLE memories ADD COLUMN rejected TEXT NOT NULL DEFAULT '[]';
ALTER TABLE memories ADD COLUMN forbid TEXT;
ALTER TABLE memories ADD COLUMN forbid_paths TEXT NOT NULL DEFAULT '[]';
ALTER TABLE memories ADD COLUMN supersedes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE memories ADD COLUMN relates_to TEXT NOT NULL DEFAULT '[]';
ALTER TABLE memories ADD COLUMN conflicts_with TEXT NOT NULL DEFAULT '[]';
ALTER TABLE memories ADD COLUMN team INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN author TEXT;
ALTER TABLE memories ADD COLUMN edited_by TEXT;
ALTER TABLE memories ADD COLUMN use_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN earned_importance INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN deleted_at TEXT;

UPDATE memories
   SET uid = lower(hex(randomblob(8))),
       tags = iif(json_valid(tags) AND tags LIKE '[%', tags, '[]'),
       confidence = max(0, min(1, confidence)),
       importance_score = max(0, min(100, round(importance_score))),
       expires_at = coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', expires_at), nullif(expires_at, ''));

CREATE UNIQUE INDEX memories_by_uid ON memories (uid);
CREATE INDEX memories_by_title ON memories (title);
CREATE INDEX memories_by_key ON memories (key) WHERE key IS NOT NULL;
CREATE INDEX IF NOT EXISTS idx_memories_importance_score ON memories (importance_score);

CREATE TABLE memory_anchors (
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    symbol TEXT,
    relation TEXT,
    mention TEXT,
    fingerprint TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    lines INTEGER NOT NULL,
    landmarks TEXT NOT NULL,
    twins TEXT NOT NULL,
    anchored_at TEXT,
    PRIMARY KEY (memory_id, position)
) WITHOUT ROWID;

CREATE TABLE anchored_code (text_hash TEXT PRIMARY KEY, code TEXT NOT NULL);

CREATE TABLE memory_history (
    id INTEGER PRIMARY KEY,
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    at TEXT NOT NULL,
    action TEXT NOT NULL,
    by TEXT,
    before TEXT NOT NULL
);
CREATE INDEX memory_history_by_memory ON memory_history (memory_id);

DROP TABLE IF EXISTS memories_fts;
CREATE VIRTUAL TABLE memories_fts USING fts5 (
    title, content, labels, content = '', contentless_delete = 1,
    tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE memory_spellings USING fts5 (
    words, content = '', contentless_delete = 1, detail = none,
    tokenize = 'unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE memory_vocabulary USING fts5vocab (memory_spellings, row);
"""

TRAILS = """
CREATE TABLE anchor_trails (
    anchor TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    symbol TEXT,
    same INTEGER NOT NULL,
    identity TEXT NOT NULL,
    file_id INTEGER NOT NULL,
    searched_to INTEGER NOT NULL,
    searched_in TEXT NOT NULL
) WITHOUT ROWID;
"""


# Words arrive split and folded, so these tokenizers only stem them.
SEARCH_TABLES = """
DROP TABLE memory_vocabulary;
DROP TABLE memory_spellings;
DROP TABLE memories_fts;
CREATE VIRTUAL TABLE memories_fts USING fts5 (
    title, content, labels, content = '', contentless_delete = 1, tokenize = 'porter ascii'
);
CREATE VIRTUAL TABLE memory_spellings USING fts5 (
    words, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
CREATE VIRTUAL TABLE memory_vocabulary USING fts5vocab (memory_spellings, row);
"""


# So that an import can tell a purged memory from a new one.
PURGED = """
CREATE TABLE purged_memories (uid TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER record_purge AFTER DELETE ON memories
BEGIN
    INSERT OR IGNORE INTO purged_memories VALUES (old.uid);
END;
"""


ORIGINS = """
ALTER TABLE memories ADD COLUMN origin TEXT;
UPDATE memories SET origin = 'team'
 WHERE id IN (SELECT memory_id FROM memory_history WHERE action = 'pulled');
"""


# `anchor` is JSON, and `successor` the key of the anchor that took its place. `same_content` is
# whether the memory still says what it said then.
BRANCHES = """
ALTER TABLE memory_anchors ADD COLUMN branch TEXT;
ALTER TABLE memory_anchors ADD COLUMN head TEXT;
ALTER TABLE memory_anchors ADD COLUMN dropped_at TEXT;
CREATE TABLE earlier_anchors (
    memory_id INTEGER NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    successor TEXT NOT NULL,
    anchor TEXT NOT NULL,
    same_content INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (successor, memory_id)
);
"""

BRANCH_VERDICTS = """
CREATE TABLE anchor_branches (
    anchor TEXT PRIMARY KEY, basis TEXT NOT NULL, branch TEXT
) WITHOUT ROWID;
"""

# What `import --from` last took in. `original` is a hash of the note or issue, and is empty once
# that has left its source. `stored` is one of the memory's text, by which an edit made here shows.
IMPORTED = """
CREATE TABLE imported_items (
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    file TEXT NOT NULL,
    written_at REAL NOT NULL,
    original TEXT NOT NULL,
    uid TEXT NOT NULL,
    stored TEXT NOT NULL,
    PRIMARY KEY (source, key)
) WITHOUT ROWID;
"""


# A step reads the tables as they stood at its time, and never through today's classes.
SEARCHED_TEXTS = """
SELECT id, title,
       concat_ws(' ', content, rationale,
                 (SELECT group_concat(value, ' ') FROM json_each(rejected))),
       concat_ws(' ', (SELECT group_concat(value, ' ') FROM json_each(tags)), key,
                 (SELECT group_concat(concat_ws(' ', path, symbol), ' ')
                    FROM memory_anchors WHERE memory_id = memories.id))
  FROM memories
"""


def _index_words(db: apsw.Connection) -> None:
    db.execute(SEARCH_TABLES).fetchall()
    for memory_id, *texts in db.execute(SEARCHED_TEXTS).fetchall():
        columns = [" ".join(words_of(str(text), single_characters=True)) for text in texts]
        db.execute(
            """
            INSERT INTO memories_fts (rowid, title, content, labels) VALUES (?, ?, ?, ?);
            INSERT INTO memory_spellings (rowid, words) VALUES (?, ?);
            """,
            (memory_id, *columns, memory_id, " ".join(columns)),
        )


MIGRATIONS = (
    Migration(name="memories", store="knowledge", apply=MEMORIES),
    Migration(
        name="canonical-fingerprints",
        store="knowledge",
        apply="ALTER TABLE memory_anchors ADD COLUMN canonical TEXT",
    ),
    Migration(name="folded-words", store="knowledge", apply=_index_words),
    Migration(name="purged", store="knowledge", apply=PURGED),
    Migration(name="origins", store="knowledge", apply=ORIGINS),
    Migration(name="branches", store="knowledge", apply=BRANCHES),
    Migration(name="trails", store="activity", apply=TRAILS),
    # Code that 0.1 gave up on may be found by its similarity.
    Migration(
        name="search-again", store="activity", apply="DELETE FROM anchor_trails WHERE NOT file_id"
    ),
    Migration(name="branch-verdicts", store="activity", apply=BRANCH_VERDICTS),
    Migration(name="imported-items", store="knowledge", apply=IMPORTED),
)

RECORDS = RecordKind(
    noun="memory",
    plural="memories",
    versions="SELECT uid, updated_at FROM memories",
    removed="SELECT uid FROM purged_memories",
)
