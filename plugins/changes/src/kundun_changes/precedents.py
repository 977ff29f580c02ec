"""Whether code from before the change already does what a new line seems unable to do.

If it does, the project most likely provides the thing in a way that was not read. If not, the
fault is older than the change.
"""

from collections.abc import Iterator, Sequence

from kundun.api import Reference
from kundun_changes.new_code import NewCode
from kundun_graph.resolution.graph import Graph, mentioning
from kundun_graph.resolution.units import Unit


class Precedents:
    def __init__(self, graph: Graph, changed: Sequence[NewCode]) -> None:
        self._graph = graph
        self._added = {code.unit: code.lines for code in changed}

    def is_old(self, unit: Unit, line: int) -> bool:
        return line not in self._added.get(unit, ())

    def references(self, home: Unit, name: str) -> Iterator[tuple[Unit, Reference]]:
        """Yield the old uses of a name in a file's language family, the nearest first."""
        files = mentioning(self._graph, home.rules.family, name)
        for unit in self._graph.units_near(home, files):
            uses = unit.references_to(name)
            yield from ((unit, use) for use in uses if self.is_old(unit, use.line))
