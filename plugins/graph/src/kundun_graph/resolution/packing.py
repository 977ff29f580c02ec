"""The stored form of what frameworks read: plain data, from which only listed types are made.

It is a table in which a value refers to its parts by position. A variable's expression is shared
by all its uses, so a tree could be exponentially larger.
"""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from kundun.api import Invocation, Reference, forms
from kundun_contracts.frameworks import Mount, Name, Pending, Route, Router, Unread
from kundun_contracts.implied import Column
from kundun_contracts.links import Dispatch, Key, Listener, Mock

ATOMS = (str, int, bool, type(None))
CONTAINERS = (tuple, list, frozenset)
RECORDS = (
    *(form for form in get_args(forms.Expression) if form is not str),
    *(forms.Defined, Reference, Invocation),
    *(Route, Router, Mount, Name, Pending, Unread, Column, Listener, Dispatch, Mock, Key),
)
CODES = {kind: code for code, kind in enumerate((*CONTAINERS, *RECORDS))}


class NotPlain(Exception):
    """A value holds something that cannot be stored, such as a function."""


def _maker(kind: Any) -> Callable[[Iterable[Any]], Any]:
    if kind is Invocation:  # it takes only keywords
        return lambda parts: kind(**dict(zip(kind.__struct_fields__, parts, strict=True)))
    return kind if kind in CONTAINERS else lambda parts: kind(*parts)


MAKERS = list(map(_maker, CODES))
DECODER = msgpack.Decoder(tuple[list[str | int | bool | None], list[tuple[int, list[int]]]])


def pack(value: tuple[Any, ...]) -> bytes:
    """Raises NotPlain. Rows count from 0 and atoms from -1, so that both can grow at once."""
    atoms: dict[tuple[type, object], int] = {}
    rows: list[tuple[int, list[int]]] = []
    positions: dict[int, int] = {}

    def position_of(part: Any) -> int:
        kind = type(part)
        if kind in ATOMS:
            return atoms.setdefault((kind, part), ~len(atoms))
        if id(part) not in positions:
            if kind not in CODES:
                raise NotPlain(kind)
            fields = astuple(part) if isinstance(part, Struct) else part
            rows.append((CODES[kind], [position_of(field) for field in fields]))
            positions[id(part)] = len(rows) - 1
        return positions[id(part)]

    try:
        position_of(value)
        return msgpack.encode(([atom for _, atom in reversed(atoms)], rows))
    except (RecursionError, OverflowError, UnicodeError) as error:
        raise NotPlain(error) from None


def unpack(blob: bytes) -> tuple[Any, ...]:
    atoms, rows = DECODER.decode(blob)
    values: list[Any] = [None] * len(rows) + atoms
    value_at = values.__getitem__
    for position, (code, parts) in enumerate(rows):
        values[position] = MAKERS[code](map(value_at, parts))
    whole: tuple[Any, ...] = values[len(rows) - 1]
    return whole
