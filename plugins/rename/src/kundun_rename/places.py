"""Find where in its line a fact stands, which the index does not say.

In `total = cart.total + order.total` each `total` gets a tag of its own, and the file is extracted
again. A fact that carries a tag is that occurrence's. So this works for any pack and any template.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from kundun.api import Facts
from kundun_graph.mentions import as_word
from kundun_graph.resolution.graph import Graph
from kundun_rename.source import Edit, Source, edited
from kundun_rename.uses import RENAMED, Shape, Use, Verdict

TAG = re.compile(r"Zq(\d+)qZ")
MAX_ROUNDS = 6
AFTER_RECEIVER = re.compile(r"(?:\.|->|::)\s*$")
# Such a call refers to a type without naming it.
UNNAMED_CALL = re.compile(r"\b(?:super|this|base)\s*\(")


class Place(NamedTuple):
    """An occurrence of the name: its line, from 1, and its columns."""

    line: int
    start: int
    end: int


class Found(NamedTuple):
    """An occurrence that is to be renamed."""

    place: Place
    shape: Shape
    verdict: Verdict


def word_pattern(*names: str) -> re.Pattern[str]:
    return re.compile("|".join(map(as_word, names)))


def places_in(source: Source, pattern: re.Pattern[str], line: int) -> list[Place]:
    text = "".join(source.lines[line - 1 : line])
    return [Place(line, *match.span()) for match in pattern.finditer(text)]


def locate(graph: Graph, source: Source, uses: Sequence[Use]) -> tuple[list[Found], set[int]]:
    """Return the occurrences to rename, and the lines where some could not be told apart."""
    pattern = word_pattern(*sorted({use.spelling for use in uses if use.verdict in RENAMED}))
    by_line: defaultdict[int, list[Use]] = defaultdict(list)
    for use in uses:
        by_line[use.line].append(use)
    found: list[Found] = []
    pending: dict[int, list[Place]] = {}
    for line in sorted({use.line for use in uses if use.verdict in RENAMED}):
        places = places_in(source, pattern, line)
        if len(places) == 1 and (only := _only_use(source, places[0], by_line[line])):
            found.append(Found(places[0], only.shape, only.verdict))
        elif places:
            pending[line] = places
    # Tagging a local also changes what is looked up on it, so what stays open is tagged singly.
    everything = [place for places in pending.values() for place in places]
    rounds = [everything, *zip_longest(*pending.values())][:MAX_ROUNDS]
    shapes: defaultdict[Place, set[Shape]] = defaultdict(set)
    partial: dict[int, list[Found]] = {}
    for chosen in rounds:
        if tagged := [place for place in chosen if place and place.line in pending]:
            for place, shape in probe(graph, source, tagged):
                shapes[place].add(shape)
        for line in {place.line for place in tagged}:
            partial[line], is_whole = _matched(pending[line], shapes, by_line[line])
            if is_whole:
                del pending[line]
    return found + [match for matches in partial.values() for match in matches], set(pending)


def _only_use(source: Source, place: Place, uses: Sequence[Use]) -> Use | None:
    """Return the use that a line's only occurrence must be, if that is plain."""
    text, use = source.lines[place.line - 1], uses[0]
    if len(uses) > 1:
        return None
    if not use.shape.is_reference:
        return use
    # After `total = cart.total`, the call `total()` has that receiver too, and is a local's.
    is_as_written = not use.shape.context or AFTER_RECEIVER.search(text[: place.start][-40:])
    return use if is_as_written and not UNNAMED_CALL.search(text) else None


def _matched(
    places: Sequence[Place], shapes: dict[Place, set[Shape]], uses: Sequence[Use]
) -> tuple[list[Found], bool]:
    """Return a line's occurrences that have the shape of a renamed use, and whether that is all."""
    counts = Counter(use.shape for use in uses)
    kept = {use.shape for use in uses if use.verdict not in RENAMED}
    wanted = {use.shape: use.verdict for use in uses if use.verdict in RENAMED}
    found: list[Found] = []
    is_whole = True
    for shape, verdict in wanted.items():
        fitting = [place for place in places if shape in shapes[place]]
        if shape in kept:  # overloads, which their order tells apart
            rivals = [use for use in uses if use.shape == shape]
            pairs = zip(fitting, rivals, strict=True) if len(fitting) == len(rivals) else ()
            fitting = [place for place, use in pairs if use.verdict in RENAMED]
        elif len(fitting) > counts[shape] and shape.role != "import":  # some are a local's
            fitting = []
        found += (Found(place, shape, verdict) for place in fitting)
        is_whole = is_whole and bool(fitting)
    return found, is_whole


def probe(graph: Graph, source: Source, places: Sequence[Place]) -> Iterable[tuple[Place, Shape]]:
    """Return the shapes of the facts that some occurrences give when they are tagged."""

    def read() -> Iterator[tuple[Place, Shape]]:
        for names, role, context in _shapes(tagged_facts(graph, source, places)):
            for number in TAG.findall(names):
                yield places[int(number)], Shape(role, TAG.sub("", context))

    return graph.files.read(source.file, (probe, *places), read)


def tagged_facts(graph: Graph, source: Source, places: Sequence[Place]) -> Facts:
    tags = []
    for number, (line, start, end) in enumerate(places):
        column = start + len(source.lines[line - 1][start:end].rstrip("?!="))
        tags.append(Edit(line, column, column, f"Zq{number}qZ"))
    line, start, end = places[0]
    names = rf"{re.escape(source.lines[line - 1][start:end])}Zq\d+qZ"
    return graph.facts_in(source.file, "\n".join(edited(source.lines, tags)), names)


def _shapes(facts: Facts) -> Iterator[tuple[str, str, str]]:
    """Yield the text that names each fact, with the role and the context of its shape."""
    yield from ((symbol.name, "definition", symbol.parent) for symbol in facts.symbols)
    for taken in facts.imports:
        yield f"{taken.member} {taken.alias}", "import", taken.module
        yield taken.module, "module", taken.module
    yield from ((found.name, found.kind, found.receiver) for found in facts.references)
