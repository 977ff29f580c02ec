"""The names that some lines use and nothing in the project provides."""

from collections.abc import Container, Iterator

from kundun.api import File
from kundun_contracts.frameworks import DOTTED_PATH, ROUTE, as_pattern
from kundun_graph.application.declared import declarations
from kundun_graph.application.keys import definitions_of, key_kinds, key_names, may_be_computed
from kundun_graph.application.names import Usage, is_imported, usages_in
from kundun_graph.application.routes import route_table
from kundun_graph.resolution.graph import Graph


def known_names(graph: Graph, kind: str) -> list[str]:
    """Return the names of a kind that the project provides, such as those of its views."""
    if kind == ROUTE:
        return sorted(route_table(graph).by_name)
    if kind in key_kinds(graph):
        return key_names(graph, kind)
    return sorted(name for other, name in declarations(graph).by_name if other == kind)


def is_provided(graph: Graph, kind: str, name: str) -> bool:
    if kind == ROUTE:
        return name in route_table(graph).by_name
    if kind in key_kinds(graph):
        return any(definitions_of(graph, kind, name)) or may_be_computed(graph, kind, name)
    return (kind, name) in declarations(graph).by_name


def unprovided_in(graph: Graph, file: File, lines: Container[int]) -> Iterator[Usage]:
    """Yield the names that are written out in some lines, and that no file provides.

    That is no proof of a fault: a library may provide one, as it does most template tags. A line
    that some other reading makes sense of is left out.
    """
    written = [
        usage
        for usage in usages_in(graph, file)
        if usage.line in lines and usage.use.spell is not as_pattern
        if usage.use.kind != DOTTED_PATH
    ]
    provided = {
        (usage.line, usage.before)
        for usage in written
        if is_provided(graph, usage.use.kind, usage.name)
    }
    for usage in written:
        is_sure = usage.use.certainty == "exact" and not is_imported(graph, usage)
        if is_sure and (usage.line, usage.before) not in provided:
            yield usage
