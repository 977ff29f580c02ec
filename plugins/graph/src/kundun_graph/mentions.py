"""Mentions: the lines that hold a name as a word, whether or not anything understood them."""

import re
from collections.abc import Container, Iterable
from posixpath import basename
from typing import NamedTuple

from kundun.api import File, Location
from kundun_graph.resolution.graph import Graph, cached

ROLE_ORDER = ("source", "config", "test")
NAME_PART = re.compile(r"[A-Z]+(?![^\W\dA-Z_])\d*|[^\W_][^\W_A-Z]*")
FIELD_KINDS = ("field", "property")


class Occurrence(NamedTuple):
    file: File
    line: int


def as_word(name: str) -> str:
    """Return the pattern of a name as a word, or as a step of a lookup: `author__name__in`."""
    word = re.escape(name)
    # With the name first, the search skips quickly to each place where it stands.
    return rf"{word}(?:(?<!\w{word})|(?<=[^\W_]__{word}))(?:(?!\w)|(?=__[^\W_]))"


def spellings_of(name: str) -> list[str]:
    """Return a field's name as columns, JSON and forms write it: `filter_rules`, `filter-rules`."""
    words = [word.lower() for word in NAME_PART.findall(name)]
    if len(words) < 2:
        return [name]
    pascal = "".join(map(str.capitalize, words))
    camel = words[0] + pascal[len(words[0]) :]
    lowered = words[0] + name[len(words[0]) :] if name[0].isupper() else name  # `userID`
    spellings = (name, "_".join(words), "-".join(words), camel, pascal)
    return list(dict.fromkeys(spellings if name.isupper() else (*spellings, lowered)))


@cached
def lines_holding(graph: Graph, name: str, is_field: bool = False) -> tuple[Occurrence, ...]:
    """Return the lines that `grep -w` finds in the indexed files.

    For a field, also those with its other spellings or with a lookup through it.
    """
    word, found = re.escape(name), []
    names = spellings_of(name) if is_field else [name]
    words = "|".join(map(as_word, names)) if is_field else rf"{word}(?<!\w{word})(?!\w)"
    pattern = re.compile(rf"(?:{words})[^\n]*")  # to the line's end, so that it counts once
    files = filter(None, map(graph.files.by_id, set().union(*map(graph.files.holding, names))))
    for file in sorted(files, key=_order):
        text, line, position = graph.index.text(file), 1, 0
        for match in pattern.finditer(text):
            line += text.count("\n", position, match.start())
            position = match.start()
            found.append(Occurrence(file, line))
    return tuple(found)


def _order(file: File) -> tuple[int, str]:
    return (*ROLE_ORDER, file.role).index(file.role), file.path


def mentions_of(
    graph: Graph, locations: Iterable[Location], known: Container[tuple[str, int]]
) -> list[Occurrence]:
    """Return the lines that hold the name of a definition or a file, except `known` ones."""
    own = {(file.path, symbol.start_line) for file, symbol in locations if symbol}
    names = {
        (symbol.name, symbol.kind in FIELD_KINDS) if symbol else (basename(file.path), False)
        for file, symbol in locations
    }
    found: dict[tuple[str, int], Occurrence] = {}
    for name, is_field in sorted(names):
        mentions = lines_holding(graph, name, is_field)
        found |= {(mention.file.path, mention.line): mention for mention in mentions}
    return [mention for place, mention in found.items() if place not in own and place not in known]
