"""Work out what an expression stands for, one step at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable

from msgspec.structs import replace

from kundun.api import Reference
from kundun_graph.resolution.builtins import (
    as_collection,
    collection_member,
    library_result,
    looped_over,
    part_at,
    tuple_member,
)
from kundun_graph.resolution.calls import handed_over, plain_name, results_of, type_arguments_of
from kundun_graph.resolution.expressions import MEMBER, Step, steps_of
from kundun_graph.resolution.generics import is_generic, substituted
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.hierarchy import (
    bounded,
    has_foreign_base,
    lineage,
    supertypes,
    type_arguments_for,
)
from kundun_graph.resolution.members import (
    assigned_in,
    in_subtypes,
    made_with_keyword,
    members,
    values_of,
)
from kundun_graph.resolution.names import extensions_named, implicitly_imported, visible_namespaces
from kundun_graph.resolution.overloads import Call
from kundun_graph.resolution.scopes import enclosing_type, lookup, self_in
from kundun_graph.resolution.units import Definition, Unit, joined
from kundun_graph.resolution.values import (
    Bases,
    Binding,
    Foreign,
    Function,
    Instance,
    LibraryResult,
    Many,
    Meaning,
    Module,
    Tuple,
    TypeVariable,
    Value,
    Values,
    distinct,
    fitting,
    only_definitions,
)

TYPE_PARAMETER = re.compile(r"_?[A-Z]\d?|_?T(?:[A-Z][a-z]|_)\w*")
# These describe a type, so a type parameter stays open through them.
TYPE_STEPS = (Reference.INSTANCE, Reference.MANY, Reference.MAP, Reference.FUNCTION)


@cached
def evaluate(graph: Graph, unit: Unit, owner: Definition | None, text: str) -> Values:
    """Return the values that an expression may have, where it stands in `owner`."""
    found: list[Value] = []
    for chain in text.split("|"):
        head, *steps = steps_of(chain)
        values = _head(graph, Call(unit, owner, head.arguments), head)
        for step in steps:
            place = Call(unit, owner, step.arguments)
            values = values if step.kind in TYPE_STEPS else bounded(graph, values)
            values = distinct(r for value in values for r in _step(graph, place, value, step))
        found += values
    return distinct(found)


def receivers(graph: Graph, unit: Unit, owner: Definition | None, text: str) -> Values:
    """Return an expression's values as far as members can be looked up on them."""
    return bounded(graph, evaluate(graph, unit, owner, text))


def _head(graph: Graph, place: Call, head: Step) -> Values:
    unit, owner, name = place.unit, place.owner, head.name
    if name in (Reference.SELF, Reference.SUPER):
        own = enclosing_type(graph, owner)
        if own is None or name == Reference.SUPER:
            return (own and Bases(own),)
        return (Instance(own, False) if head.is_call else self_in(own, owner),)
    if name == Reference.ROOT:
        return (Module("", unit),)
    if name.startswith(Reference.BUILTIN):
        return (Foreign(name[1:]),)
    if name[:1] in ("", Reference.UNKNOWN):
        values = _injected(graph, unit, name[1:]) if name[1:] else (None,)
        return results_of(graph, place, head, values) if head.is_call else values
    found, implied = lookup(graph, unit, owner, name)
    if found := found or implicitly_imported(graph, unit, name):
        return _used(graph, place, implied, found, head)
    if head.is_call and not name[0].isupper():  # perhaps the project's, in a way that is not seen
        return (None,)
    spaces = visible_namespaces(unit, unit.namespace_at(owner))
    outside = [
        Module(joined(space, name), unit)
        for space in (spaces if unit.rules.scope == "project" else [""])
    ]
    return results_of(graph, place, head, outside[-1:]) if head.is_call else tuple(outside)


@cached
def _injected(graph: Graph, unit: Unit, name: str) -> Values:
    sources = unit.rules.injected(graph.index, unit.file, name)
    functions = [function for source in sources for function in graph.definitions(source)]
    results = results_of(graph, Call(unit, None), Step(Reference.CALL), functions)
    # What a generator yields is declared as a collection.
    return distinct(
        value
        for result in results
        for value in (result.items if isinstance(result, Many) else [result])
    )


def _step(graph: Graph, place: Call, value: Value, step: Step) -> Iterable[Value]:
    def arguments() -> tuple[Values, ...]:
        return tuple(place.values(graph, argument) for argument in step.arguments or ())

    match step.kind:
        case Reference.CALL:
            return results_of(graph, place, step, [value])
        case Reference.INSTANCE:
            return [_instance(value, type_arguments_of(graph, place, step))]
        case Reference.CLASS:
            return [replace(value, is_class=True) if isinstance(value, Instance) else None]
        case Reference.MANY | Reference.MAP:
            return substituted([Many((value,), *arguments())], {})
        case Reference.FUNCTION:
            return substituted([Function(arguments(), (value,))], {})
        case Reference.TUPLE:
            labels = tuple(argument.label for argument in step.arguments or ())
            return substituted([Tuple(arguments(), labels if any(labels) else ())], {})
        case Reference.ITEM | Reference.EACH:
            return _elements(graph, place, value, step.kind)
        case Reference.KEYS:
            return [_literal(graph, value, step)]
        case Reference.IMPLIED:
            return [value]
        case Reference.KEYWORD if step.arguments:
            return [made_with_keyword(graph, value, step.arguments[0].expression)]
        case Reference.AT if step.arguments:
            return part_at(_built_in(graph, value) or value, int(step.arguments[0].expression))
    return _member(graph, place, value, step)


