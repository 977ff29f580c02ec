"""Typed values that several plugins contribute to one answer."""

from collections.abc import Iterator, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import astuple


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
        values: Iterator[Any] = (
            ours + theirs if type(ours) is type(theirs) is int else _joined(ours, theirs)
            for ours, theirs in zip(astuple(first), astuple(second), strict=True)
        )
        return type(first)(**dict(zip(first.__struct_fields__, values, strict=True)))
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return {**first, **{key: _joined(first.get(key), item) for key, item in second.items()}}
    if type(first) in (list, tuple) and type(second) in (list, tuple):
        return [*first, *second]
    return second if first is None else first
