"""What `impact` asks of a plugin that can compare two versions of the code."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from kundun.api import FileChange

if TYPE_CHECKING:
    from kundun_graph.reach import Node
    from kundun_graph.resolution.graph import Graph
    from kundun_graph.resolution.incoming import Site


class Removals(ABC):
    @abstractmethod
    def still_used(
        self, graph: Graph, changes: Sequence[FileChange]
    ) -> Iterable[tuple[Site, Node]]:
        """Return the references that resolve to nothing now, each with what it meant."""
