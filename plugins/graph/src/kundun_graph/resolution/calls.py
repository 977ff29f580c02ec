"""What a call gives, and what it passes to a function among its arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from kundun.api import Reference
from kundun_graph.resolution.builtins import library_result, part_at
from kundun_graph.resolution.expressions import Step
from kundun_graph.resolution.generics import inferred, is_generic, substituted, substitution_for
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.hierarchy import supertypes, type_arguments_for
from kundun_graph.resolution.members import constructors_of, held_by, members, values_of
from kundun_graph.resolution.names import in_module
from kundun_graph.resolution.overloads import Call, chosen
from kundun_graph.resolution.units import Definition, last_part
from kundun_graph.resolution.values import (
    Bases,
    Foreign,
    Function,
    Instance,
    LibraryResult,
    Meaning,
    Module,
    TypeVariable,
    Value,
    Values,
    distinct,
    only_definitions,
)


def results_of(
    graph: Graph, call: Call, step: Step, callees: Iterable[Value], receiver: Value = None
) -> Values:
    """Return what calling any of some values gives, where they were found on `receiver`."""
    callees = list(callees)
    functions = [callee for callee in only_definitions(callees) if callee.is_callable]
    if len(functions) > 1 and call.unit.rules.overloads:
        count = len(step.type_arguments)  # of `Read()` and `Read<T>()`, only these tell
        meant = [
            next((f for f in overload if len(f.symbol.type_parameters) == count), overload[0])
            for overload in chosen(graph, call, functions)
        ] or functions
        callees = [callee for callee in callees if callee in meant or callee not in functions]
    return distinct(
        result for callee in callees for result in _result(graph, call, step, callee, receiver)
    )


def _result(
    graph: Graph, call: Call, step: Step, callee: Value, receiver: Value
) -> Iterable[Value]:
    match callee:
        case Definition() if step.callback and callee.is_callable:
            return _returned(graph, call, step, callee, receiver)
        case Definition() if callee.is_type:
            return _constructed(graph, call, step, callee)
        case Definition() if not callee.symbol.type and _has_methods(callee):
            return [Instance(callee, True)]
        case Definition() if callee.is_callable:
            return _returned(graph, call, step, callee, receiver)
        case Instance(is_class=True):
            return [Instance(callee.type, callee.exact)]
        case Definition() | Instance():
            return _called_object(graph, call, step, callee)
        case Function() if not step.callback:
            return callee.results
        case Function() if step.callback:
            declared = next(iter(callee.parameters[step.callback.argument :]), (None,))
            return _passed_to(graph, declared, step.callback.parameter)
        case Module() if callee.units:
            wholes = only_definitions(values_of(graph, in_module(graph, callee, Reference.DEFAULT)))
            return results_of(graph, call, step, wholes)
        case Module():
            return [_from_library(graph, call, step, plain_name(callee), receiver)]
        case Foreign() | LibraryResult():
            return [library_result([callee, *handed_over(graph, call, step)])]
    return [None]


def plain_name(module: Module) -> str:
    return last_part(module.name).rpartition(":")[2]


def type_arguments_of(graph: Graph, call: Call, step: Step) -> tuple[Values, ...]:
    return tuple(substituted(call.values(graph, stated), {}, 1) for stated in step.type_arguments)


def handed_over(graph: Graph, call: Call, step: Step) -> Iterator[Value]:
    for argument in (*step.type_arguments, *(step.arguments or ())):
        yield from call.values(graph, argument)


def _from_library(graph: Graph, call: Call, step: Step, name: str, receiver: Value) -> Value:
    """Return what a library's function or constructor gives. A class is told by its capital."""
    given = list(handed_over(graph, call, step))
    is_class = name[:1].isupper() and (receiver is None or call.unit.rules.scope == "file")
    if is_class and not only_definitions(given) and not step.callback:
        return Foreign(name, library_result(given).given, exact=True)
    return library_result(given)


def _constructed(graph: Graph, call: Call, step: Step, created: Definition) -> Iterable[Value]:
    arguments = type_arguments_of(graph, call, step)
    constructors = constructors_of(graph, created) if step.callback or step.arguments else ()
    if step.callback:
        return results_of(graph, call, step, constructors, Instance(created, True, arguments))
    if created.symbol.type_parameters and not arguments:
        known = dict(pair for run in constructors for pair in _from_arguments(graph, call, run))
        names = (parameter.name for parameter in created.symbol.type_parameters)
        arguments = tuple(substituted(known.get(name, ()), {}, 1) for name in names)
    return [Instance(created, True, arguments)]


