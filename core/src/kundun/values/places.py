"""Files, and places in them."""

import re
from typing import Literal, NamedTuple

from kundun.values.facts import Symbol

Role = Literal[
    "source", "test", "doc", "example", "config", "data", "translation", "generated", "vendored"
]


def name_parts(name: str) -> list[str]:
    """Split a qualified name, as any language writes one, into its names."""
    return re.split(r"::|->|\\|\.|(?<=\w)#", name)


class Span(NamedTuple):
    """A definition by its qualified name, or with no `symbol` a whole file."""

    path: str
    symbol: str | None
    start_line: int
    end_line: int


class File(NamedTuple):
    """One version of a file: its id is never used again once its content changes."""

    id: int
    path: str
    language: str | None
    role: Role
    size_bytes: int
    line_count: int
    importance: float
    hash: str
    modified_ms: int
    indexed_at: str


class Location(NamedTuple):
    """A definition or, with no symbol, a whole file."""

    file: File
    symbol: Symbol | None

    @property
    def target(self) -> str:
        """The TARGET that names this."""
        return f"{self.file.path}::{self.symbol.qualified_name}" if self.symbol else self.file.path

    @property
    def span(self) -> Span:
        if symbol := self.symbol:
            return Span(self.file.path, symbol.qualified_name, symbol.first_line, symbol.end_line)
        return Span(self.file.path, None, 1, self.file.line_count)


class Chunk(NamedTuple):
    """A run of lines, counted from 1 with both ends.

    `symbol` is a position in the file's symbols.
    """

    start_line: int
    end_line: int
    symbol: int | None


class SymbolEntry(NamedTuple):
    """A definition in brief, which is read without unpacking its file.

    `position` is its place in `Index.symbols`, and `Index.definition(id)` gives all of it.
    """

    id: int
    file_id: int
    position: int
    name: str
    kind: str
    parent: str
    start_line: int
    end_line: int
    path: str
    role: Role
    language: str | None
