"""What the project's files provide, and which code each declaration points at."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import File
from kundun_contracts.frameworks import Declaration, Mount, Name, Route, Unread
from kundun_graph.application.mounting import Mounts, whole_paths
from kundun_graph.application.pointing import resolve
from kundun_graph.application.settling import Declared as Declared
from kundun_graph.application.settling import all_settled
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.incoming import sure_sites_of
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.packing import storable
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import only_definitions


@storable
class Row(NamedTuple):
    """A settled declaration as it is stored. Mounts are applied, so it needs no evaluated value.

    framework: its position among the active ones.
    """

    framework: int
    file: File
    item: Declaration
    written_in: File
    code: tuple[Definition, ...]
    placed: tuple[tuple[str, str], ...]


@cached_on_disk
def _rows(graph: Graph) -> tuple[Row, ...]:
    positions = {framework: n for n, framework in enumerate(graph.frameworks.active)}
    rows = []
    for declared in (*graph.table(all_settled), *graph.table(Mounts).unread(graph)):
        item = declared.item
        placed: tuple[tuple[str, str], ...] = ()
        if isinstance(item, Route):
            item, placed = item._replace(router=None), whole_paths(graph, declared, item)
        elif isinstance(item, Mount):
            item = Mount("", item.line, ())
        framework = positions[declared.framework]
        rows.append(Row(framework, declared.file, item, declared.written_in, declared.code, placed))
    return tuple(rows)


class Declarations:
    """All declarations, arranged for look-up. Expressions are evaluated, and references not yet."""

    def __init__(self, graph: Graph) -> None:
        self.by_file: defaultdict[int, list[Declared]] = defaultdict(list)
        self.by_name: defaultdict[tuple[str, str], list[Declared]] = defaultdict(list)
        self.by_referred_name: defaultdict[str, list[Declared]] = defaultdict(list)
        self.routes: list[Declared] = []
        self.unread: list[Declared] = []
        for row in _rows(graph):
            framework = graph.frameworks.active[row.framework]
            self._add(Declared(framework, row.file, row.item, row.written_in, row.code, row.placed))

    def _add(self, declared: Declared) -> None:
        item = declared.item
        if isinstance(item, Unread):
            self.unread.append(declared)
            return
        self.by_file[declared.file.id].append(declared)
        for name in {reference.name for reference in declared.references}:
            self.by_referred_name[name].append(declared)
        if isinstance(item, Name):
            self.by_name[item.kind, item.name].append(declared)
        elif isinstance(item, Route):
            self.routes.append(declared)


def declarations(graph: Graph) -> Declarations:
    return graph.table(Declarations)


def declared_in(graph: Graph, file: File) -> Sequence[Declared]:
    return declarations(graph).by_file.get(file.id, ())


@cached
def code_of(graph: Graph, declared: Declared) -> tuple[Definition, ...]:
    """Return the function or type that a route or a name stands for, if the project has it."""
    if declared.code:
        return declared.code
    unit = graph.unit(declared.written_in)
    for reference in declared.references:
        found = only_definitions(resolve(graph, unit, declared.framework.family, reference))
        if runnable := tuple(filter(_may_run, found)):
            return runnable
    return ()


def _may_run(definition: Definition) -> bool:
    """Return whether a definition is code, or a variable for what a wrapper made of some."""
    is_made = definition.symbol.type.endswith(")") and not definition.symbol.parent
    return definition.is_callable or definition.is_type or is_made


def declared_for(graph: Graph, definition: Definition, *, aliased: bool = True) -> list[Declared]:
    """Return the routes and names that stand for a definition.

    With `aliased`, also those that import it under another name, which takes all its references.
    """
    table = declarations(graph)
    if not table.by_referred_name:
        return []
    candidates = [*table.by_referred_name.get(definition.symbol.name, ())]
    candidates += table.by_file.get(definition.unit.file.id, ())
    sites = sure_sites_of(graph, definition) if aliased else ()
    lines = {(site.unit.file.id, site.line) for site in sites}
    candidates += (
        declared
        for file_id in {file_id for file_id, _ in lines}
        for declared in table.by_file.get(file_id, ())
        if any((file_id, reference.line) in lines for reference in declared.references)
    )
    return [
        declared
        for declared in dict.fromkeys(candidates)
        if declared.references and definition in code_of(graph, declared)
    ]
