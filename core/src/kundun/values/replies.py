"""Results as JSON."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import PurePath
from typing import Any, NamedTuple

import attrs
import msgspec
from msgspec import Struct

from kundun.values.contributions import Result
from kundun.values.parameters import camel_case, default_of

Reply = dict[str, Any]


def to_reply(value: object) -> Any:
    """Return a result as JSON values.

    A field of an attrs class or a named tuple becomes a camelCase key, which is left out while it
    holds its default. So give a default to exactly those fields that a reply may omit. The keys
    of a mapping stay as they are. A field named with a leading `_` is for the text renderer alone.
    A msgspec struct leaves its defaults out only if it says `omit_defaults`.
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list) or type(value) is tuple:
        return [to_reply(item) for item in value]
    if isinstance(value, Mapping):
        return {key: to_reply(item) for key, item in value.items()}
    if isinstance(value, PurePath):
        return str(value)
    reply = {}
    for name, key, default in _keys(type(value)):  # type: ignore[arg-type]
        item = getattr(value, name)
        if item != default and not (default == () and item == []):
            reply[key] = to_reply(item)
    if isinstance(value, Result):
        extra = reply.pop("extra", {})
        reply |= {key: item for key, item in extra.items() if key not in reply}
    return reply


def defaults_of(cls: Any) -> dict[str, object]:
    """Return each field of a result's class with the value at which a reply leaves it out."""
    if attrs.has(cls):
        return {field.name: default_of(field) for field in attrs.fields(cls)}
    if issubclass(cls, Struct):
        omits = cls.__struct_config__.omit_defaults
        fields = msgspec.structs.fields(cls)
        return {field.name: field.default if omits else attrs.NOTHING for field in fields}
    return {name: cls._field_defaults.get(name, attrs.NOTHING) for name in cls._fields}


@cache
def _keys(cls: Any) -> list[tuple[str, str, object]]:
    """Return the name, the reply key and the default of each field that replies show."""
    return [
        (name, camel_case(name), default)
        for name, default in defaults_of(cls).items()
        if not name.startswith("_")
    ]


def to_json(reply: object) -> str:
    """Return compact JSON, as MCP and HTTP send it."""
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


class Outcome(NamedTuple):
    """A result as its operation returned it, and as a reply with `ok` and any `notes`."""

    value: Any
    reply: Reply
