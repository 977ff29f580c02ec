"""Questions about code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kundun.api import File, Location, Symbol


class RankedPassage(NamedTuple):
    """A definition, or a stretch between definitions, that matches a query.

    likelihood:     how likely it is the answer, where the best passage has 1.
    matching_lines: returns those that hold a telling part of the query.
    """

    file: File
    start_line: int
    end_line: int
    symbol: Symbol | None
    score: float
    likelihood: float
    matching_lines: Callable[[], Sequence[int]]


class Ranking(NamedTuple):
    """Passages, best first.

    confidence: the probability that the answer is among the first of them.
    breadth:    0 for a short question, rising to 1 for a report, which may concern many places.
    """

    passages: Sequence[RankedPassage]
    confidence: float
    breadth: float


class CodeSearch(ABC):
    @abstractmethod
    def rank(self, query: str, limit: int, path: str | None = None) -> Ranking:
        """Return the best passages, however many share a file."""


class CallGraph(ABC):
    @abstractmethod
    def callers(self, location: Location, limit: int) -> list[Location]:
        """Return the definitions that call one, the surest first."""

    @abstractmethod
    def callees(self, location: Location, limit: int) -> list[Location]:
        """Return the definitions that one calls, the surest first."""
