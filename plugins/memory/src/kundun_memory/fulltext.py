"""The search tables: stemmed words to rank by, and words as they were spelt, to correct typos."""

from collections.abc import Iterable
from typing import Any

import apsw

from kundun.api import words_of
from kundun_memory.model import Memory
from kundun_memory.selection import Selection

MAX_WORDS = 64


def index(db: apsw.Connection, memory: Memory) -> None:
    body = (memory.content, memory.rationale, *memory.rejected)
    labels = (*memory.tags, memory.key, *(anchor.target for anchor in memory.anchors))
    columns = [_indexed(part) for part in ((memory.title,), body, labels)]
    db.execute(
        "REPLACE INTO memories_fts (rowid, title, content, labels) VALUES (?, ?, ?, ?)",
        (memory.id, *columns),
    )
    db.execute(
        "REPLACE INTO memory_spellings (rowid, words) VALUES (?, ?)", (memory.id, " ".join(columns))
    )


def _indexed(texts: Iterable[str | None]) -> str:
    return " ".join(words_of("\n".join(filter(None, texts)), single_characters=True))


def remove(db: apsw.Connection, memory_id: int) -> None:
    db.execute(
        """
        DELETE FROM memories_fts WHERE rowid = :id;
        DELETE FROM memory_spellings WHERE rowid = :id;
        """,
        {"id": memory_id},
    )


def clear(db: apsw.Connection) -> None:
    db.execute(
        """
        INSERT INTO memories_fts (memories_fts) VALUES ('delete-all');
        INSERT INTO memory_spellings (memory_spellings) VALUES ('delete-all');
        """
    )


def matches(
    db: apsw.Connection, words: list[str], selection: Selection, limit: int
) -> dict[int, float]:
    """Return the BM25 scores of the best selected memories that hold any of the words."""
    if not words:
        return {}
    values = {**selection.values, "words": _any_of(rarest(db, words)), "limit": limit}
    ranked = """
        SELECT rowid AS hit, -bm25(memories_fts, 3, 1, 2) AS score FROM memories_fts(:words)
    """
    selected = f"CROSS JOIN memories ON id = hit WHERE {selection.where} ORDER BY score DESC"
    # Most memories pass the filters, and looking each match up would double the time.
    best: list[Any] = db.execute(
        f"{ranked} ORDER BY score DESC LIMIT 2 * :limit", values
    ).fetchall()
    passing = selection.among(hit for hit, _ in best)
    kept = {
        row[0]
        for row in db.execute(f"SELECT id FROM memories WHERE {passing.where}", passing.values)
    }
    if len(kept) >= limit or len(best) < 2 * limit:
        return dict([row for row in best if row[0] in kept][:limit])
    return dict(db.execute(f"SELECT hit, score FROM ({ranked}) {selected} LIMIT :limit", values))


def rarest(db: apsw.Connection, words: list[str]) -> list[str]:
    """Return the words of a short text, and of a long one the rarest that some memory has."""
    if len(words) <= MAX_WORDS:
        return words
    counts = {word: count for word in words if (count := count_holding(db, word))}
    return sorted(counts, key=lambda word: counts[word])[:MAX_WORDS] or words[:1]


def _any_of(words: Iterable[str]) -> str:
    return " OR ".join(f'"{word}"' for word in words)


def knows(db: apsw.Connection, word: str) -> bool:
    """Whether some memory has a form of this word."""
    return bool(db.execute("SELECT 1 FROM memories_fts(?) LIMIT 1", (_any_of([word]),)).get)


def count_holding(db: apsw.Connection, word: str) -> int:
    """Return how many memories have a form of this word."""
    return int(db.execute("SELECT count(*) FROM memories_fts(?)", (_any_of([word]),)).get)


def vocabulary(db: apsw.Connection) -> list[str]:
    """Return every word as it was spelt, sorted."""
    return [str(term) for (term,) in db.execute("SELECT term FROM memory_vocabulary")]


def stems(db: apsw.Connection, words: Iterable[str]) -> set[str]:
    tokenize = db.fts5_tokenizer("porter", ["ascii"])
    tokens = tokenize(" ".join(words).encode(), apsw.FTS5_TOKENIZE_QUERY, None)
    return {str(token[-1]) for token in tokens}
