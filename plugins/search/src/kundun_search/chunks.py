"""Between chunk ids and lines."""

from typing import NamedTuple

from kundun.api import File, Index, Symbol, file_id_of, id_range
from kundun_search.postings import numbers


class Passage(NamedTuple):
    """A chunk with its file, its lines and the definition that it belongs to."""

    file: File
    start_line: int
    lines: list[str]
    symbol: Symbol | None

    @property
    def end_line(self) -> int:
        return self.start_line + len(self.lines) - 1


def chunk_starts(index: Index, file: File) -> list[int]:
    query = "SELECT json_group_array(start_line) FROM file_chunks WHERE id BETWEEN ? AND ?"
    return numbers(index.db, query, *id_range(file.id))


def passage_of(index: Index, chunk_id: int) -> Passage | None:
    """An empty file has no chunk, and is found by its name: it gives one empty line."""
    file = index.file_by_id(file_id_of(chunk_id))
    if file is None:
        return None
    query = "SELECT start_line, end_line, symbol FROM file_chunks WHERE id = ?"
    start, end, symbol = index.db.execute(query, (chunk_id,)).get or (1, 1, None)
    lines = index.lines(file)[start - 1 : end] or [""]
    return Passage(file, start, lines, None if symbol is None else index.symbols(file)[symbol])
