"""The search tables: one full-text row for each file, and where in it each passage ends.

A row for each passage would make a common word cost ten times as much to look up. The positions of
a file's terms say just as well which passages hold them, and likewise which symbols' names.
"""

from array import array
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
CREATE TABLE search_lengths (file_id INTEGER PRIMARY KEY, term_count INTEGER NOT NULL);
CREATE TABLE search_bounds (
    file_id INTEGER PRIMARY KEY,
    passages BLOB NOT NULL,
    name_ends BLOB NOT NULL
);
"""
TERM_TABLES = ("search_text", "search_names", "search_paths")
NUMBERS = "i"
NO_SYMBOL = -1
EMPTY_PASSAGE = (0, 1, 1, NO_SYMBOL, 0, 0)  # so that an empty file can be found by its name


class Bounds(NamedTuple):
    """A number of each kind for each passage. They are stored passage by passage."""

    first_chunks: list[int]
    start_lines: list[int]
    end_lines: list[int]
    symbols: list[int]
    term_ends: list[int]
    branches: list[int]


class Rows(NamedTuple):
    """One file's rows. `terms` has those of each of TERM_TABLES."""

    terms: tuple[bytes, bytes, bytes]
    term_count: int
    passages: bytes
    name_ends: bytes


def derive(file: AnalysedFile) -> Rows:
    from kundun_search.branches import count_branches
    from kundun_search.passages import group_chunks
    from kundun_search.terms import terms_of

    terms, passages = [], array(NUMBERS)
    first_chunk = term_count = 0
    for chunks in group_chunks(file.chunks, file.symbols):
        text = "\n".join(["\n".join(file.lines[start - 1 : end]) for start, end, _ in chunks])
        terms.append(terms_of(text))
        term_count += terms[-1].count(b" ")
        start_line, _, symbol = chunks[0]
        symbol = NO_SYMBOL if symbol is None else symbol
        branches = count_branches(text) if file.symbols else 0
        passages.extend(
            (first_chunk, start_line, chunks[-1].end_line, symbol, term_count, branches)
        )
        first_chunk += len(chunks)
    names = [terms_of(symbol.name) for symbol in file.symbols]
    name_ends = array(NUMBERS, accumulate(name.count(b" ") for name in names))
    return Rows(
        (b"".join(terms), b"".join(names), terms_of(file.path)),
        term_count,
        passages.tobytes(),
        name_ends.tobytes(),
    )


def read_bounds(db: apsw.Connection, file_id: int) -> tuple[Bounds, list[int]]:
    """Return a file's passages, and the term position at which each symbol's name ends."""
    query = "SELECT passages, name_ends FROM search_bounds WHERE file_id = ?"
    passages, name_ends = db.execute(query, (file_id,)).get or (b"", b"")
    numbers = array(NUMBERS, passages).tolist() or list(EMPTY_PASSAGE)
    kinds = len(Bounds._fields)
    bounds = Bounds._make(numbers[kind::kinds] for kind in range(kinds))
    return bounds, array(NUMBERS, name_ends).tolist()


def insert(db: apsw.Connection, batch: Sequence[tuple[int, Rows]]) -> None:
    db.executemany(
        "INSERT INTO search_lengths VALUES (?, ?)",
        [(file_id, rows.term_count) for file_id, rows in batch],
    )
    db.executemany(
        "INSERT INTO search_bounds VALUES (?, ?, ?)",
        [(file_id, rows.passages, rows.name_ends) for file_id, rows in batch],
    )
    for number, table in enumerate(TERM_TABLES):
        db.executemany(
            f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)",
            [(file_id, rows.terms[number]) for file_id, rows in batch if rows.terms[number]],
        )


def delete(db: apsw.Connection, file_ids: Sequence[int]) -> None:
    for table in ("search_lengths", "search_bounds", *TERM_TABLES):
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(file_id,) for file_id in file_ids])


ROWS = IndexRows(version=8, schema=SCHEMA, derive=derive, insert=insert, delete=delete)
