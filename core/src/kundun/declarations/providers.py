"""How a plugin adds a ranked search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

if TYPE_CHECKING:
    import apsw

    from kundun.index.analysing.chunks import Chunk
    from kundun.project.project import Project
    from kundun.values.facts import Symbol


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
    """A question about the code or, with `documents`, about those texts by their ids.

    limit:    how many hits the caller will use. A provider may return more.
    file_ids: the only files that may answer, where the caller set a filter.
    per_file: how many hits of one file the caller can use, where there is a cap.
    """

    text: str
    limit: int
    file_ids: Set[int] | None = None
    per_file: int | None = None
    documents: Callable[[], Mapping[int, str]] | None = None


class Hit(NamedTuple):
    """A chunk's id or a document's, with a positive score that rises with relevance.

    `signals` names the parts that add up to the score.
    """

    id: int
    score: float
    signals: Mapping[str, float] | None = None


@attrs.frozen(kw_only=True)
class SearchProvider:
    """A ranked search over a `corpus`: "code" or "memories".

    Each provider's scores are divided by its best, multiplied by its `weight`, and summed. One
    that raises is left out and named in a note.

    convincing:   for code, the score of a good match. A best below it is divided by this instead,
                  so a provider that found little leaves more say to the others.
    fallback_for: the provider that must find nothing before this one is asked.
    """

    name: str
    corpus: str = "code"
    search: Callable[[Project, SearchQuery], Iterable[Hit]]
    weight: float = 1.0
    convincing: float = 0.0
    fallback_for: str | None = None
    rows: IndexRows | None = None
