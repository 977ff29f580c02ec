"""Look a bare name up in the definitions around it, and then at the top of its file."""

from __future__ import annotations

from kundun.api import Reference
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.hierarchy import holder_of, own_members
from kundun_graph.resolution.members import inherited, members
from kundun_graph.resolution.names import imported, top_level
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Instance, Meaning, TypeVariable, only_definitions


def lookup(
    graph: Graph, unit: Unit, owner: Definition | None, name: str
) -> tuple[tuple[Meaning, ...], Instance | None]:
    """Return what a bare name means in `owner`, and the implied receiver if it is a member."""
    scope = owner
    while scope:
        for parameter in scope.symbol.type_parameters:
            if parameter.name == name:
                return (TypeVariable(name, scope, parameter.type),), None
        implied = self_in(scope, owner) if scope.is_type and unit.rules.implicit_self else None
        if implied:
            found = _without_constructors(members(graph, implied, name), scope, name)
        else:
            found = _in_scope(graph, scope, name) if _is_open_to(scope, owner) else ()
        if found and _other_than(owner, found):
            if _is_named_as_its_type(found[0]):  # either may be meant
                found += top_level(graph, unit, unit.namespace_at(owner), name)
            return found, implied
        scope = holder_of(graph, scope)
    found = top_level(graph, unit, unit.namespace_at(owner), name)
    return _other_than(owner, found) or found, None


def _without_constructors(
    found: tuple[Meaning, ...], scope: Definition, name: str
) -> tuple[Meaning, ...]:
    """Return nothing for a constructor: the name of a type or of its base means that type."""
    kinds = (member.symbol.kind for member in only_definitions(found))
    return () if name == scope.symbol.name or "constructor" in kinds else found


def _in_scope(graph: Graph, scope: Definition, name: str) -> tuple[Meaning, ...]:
    if scope.is_type:
        return tuple(d for d in own_members(graph, scope, name) if not d.symbol.is_assigned)
    unit, symbol = scope.unit, scope.symbol
    lines = range(symbol.start_line + 1, symbol.end_line + 1)
    local = (d for d in unit.by_name.get(f"{scope.name}.{name}", ()) if d.symbol.kind != "method")
    imports = (taken for taken in unit.aliases.get(name, ()) if taken.line in lines)
    found = (*local, *(meaning for taken in imports for meaning in imported(graph, unit, taken)))
    if not found and symbol.bases:  # a member of an anonymous class
        siblings = unit.by_name.get(f"{symbol.parent}.{name}", ())
        return tuple(siblings) or _without_constructors(
            inherited(graph, scope, name, 1), scope, "_"
        )
    return found


def self_in(own_type: Definition, owner: Definition | None) -> Instance:
    """Return what `self` is in a definition of a type."""
    is_class = owner is own_type or bool(owner and owner.symbol.is_static)
    return Instance(own_type, False, (), is_class)


def enclosing_type(graph: Graph, owner: Definition | None) -> Definition | None:
    """Return the nearest type around a definition, or whatever else holds the nearest method."""
    while owner and not owner.is_type:
        holder = holder_of(graph, owner)
        if holder and (owner.symbol.kind == "method" or holder.symbol.kind == "variable"):
            return holder
        owner = holder
    return owner


def _is_named_as_its_type(meaning: Meaning) -> bool:
    if not isinstance(meaning, Definition) or not meaning.is_value:
        return False
    return meaning.symbol.type == f"{meaning.symbol.name}.{Reference.INSTANCE}"


def _is_open_to(scope: Definition, owner: Definition | None) -> bool:
    """Return whether `owner` sees a scope's names, in a language with no implied receiver."""
    if not scope.is_type:
        return not scope.is_value or scope is owner
    is_in_body = scope is owner or bool(owner and owner.symbol.kind in ("field", "constant"))
    return is_in_body and scope.unit.rules.scope == "file"


def _other_than(owner: Definition | None, found: tuple[Meaning, ...]) -> tuple[Meaning, ...]:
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
