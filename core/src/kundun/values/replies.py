"""Results as JSON, and JSON within a size."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import PurePath
from typing import Any, NamedTuple

import attrs
import msgspec
from msgspec import Struct

from kundun.values.contributions import Result
from kundun.values.parameters import camel_case, default_of

Reply = dict[str, Any]
ELLIPSIS = "…"
MARKER_CHARACTERS = 120  # room for the keys that announce a cut
SMALLEST_PART = 16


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
    reply = {
        key: to_reply(item)
        for name, key, default in _keys(type(value))  # type: ignore[arg-type]
        if (item := getattr(value, name)) != default and not (default == () and item == [])
    }
    if isinstance(value, Result):
        extra = reply.pop("extra", {})
        reply |= {key: item for key, item in extra.items() if key not in reply}
    return reply


@cache
def _keys(cls: Any) -> list[tuple[str, str, object]]:
    if attrs.has(cls):
        defaults = {field.name: default_of(field) for field in attrs.fields(cls)}
    elif issubclass(cls, Struct):
        omits = cls.__struct_config__.omit_defaults
        fields = msgspec.structs.fields(cls)
        defaults = {field.name: field.default if omits else attrs.NOTHING for field in fields}
    else:
        defaults = dict.fromkeys(cls._fields, attrs.NOTHING) | cls._field_defaults
    return [(name, camel_case(name), value) for name, value in defaults.items() if name[0] != "_"]


def to_json(reply: object) -> str:
    """Return compact JSON, as MCP and HTTP send it."""
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def fit(reply: Reply, limit: int, *, paged: str | None = None, offset: int = 0) -> Reply:
    """Cut a reply to `limit` characters of JSON, heaviest part first, and say what was cut.

    A cut of the `paged` list sets `total` and `nextOffset`. Any other cut is named under
    `truncated`, with the number of items or characters that there were. Keys are kept, even
    where they alone pass the limit.
    """
    text = to_json(reply)
    if len(text) <= limit:
        return reply
    reply = dict(json.loads(text))
    while (excess := len(to_json(reply)) - limit) > 0:
        parts = sorted(_parts(reply), key=lambda part: part[0], reverse=True)
        if not parts or parts[0][0] <= SMALLEST_PART:
            break
        size, holder, key = parts[0]
        whole = holder[key]
        # The heaviest part gives way only down to its rival, so one list cannot starve the rest.
        rival = parts[1][0] if len(parts) > 1 else 0
        room = max(size - excess - MARKER_CHARACTERS, min(rival, size * 3 // 4))
        holder[key] = _shortened(whole, room)
        if holder is reply and key == paged:
            reply.setdefault("total", offset + len(whole))
            reply["nextOffset"] = offset + len(holder[key])
            if "count" in reply:
                reply["count"] = len(holder[key])
        else:
            reply.setdefault("truncated", {}).setdefault(str(key), len(whole))
    return reply


def _parts(holder: Any) -> Iterator[tuple[int, Any, Any]]:
    """Yield everything that can be cut, with its size.

    A list keeps one item, which is cut inside.
    """
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if key == "truncated":
            continue
        many = len(value) > (1 if isinstance(value, list) else 50) if _nests(value) else False
        if isinstance(value, str) or many:
            yield len(to_json(value)), holder, key
        elif _nests(value):
            yield from _parts(value)


def _nests(value: object) -> bool:
    return isinstance(value, list | dict)


def _shortened(value: Any, room: int) -> Any:
    if isinstance(value, str):
        head = value[: max(0, len(value) * room // len(to_json(value)) - 2)]
        line_end = head.rfind("\n") + 1
        return (head[:line_end] if line_end > len(head) * 0.8 else head) + ELLIPSIS
    items = list(value.items() if isinstance(value, dict) else value)
    kept = 0
    while kept < len(items) - 1 and (room := room - len(to_json(items[kept])) - 1) > 0:
        kept += 1
    return type(value)(items[: max(kept, 1)])


class Outcome(NamedTuple):
    """A result as its operation returned it, and as a reply with `ok` and any `notes`."""

    value: Any
    reply: Reply
