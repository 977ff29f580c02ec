"""Lists that are returned a page at a time."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import attrs
import msgspec

from kundun.values import limits
from kundun.values.parameters import param
from kundun.values.replies import defaults_of

T = TypeVar("T")


def limit_param(default: int) -> Any:
    """Declare the `limit` of a list, with its default."""
    return param(default, help="How many to return.", minimum=1, maximum=limits.RESULTS)


def offset_param() -> Any:
    """Declare the `offset` of a list that is paged."""
    return param(
        0,
        help="How many to pass over: the `nextOffset` of the last reply.",
        minimum=0,
        maximum=limits.OFFSET,
    )


def page(items: Sequence[T], limit: int, offset: int = 0) -> tuple[Sequence[T], int | None]:
    """Return one page, and the offset of the next where there is one."""
    end = offset + limit
    return items[offset:end], end if end < len(items) else None


def shortened_page(result: Any, key: str, count: int, offset: int) -> Any:
    """Return a result with only the first items under a reply key, and its counts to match."""
    if isinstance(result, Mapping):
        shorter = {**result, key: result[key][:count], "nextOffset": offset + count}
        if "count" in result:
            shorter["count"] = count
        return shorter
    name = re.sub("(?=[A-Z])", "_", key).lower()
    cut = {name: getattr(result, name)[:count], "count": count, "next_offset": offset + count}
    changes = {field: value for field, value in cut.items() if field in defaults_of(type(result))}
    if isinstance(result, msgspec.Struct):
        return msgspec.structs.replace(result, **changes)
    if attrs.has(type(result)):
        return attrs.evolve(result, **changes)
    return result._replace(**changes)
