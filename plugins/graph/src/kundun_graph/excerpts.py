"""The source that a listing shows for its lines."""

from collections.abc import Iterator, Sequence

from kundun.api import TYPE_KINDS, File, Index, Symbol

LINE_CHARACTERS = 160
WHOLE_LINES = 30  # a longer definition is shortened around its uses
HEAD_LINES = 2
NEAR_LINES = 5


def line_of(index: Index, file: File, line: int) -> str:
    return _shortened("".join(index.lines(file)[line - 1 : line]).strip())


def _shortened(line: str) -> str:
    return line if len(line) <= LINE_CHARACTERS else f"{line[:LINE_CHARACTERS]}…"


def sources_around(index: Index, places: Sequence[tuple[str, int]]) -> list[str | None]:
    """Return for each path and line the function that holds it, with numbered lines.

    Of several places in one function the first has it, and the others an empty text. A place
    outside any function has None.
    """
    ranks_in: dict[tuple[File, Symbol], list[int]] = {}
    for rank, (path, line) in enumerate(places):
        file = index.require_file(path)
        if holder := _holder(index, file, line):
            ranks_in.setdefault((file, holder), []).append(rank)
    sources: list[str | None] = [None] * len(places)
    for (file, holder), ranks in ranks_in.items():
        uses = {places[rank][1] for rank in ranks}
        for rank in ranks:
            sources[rank] = ""
        sources[ranks[0]] = "\n".join(_numbered(index.lines(file), holder, uses))
    return sources


def _holder(index: Index, file: File, line: int) -> Symbol | None:
    """Return the outermost definition at a line that is no type, so that none is shown twice."""
    around = [
        symbol
        for symbol in index.symbols(file)
        if symbol.first_line <= line <= symbol.end_line
        if symbol.kind not in (*TYPE_KINDS, "namespace")
    ]
    return max(around, key=lambda symbol: symbol.end_line - symbol.first_line, default=None)


def _numbered(lines: Sequence[str], holder: Symbol, uses: set[int]) -> Iterator[str]:
    """Yield a definition's lines as grep does: `:` marks a use, and `-` its surroundings."""
    whole = range(min(holder.start_line, *uses), min(holder.end_line, len(lines)) + 1)
    kept = {*range(holder.start_line, holder.start_line + HEAD_LINES)}
    for use in uses:
        kept.update(range(use - NEAR_LINES, use + NEAR_LINES + 1))
    is_gap = False
    for number in whole:
        if len(whole) <= WHOLE_LINES or number in kept:
            mark, is_gap = ":" if number in uses else "-", False
            yield f"{number}{mark} {_shortened(lines[number - 1])}".rstrip()
        elif not is_gap:
            is_gap = True
            yield "…"
