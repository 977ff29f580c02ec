"""The code cells of Jupyter notebooks."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Embedded, Region

# A quote inside a JSON string is escaped, so these match only real keys.
KEY = re.compile(r'(?<!\\)"(cell_type|source)"\s*:\s*')
STRING = re.compile(r'[\s,\[]*+("(?:[^"\\]|\\.)*+")')
OTHER_KERNEL = re.compile(r'"kernelspec"\s*:\s*\{[^{}]*"language"\s*:\s*"(?!python)', re.IGNORECASE)
MAGIC = re.compile(r"^(\s*)(?:%%?time(?:it)?\b ?|[%!?].*)")
OTHER_LANGUAGE = re.compile(r"%%(?!time|capture|prun)")


def code_cells(path: str, text: str) -> Iterator[Region]:
    """Yield each line of each code cell, without IPython's magics."""
    if OTHER_KERNEL.search(text):
        return
    cell: dict[str, list[Region]] = {}
    for key in KEY.finditer(text):
        cell[key[1]] = list(_lines(text, key.end()))
        if cell.keys() == {"cell_type", "source"}:  # they come in either order
            kind, lines = cell.pop("cell_type"), cell.pop("source")
            if _is_python(kind, lines):
                yield from (Region(start, MAGIC.sub(r"\1", line)) for start, line in lines)


def _is_python(kind: list[Region], lines: list[Region]) -> bool:
    is_code = [line.code for line in kind] == ["code"]
    return is_code and bool(lines) and not OTHER_LANGUAGE.match(lines[0].code)


def _lines(text: str, position: int) -> Iterator[Region]:
    """Yield the lines of the string, or the list of strings, at a position."""
    is_list = text.startswith("[", position)
    while match := STRING.match(text, position):
        with suppress(ValueError):
            lines = json.loads(match[1]).removesuffix("\n").encode(errors="replace").decode()
            yield from (Region(match.start(1), line) for line in lines.split("\n"))
        position = match.end() if is_list else len(text)


NOTEBOOK = Embedded(GRAMMAR, code_cells)
