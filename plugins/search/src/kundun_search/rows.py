"""The search tables: one full-text row for each file, and where in it each chunk ends.

A row for each chunk would make a common word cost ten times as much to look up. The positions of
a file's terms say just as well which chunks hold them.
"""

from array import array
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import apsw

from kundun.api import AnalysedFile, IndexRows

OPTIONS = "content = '', contentless_delete = 1, tokenize = ascii"
SCHEMA = f"""
CREATE VIRTUAL TABLE search_text USING fts5 (terms, {OPTIONS});
CREATE VIRTUAL TABLE search_names USING fts5 (terms, {OPTIONS});
CREATE VIRTUAL TABLE search_paths USING fts5 (terms, {OPTIONS});
CREATE TABLE search_bounds (
    file_id INTEGER PRIMARY KEY,
    term_count INTEGER NOT NULL,
    chunk_ends BLOB NOT NULL,
    branches BLOB NOT NULL
);
"""
TERM_TABLES = ("search_text", "search_names", "search_paths")
NUMBERS = "I"


class Rows(NamedTuple):
    """One file's terms, in the order of TERM_TABLES, and its row of `search_bounds`."""

    terms: tuple[bytes, bytes, bytes]
    bounds: tuple[int, bytes, bytes]


def derive(file: AnalysedFile) -> Rows:
    from kundun_search.branches import count_branches
    from kundun_search.terms import terms_of

    texts = ["\n".join(file.lines[start - 1 : end]) for start, end, _ in file.chunks]
    terms = list(map(terms_of, texts))
    ends = array(NUMBERS, accumulate(piece.count(b" ") for piece in terms))
    branches = array(NUMBERS, map(count_branches, texts) if file.symbols else [0] * len(texts))
    names = terms_of(" ".join(symbol.name for symbol in file.symbols))
    return Rows(
        (b"".join(terms), names, terms_of(file.path)),
        (ends[-1] if ends else 0, ends.tobytes(), branches.tobytes()),
    )


def chunk_at(starts: Sequence[int], line: int) -> int:
    """Return the position of the chunk that holds a line, given the lines at which chunks start."""
    return max(0, bisect_right(starts, line) - 1)


def insert(db: apsw.Connection, batch: Sequence[tuple[int, Rows]]) -> None:
    db.executemany(
        "INSERT INTO search_bounds VALUES (?, ?, ?, ?)",
        [(file_id, *rows.bounds) for file_id, rows in batch],
    )
    for number, table in enumerate(TERM_TABLES):
        db.executemany(
            f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)",
            [(file_id, rows.terms[number]) for file_id, rows in batch if rows.terms[number]],
        )


def delete(db: apsw.Connection, file_ids: Sequence[int]) -> None:
    for table in ("search_bounds", *TERM_TABLES):
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(file_id,) for file_id in file_ids])


ROWS = IndexRows(version=7, schema=SCHEMA, derive=derive, insert=insert, delete=delete)
