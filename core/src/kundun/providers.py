"""How a plugin adds a ranked search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

if TYPE_CHECKING:
    import apsw

    from kundun.facts import Symbol
    from kundun.index.chunks import Chunk
    from kundun.project import Project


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


@attrs.frozen(kw_only=True)
class SearchQuery:
    """A question about the code or, with `documents`, about those texts by their ids."""

    text: str
    limit: int
    language: str | None = None
    path: str | None = None
    documents: Callable[[], Mapping[int, str]] | None = None


@attrs.frozen(kw_only=True)
class Hit:
    """A chunk's id or a document's, with a score that rises with relevance."""

    id: int
    score: float
    signals: Mapping[str, float] = attrs.Factory(dict)


@attrs.frozen(kw_only=True)
class SearchProvider:
    """A ranked search over a `corpus`. Scores are normalised, weighted and summed."""

    name: str
    corpus: str = "code"
    search: Callable[[Project, SearchQuery], Iterable[Hit]]
    weight: float = 1.0
    rows: IndexRows | None = None
