"""Files with one JSON object on each line."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from kundun_contracts.sources import Unreadable

T = TypeVar("T")


def rows_in(text: str, shape: type[T]) -> Iterator[tuple[int, T] | Unreadable]:
    """Yield each line's number with its object, or why it has no object of that shape."""
    for number, line in enumerate(text.split("\n"), 1):
        # Files that were joined have a byte-order mark in the middle.
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            row = json.loads(line, object_pairs_hook=_given, strict=False)
            if "\\ud" in line.lower():  # a program that cuts a string may leave half a character
                row = json.loads(json.dumps(row, ensure_ascii=False).encode(errors="replace"))
            yield number, msgspec.convert(row, shape, strict=False)
        except msgspec.ValidationError as error:
            yield Unreadable(number, f"It is not in this tool's format: {error}.")
        except (ValueError, RecursionError):
            yield Unreadable(number, "It is not one whole JSON object.")


def _given(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs if value is not None}
