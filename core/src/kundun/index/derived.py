"""How a plugin stores rows of its own with each indexed file."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, runtime_checkable

import apsw
import attrs

from kundun.values.facts import Symbol
from kundun.values.places import Chunk


@attrs.frozen(kw_only=True)
class AnalysedFile:
    """A file as a worker has it: masked, parsed and cut into chunks."""

    path: str
    language: str | None
    role: str
    lines: Sequence[str]
    symbols: Sequence[Symbol]
    chunks: Sequence[Chunk]


@attrs.frozen(kw_only=True)
class IndexRows:
    """Rows that commit together with each indexed file. A new `version` rebuilds the index.

    derive: runs in a worker, so it is a module-level function that returns plain values.
    insert: gets a batch of (file id, what `derive` returned), in rising id order.
    delete: gets the ids of files whose rows must go, while their chunks are still there.
    """

    version: int | str
    schema: str
    derive: Callable[[AnalysedFile], Any]
    insert: Callable[[apsw.Connection, Sequence[tuple[int, Any]]], None]
    delete: Callable[[apsw.Connection, Sequence[int]], None]


@runtime_checkable
class RowOwner(Protocol):
    """What the index needs to know of a `SearchProvider`."""

    name: str
    rows: IndexRows | None
