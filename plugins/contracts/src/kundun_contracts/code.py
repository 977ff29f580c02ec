"""Questions about code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from kundun.api import File, Location, Symbol

LEADING_FILES = 3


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

    confidence: the probability that one of their first `LEADING_FILES` files holds the answer.
    breadth:    0 for a short question, rising to 1 for a report, which may concern many places.
    """

    passages: Sequence[RankedPassage]
    confidence: float
    breadth: float


class CodeSearch(ABC):
    @abstractmethod
    def rank(self, query: str, limit: int, path: str | None = None) -> Ranking:
        """Return the best passages, however many share a file."""


StepKind = Literal["call", "callback", "override", "framework", "link", "use"]
STEP_MARKS = {
    "callback": "hands it on",
    "override": "to an implementation",
    "framework": "through the framework",
    "link": "only names its route",
    "use": "uses it",
}


class Step(NamedTuple):
    """A line of `symbol` that leads to the next step. The last step is where the end is defined.

    via:    how it leads on. `framework` is by a route, an event, a job or a template.
    source: the definition around it with numbered lines, if that was asked for.
    """

    relative_path: str
    line: int
    symbol: str
    text: str
    via: StepKind | None = None
    certainty: str | None = None
    source: str | None = None

    def rendered(self) -> str:
        doubt = self.certainty if self.certainty != "exact" else None
        marks = ", ".join(filter(None, (STEP_MARKS.get(self.via or ""), doubt)))
        place = f"{self.relative_path}:{self.line} {self.symbol}"
        heading = f"{place}  [{marks}]" if marks else place
        return f"{heading}\n{self.source}\n" if self.source else f"{heading}\n  {self.text}"


class TestCommand(NamedTuple):
    """`source` is the line of a document, or the memory, that states it."""

    command: str
    source: str


class CallGraph(ABC):
    @abstractmethod
    def callers(self, location: Location, limit: int) -> list[Location]:
        """Return the definitions that call one, the surest first."""

    @abstractmethod
    def callees(self, location: Location, limit: int) -> list[Location]:
        """Return the definitions that one calls, the surest first."""

    @abstractmethod
    def chain(self, starts: Sequence[Location], ends: Sequence[Location], limit: int) -> list[Step]:
        """Return the shortest way from any start to any end, within `limit` definitions read."""

    @abstractmethod
    def routes(self) -> dict[str, list[str]]:
        """Return the paths of the application's routes, by the file that declares them."""

    @abstractmethod
    def test_commands(self) -> list[TestCommand]:
        """Return how the project's instructions or `command` memories say to run its tests."""

    @abstractmethod
    def usual_test_command(self, file: File) -> str:
        """Return how a test file is run in its language, or nothing."""
