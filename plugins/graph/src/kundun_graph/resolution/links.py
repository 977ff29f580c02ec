"""Resolve one reference, and say how certain the result is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from kundun.api import Reference
from kundun_graph.resolution.declarations import nested_in
from kundun_graph.resolution.evaluation import (
    enclosing_type,
    evaluate,
    lineage,
    lookup,
    members,
    values_of,
)
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.guesses import extensions, loosely_named, only_member, overrides
from kundun_graph.resolution.names import in_module, sole_type
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import (
    Binding,
    Foreign,
    Instance,
    Meaning,
    Module,
    Value,
    fitting,
    only_definitions,
)

Certainty = Literal["exact", "likely", "possible"]
MAX_ALIASES = 8


class Link(NamedTuple):
    """A resolved reference. `exact` and `likely` are the definitions that it names.

    through: the types whose subtypes may override what it names.
    is_open: its receiver is unknown, so any member of that name is possible.
    """

    exact: tuple[Definition, ...] = ()
    likely: tuple[Definition, ...] = ()
    through: tuple[Definition | Foreign, ...] = ()
    is_open: bool = False


def link_of(graph: Graph, unit: Unit, reference: Reference) -> Link:
    owner = unit.owner(reference)
    receiver, name = reference.receiver, reference.name
    if owner and reference.kind == "inherit":
        link = _link(graph, unit, owner.outside, receiver, name, False) or Link()
        return link if link.exact or link.likely else Link(tuple(nested_in(owner, name)))
    return _link(graph, unit, owner, receiver, name, reference.kind == "call") or Link()


@cached
def _link(
    graph: Graph, unit: Unit, owner: Definition | None, receiver: str, name: str, calling: bool
) -> Link:
    values, answers = looked_up(graph, unit, owner, receiver, name)
    answers = [fitting(answer, calling) for answer in answers if answer]
    named = [definitions for answer in answers if (definitions := definitions_in(graph, answer))]
    direct = tuple(definition for definitions in named for definition in definitions)
    is_open = not answers and any(_may_have_more(graph, value) for value in values)
    guessed = () if direct else _guess(graph, unit, values, receiver, name, is_open)
    if calling:
        held = only_definitions(
            values_of(graph, (meaning for answer in answers for meaning in answer))
        )
        guessed += tuple(
            definition
            for definition in held
            if definition not in direct and not definition.is_value
        )
        direct, guessed = _with_constructors(graph, direct), _with_constructors(graph, guessed)
    if (
        len({definitions[0].key for definitions in named}) > 1
    ):  # the receiver may be of several types
        direct, guessed = (), direct + guessed
    return Link(direct, guessed, tuple(filter(None, map(_overridable, values))), is_open)


def looked_up(
    graph: Graph, unit: Unit, owner: Definition | None, receiver: str, name: str
) -> tuple[tuple[Value, ...], list[tuple[Meaning, ...]]]:
    """Return what the receiver, written or implied, may be, and what the name means on each."""
    if receiver:
        values = evaluate(graph, unit, owner, receiver)
        return values, [members(graph, value, name) for value in values]
    found, implied = lookup(graph, unit, owner, name)
    if not found and unit.rules.implicit_self and (own := enclosing_type(graph, owner)):
        implied = Instance(own, False)
    return (implied,) if implied else (), [found]


def _guess(
    graph: Graph, unit: Unit, values: tuple[Value, ...], receiver: str, name: str, is_open: bool
) -> tuple[Definition, ...]:
    return (
        (extensions(graph, unit, values, name) if receiver else sole_type(graph, unit, name))
        or loosely_named(graph, unit, receiver, name)
        or (only_member(graph, unit, receiver, name) if is_open else ())
    )


def definitions_in(graph: Graph, meanings: Iterable[Meaning]) -> tuple[Definition, ...]:
    """Return the definitions behind some meanings, following exports and default exports."""
    found: list[Definition] = []
    pending = list(meanings)
    for _ in range(MAX_ALIASES):
        found += only_definitions(pending)
        if not (
            pending := [behind for meaning in pending for behind in _stands_for(graph, meaning)]
        ):
            break
    return tuple(dict.fromkeys(found))


def _stands_for(graph: Graph, meaning: Meaning) -> Iterator[Meaning]:
    if isinstance(meaning, Module):
        if any(Reference.DEFAULT in unit.facts.bindings for unit in meaning.units):
            yield from in_module(graph, meaning, Reference.DEFAULT)
    elif isinstance(meaning, Binding):
        expression, unit, owner = meaning
        is_export = owner is None or owner.symbol.kind == "object"
        for option in expression.split("|") if is_export else ():
            receiver, _, name = option.rpartition(".")
            for answer in looked_up(graph, unit, owner and owner.outside, receiver, name)[1]:
                yield from answer


def _overridable(value: Value) -> Definition | Foreign | None:
    if isinstance(value, Instance):
        return None if value.exact else value.type
    return value if isinstance(value, Foreign) and value.type_name else None


def _may_have_more(graph: Graph, value: Value) -> bool:
    """Return whether a value may have unseen members, as a decorated function or a mixin may.

    A base from outside the project explains a missing member well enough.
    """
    if isinstance(value, Instance):
        return not any(isinstance(ancestor, Foreign) for ancestor in lineage(graph, value.type))
    return value is None or (isinstance(value, Definition) and value.is_callable)


def _with_constructors(graph: Graph, called: tuple[Definition, ...]) -> tuple[Definition, ...]:
    run = only_definitions(
        member
        for callee in called
        if callee.is_type
        for name in (callee.symbol.name, *callee.unit.rules.constructors)
        for member in members(graph, callee, name)
    )
    return called + tuple(member for member in run if member.is_callable)


def certainty_of(graph: Graph, link: Link, name: str, target: Definition) -> Certainty | None:
    """Return how surely a reference to `name` means a definition, or None if it does not."""
    if target in link.exact:
        return "exact"
    if target in link.likely:
        return "likely"
    own = target.symbol.name
    if name != own and not (target.unit.rules.ignore_case and name.lower() == own.lower()):
        return None
    if any(overrides(graph, target, base) for base in link.through):
        return "likely"
    return "possible" if link.is_open and not link.likely else None
