"""Between chunk ids and lines."""

from typing import NamedTuple

from kundun.api import File, Index, Symbol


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
    return [chunk.start_line for chunk in index.chunks(file)]


def passage_of(index: Index, chunk_id: int) -> Passage | None:
    """An empty file has no chunk, and is found by its name: it gives one empty line."""
    file = index.file_of_chunk(chunk_id)
    if file is None:
        return None
    start, end, symbol = index.chunk(chunk_id) or (1, 1, None)
    lines = index.lines(file)[start - 1 : end] or [""]
    return Passage(file, start, lines, None if symbol is None else index.symbols(file)[symbol])
