"""Keep the work on a change in step with its size, and say what was left undone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kundun.api import FileChange, Unjudged
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import Definition

# In files that are searched for a name, for each kind of question.
FILES_FOR_ANY_CHANGE = 2_000
FILES_PER_CHANGED_FILE = 5


class Search(NamedTuple):
    """A definition whose uses are to be found, and the change that removes or alters it."""

    change: FileChange
    definition: Definition


class Allowance:
    """Finding a definition's uses takes reading each file that has its name, however many."""

    def __init__(self, graph: Graph, changed_files: int) -> None:
        self._graph = graph
        self._files = FILES_FOR_ANY_CHANGE + FILES_PER_CHANGED_FILE * changed_files
        self.unjudged: list[Unjudged] = []

    def affordable(self, searches: Iterable[Search], what: str) -> Iterator[Search]:
        """Yield searches, the cheapest first, until they have used the allowance up."""
        costs = {search: self._cost(search.definition) for search in searches}
        left = self._files
        for search in sorted(costs, key=costs.__getitem__):
            if left > 0:
                left -= costs[search]
                yield search
            else:
                self.leave(search.change, f"the change is too large to look for all {what}")

    def leave(self, change: FileChange, reason: str) -> None:
        self.unjudged.append(Unjudged(change.path, reason))

    def _cost(self, definition: Definition) -> int:
        symbol, rules = definition.symbol, definition.unit.rules
        if definition.is_local:
            return 1
        # A constructor is called by its type's name, too.
        is_constructor = symbol.name in rules.constructors
        names = (symbol.name, symbol.parent.rpartition(".")[2]) if is_constructor else [symbol.name]
        return 1 + len(self._graph.index.ids_mentioning(names))
