"""Judging a change."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from kundun.api import CheckResult, FileChange, Violation


class Verdict(CheckResult, frozen=True):
    """All that is known about a change. The command, the tool, Stop and the git hook show it."""

    files_checked: int = 0


class Guard(ABC):
    @abstractmethod
    def verdict(self, changes: Sequence[FileChange]) -> Verdict:
        """Judge a change by the rules, and by what every plugin finds."""

    @abstractmethod
    def violations(self, changes: Sequence[FileChange]) -> list[Violation]:
        """Return the added lines that break a rule or repeat a failed approach."""
