"""Plain text for terminals."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any


def count_of(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun: `1 file`, `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def table(rows: Iterable[Sequence[object]]) -> str:
    """Return rows in aligned columns. None is an empty cell."""
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in cells
    )


def outline(reply: Mapping[str, Any]) -> str:
    """Return any reply as indented `key: value` lines, without its empty parts."""
    return "\n".join(_outline(reply))


def _outline(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            lines = list(_outline(item))
            if len(lines) == 1 and not isinstance(item, Mapping | list):
                yield f"{key}: {lines[0]}"
            elif lines:
                yield f"{key}:"
                yield from (f"  {line}" for line in lines)
    elif isinstance(value, list):
        for item in value:
            for number, line in enumerate(_outline(item)):
                yield f"- {line}" if number == 0 else f"  {line}"
    elif isinstance(value, bool):
        yield "yes" if value else "no"
    elif value is not None:
        yield from str(value).splitlines()


def printable(text: str) -> str:
    """Return text without the control characters by which stored text could drive a terminal."""
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)


def without_colours(text: str) -> str:
    """Return pasted terminal output without its colours, cursor moves and links."""
    return re.sub(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(B)", "", text)


def by_file(lines: Iterable[tuple[str, str]]) -> str:
    """Return pairs of a path and a line as each path once, followed by its lines."""
    groups: dict[str, list[str]] = {}
    for path, line in lines:
        groups.setdefault(path, [path]).append(line)
    return "\n\n".join("\n".join(group) for group in groups.values())


def next_page(total: int | None, next_offset: int | None) -> str:
    """Return the sentence that says how a cut list goes on, or nothing if it is whole."""
    in_all = f"{total:,} in all. " if total else ""
    return f"{in_all}For more, use offset {next_offset}." if next_offset else ""
