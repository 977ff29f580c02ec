"""The search tables: stemmed words to rank by, and words as they were spelt, to mend typos."""

from collections.abc import Iterable

import apsw

from kundun_memory.model import Memory
from kundun_memory.selection import Selection
from kundun_memory.words import words_of

MAX_WORDS = 64
MAX_TYPOS = 8
GUESSES_PER_TYPO = 3
SHORTEST_TYPO = 4
LONG_WORD = 8  # from here on, two slips are forgiven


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
    """The BM25 scores of the best memories that hold any of the words."""
    if not words:
        return {}
    rows = db.execute(
        f"""
        SELECT id, -bm25(memories_fts, 3, 1, 2) AS score
          FROM memories_fts CROSS JOIN memories ON id = memories_fts.rowid
         WHERE memories_fts MATCH :words AND {selection.where}
         ORDER BY score DESC LIMIT :limit
        """,
        {**selection.values, "words": _any_of(words[:MAX_WORDS]), "limit": limit},
    )
    return dict(rows)


def _any_of(words: Iterable[str]) -> str:
    return " OR ".join(f'"{word}"' for word in words)


def guesses(db: apsw.Connection, words: list[str], *, thorough: bool) -> list[str]:
    """Known words that the unknown ones begin, or could be a typo for.

    Reading the whole vocabulary is slow, so the first letter is trusted unless `thorough`.
    """
    unknown = [word for word in words[:MAX_WORDS] if _may_be_typo(db, word)][:MAX_TYPOS]
    starts = {word: "" if thorough else word[0] for word in unknown}
    known = {start: _vocabulary(db, start) for start in set(starts.values())}
    return [guess for word in unknown for guess in _nearest(word, known[starts[word]])]


def _may_be_typo(db: apsw.Connection, word: str) -> bool:
    if len(word) < SHORTEST_TYPO or not word.isalpha():
        return False
    return not db.execute("SELECT 1 FROM memories_fts(?) LIMIT 1", (_any_of([word]),)).get


def _vocabulary(db: apsw.Connection, start: str) -> list[str]:
    rows = db.execute(
        "SELECT term FROM memory_vocabulary WHERE term >= ?1 AND term < ?1 || char(1114111)",
        (start,),
    )
    return [str(term) for (term,) in rows]


def _nearest(word: str, vocabulary: list[str]) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 2 if len(word) >= LONG_WORD else 1
    # A word's plural is as good a witness as the word.
    near = [
        match
        for spelling, allowed in ((word, slips), (f"{word}s", 1), (word.removesuffix("s"), 1))
        for match, *_ in process.extract(
            spelling, vocabulary, scorer=OSA.distance, score_cutoff=allowed, limit=GUESSES_PER_TYPO
        )
    ]
    longer = sorted((known for known in vocabulary if known.startswith(word)), key=len)
    return list(dict.fromkeys([*near[:GUESSES_PER_TYPO], *longer[:GUESSES_PER_TYPO]]))


def stems(db: apsw.Connection, words: Iterable[str]) -> set[str]:
    tokenize = db.fts5_tokenizer("porter", ["unicode61"])
    tokens = tokenize(" ".join(words).encode(), apsw.FTS5_TOKENIZE_QUERY, None)
    return {str(token[-1]) for token in tokens}
