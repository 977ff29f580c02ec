"""What a search returns, and how a terminal shows it."""

from typing import NamedTuple

from kundun.api import CodeMatch


class Found(NamedTuple):
    count: int  # type: ignore[assignment]
    results: list[CodeMatch]
    total: int | None = None
    next_offset: int | None = None


class ListedChunk(NamedTuple):
    relative_path: str
    start_line: int
    end_line: int
    score: float
    role: str
    matching_lines: list[int]
    symbol: str | None = None


def render(found: Found) -> str:
    blocks = [_block(result) for result in found.results] or ["No match."]
    if found.next_offset:
        total = f"{found.total:,} in all. " if found.total else ""
        blocks.append(f"{total}For more: --offset {found.next_offset}")
    return "\n\n".join(blocks)


def _block(result: CodeMatch) -> str:
    span = "-".join(dict.fromkeys(map(str, (result.start_line, result.end_line))))
    lines = [f"{result.relative_path}:{span}  {result.symbol or ''}".rstrip()]
    lines += [f"  {line}" for line in result.snippet.split("\n")]
    if result.signals:
        parts = dict(result.signals)
        factor = parts.pop("roleFactor")
        summed = " + ".join(f"{name} {value}" for name, value in parts.items())
        lines.append(f"  score {result.score} = ({summed}) * roleFactor {factor}")
    return "\n".join(lines)
