"""Look a name up on a value: among its type's members, its ancestors', and a framework's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kundun.api import Reference
from kundun_contracts.frameworks import MissingMember
from kundun_graph.resolution.generics import substituted, substitution_for
from kundun_graph.resolution.graph import Graph, cached, members_named
from kundun_graph.resolution.hierarchy import (
    derives_from,
    holder_of,
    lineage,
    own_members,
    type_arguments_for,
)
from kundun_graph.resolution.names import in_module, spellings
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import (
    Bases,
    Binding,
    Foreign,
    Instance,
    Meaning,
    Module,
    Value,
    Values,
    only_definitions,
)

DEREFERENCE = "->"


def members(graph: Graph, value: Value, name: str) -> tuple[Meaning, ...]:
    if isinstance(value, Module):
        return in_module(graph, value, name)
    if isinstance(value, Bases):
        return inherited(graph, value.type, name, 1)
    if isinstance(value, Instance):
        holder, on_type = value.type, value.is_class
    elif isinstance(value, Definition):
        holder, on_type = value, value.is_type
    else:
        return ()
    found = inherited(graph, holder, name, 0) or _forwarded(graph, holder, name, on_type)
    if not found and isinstance(value, Instance) and DEREFERENCE in holder.unit.rules.operators:
        return _dereferenced(graph, value, name)
    if len(found) > 1:  # a class method and an instance method may share a name
        others = [d for d in only_definitions(found) if d.symbol.is_static != on_type]
        kept = tuple(member for member in found if member not in others)
        is_declared = any(not other.symbol.is_assigned for other in others)
        return kept if only_definitions(kept) or (kept and not is_declared) else found
    return found


@cached
def inherited(graph: Graph, start: Definition, name: str, skip: int) -> tuple[Meaning, ...]:
    """Return the nearest definitions, with what methods on the way assign to that name.

    Where there are overloads, those of further ancestors follow.
    """
    assigned: list[Meaning] = []
    ancestors = only_definitions(lineage(graph, start)[skip:])
    for spelling in spellings(graph, start.unit, name):
        for position, holder in enumerate(ancestors):
            assigned += assigned_in(holder, spelling)
            if not (found := own_members(graph, holder, spelling)):
                continue
            if found[0].symbol.is_assigned:  # it is the same field as an ancestor's of that name
                assigned += found
                continue
            if found[0].symbol.kind != "constructor":
                found += _not_hidden(graph, found, ancestors[position + 1 :])
            if start.unit.rules.overloads:
                return found
            held = graph.models.type_of(found[0]) if assigned else ""
            is_declared = Reference.INSTANCE in held or found[0].is_callable
            return (*found, *(only_definitions(assigned) if is_declared else assigned))
    return tuple(assigned)


def _not_hidden(
    graph: Graph, nearest: tuple[Definition, ...], bases: Iterable[Definition]
) -> tuple[Definition, ...]:
    """Return the overloads in further ancestors, and their field beside a method or the reverse."""
    rules, name = nearest[0].unit.rules, nearest[0].symbol.name
    found = list(nearest)
    for base in bases if rules.overloads or rules.separate_fields else ():
        met = {member.is_callable for member in found}
        found += (
            member
            for member in own_members(graph, base, name)
            if (rules.overloads and member.is_callable)
            or (rules.separate_fields and member.is_callable not in met)
        )
    return tuple(found[len(nearest) :])


@cached
def _forwarded(graph: Graph, holder: Definition, name: str, on_type: bool) -> tuple[Binding, ...]:
    """Return what a framework makes of a missing member."""
    ancestors = lineage(graph, holder)
    missing = MissingMember(
        name,
        holder.symbol,
        [
            base.symbol.name if isinstance(base, Definition) else base.type_name
            for base in ancestors
        ],
        on_type,
        lambda other: [d.symbol for d in only_definitions(inherited(graph, holder, other, 0))],
    )
    stated = [
        expression
        for framework in graph.frameworks.of_family(holder.unit.rules.family)
        if framework.forwards and (expression := framework.forwards(missing))
    ]
    return tuple(Binding(expression, holder.unit, holder.inside, True) for expression in stated[:1])


@cached
def _dereferenced(graph: Graph, pointer: Instance, name: str) -> tuple[Meaning, ...]:
    """Return the members of what a smart pointer of the project's own points to."""
    operator = pointer.type.unit.rules.operators[DEREFERENCE]
    for method in only_definitions(inherited(graph, pointer.type, operator, 0)):
        targets = substituted(held_by(graph, method), type_arguments_for(graph, pointer, method))
        return tuple(member for target in targets for member in members(graph, target, name))
    return ()


