"""The stored form of results: plain data, from which only the listed types are ever made.

It is a table, whose rows refer to their type's name and to their parts by position. A variable's
expression is shared by all its uses, so a tree could be exponentially larger.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar, get_args

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from kundun.api import Invocation, Reference, forms
from kundun_contracts.frameworks import Mount, Name, Pending, Route, Router, Unread
from kundun_contracts.implied import Column
from kundun_contracts.links import Dispatch, Key, Listener, Mock

C = TypeVar("C", bound=type)
ATOMS = (str, int, bool, type(None))
TABLE = msgpack.Decoder(tuple[list[str | int | bool | None], list[tuple[int, ...]]])


class NotPlain(Exception):
    """A value holds something that cannot be stored, such as a function."""


class Codec(NamedTuple):
    """How to take a value of one type apart, and how to make it from its parts."""

    kind: type
    parts_of: Callable[[Any], Iterable[object]]
    make: Callable[..., object]


CODECS = {
    kind.__name__: Codec(kind, iter, lambda *parts, kind=kind: kind(parts))
    for kind in (tuple, list, frozenset)
}


def storable(kind: C) -> C:
    """Let a named tuple or a struct be stored."""
    CODECS[kind.__name__] = Codec(kind, astuple if issubclass(kind, Struct) else iter, kind)
    return kind


def _invocation(*parts: Any) -> Invocation:
    return Invocation(**dict(zip(Invocation.__struct_fields__, parts, strict=True)))


CODECS["Invocation"] = Codec(Invocation, astuple, _invocation)
for record in (
    *(form for form in get_args(forms.Expression) if form is not str),
    *(forms.Defined, Reference, Column, Listener, Dispatch, Mock, Key),
    *(Route, Router, Mount, Name, Pending, Unread),
):
    storable(record)


def pack(value: tuple[Any, ...], codecs: Mapping[str, Codec]) -> bytes:
    """Raises NotPlain. Rows count from 0 and atoms from -1, so that both can grow at once."""
    atoms: dict[tuple[type, object], int] = {}
    rows: list[tuple[int, ...]] = []
    positions: dict[int, int] = {}
    seen: list[object] = []  # or another could get the `id` of a part that a codec made

    def position_of(part: Any) -> int:
        kind = type(part)
        if kind in ATOMS:
            return atoms.setdefault((kind, part), ~len(atoms))
        if id(part) not in positions:
            codec = codecs.get(kind.__name__)
            if not codec or codec.kind is not kind:
                raise NotPlain(kind)
            rows.append((position_of(kind.__name__), *map(position_of, codec.parts_of(part))))
            positions[id(part)] = len(rows) - 1
            seen.append(part)
        return positions[id(part)]

    try:
        position_of(value)
        return msgpack.encode(([atom for _, atom in reversed(atoms)], rows))
    except (RecursionError, OverflowError, UnicodeError) as error:
        raise NotPlain(error) from None


def unpack(blob: bytes, codecs: Mapping[str, Codec]) -> tuple[Any, ...]:
    atoms, rows = TABLE.decode(blob)
    values: list[Any] = [None] * len(rows) + atoms
    value_at = values.__getitem__
    for position, row in enumerate(rows):
        parts = map(value_at, row)
        values[position] = codecs[next(parts, "")].make(*parts)
    whole: tuple[Any, ...] = values[len(rows) - 1]
    return whole
