"""Between chunk ids and lines."""

from typing import NamedTuple

from kundun.api import File, Index, Symbol, file_id_of, id_range


class Passage(NamedTuple):
    """A chunk with its file, its lines and the definition that it belongs to."""

    file: File
    start_line: int
    lines: list[str]
    symbol: Symbol | None

    @property
    def end_line(self) -> int:
        return self.start_line + len(self.lines) - 1


def chunk_id_at(index: Index, file_id: int, line: int) -> int:
    """The chunk that holds a line, else the nearest before it, else the file's first."""
    first, last = id_range(file_id)
    query = "SELECT max(id) FROM file_chunks WHERE id BETWEEN ? AND ? AND start_line <= ?"
    return index.db.execute(query, (first, last, line)).get or first


def passage_of(index: Index, chunk_id: int) -> Passage | None:
    """An empty file has no chunk, and is found by its name: it gives one empty line."""
    file = index.file_by_id(file_id_of(chunk_id))
    if file is None:
        return None
    query = "SELECT start_line, end_line, symbol FROM file_chunks WHERE id = ?"
    start, end, symbol = index.db.execute(query, (chunk_id,)).get or (1, 1, None)
    lines = index.lines(file)[start - 1 : end] or [""]
    return Passage(file, start, lines, None if symbol is None else index.symbols(file)[symbol])
