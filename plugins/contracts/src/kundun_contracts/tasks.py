"""Moving tasks between stores."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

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