def in_subtypes(graph: Graph, value: Instance, name: str) -> tuple[Definition, ...]:
    """Return the members that a value may have after a test of its type, such as `instanceof`."""
    rivals = () if value.exact else members_named(graph, value.type.unit.rules.family, name)
    holders = ((rival, holder_of(graph, rival)) for rival in rivals)
    return tuple(rival for rival, own in holders if own and derives_from(graph, own, value.type))


def constructors_of(graph: Graph, created: Definition) -> tuple[Definition, ...]:
    names = (created.symbol.name, *created.unit.rules.constructors)
    found = only_definitions(m for name in names for m in inherited(graph, created, name, 0))
    return tuple(member for member in found if member.is_callable)


def made_with_keyword(graph: Graph, callee: Value, keyword: str) -> Instance | Foreign:
    """Return what a call constructs, if a keyword names its field and not just a parameter."""
    is_own = isinstance(callee, Instance) and (callee.is_class or not callee.exact)
    made = callee.type if isinstance(callee, Instance) and is_own else callee
    if not (isinstance(made, Definition) and made.is_type):
        return Foreign("")
    fields = [field.symbol for field in only_definitions(inherited(graph, made, keyword, 0))]
    declared = [field for field in fields if not field.is_assigned]
    for constructor in constructors_of(graph, made):
        own = constructor.symbol
        is_promoted = any(own.start_byte < field.start_byte < own.end_byte for field in declared)
        takers = (
            p for p in own.parameters or () if p.name == keyword or (p.is_rest and not declared)
        )
        if not is_promoted and any(takers):
            return Foreign("")
    return Instance(made, True)


def values_of(graph: Graph, meanings: Iterable[Meaning]) -> Iterator[Value]:
    for meaning in meanings:
        if isinstance(meaning, Binding):
            yield from graph.evaluate(meaning.unit, meaning.owner, meaning.expression) or [None]
        elif isinstance(meaning, Definition) and meaning.is_value:
            symbol = meaning.symbol
            if symbol.is_assigned:  # a binding beside it says what it holds
                continue
            is_declared = symbol.kind == "property" or symbol.type.endswith(Reference.INSTANCE)
            if meaning.name in meaning.unit.by_parent and not is_declared:
                yield meaning  # an object with members of its own
            yield from held_by(graph, meaning)
        else:
            yield meaning


def held_by(graph: Graph, definition: Definition) -> Values:
    """Return what a variable holds, a function returns, or an alias stands for."""
    return graph.evaluate(definition.unit, definition, graph.models.type_of(definition)) or (None,)


@cached
def alternatives(graph: Graph, value: Instance) -> Values:
    """Return a value of a union's alias as a value of each of the project's types in it."""
    alias = value.type
    if alias.symbol.kind != "type" or not alias.symbol.type:
        return (value,)
    held = substituted(held_by(graph, alias), substitution_for(alias, value.arguments))
    parts = (replace(part, exact=value.exact) for part in held if isinstance(part, Instance))
    return tuple(found for part in parts for found in alternatives(graph, part)) or (value,)


def assigned_in(holder: Definition, name: str) -> list[Binding]:
    """Return what an object literal, or the methods of a type, assign to a member."""
    unit = holder.unit
    if not (expression := unit.links.bindings.get(f"{holder.name}.{name}")):
        return []
    return [Binding(expression, unit, holder if holder.symbol.kind == "object" else holder.inside)]
