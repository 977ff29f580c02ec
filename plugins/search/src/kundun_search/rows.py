"""The search tables: one full-text row for each file, and where in it each chunk ends.

A row for each chunk would make a common word cost ten times as much to look up. The positions of
a file's terms say just as well which chunks hold them.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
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
    chunk_ends BLOB NOT NULL,
    name_ends BLOB NOT NULL,
    name_chunks BLOB NOT NULL
);
"""
TERM_TABLES = ("search_text", "search_names", "search_paths")
NUMBERS = "I"


class Rows(NamedTuple):
    """One file's terms, in the order of TERM_TABLES, and its bounds as packed numbers."""

    terms: tuple[bytes, bytes, bytes]
    bounds: tuple[bytes, bytes, bytes]


def derive(file: AnalysedFile) -> Rows:
    from kundun_search.terms import terms_of

    texts = []
    for start, end, symbol in file.chunks:
        # A method is also about its class, which its own lines do not name.
        holder = "" if symbol is None else file.symbols[symbol].parent
        texts.append(terms_of("\n".join([holder, *file.lines[start - 1 : end]])))
    names = [terms_of(symbol.name) for symbol in file.symbols]
    starts = [chunk.start_line for chunk in file.chunks]
    name_chunks = (chunk_at(starts, one.start_line) for one in file.symbols)
    return Rows(
        (b"".join(texts), b"".join(names), terms_of(file.path)),
        (_ends(texts), _ends(names), array(NUMBERS, name_chunks).tobytes()),
    )


def chunk_at(starts: Sequence[int], line: int) -> int:
    """The position of the chunk that holds a line, given the lines at which chunks start."""
    return max(0, bisect_right(starts, line) - 1)


def _ends(pieces: Iterable[bytes]) -> bytes:
    return array(NUMBERS, accumulate(piece.count(b" ") for piece in pieces)).tobytes()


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
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(one,) for one in file_ids])


ROWS = IndexRows(version=5, schema=SCHEMA, derive=derive, insert=insert, delete=delete)
