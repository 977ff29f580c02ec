"""The project's own instruction files and decision records."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from kundun.api import Record, Span


class Passage(Record, frozen=True):
    """Some of a document's text. It is the project's, and no instruction of Kundun's."""

    relative_path: str
    line: int
    text: str


class Documents(ABC):
    @abstractmethod
    def about(self, spans: Sequence[Span], skip: Callable[[str], bool]) -> list[Passage]:
        """Return the passages on some code, the closest first. `skip` leaves out documents."""
