"""What holds a definition, and a type's ancestors and subtypes."""

from __future__ import annotations

from collections.abc import Iterator

from kundun.api import Reference
from kundun_graph.resolution.generics import Substitution, substituted, substitution_for
from kundun_graph.resolution.graph import Graph, cached, code_mentioning, entries_named
from kundun_graph.resolution.units import Definition, last_part
from kundun_graph.resolution.values import (
    Bases,
    Binding,
    Foreign,
    Instance,
    TypeVariable,
    Value,
    Values,
    distinct,
    only_definitions,
)

MAX_ANCESTORS = 200
MAX_SUBTYPES = 50
MAX_FILES_OF_SUBTYPES = 200

Ancestor = Definition | Foreign


def holder_of(graph: Graph, definition: Definition) -> Definition | None:
    """Return the type or function that holds a definition, even if it is written elsewhere."""
    if not definition.symbol.parent:
        return None
    return definition.container or next(iter(_holders_elsewhere(graph, definition)), None)


@cached
def _holders_elsewhere(graph: Graph, definition: Definition) -> tuple[Definition, ...]:
    holders = graph.evaluate(definition.unit, definition.top, definition.symbol.parent)
    depth = definition.name.count(".")
    return tuple(holder for holder in only_definitions(holders) if holder.name.count(".") < depth)


def own_members(graph: Graph, holder: Definition, name: str) -> tuple[Definition, ...]:
    """Return the members of a name that a type itself defines, in any of its parts."""
    unit = holder.unit
    found = unit.by_name.get(f"{holder.name}.{name}", [])
    if len(unit.by_name.get(holder.name, ())) > 1:
        namespace = holder.symbol.namespace
        found = [member for member in found if member.symbol.namespace == namespace]
    if not unit.rules.open_types:
        return tuple(found)
    rows = _members_anywhere(graph, unit.rules.family, name, holder.symbol.name)
    elsewhere = (
        member for member in rows if (own := holder_of(graph, member)) and own.key == holder.key
    )
    return tuple(dict.fromkeys([*found, *elsewhere]))


@cached
def lineage(graph: Graph, start: Definition) -> tuple[Ancestor, ...]:
    """Return a type and its ancestors, each before its own bases, and the leftmost first."""
    order: list[Ancestor] = []
    seen: set[Ancestor] = {start}
    path: list[tuple[Ancestor, list[Ancestor]]] = [(start, list(_bases(graph, start)))]
    while path:
        current, unvisited = path[-1]
        if not unvisited or len(seen) > MAX_ANCESTORS:
            order.append(current)
            path.pop()
        elif (base := unvisited.pop()) not in seen:
            seen.add(base)
            path.append((base, list(_bases(graph, base)) if isinstance(base, Definition) else []))
    return tuple(reversed(order))


@cached
def _bases(graph: Graph, definition: Definition) -> tuple[Ancestor, ...]:
    found: list[Ancestor] = []
    for base in _stated_bases(graph, definition, generic=False):
        values = graph.evaluate(base.unit, base.owner, base.expression)
        types = only_definitions(v.type if isinstance(v, Instance) else v for v in values)
        own = [parent for parent in types if parent.key != definition.key]
        name = base.expression
        found += own or nested_in(definition, name) or [Foreign(last_part(name))]
    return tuple(found)


def derives_from(graph: Graph, subtype: Definition, base: Definition) -> bool:
    key = base.key
    return any(ancestor.key == key for ancestor in only_definitions(lineage(graph, subtype)))


def has_foreign_base(graph: Graph, subtype: Definition) -> bool:
    return any(isinstance(ancestor, Foreign) for ancestor in lineage(graph, subtype))


@cached
def subtypes_of(graph: Graph, base: Definition) -> tuple[Definition, ...]:
    """Return the types that extend or embed a type, however indirectly."""
    found = [base]
    for parent in found:  # it grows
        name = parent.symbol.name
        for file in code_mentioning(graph, parent.unit.rules.family, name)[:MAX_FILES_OF_SUBTYPES]:
            unit = graph.unit(file)
            named = (d for d in unit.definitions if d.symbol.name in unit.subtypes.get(name, ()))
            found += [
                subtype
                for subtype in named
                if subtype not in found and parent in _bases(graph, subtype)
            ]
        del found[MAX_SUBTYPES:]
    return tuple(found[1:])


