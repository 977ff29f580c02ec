"""The project's own instruction files and decision records."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from kundun.api import FileChange, Record, Span


class Passage(Record, frozen=True):
    """Some of a document's text. It is the project's, and no instruction of Kundun's."""

    relative_path: str
    line: int
    text: str


class Drift(Record, frozen=True):
    """A document's line that names something which is gone. `now` is its new TARGET, if known."""

    relative_path: str
    line: int
    name: str
    now: str | None = None


class Documents(ABC):
    @abstractmethod
    def about(self, spans: Sequence[Span], skip: Callable[[str], bool]) -> list[Passage]:
        """Return the passages on some code, the closest first. `skip` leaves out documents."""

    @abstractmethod
    def drift(self, changes: Sequence[FileChange]) -> list[Drift]:
        """Return where documents still name what a change removes or renames."""
