"""Lists that are returned a page at a time."""

from collections.abc import Sequence
from typing import Any, TypeVar

from kundun.values import limits
from kundun.values.parameters import param

T = TypeVar("T")


def limit_param(default: int) -> Any:
    return param(default, help="How many to return.", minimum=1, maximum=limits.RESULTS)


def offset_param() -> Any:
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
