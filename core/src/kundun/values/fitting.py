"""Cut a reply to a size."""

import json
from collections.abc import Iterator
from typing import Any

from kundun.values.replies import Reply, to_json

ELLIPSIS = "…"
MARKER_CHARACTERS = 120  # room for the keys that announce a cut
SMALLEST_PART = 16
RECORD_KEYS = 50  # an object with more is a table, which may lose entries


class Part:
    """A text, a list or a table that can be cut: `holder[key]`."""

    def __init__(self, holder: Any, key: str | int) -> None:
        self.holder = holder
        self.key = key
        self.size = len(to_json(holder[key]))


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
        parts = sorted(_parts(reply), key=lambda part: part.size, reverse=True)
        if not parts or parts[0].size <= SMALLEST_PART:
            break
        size, holder, key = parts[0].size, parts[0].holder, parts[0].key
        whole = holder[key]
        # The heaviest part gives way only down to its rival, so one list cannot starve the rest.
        rival = parts[1].size if len(parts) > 1 else 0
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


def _parts(holder: Any) -> Iterator[Part]:
    """Yield everything that can be cut. A list keeps one item, which is cut inside."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if key == "truncated":
            continue
        if _can_be_cut(value):
            yield Part(holder, key)
        elif isinstance(value, list | dict):
            yield from _parts(value)


def _can_be_cut(value: object) -> bool:
    if isinstance(value, list):
        return len(value) > 1
    if isinstance(value, dict):
        return len(value) > RECORD_KEYS
    return isinstance(value, str)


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