def _returned(graph: Graph, call: Call, step: Step, callee: Definition, receiver: Value) -> Values:
    if step.callback:
        stated = _passed_to_callback(graph, call, callee, *step.callback)
    elif _is_fluent(callee) and receiver and not isinstance(receiver, Bases | Module):
        if isinstance(receiver, Instance):
            return (Instance(receiver.type, receiver.exact, receiver.arguments),)
        return (Instance(receiver, False) if isinstance(receiver, Definition) else receiver,)
    else:
        stated = held_by(graph, callee)
    if not is_generic(stated):
        return stated
    own = {parameter.name for parameter in callee.symbol.type_parameters}
    known = dict(_from_arguments(graph, call, callee))
    if callee.symbol.extends:
        extended = graph.evaluate(callee.unit, callee, callee.symbol.extends)
        known.update(inferred(extended, _as_any_type(graph, (receiver,), extended)))
    of_receiver = type_arguments_for(graph, receiver, callee)
    known = {name: given for name, given in known.items() if name in own or not of_receiver}
    known |= {name: given for name, given in of_receiver.items() if name not in own}
    return substituted(
        stated, known | substitution_for(callee, type_arguments_of(graph, call, step))
    )


def _from_arguments(graph: Graph, call: Call, callee: Definition) -> Iterator[tuple[str, Values]]:
    for argument, parameter in reversed(call.paired(callee)):  # so that the first prevails
        declared = graph.evaluate(callee.unit, callee, parameter.type) if parameter else ()
        if is_generic(declared):
            given = call.values(graph, argument)
            yield from inferred(declared, _as_any_type(graph, given, declared))


def _as_any_type(graph: Graph, given: Values, declared: Values) -> Values:
    """Return values in the forms that a declared `List<T>` or `Class<T>` can match."""
    if any(isinstance(value, Foreign) for value in declared):
        return (Foreign("", library_result(given).given),)
    if len(given) == 1 and isinstance(given[0], Instance) and not _has_bare_variable(declared):
        return supertypes(graph, given[0])
    return given


def _has_bare_variable(declared: Values) -> bool:
    return any(isinstance(value, TypeVariable) for value in declared)


def _passed_to_callback(
    graph: Graph, call: Call, callee: Definition, argument: int, position: int | None
) -> Values:
    parameters = call.parameters_of(callee)
    surplus = 0
    if parameters and parameters[-1].is_rest:
        surplus = max(argument - len(parameters) + 1, 0)
        argument -= surplus
    if not -len(parameters) <= argument < len(parameters) or not parameters[argument].type:
        return (None,)
    declared = graph.evaluate(callee.unit, callee, parameters[argument].type)
    if parameters[argument].is_rest:
        declared = distinct(part for rest in declared for part in part_at(rest, surplus))
    return _passed_to(graph, declared, position)


def _passed_to(graph: Graph, declared: Values, position: int | None) -> Values:
    """Return what a declared function gets at a position or, with none, what is declared."""
    if position is None:
        return declared
    return distinct(
        passed
        for value in declared
        for taken in _parameters_of_type(graph, value)[position : position + 1]
        for passed in taken
    )


def _parameters_of_type(graph: Graph, value: Value) -> tuple[Values, ...]:
    """Return the parameters of a function type, its alias, or an interface with one method."""
    if not isinstance(value, Instance):
        return value.parameters if isinstance(value, Function) else ()
    for ancestor in supertypes(graph, value):
        if isinstance(ancestor, Function):
            return ancestor.parameters
    holder = value.type
    abstract = [
        child for child in holder.children if child.is_callable and not child.symbol.has_body
    ]
    if len(methods := abstract if holder.is_type else [holder]) != 1:
        return ()
    known, method = substitution_for(holder, value.arguments), methods[0]
    return tuple(
        substituted(graph.evaluate(method.unit, method, parameter.type), known)
        for parameter in method.symbol.parameters or ()
    )


def _called_object(graph: Graph, call: Call, step: Step, callee: Definition | Instance) -> Values:
    """Return what calling a value gives: by its function type, its operator, or a framework."""
    holder = callee.type if isinstance(callee, Instance) else callee
    types = supertypes(graph, callee) if isinstance(callee, Instance) else ()
    if functions := [ancestor for ancestor in types if isinstance(ancestor, Function)]:
        return results_of(graph, call, step, functions)
    name = holder.unit.rules.operators.get(Reference.CALL, Reference.CALL)
    found = values_of(graph, members(graph, callee, name))
    return results_of(graph, call, step, (value for value in found if value != callee), callee)


def _is_fluent(meaning: Meaning) -> bool:
    """Return whether a method returns its receiver, which may be of a subtype."""
    return (
        isinstance(meaning, Definition)
        and meaning.is_callable
        and meaning.symbol.type in (Reference.SELF, f"{Reference.SELF}.{Reference.CALL}")
    )


def _has_methods(definition: Definition) -> bool:
    """Return whether a function has methods, and so serves as a class."""
    return definition.name in definition.unit.by_parent and any(
        member.symbol.kind == "method" for member in definition.children
    )
