"""What an expression can stand for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from kundun_graph.resolution.units import Definition, Unit

MAX_VALUES = 12


class Module(NamedTuple):
    """A module as `importer` spells it. With no units, a namespace or something from outside."""

    name: str
    importer: Unit
    units: tuple[Unit, ...] = ()


class Binding(NamedTuple):
    """A name with a value and no definition, such as an export or an assigned attribute."""

    expression: str
    unit: Unit
    owner: Definition | None = None


class Instance(NamedTuple):
    """A value of a type. One that is not `exact` may be of a subtype."""

    type: Definition
    exact: bool


class Bases(NamedTuple):
    """The `super` of a type."""

    type: Definition


class Foreign(NamedTuple):
    """A value of a type that is not the project's. The name is given where a subtype would do."""

    type_name: str


class Many(NamedTuple):
    """A built-in collection."""

    items: tuple[Value, ...]


Meaning = Definition | Module | Binding
"""What a name stands for, before the values of variables are worked out."""

Value = Definition | Module | Instance | Bases | Foreign | Many | None
"""None is a value of which nothing is known."""


def distinct(values: Iterable[Value]) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(values))[:MAX_VALUES] or (None,)


def only_definitions(things: Iterable[object]) -> tuple[Definition, ...]:
    return tuple(thing for thing in things if isinstance(thing, Definition))


def fitting(found: tuple[Meaning, ...], calling: bool) -> tuple[Meaning, ...]:
    """Prefer callables for a call and values otherwise, since a method and a field may share a
    name.
    """
    unfit = [
        definition
        for definition in only_definitions(found)
        if (definition.is_value if calling else definition.is_callable)
    ]
    return tuple(meaning for meaning in found if meaning not in unfit) or found if unfit else found