def _instance(value: Value, arguments: tuple[Values, ...]) -> Value:
    if isinstance(value, Definition):
        return Instance(value, False, arguments)
    if not isinstance(value, Module):
        return None if isinstance(value, LibraryResult) else value
    if TYPE_PARAMETER.fullmatch(name := plain_name(value)):
        return TypeVariable(name)
    return Foreign(name, library_result(value for values in arguments for value in values).given)


def _literal(graph: Graph, expected: Value, step: Step) -> Value:
    """Return a literal that stands where a value is expected. Its type is never guessed."""
    if not isinstance(expected, Instance):
        return Foreign("")
    bases = {Foreign(base.expression) for base in step.arguments or ()}
    is_keyed = bases <= set(lineage(graph, expected.type))
    return replace(expected, exact=True) if is_keyed else Foreign("")


def _built_in(graph: Graph, value: Value) -> Many | Tuple | None:
    """Return the collection or tuple that a value is, also as an alias or a subtype of one."""
    types = supertypes(graph, value) if isinstance(value, Instance) else [value]
    return next((found for found in types if isinstance(found, Many | Tuple)), None)


def _elements(graph: Graph, place: Call, value: Value, kind: str) -> Iterable[Value]:
    if isinstance(value, Definition) and value.is_type:
        # `Box[int]` is a `Box`, but `Color[1]` looks up a name or a case.
        return [None if value.symbol.kind == "enum" else value]
    if isinstance(value, Foreign | LibraryResult):
        return [library_result([value])]
    rules = place.unit.rules
    if (method := rules.operators.get(kind)) and (found := members(graph, value, method)):
        results = _used(graph, place, value, found, Step(MEMBER, method, True))
        if kind == Reference.ITEM:
            return results
        value = results[0]
    if (whole := _built_in(graph, value)) is None:
        return [None]
    collection = as_collection(whole)
    return collection.items if kind == Reference.ITEM else looped_over(rules, collection)


def _member(graph: Graph, place: Call, receiver: Value, step: Step) -> Iterable[Value]:
    name, rules = step.name, place.unit.rules
    if found := members(graph, receiver, name):
        return _used(graph, place, receiver, found, step)
    whole = _built_in(graph, receiver)
    if isinstance(whole, Many) and whole.keys and not step.is_call and rules.keys_are_members:
        return whole.items if name not in rules.common_methods else [None]
    if isinstance(whole, Tuple) and any(known := tuple_member(whole, name)):
        return known
    if whole and any(known := collection_member(rules, as_collection(whole), step)):
        return known
    if isinstance(receiver, Instance) and (found := in_subtypes(graph, receiver, name)):
        return _used(graph, place, receiver, found, step)
    is_passed = (
        step.callback and step.callback.parameter is not None and name in rules.passing_methods
    )
    if is_passed or (not step.callback and name in rules.keeping_methods):
        return [receiver]
    if step.is_call and (extensions := extensions_named(graph, place.unit, name)):
        return _used(graph, place._replace(is_extension=True), receiver, extensions, step)
    return [_library_member(graph, place, receiver, step)]


def _used(
    graph: Graph, place: Call, receiver: Value, found: tuple[Meaning, ...], step: Step
) -> Values:
    """Return what reading or calling some members or names gives."""
    found = fitting(found, step.is_call)
    definitions = only_definitions(found)
    if (
        not step.is_call
        and isinstance(receiver, Instance)
        and any(d.is_callable for d in definitions)
    ):
        # A method that is read and not called may stand behind a property of its name.
        holders = only_definitions(lineage(graph, receiver.type))
        found = (
            tuple(held for holder in holders for held in assigned_in(holder, step.name)) or found
        )
    values = distinct(values_of(graph, found))
    if is_generic(values):
        member = found[0].owner if isinstance(found[0], Binding) else next(iter(definitions), None)
        values = substituted(values, type_arguments_for(graph, receiver, member))
    if not step.is_call:
        return values
    if place.unit.rules.separate_fields and {d.symbol.kind for d in definitions} == {"field"}:
        # A field cannot be called, so this is a generated getter, or a builder's setter.
        return (receiver,) if step.arguments else values
    if any(map(_is_accessor, found)) and not any(map(_can_be_called, values)):
        return values
    return results_of(graph, place, step, bounded(graph, values), receiver)


def _is_accessor(member: Meaning) -> bool:
    """Return whether calling a member may give what it holds, as for a record's component."""
    if isinstance(member, Binding):
        return member.is_forwarded
    return isinstance(member, Definition) and member.symbol.kind == "property"


def _can_be_called(value: Value) -> bool:
    return isinstance(value, Definition | Function)


def _library_member(graph: Graph, place: Call, receiver: Value, step: Step) -> Value:
    """Return what a member gives that the project lacks: a library's result, or anything."""
    given: list[Value] = []
    if isinstance(receiver, Foreign | LibraryResult):
        known = [(value, members(graph, value, step.name)) for value in receiver.given]
        if isinstance(receiver, LibraryResult):
            given = [
                result
                for value, found in known
                if found
                for result in _used(graph, place, value, found, step)
            ]
        if None in given:
            return None
        given += [receiver] if not given or step.name in place.unit.rules.common_methods else []
    elif (
        isinstance(receiver, Definition) and receiver.is_type and has_foreign_base(graph, receiver)
    ):
        given = [receiver]
    elif isinstance(receiver, Instance) and has_foreign_base(graph, receiver.type):
        if not step.is_call:  # code outside the class may have assigned it
            return None
        given = [value for value in supertypes(graph, receiver) if not isinstance(value, Instance)]
        given.append(receiver)
    else:
        return None
    return library_result([*given, *handed_over(graph, place, step)])
