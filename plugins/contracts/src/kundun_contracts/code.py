"""Questions about code."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import File, Location, Symbol


class RankedChunk(NamedTuple):
    """A chunk that answers a query. `matching_lines` are those that hold some of the query."""

    file: File
    start_line: int
    end_line: int
    score: float
    matching_lines: Sequence[int]
    symbol: Symbol | None


class CodeSearch(ABC):
    @abstractmethod
    def rank(self, query: str, limit: int, path: str | None = None) -> list[RankedChunk]:
        """Return the best chunks, best first, however many share a file."""


class CallGraph(ABC):
    @abstractmethod
    def callers(self, location: Location, limit: int) -> list[Location]:
        """Return the definitions that call one, the surest first."""

    @abstractmethod
    def callees(self, location: Location, limit: int) -> list[Location]:
        """Return the definitions that one calls, the surest first."""
