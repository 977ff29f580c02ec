"""Interfaces that a type implements just by having their methods."""

from __future__ import annotations

import re

from kundun.api import Reference
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.hierarchy import holder_of, lineage
from kundun_graph.resolution.members import members
from kundun_graph.resolution.overloads import has_same_parameters
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import Foreign, only_definitions

QUALIFIER = re.compile(r"\w+[.·](?=\w)")


def satisfies(graph: Graph, holder: Definition, interface: Definition) -> bool:
    """Return whether a type has all the methods of an interface that has some."""
    return bool(_satisfied(graph, holder, interface))


@cached
def _satisfied(graph: Graph, holder: Definition, interface: Definition) -> tuple[Definition, ...]:
    own, foreign = methods_of(graph, interface), library_methods_of(graph, interface)
    embedded = library_methods_of(graph, holder)

    def methods(name: str) -> list[Definition]:
        return [m for m in only_definitions(members(graph, holder, name)) if m.is_callable]

    def has(wanted: Definition) -> bool:
        if found := methods(wanted.symbol.name):
            return any(_has_same_signature(graph, method, wanted) for method in found)
        return wanted.symbol.name in embedded

    has_all = all(map(has, own)) and all(name in embedded or methods(name) for name in foreign)
    return (interface,) if has_all and (own or foreign) else ()


def methods_of(graph: Graph, interface: Definition) -> list[Definition]:
    return [m for part in only_definitions(lineage(graph, interface)) for m in part.children]


def library_methods_of(graph: Graph, holder: Definition) -> set[str]:
    """Return the names of the methods that a type is known to embed from outside the project."""
    known = holder.unit.rules.library_interfaces
    bases = (base.type_name for base in lineage(graph, holder) if isinstance(base, Foreign))
    return {name for base in bases for name in known.get(base.removeprefix(Reference.BUILTIN), ())}


def _has_same_signature(graph: Graph, own: Definition, wanted: Definition) -> bool:
    if not wanted.symbol.name[:1].isupper() and own.unit.folder != wanted.unit.folder:
        return False  # a private name belongs to its package
    results = {QUALIFIER.sub("", method.symbol.type) for method in (own, wanted)}
    interface = holder_of(graph, wanted)
    is_generic = bool(interface and interface.symbol.type_parameters)
    return has_same_parameters(graph, own, wanted) and (len(results) == 1 or is_generic)
