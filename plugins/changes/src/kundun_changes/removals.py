"""Changed files as they were, and the definitions that they no longer have."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import FileChange
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import Definition, Unit


class Removal(NamedTuple):
    """A changed file as it was, and the definitions that it no longer has."""

    change: FileChange
    old: Unit
    definitions: list[Definition]


def removals(graph: Graph, changes: Sequence[FileChange]) -> list[Removal]:
    """Read the earlier text of each file that a change edits, moves or removes."""
    earlier = (change for change in changes if change.status != "added" and change.is_parsed)
    return [_removal(graph, change) for change in earlier]


def _removal(graph: Graph, change: FileChange) -> Removal:
    path = change.old_path
    language = graph.languages.detect(path, change.old_text)
    old = graph.unindexed_unit(path, language.name if language else None, change.old_facts)
    now = change.new_symbols if change.path == path else ()
    kept = {(symbol.namespace, symbol.qualified_name) for symbol in now}
    gone = [found for found in old.definitions if (found.symbol.namespace, found.name) not in kept]
    return Removal(change, old, gone)
