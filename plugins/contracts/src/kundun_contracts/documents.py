"""The project's own instruction files and decision records."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kundun.api import Record, Span
from kundun_contracts.sources import NoteText


class Passage(Record, frozen=True):
    """Some of a document's text. It is the project's, and no instruction of Kundun's."""

    relative_path: str
    line: int
    text: str


class GoneNames(NamedTuple):
    """The names in each note whose code is gone. Without git, or time, it is not complete."""

    by_note: dict[NoteText, list[str]]
    is_complete: bool


class Documents(ABC):
    @abstractmethod
    def about(self, spans: Sequence[Span], skip: Callable[[str], bool]) -> list[Passage]:
        """Return the passages on some code, the closest first. `skip` leaves out documents."""

    @abstractmethod
    def gone_names(self, notes: Sequence[NoteText], seconds: float) -> GoneNames:
        """Judge some notes as `drift` does, searching git's history for at most that long."""
