"""Look-ups that need only declarations, and evaluate no expression."""

from collections.abc import Iterator

from kundun.api import Reference
from kundun_graph.resolution.graph import Graph, cached, mentioning, rows_named
from kundun_graph.resolution.units import Definition, last_part
from kundun_graph.resolution.values import Binding, Meaning, only_definitions


def is_fluent(meaning: Meaning) -> bool:
    """Return whether a method returns its receiver, which may be of a subtype."""
    return (
        isinstance(meaning, Definition)
        and meaning.is_callable
        and meaning.symbol.type in (Reference.SELF, f"{Reference.SELF}.{Reference.CALL}")
    )


def has_methods(definition: Definition) -> bool:
    """Return whether a function has methods, and so serves as a class."""
    own = (
        member for member in definition.unit.definitions if member.symbol.parent == definition.name
    )
    return definition.name in definition.unit.parents and any(
        member.symbol.kind == "method" for member in own
    )


def is_named_as_its_type(meaning: Meaning) -> bool:
    if not isinstance(meaning, Definition) or not meaning.is_value:
        return False
    return meaning.symbol.type == f"{meaning.symbol.name}.{Reference.INSTANCE}"


def is_open_to(scope: Definition, owner: Definition | None) -> bool:
    """Return whether `owner` sees a scope's names, in a language with no implied receiver."""
    if not scope.is_type:
        return not scope.is_value or scope is owner
    is_in_body = scope is owner or bool(owner and owner.symbol.kind in ("field", "constant"))
    return is_in_body and scope.unit.rules.scope == "file"


@cached
def members_anywhere(graph: Graph, family: str, name: str, parent: str) -> tuple[Definition, ...]:
    rows = rows_named(graph, family, name)
    return tuple(graph.load(r for r in rows if r.name == name and last_part(r.parent) == parent))


def other_than(owner: Definition | None, found: tuple[Meaning, ...]) -> tuple[Meaning, ...]:
    """Drop `owner` from some meanings: in `form = form` a definition does not mean itself."""
    if owner is None or not owner.is_value:
        return found
    place = owner.unit, owner.symbol.start_byte
    own = [
        definition
        for definition in only_definitions(found)
        if (definition.unit, definition.symbol.start_byte) == place
    ]
    return tuple(meaning for meaning in found if meaning not in own)


def assigned_in(holder: Definition, name: str) -> list[Binding]:
    """Return what an object literal, or the methods of a type, assign to a member."""
    unit = holder.unit
    if not (expression := unit.facts.bindings.get(f"{holder.name}.{name}")):
        return []
    return [Binding(expression, unit, holder if holder.symbol.kind == "object" else holder.inside)]


def nested_in(holder: Definition, name: str) -> list[Definition]:
    """Return the nested types of a name. A type may mix in one that it holds."""
    return [
        member for member in holder.unit.by_name.get(f"{holder.name}.{name}", ()) if member.is_type
    ]


def stated_bases(graph: Graph, definition: Definition, *, generic: bool) -> Iterator[Binding]:
    """Yield the bases that any part of a type states. An alias's target counts as its base.

    With `generic`, those that have type arguments come first, as instances.
    """
    unit, symbol = definition.unit, definition.symbol
    parts, units = [definition], [unit]
    if unit.rules.open_types:
        rivals = members_anywhere(graph, unit.rules.family, symbol.name, last_part(symbol.parent))
        parts = [part for part in rivals if part.key == definition.key]
        extending = mentioning(graph, unit.rules.family, f"{symbol.name}.{Reference.SUPER}")
        units += map(graph.unit, extending)
    for part in parts:
        stated = [*part.symbol.base_types * generic, *part.symbol.bases]
        stated += [part.symbol.type] if part.is_type else []
        yield from (Binding(base, part.unit, part.outside) for base in stated if base)
    for other in dict.fromkeys(units):
        added = other.facts.bindings.get(f"{definition.name}.{Reference.SUPER}", "")
        yield from (Binding(base, other) for base in added.split("|") if base)
