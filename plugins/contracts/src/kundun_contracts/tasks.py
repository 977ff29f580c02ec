"""Moving tasks between stores."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kundun_contracts.sources import Issue

FrontMatter = Mapping[str, Any]


class ImportCounts(NamedTuple):
    created: int
    updated: int
    unchanged: int


class TaskArchive(ABC):
    """Tasks as the front matter of their files in an export, whose keys the provider defines."""

    @abstractmethod
    def export(self) -> list[FrontMatter]: ...

    @abstractmethod
    def restore(
        self, files: Mapping[str, FrontMatter], memory_ids: Mapping[str, int]
    ) -> ImportCounts:
        """Add or update all tasks or none. `memory_ids` gives the ids that memories have now."""

    @abstractmethod
    def check(self, issue: Issue) -> None:
        """Raise KundunError if an issue cannot be a task."""

    @abstractmethod
    def adopt(self, source: str, issues: Sequence[Issue]) -> ImportCounts:
        """Add or update the tasks of another tool's issues. One that was edited later stays."""
