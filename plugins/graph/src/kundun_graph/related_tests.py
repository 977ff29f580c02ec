"""Rank the test files that a change is likeliest to break."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import File, count_of
from kundun_graph.reach import Path
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import importers_of
from kundun_graph.resolution.units import Unit

TEST_NAME = re.compile(r"^(?:tests?|spec)_?|[._-]?(?:unit)?(?:tests?|spec)$", re.IGNORECASE)
CHANGED = 10.0
NAMED_AFTER = 0.5
IMPORTS = 0.1
PER_DOUBLING = 0.25


class Clue(NamedTuple):
    file: File
    score: float
    reason: str


def rank_tests(graph: Graph, changed: Sequence[Unit], paths: Sequence[Path]) -> list[Clue]:
    """Each test file with the sum of its clues, and the strongest as its reason."""
    by_file: dict[File, list[Clue]] = {}
    for clue in [*_by_references(paths), *_by_files(graph, changed)]:
        if _holds_tests(graph, clue.file):
            by_file.setdefault(clue.file, []).append(clue)
    summed = (
        max(clues, key=lambda one: one.score)._replace(score=sum(one.score for one in clues))
        for clues in by_file.values()
    )
    return sorted(summed, key=lambda one: (-one.score, one.file.path))


def _holds_tests(graph: Graph, file: File) -> bool:
    """Test folders also hold fixtures and helpers, which cannot be run."""
    if file.role != "test" or graph.rules(file.language).family not in graph.families:
        return False
    stem = _stem(file)
    if stem != "conftest" and TEST_NAME.search(stem):
        return True
    symbols = graph.index.symbols(file)
    has_cases = any(one.name.lower().startswith("test") and not one.parent for one in symbols)
    return stem != "conftest" and (has_cases or _is_script(graph, file))


def _is_script(graph: Graph, file: File) -> bool:
    """Tests written as calls, in the style of `describe` and `it`."""
    return not graph.unit(file).references.keys().isdisjoint(("describe", "it"))


def _by_references(paths: Sequence[Path]) -> Iterator[Clue]:
    by_file: dict[File, list[Path]] = {}
    for path in paths:
        by_file.setdefault(path.site.unit.file, []).append(path)
    for file, found in by_file.items():
        best = max(found, key=lambda one: one.strength)
        breadth = math.log2(sum(one.strength for one in found) / best.strength)
        yield Clue(file, best.strength * (1 + PER_DOUBLING * breadth), _reason(best, len(found)))


def _reason(path: Path, count: int) -> str:
    who = path.site.owner.name if path.site.owner else f"line {path.site.line}"
    verb = {"call": "calls", "inherit": "extends"}.get(path.site.kind, "uses")
    reason = f"{who} {verb} {path.via.name}"
    if not path.is_seen:
        reason += ", which may run it"
    elif path.distance > 1:
        reason += f", {count_of(path.distance - 1, 'step')} from it"
    return reason + (f" (and {count - 1} more)" if count > 1 else "")


def _by_files(graph: Graph, changed: Sequence[Unit]) -> Iterator[Clue]:
    by_subject = {_subject(unit.file): unit for unit in changed if unit.file.role != "test"}
    for language in {unit.file.language for unit in by_subject.values()}:
        for file in graph.index.files(language=language):
            if file.role == "test" and (unit := by_subject.get(_subject(file))):
                yield Clue(file, NAMED_AFTER, f"it is named after {unit.file.path}")
    for unit in changed:
        yield Clue(unit.file, CHANGED, "it holds the code in question")
        for file in {site.unit.file for site in importers_of(graph, unit)}:
            yield Clue(file, IMPORTS, f"it imports {unit.file.path}")


def _stem(file: File) -> str:
    name = file.path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _subject(file: File) -> str:
    """`cart` for `cart.py`, `CartTest.java`, `cart/index.ts` and `cart/tests.py`."""
    stem = TEST_NAME.sub("", _stem(file)) if file.role == "test" else _stem(file)
    if stem in ("", "index", "__init__", "mod"):
        stem = TEST_NAME.sub("", file.path.rpartition("/")[0].rpartition("/")[2])
    return stem.strip("_").lower() or file.path
