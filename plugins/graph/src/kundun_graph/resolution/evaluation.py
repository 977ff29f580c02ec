"""Work out what an expression stands for: through scopes, members, bases and return types."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kundun.api import Reference
from kundun_graph.resolution.declarations import (
    assigned_in,
    has_methods,
    is_fluent,
    is_named_as_its_type,
    is_open_to,
    members_anywhere,
    nested_in,
    other_than,
    stated_bases,
)
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.names import (
    extensions_named,
    imported,
    in_module,
    sole_type,
    spellings,
    top_level,
    visible_namespaces,
)
from kundun_graph.resolution.units import Definition, Unit, joined, last_part
from kundun_graph.resolution.values import (
    Bases,
    Binding,
    Foreign,
    Instance,
    Many,
    Meaning,
    Module,
    Value,
    distinct,
    fitting,
    only_definitions,
)

MAX_ANCESTORS = 200
TYPE_PARAMETER = re.compile(r"_?[A-Z]\d?|_?T(?:[A-Z][a-z]|_)\w*")


@cached
def evaluate(graph: Graph, unit: Unit, owner: Definition | None, text: str) -> tuple[Value, ...]:
    """Return the values that an expression may have, where it stands in `owner`."""
    found: list[Value] = []
    for option in text.split("|"):
        head, *steps = option.replace(f".{Reference.CALL}", Reference.CALL).split(".")
        values = _head(graph, unit, owner, head)
        for step in steps:
            values = distinct(
                result for value in values for result in _step(graph, unit, value, step)
            )
        found += values
    return distinct(found)


def _head(graph: Graph, unit: Unit, owner: Definition | None, head: str) -> tuple[Value, ...]:
    name = head.removesuffix(Reference.CALL)
    if name in (Reference.SELF, Reference.SUPER):  # calling either gives the same
        own = enclosing_type(graph, owner)
        return (own and (Instance(own, False) if name == Reference.SELF else Bases(own)),)
    if head == Reference.ROOT:
        return (Module("", unit),)
    if head == Reference.BUILTIN:
        return (Foreign(""),)
    if name.startswith(Reference.UNKNOWN) and name[1:]:
        values = _injected(graph, unit, name[1:])
    elif name in ("", Reference.UNKNOWN):
        values = (None,)
    elif name.endswith(Reference.CALL):
        values = _head(graph, unit, owner, name)
    else:
        values = _named(graph, unit, owner, name, name != head)
    return (
        values
        if name == head
        else distinct(result for value in values for result in _called(graph, value))
    )


def _named(
    graph: Graph, unit: Unit, owner: Definition | None, name: str, calling: bool
) -> tuple[Value, ...]:
    if found := lookup(graph, unit, owner, name)[0] or sole_type(graph, unit, name):
        return distinct(values_of(graph, fitting(found, calling)))
    if unit.rules.scope != "project":
        return (Module(name, unit),)
    spaces = visible_namespaces(unit, unit.namespace_at(owner))
    return tuple(Module(joined(space, name), unit) for space in spaces)


@cached
def _injected(graph: Graph, unit: Unit, name: str) -> tuple[Value, ...]:
    sources = unit.rules.injected(graph.index, unit.file, name)
    results = (
        result for at in sources for f in graph.definitions(at) for result in _called(graph, f)
    )
    # What a generator yields is declared as a collection.
    return distinct(
        value
        for result in results
        for value in (result.items if isinstance(result, Many) else [result])
    )


def _step(graph: Graph, unit: Unit, value: Value, step: str) -> Iterable[Value]:
    if step == Reference.MANY:
        return [Many((value,))]
    if step == Reference.INSTANCE:
        return _instances(value)
    if step == Reference.ITEM:
        return _items(graph, value)
    if step.endswith(Reference.CALL):
        name = step.removesuffix(Reference.CALL)
        if not name.endswith((">", Reference.CALL)):  # a member, and no other step
            return _returned(graph, unit, value, name)
        return [
            result
            for callee in _step(graph, unit, value, name)
            for result in _called(graph, callee)
        ]
    found = fitting(members(graph, value, step), False)
    if isinstance(value, Instance) and any(
        member.is_callable for member in only_definitions(found)
    ):
        # A method that is read and not called may stand behind a property of its name.
        holders = only_definitions(lineage(graph, value.type))
        found = tuple(held for holder in holders for held in assigned_in(holder, step)) or found
    return distinct(values_of(graph, found))


def _returned(graph: Graph, unit: Unit, receiver: Value, name: str) -> Iterable[Value]:
    """Return what calling a member gives."""
    if isinstance(receiver, Many):
        if name in unit.rules.item_methods:
            return receiver.items
        return [receiver if name in unit.rules.collection_methods else None]
    found = fitting(members(graph, receiver, name), True) or extensions_named(graph, unit, name)
    if any(member.symbol.kind == "property" for member in only_definitions(found)):  # an accessor
        return [
            value if isinstance(value, Instance | Many) else None
            for value in values_of(graph, found)
        ]
    if found and all(map(is_fluent, found)) and not isinstance(receiver, Bases | Module):
        return [Instance(receiver, False) if isinstance(receiver, Definition) else receiver]
    return distinct(
        result for callee in values_of(graph, found) for result in _called(graph, callee)
    )


def _items(graph: Graph, value: Value) -> Iterable[Value]:
    if isinstance(value, Definition) and value.is_type:  # `Box[int]` is a `Box`
        return [value]
    held = _held_by(graph, value.type) if isinstance(value, Instance) else [value]
    return [
        item for collection in held if isinstance(collection, Many) for item in collection.items
    ] or [None]


def values_of(graph: Graph, meanings: Iterable[Meaning]) -> Iterator[Value]:
    for meaning in meanings:
        if isinstance(meaning, Binding):
            yield from evaluate(graph, meaning.unit, meaning.owner, meaning.expression) or [None]
        elif isinstance(meaning, Definition) and meaning.is_value:
            if meaning.name in meaning.unit.parents and meaning.symbol.kind != "property":
                yield meaning  # an object with members of its own
            yield from _held_by(graph, meaning)
        else:
            yield meaning


def _held_by(graph: Graph, definition: Definition) -> tuple[Value, ...]:
    """Return what a variable holds, a function returns, or an alias stands for."""
    return evaluate(graph, definition.unit, definition, definition.symbol.type) or (None,)


def _called(graph: Graph, value: Value) -> Iterable[Value]:
    if isinstance(value, Module):
        if value.units:
            wholes = values_of(graph, in_module(graph, value, Reference.DEFAULT))
            return [
                result
                for whole in wholes
                if isinstance(whole, Definition)
                for result in _called(graph, whole)
            ]
        return [Foreign("") if _plain_name(value)[:1].isupper() else None]
    if not isinstance(value, Definition):
        return [None]
    if value.is_type or (not value.symbol.type and has_methods(value)):
        return [Instance(value, True)]
    return _held_by(graph, value)


def _instances(value: Value) -> Iterable[Value]:
    if isinstance(value, Definition):
        return [Instance(value, False)]
    if isinstance(value, Module) and not TYPE_PARAMETER.fullmatch(name := _plain_name(value)):
        return [Foreign(name)]
    return [value if isinstance(value, Instance) else None]


def _plain_name(module: Module) -> str:
    return last_part(module.name).rpartition(":")[2]


def lookup(
    graph: Graph, unit: Unit, owner: Definition | None, name: str
) -> tuple[tuple[Meaning, ...], Instance | None]:
    """Return what a bare name means in `owner`, and the implied receiver if it is a member."""
    scope = owner
    while scope:
        is_implied = scope.is_type and unit.rules.implicit_self
        found = _in_scope(graph, scope, name) if is_implied or is_open_to(scope, owner) else ()
        if found and other_than(owner, found):
            if is_named_as_its_type(found[0]):  # either may be meant
                found += top_level(graph, unit, unit.namespace_at(owner), name)
            return found, Instance(scope, False) if is_implied else None
        scope = holder_of(graph, scope)
    found = top_level(graph, unit, unit.namespace_at(owner), name)
    return other_than(owner, found) or found, None


def _in_scope(graph: Graph, scope: Definition, name: str) -> tuple[Meaning, ...]:
    if not scope.is_type:
        unit, lines = scope.unit, range(scope.symbol.start_line + 1, scope.symbol.end_line + 1)
        local = (
            definition
            for definition in unit.by_name.get(f"{scope.name}.{name}", ())
            if definition.symbol.kind != "method"
        )
        imports = (taken for taken in unit.aliases.get(name, ()) if taken.line in lines)
        return (*local, *(meaning for taken in imports for meaning in imported(graph, unit, taken)))
    if not scope.unit.rules.implicit_self:
        return _own_members(graph, scope, name)
    return () if name == scope.symbol.name else _inherited(graph, scope, name, 0)


def holder_of(graph: Graph, definition: Definition) -> Definition | None:
    """Return the type or function that holds a definition, even if it is written elsewhere."""
    if not definition.symbol.parent:
        return None
    return definition.container or next(iter(_holders_elsewhere(graph, definition)), None)


@cached
def _holders_elsewhere(graph: Graph, definition: Definition) -> tuple[Definition, ...]:
    unit, symbol = definition.unit, definition.symbol
    head, *steps = symbol.parent.split(".")
    found = top_level(graph, unit, symbol.namespace, head) or sole_type(graph, unit, head)
    found = found or (Module(joined(symbol.namespace, head), unit),)
    for step in steps:
        found = tuple(
            member for value in values_of(graph, found) for member in members(graph, value, step)
        )
    holders = only_definitions(found)
    return tuple(
        holder for holder in holders if holder.name.count(".") < definition.name.count(".")
    )


def enclosing_type(graph: Graph, owner: Definition | None) -> Definition | None:
    """Return the nearest type around a definition, or whatever else holds the nearest method."""
    while owner and not owner.is_type:
        holder = holder_of(graph, owner)
        if holder and (owner.symbol.kind == "method" or holder.symbol.kind == "variable"):
            return holder
        owner = holder
    return owner


def members(graph: Graph, value: Value, name: str) -> tuple[Meaning, ...]:
    if isinstance(value, Module):
        return in_module(graph, value, name)
    if isinstance(value, Bases):
        return _inherited(graph, value.type, name, 1)
    if isinstance(value, Instance):
        return _inherited(graph, value.type, name, 0)
    return _inherited(graph, value, name, 0) if isinstance(value, Definition) else ()


@cached
def _inherited(graph: Graph, start: Definition, name: str, skip: int) -> tuple[Meaning, ...]:
    """Return the nearest definitions, with what methods on the way assign to that name."""
    assigned: list[Meaning] = []
    for spelling in spellings(graph, start.unit, name):
        for holder in lineage(graph, start)[skip:]:
            if not isinstance(holder, Definition):
                continue
            found = _own_members(graph, holder, spelling)
            assigned += assigned_in(holder, spelling)
            if found:
                is_declared = Reference.INSTANCE in found[0].symbol.type or found[0].is_callable
                return found if is_declared else (*found, *assigned)
    return tuple(assigned)


def _own_members(graph: Graph, holder: Definition, name: str) -> tuple[Definition, ...]:
    unit = holder.unit
    found = unit.by_name.get(f"{holder.name}.{name}", [])
    if len(unit.by_name.get(holder.name, ())) > 1:
        namespace = holder.symbol.namespace
        found = [member for member in found if member.symbol.namespace == namespace]
    if not unit.rules.open_types:
        return tuple(found)
    rows = members_anywhere(graph, unit.rules.family, name, holder.symbol.name)
    elsewhere = (
        member for member in rows if (own := holder_of(graph, member)) and own.key == holder.key
    )
    return tuple(dict.fromkeys([*found, *elsewhere]))


@cached
def lineage(graph: Graph, start: Definition) -> tuple[Definition | Foreign, ...]:
    """Return a type and its ancestors, each before its own bases, and the leftmost first."""
    order: list[Definition | Foreign] = []
    seen: set[Definition | Foreign] = {start}
    path: list[tuple[Definition | Foreign, list[Definition | Foreign]]]
    path = [(start, list(_bases(graph, start)))]
    while path:
        if not path[-1][1] or len(seen) > MAX_ANCESTORS:
            order.append(path.pop()[0])
        elif (base := path[-1][1].pop()) not in seen:
            seen.add(base)
            path.append((base, list(_bases(graph, base)) if isinstance(base, Definition) else []))
    return tuple(reversed(order))


@cached
def _bases(graph: Graph, definition: Definition) -> tuple[Definition | Foreign, ...]:
    found: list[Definition | Foreign] = []
    for expression, unit, owner in stated_bases(graph, definition):
        values = evaluate(graph, unit, owner, expression)
        types = [value.type if isinstance(value, Instance) else value for value in values]
        own = [
            base for base in types if isinstance(base, Definition) and base.key != definition.key
        ]
        found += own or nested_in(definition, expression) or [Foreign(last_part(expression))]
    return tuple(found)
