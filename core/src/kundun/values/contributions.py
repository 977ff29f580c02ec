"""Typed values that several plugins contribute to one answer."""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct


class Result(Struct, frozen=True, kw_only=True, rename="camel"):
    """The base of what a section returns. `extra` holds further reply keys, as JSON values."""

    extra: Mapping[str, Any] = {}


R = TypeVar("R", bound=Result)
R_co = TypeVar("R_co", bound=Result, covariant=True)


class Request(Protocol[R_co]):
    """A question that any plugin may contribute to. It names the type of the contributions."""

    @property
    def result_type(self) -> type[R_co]: ...


class Contribution(NamedTuple, Generic[R]):
    """One plugin's result for a request, with the name of that plugin."""

    plugin: str
    value: R


def merge(first: R, second: R) -> R:
    """Join two results. The second can add to the first, and never removes or replaces anything.

    Lists are joined, mappings and nested results are merged, and counts are summed.
    """
    merged: R = _joined(first, second)
    return merged


def _joined(first: Any, second: Any) -> Any:
    if isinstance(first, Result) and type(first) is type(second):
        fields = {}
        for name in first.__struct_fields__:
            ours, theirs = getattr(first, name), getattr(second, name)
            is_count = type(ours) is int and type(theirs) is int
            fields[name] = ours + theirs if is_count else _joined(ours, theirs)
        return type(first)(**fields)
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return {**first, **{key: _joined(first.get(key), item) for key, item in second.items()}}
    if type(first) in (list, tuple) and type(second) in (list, tuple):
        return [*first, *second]
    return second if first is None else first
