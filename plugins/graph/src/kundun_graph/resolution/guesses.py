"""Guess what a reference means, where scopes and types do not settle it."""

from __future__ import annotations

from kundun.api import Reference
from kundun_graph.resolution.evaluation import evaluate, holder_of, lineage, members
from kundun_graph.resolution.graph import MAX_RIVALS, Graph, cached, members_named, rows_named
from kundun_graph.resolution.names import extensions_named
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, Unit, last_part
from kundun_graph.resolution.values import Foreign, Instance, Value, only_definitions

SHORTEST_HINT = 4


def overrides(graph: Graph, member: Definition, base: Definition | Foreign) -> bool:
    """Return whether a member belongs to a subtype of `base`."""
    holder = holder_of(graph, member)
    if holder is None or member.symbol.kind not in MEMBER_KINDS:
        return False
    if isinstance(base, Foreign):
        return base in lineage(graph, holder)
    if base.unit.rules.structural:
        return base.symbol.kind == "interface" and bool(_implemented(graph, holder, base))
    key = base.key
    return any(ancestor.key == key for ancestor in only_definitions(lineage(graph, holder)))


@cached
def _implemented(graph: Graph, holder: Definition, interface: Definition) -> tuple[str, ...]:
    """Return an interface's methods, if a type has them all."""
    wanted = tuple(
        member.symbol.name
        for part in only_definitions(lineage(graph, interface))
        for member in part.unit.definitions
        if member.symbol.parent == part.name
    )
    return wanted if all(members(graph, holder, name) for name in wanted) else ()


def extensions(
    graph: Graph, unit: Unit, values: tuple[Value, ...], name: str
) -> tuple[Definition, ...]:
    """Return the extension methods of a name, except those for a type that the value is not."""
    types = [value.type for value in values if isinstance(value, Instance)]

    def fits(method: Definition) -> bool:
        extended = evaluate(graph, method.unit, method, method.symbol.extends)
        wanted = {value.type.key for value in extended if isinstance(value, Instance)}
        if not wanted or None in values:
            return name not in unit.rules.common_methods
        return any(
            ancestor.key in wanted
            for own_type in types
            for ancestor in only_definitions(lineage(graph, own_type))
        )

    return tuple(filter(fits, extensions_named(graph, unit, name)))


def only_member(graph: Graph, unit: Unit, receiver: str, name: str) -> tuple[Definition, ...]:
    """Return the one member that an unknown receiver could have, with those that override it.

    Where unrelated types have it, a receiver that is named after one of them decides.
    """
    if name in unit.rules.common_methods:
        return ()
    rivals = members_named(graph, unit.rules.family, name)
    in_reach = tuple(
        rival for rival in rivals if rival.unit is unit or rival.unit.file.role != "test"
    )
    in_reach = in_reach or (rivals if unit.file.role == "test" else ())
    if _root_of(graph, in_reach):
        return in_reach
    hint = _plain(last_part(receiver))
    named = tuple(member for member in in_reach if _plain(member.symbol.parent).endswith(hint))
    root = _root_of(graph, named) if len(hint) >= SHORTEST_HINT else ()
    holder = holder_of(graph, root[0]) if root else None
    return tuple(member for member in in_reach if holder and overrides(graph, member, holder))


def _plain(name: str) -> str:
    return name.lstrip(f"{Reference.UNKNOWN}$@").replace("_", "").lower()


@cached
def _root_of(graph: Graph, rivals: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """Return the member that all the others repeat or override, if there is one."""
    for root in rivals:
        holder = holder_of(graph, root)
        others = (rival for rival in rivals if rival.key != root.key)
        if all(holder and overrides(graph, other, holder) for other in others):
            return (root,)
    return ()


def loosely_named(graph: Graph, unit: Unit, receiver: str, name: str) -> tuple[Definition, ...]:
    """Return namesakes that lack the parent which the reference names, or the other way round."""
    rows = rows_named(graph, unit.rules.family, name) if unit.rules.loose_parents else ()
    found = graph.load([row for row in rows if bool(row.parent) != bool(receiver)][:MAX_RIVALS])
    return tuple(definition for definition in found if definition.container is None)
