"""What an expression can stand for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from kundun_graph.resolution.units import Definition, Unit

MAX_VALUES = 12


class Module(NamedTuple):
    """A module as `importer` spells it. With no units, a namespace or something from outside."""

    name: str
    importer: Unit
    units: tuple[Unit, ...] = ()


class Binding(NamedTuple):
    """A name with a value and no definition, such as an export or an assigned attribute.

    is_forwarded: a framework makes it, and using it is a use of what the expression ends in.
    """

    expression: str
    unit: Unit
    owner: Definition | None = None
    is_forwarded: bool = False


class Instance(Struct, frozen=True):
    """A value of a type. One that is not `exact` may be of a subtype.

    is_class: it is that type itself, as `self` is in a static method.
    """

    type: Definition
    exact: bool
    arguments: tuple[Values, ...] = ()
    is_class: bool = False


class Bases(Struct, frozen=True):
    """The `super` of a type."""

    type: Definition


class Foreign(Struct, frozen=True):
    """A value of a type that is not the project's. One that is not `exact` may be of a subtype.

    given: the project's types among its type arguments, or among what it was made from.
    """

    type_name: str
    given: Values = ()
    exact: bool = False


class LibraryResult(Struct, frozen=True):
    """What a library gives. Of the project's types it can be only those that it was `given`."""

    given: Values = ()


class Many(Struct, frozen=True):
    """A built-in collection. A map has `keys`."""

    items: Values
    keys: Values = ()


class Tuple(Struct, frozen=True):
    """A tuple or, with names for its parts, an anonymous struct."""

    parts: tuple[Values, ...]
    names: tuple[str, ...] = ()


class Function(Struct, frozen=True):
    """A value of a function type."""

    parameters: tuple[Values, ...]
    results: Values


class TypeVariable(Struct, frozen=True):
    """A value of a type parameter, which `owner` declares with an expression for its bound."""

    name: str
    owner: Definition | None = None
    bound: str = ""


Meaning = Definition | Module | Binding | TypeVariable
"""What a name stands for, before the values of variables are worked out."""

Value = (
    Definition
    | Module
    | Instance
    | Bases
    | Foreign
    | LibraryResult
    | Many
    | Tuple
    | Function
    | TypeVariable
    | None
)
"""None is a value of which nothing is known."""

Values = tuple[Value, ...]
"""Any one of these."""


def distinct(values: Iterable[Value]) -> Values:
    return tuple(dict.fromkeys(values))[:MAX_VALUES] or (None,)


def only_definitions(things: Iterable[object]) -> tuple[Definition, ...]:
    return tuple(thing for thing in things if isinstance(thing, Definition))


def fitting(found: tuple[Meaning, ...], calling: bool) -> tuple[Meaning, ...]:
    """Prefer callables for a call and values otherwise: a method and a field may share a name."""
    if len(found) < 2:
        return found
    unfit = [
        definition
        for definition in only_definitions(found)
        if (definition.is_value if calling else definition.is_callable)
        and not definition.symbol.is_assigned
    ]
    return tuple(meaning for meaning in found if meaning not in unfit) or found