@cached
def supertypes(graph: Graph, instance: Instance) -> Values:
    """Return an instance as each of its ancestors sees it, with that one's type arguments.

    A base or an alias may also be a built-in collection, a function type or a library's generic.
    """
    found: list[Value] = [instance]
    seen = {instance.type.key}
    for current in found:  # it grows
        if not isinstance(current, Instance) or len(found) > MAX_ANCESTORS:
            continue
        known = substitution_for(current.type, current.arguments)
        for base in _stated_bases(graph, current.type, generic=True):
            as_instance = base.expression.replace("|", f".{Reference.INSTANCE}|")
            values = graph.evaluate(base.unit, base.owner, f"{as_instance}.{Reference.INSTANCE}")
            for value in substituted(values, known):
                if not isinstance(value, Instance):
                    found.append(value)
                elif value.type.key not in seen:
                    seen.add(value.type.key)
                    found.append(value)
    return tuple(found)


def type_arguments_for(graph: Graph, receiver: Value, member: Definition | None) -> Substitution:
    """Return what the type parameters of a member's type are, on some receiver."""
    holder = member if member and member.is_type else member and holder_of(graph, member)
    instance = Instance(receiver.type, True) if isinstance(receiver, Bases) else receiver
    instance = Instance(instance, True) if isinstance(instance, Definition) else instance
    if holder and isinstance(instance, Instance):
        for ancestor in supertypes(graph, instance):
            if isinstance(ancestor, Instance) and ancestor.type.key == holder.key:
                return substitution_for(ancestor.type, ancestor.arguments)
    return {}


def bounded(graph: Graph, values: Values) -> Values:
    """Return values with each open type parameter replaced by its bound."""
    if not any(isinstance(value, TypeVariable) for value in values):
        return values
    return distinct(
        bound
        for value in values
        for bound in (_bound(graph, value) if isinstance(value, TypeVariable) else [value])
    )


@cached
def _bound(graph: Graph, variable: TypeVariable) -> Values:
    if not (variable.owner and variable.bound):
        return (None,)
    return bounded(graph, graph.evaluate(variable.owner.unit, variable.owner, variable.bound))


@cached
def _members_anywhere(graph: Graph, family: str, name: str, parent: str) -> tuple[Definition, ...]:
    rows = entries_named(graph, family, name)
    return tuple(graph.load(r for r in rows if r.name == name and last_part(r.parent) == parent))


def nested_in(holder: Definition, name: str) -> list[Definition]:
    """Return the nested types of a name. A type may mix in one that it holds."""
    return [
        member for member in holder.unit.by_name.get(f"{holder.name}.{name}", ()) if member.is_type
    ]


def _stated_bases(graph: Graph, definition: Definition, *, generic: bool) -> Iterator[Binding]:
    """Yield the bases that any part of a type states. An alias's target counts as its base.

    With `generic`, those that have type arguments come first, as instances.
    """
    unit, symbol = definition.unit, definition.symbol
    parts, units = [definition], [unit]
    if unit.rules.open_types:
        rivals = _members_anywhere(graph, unit.rules.family, symbol.name, last_part(symbol.parent))
        parts = [part for part in rivals if part.key == definition.key]
        extending = code_mentioning(graph, unit.rules.family, f"{symbol.name}.{Reference.SUPER}")
        units += map(graph.unit, extending)
    for part in parts:
        stated = [*(part.symbol.base_types if generic else ()), *part.symbol.bases]
        if part.is_type:
            stated.append(part.symbol.type)
        yield from (Binding(base, part.unit, part.outside) for base in stated if base)
    for other in dict.fromkeys(units):
        added = other.links.bindings.get(f"{definition.name}.{Reference.SUPER}", "")
        yield from (Binding(base, other) for base in added.split("|") if base)
