"""Cut a file into the pieces that a search returns."""

from collections.abc import Iterator, Sequence

from kundun.index.schema import MAX_ORDINALS
from kundun.values.facts import Symbol
from kundun.values.places import Chunk

MAX_LINES = 60
MAX_CHARACTERS = 4_000
CALLABLE_KINDS = {"function", "method", "constructor", "procedure", "trigger"}
SMALL_LINES = 3  # a shorter constant or field shares a chunk with its neighbours


def chunks_of(lines: Sequence[str], symbols: Sequence[Symbol]) -> list[Chunk]:
    """Return a file's chunks in order. Text that it repeats is one chunk."""
    distinct: dict[tuple[str, int | None], Chunk] = {}
    for chunk in _cut(lines, symbols):
        text = "\n".join(lines[chunk.start_line - 1 : chunk.end_line])
        distinct.setdefault((text, chunk.symbol), chunk)
    return list(distinct.values())[:MAX_ORDINALS]


def _cut(lines: Sequence[str], symbols: Sequence[Symbol]) -> Iterator[Chunk]:
    """Yield chunks that follow definitions, never overlap, and cover all text."""
    for start, end, symbol in _regions(len(lines), symbols):
        while start <= end:
            if not lines[start - 1].strip():
                start += 1
                continue
            stop = _stop(lines, start, end)
            last = stop
            while not lines[last - 1].strip():
                last -= 1
            yield Chunk(start, last, symbol)
            start = stop + 1


def _regions(line_count: int, symbols: Sequence[Symbol]) -> list[tuple[int, int, int | None]]:
    """Return each stretch of lines, with the innermost definition that gets its own chunk."""
    regions: list[tuple[int, int, int | None]] = []
    position = 1
    open_symbols: list[int] = []

    def advance(to: int) -> None:
        nonlocal position
        while open_symbols and (end := min(symbols[open_symbols[-1]].end_line, line_count)) < to:
            regions.append((position, end, open_symbols.pop()))
            position = max(position, end + 1)
        if position < to:
            regions.append((position, to - 1, open_symbols[-1] if open_symbols else None))
            position = to

    for number, symbol in enumerate(symbols):
        if open_symbols and _stays_inside(symbol, symbols[open_symbols[-1]]):
            continue
        if symbol.kind in CALLABLE_KINDS or symbol.end_line - symbol.first_line >= SMALL_LINES:
            advance(min(symbol.first_line, line_count + 1))
            open_symbols.append(number)
    advance(line_count + 1)
    return regions


def _stays_inside(symbol: Symbol, holder: Symbol) -> bool:
    """Return whether a definition is local to a function that is short enough to stay whole."""
    return (
        holder.kind in CALLABLE_KINDS
        and symbol.end_line <= holder.end_line
        and holder.end_line - holder.start_line < 2 * MAX_LINES
    )


def _stop(lines: Sequence[str], start: int, end: int) -> int:
    """Return a chunk's last line, which is before a blank line where one is near."""
    stop = min(end, start + MAX_LINES - 1)
    while stop > start and sum(map(len, lines[start - 1 : stop])) > MAX_CHARACTERS:
        stop = (start + stop) // 2
    if stop < end:
        for candidate in range(stop, (start + stop) // 2, -1):
            if not lines[candidate].strip():
                return candidate
    return stop
