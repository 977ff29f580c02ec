"""Checking a change against the memories that forbid something."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from kundun.api import FileChange, Violation


class Guard(ABC):
    @abstractmethod
    def violations(self, changes: Sequence[FileChange]) -> list[Violation]:
        """Return the added lines that break a rule or repeat a failed approach."""
