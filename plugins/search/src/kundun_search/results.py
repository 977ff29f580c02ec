"""What a search returns, and its text."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import CodeMatch, by_file, next_page


class FileMatch(NamedTuple):
    relative_path: str


class Found(NamedTuple):
    count: int  # type: ignore[assignment]
    results: Sequence[CodeMatch | FileMatch]
    total: int | None = None
    next_offset: int | None = None


def render(found: Found) -> str:
    paths = [result.relative_path for result in found.results if isinstance(result, FileMatch)]
    blocks = by_file(
        (result.relative_path, _block(result, is_line=found.total is not None))
        for result in found.results
        if isinstance(result, CodeMatch)
    )
    listing = "\n".join(paths) or blocks or "No match."
    return f"{listing}\n\n{next_page(found.total, found.next_offset)}".rstrip()


def _block(result: CodeMatch, *, is_line: bool) -> str:
    """Return a matching line, or a passage's lines and name above its snippet."""
    if is_line:
        return result.snippet
    lines = [f"{result.start_line}-{result.end_line} {result.symbol or ''}".rstrip()]
    lines += [f"  {line}" for line in result.snippet.split("\n")]
    if result.signals:
        parts = dict(result.signals)
        factor = parts.pop("roleFactor")
        summed = " + ".join(f"{name} {value}" for name, value in parts.items())
        lines.append(f"  score {result.score} = ({summed}) * roleFactor {factor}")
    return "\n".join(lines)
