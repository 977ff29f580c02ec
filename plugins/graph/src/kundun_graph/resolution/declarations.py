"""What declarations say by themselves, before any expression is worked out."""

from collections.abc import Iterator

from msgspec.structs import replace

from kundun.api import Reference
from kundun_graph.resolution.graph import Graph, mentioning, remembered, rows_named
from kundun_graph.resolution.units import Definition, last_part
from kundun_graph.resolution.values import Binding, Meaning, only_definitions


def is_fluent(meaning: Meaning) -> bool:
    """A method that returns its receiver, whose type may be more than the one that defines it."""
    return (
        isinstance(meaning, Definition)
        and meaning.is_callable
        and meaning.symbol.type in (Reference.SELF, f"{Reference.SELF}.{Reference.CALL}")
    )


def has_methods(definition: Definition) -> bool:
    """A function that serves as a class."""
    own = (one for one in definition.unit.definitions if one.symbol.parent == definition.name)
    return definition.name in definition.unit.parents and any(
        one.symbol.kind == "method" for one in own
    )


def is_named_as_its_type(meaning: Meaning) -> bool:
    if not isinstance(meaning, Definition) or not meaning.is_value:
        return False
    return meaning.symbol.type == f"{meaning.symbol.name}.{Reference.INSTANCE}"


def is_open_to(scope: Definition, owner: Definition | None) -> bool:
    """Without an implied receiver, only the statements right in a type see its members."""
    if not scope.is_type:
        return not scope.is_value or scope is owner
    is_in_body = scope is owner or bool(owner and owner.symbol.kind in ("field", "constant"))
    return is_in_body and scope.unit.rules.scope == "file"


@remembered
def members_anywhere(graph: Graph, family: str, name: str, parent: str) -> tuple[Definition, ...]:
    rows = rows_named(graph, family, name)
    return tuple(graph.load(r for r in rows if r.name == name and last_part(r.parent) == parent))


def other_than(owner: Definition | None, found: tuple[Meaning, ...]) -> tuple[Meaning, ...]:
    """In `form = form` and `class Form(Form)` a definition does not mean itself."""
    if owner is None or not owner.is_value:
        return found
    place = owner.unit, owner.symbol.start_byte
    own = [one for one in only_definitions(found) if (one.unit, one.symbol.start_byte) == place]
    return tuple(one for one in found if one not in own)


def assigned_in(holder: Definition, name: str) -> list[Binding]:
    """What an object literal, or the methods of a type, assign to a member."""
    unit = holder.unit
    if not (expression := unit.facts.bindings.get(f"{holder.name}.{name}")):
        return []
    if holder.symbol.kind != "object":  # names are seen as from one of its methods
        holder = Definition(
            unit, replace(holder.symbol, name="", parent=holder.name, kind="method")
        )
    return [Binding(expression, unit, holder)]


def nested_in(holder: Definition, name: str) -> list[Definition]:
    """A type may mix in one that it holds."""
    return [one for one in holder.unit.by_name.get(f"{holder.name}.{name}", ()) if one.is_type]


def stated_bases(graph: Graph, definition: Definition) -> Iterator[Binding]:
    """From every part of a type. What an alias stands for counts as its base."""
    unit, symbol = definition.unit, definition.symbol
    parts, units = [definition], [unit]
    if unit.rules.open_types:
        parts = list(
            members_anywhere(graph, unit.rules.family, symbol.name, last_part(symbol.parent))
        )
        parts = [one for one in parts if one.key == definition.key]
        units += map(
            graph.unit, mentioning(graph, unit.rules.family, f"{symbol.name}.{Reference.SUPER}")
        )
    for part in parts:
        stated = [*part.symbol.bases, *([part.symbol.type] if part.is_type else [])]
        yield from (Binding(base, part.unit, part.outside) for base in stated if base)
    for other in dict.fromkeys(units):
        added = other.facts.bindings.get(f"{definition.name}.{Reference.SUPER}", "")
        yield from (Binding(base, other) for base in added.split("|") if base)
