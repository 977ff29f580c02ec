"""Find a type's subtypes at any depth, and the methods that override a method."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from kundun_graph.resolution.graph import Graph, entries_named
from kundun_graph.resolution.guesses import overrides
from kundun_graph.resolution.hierarchy import derives_from, holder_of, own_members
from kundun_graph.resolution.incoming import Site, constructed_by, sites_of
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.overloads import has_same_parameters
from kundun_graph.resolution.structural import library_methods_of, methods_of, satisfies
from kundun_graph.resolution.units import Definition

MAX_TYPES = 3_000


@cached_on_disk
def implementers_of(graph: Graph, target: Definition) -> tuple[Site, ...]:
    """Return where each subtype of a type, or each override of a member, is declared."""
    if not target.is_type:
        return tuple(_site(member) for member in overriders_of(graph, target))
    if target.unit.rules.structural and target.symbol.kind == "interface":
        embedding = sites_of(graph, target, "inherit")
        stated = {site.owner for site in embedding}
        others = (found for found in _structural(graph, target) if found not in stated)
        return (*embedding, *map(_site, others))
    return tuple(_descendants(graph, [target]))


def overriders_of(graph: Graph, member: Definition) -> list[Definition]:
    """Return the members of subtypes, anonymous ones too, that override or implement a member."""
    holder, name = holder_of(graph, member), member.symbol.name
    is_hidden = member.unit.rules.separate_fields and member.is_value
    if not (holder and holder.is_type) or is_hidden or constructed_by(graph, member):
        return []
    sites = implementers_of(graph, holder)
    owners = (site.owner for site in sites if site.owner and site.owner.is_type)
    namesakes = [own for owner in owners for own in own_members(graph, owner, name)]
    for unit in dict.fromkeys(site.unit for site in sites):
        namesakes += (other for other in unit.definitions if other.symbol.name == name)
    return [
        other
        for other in dict.fromkeys(namesakes)
        if other.key != member.key and other.symbol.is_static == member.symbol.is_static
        if overrides(graph, other, holder)
        if not member.unit.rules.overloads or has_same_parameters(graph, other, member)
    ]


def _descendants(graph: Graph, roots: Iterable[Definition]) -> Iterator[Site]:
    types = list(roots)
    seen = set(types)
    for parent in types:  # it grows
        for site in sites_of(graph, parent, "inherit"):
            yield site
            owner = site.owner  # that of an anonymous class is only what holds it
            if owner and owner not in seen and owner.is_type and derives_from(graph, owner, parent):
                seen.add(owner)
                types.append(owner)
        if len(types) > MAX_TYPES:
            graph.was_cut = True
            return


def _structural(graph: Graph, interface: Definition) -> list[Definition]:
    """Return the types that have an interface's methods. Each has or embeds the rarest one."""
    own = [method.symbol.name for method in methods_of(graph, interface)]
    embedded = sorted(library_methods_of(graph, interface))
    family = interface.unit.rules.family
    namesakes = (entries_named(graph, family, name) for name in own or embedded)
    rarest = min(namesakes, key=len, default=())
    holders = dict.fromkeys(
        filter(None, (holder_of(graph, method) for method in graph.load(rarest)))
    )
    embedding = (site.owner for site in _descendants(graph, holders) if site.owner)
    return [
        candidate
        for candidate in dict.fromkeys((*holders, *embedding))
        if candidate.symbol.kind != "interface" and satisfies(graph, candidate, interface)
    ]


def _site(definition: Definition) -> Site:
    is_stated = not definition.unit.rules.structural
    line = definition.symbol.start_line
    return Site(definition.unit, line, "inherit", definition, "exact" if is_stated else "likely")
