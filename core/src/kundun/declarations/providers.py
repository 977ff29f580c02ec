"""How a plugin adds a ranked search."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import NamedTuple

from msgspec import Struct

from kundun.index.derived import IndexRows
from kundun.project.project import Project


class SearchQuery(Struct, frozen=True, kw_only=True):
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


class SearchProvider(Struct, frozen=True, kw_only=True):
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
