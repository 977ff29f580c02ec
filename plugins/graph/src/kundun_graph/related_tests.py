"""Rank the test files that a change is likeliest to break."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from kundun.api import File, count_of
from kundun_graph.reach import Path
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import Site, importers_of
from kundun_graph.resolution.units import FOLDER_STEMS, Definition, Unit

TEST_NAME = re.compile(r"^(?:tests?|spec)_?|[._-]?(?:unit)?(?:tests?|spec)$", re.IGNORECASE)
WORD = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]{2,}")
EMPTY_WORDS = {"get", "set", "make", "from", "with", "test", "has", "for", "init", "is", "to", "of"}
# The calls and annotations that make a test whatever its name, in lower case
TEST_MARKS = ("describe", "it", "test", "parameterizedtest", "fact", "theory", "testmethod")
INLINE_TEST = re.compile(r"#\[(?:\w+::)*(?:rs)?test(?:_case)?\b")
CHANGED = 10.0
DIRECT = 2.0
NAMED_AFTER = 0.5
IMPORTS = 0.1
MAX_IMPORTED = 20
BREADTH = 0.4
SHARED_WORD = 1.0
SHARED_PLACE = 1.0
CALLERS_PLACE = 0.7
RARITY = 0.5
WEAK_PATH = 0.3
MAX_NAMES = 8
MAX_COMPARED = 60
STEM_LETTERS = 6


class Signal(NamedTuple):
    file: File
    score: float
    reason: str


def rank_tests(
    graph: Graph, changed: Sequence[Unit], definitions: Sequence[Definition], paths: Sequence[Path]
) -> list[Signal]:
    """Return each test file with the sum of its signals, and the strongest as its reason.

    Those that are only a weak guess come last, and say so.
    """
    tested = [path for path in paths if _is_in_test(graph, path.site)]
    reaching = sorted(_by_references(tested), key=lambda signal: -signal.score)
    inline = {path.site.unit.file for path in tested if path.site.unit.file.role != "test"}
    by_files = list(_by_files(graph, changed))
    founded = {path.site.unit.file for path in tested if path.is_seen or path.strength > WEAK_PATH}
    founded |= {signal.file for signal in by_files if signal.score > IMPORTS}
    callers = (
        path.site.owner
        for path in paths
        if path.distance == 1 and path.site.unit.file.role != "test"
    )
    named = [*definitions, *filter(None, callers)][:MAX_NAMES]
    signals = [
        *reaching,
        *_by_words(graph, named, reaching),
        *_by_place(definitions, changed, paths, reaching),
        *by_files,
    ]
    by_file: dict[File, list[Signal]] = {}
    for signal in signals:
        if signal.file in inline or _holds_tests(graph, signal.file):
            by_file.setdefault(signal.file, []).append(signal)
    summed = (
        max(signals, key=lambda signal: (bool(signal.reason), signal.score))._replace(
            score=sum(signal.score for signal in signals)
        )
        for signals in by_file.values()
    )
    ranked = sorted(summed, key=lambda signal: (-signal.score, signal.file.path))
    guesses = (signal for signal in ranked if signal.file not in founded)
    return [
        *(signal for signal in ranked if signal.file in founded),
        *(signal._replace(reason=f"a weak guess: {signal.reason}") for signal in guesses),
    ]


def _is_in_test(graph: Graph, site: Site) -> bool:
    """Return whether a site is in a test file, or in a test that stands among the code itself."""
    file, symbol = site.unit.file, site.owner.symbol if site.owner else None
    if file.role == "test" or not symbol:
        return file.role == "test"
    above = reversed(graph.index.lines(file)[: symbol.start_line - 1])
    attributes = takewhile(lambda line: line.lstrip().startswith("#["), above)
    return any(map(INLINE_TEST.search, attributes))


def _holds_tests(graph: Graph, file: File) -> bool:
    """Return whether a file can be run as tests. Test folders also hold fixtures and helpers."""
    if file.role != "test" or graph.rules(file.language).family not in graph.families:
        return False
    stem = _stem(file)
    if stem != "conftest" and TEST_NAME.search(stem):
        return True
    unit = graph.unit(file)
    callables = (found.symbol.name for found in unit.definitions if found.is_callable)
    has_cases = any(name.lower().startswith("test") for name in callables)
    return stem != "conftest" and (has_cases or not unit.references.keys().isdisjoint(TEST_MARKS))


def _by_references(paths: Sequence[Path]) -> Iterator[Signal]:
    """Score files by their paths to the code. Many weak paths never outweigh a direct call."""
    by_file: dict[File, list[Path]] = {}
    for path in paths:
        by_file.setdefault(path.site.unit.file, []).append(path)
    for file, found in by_file.items():
        best = max(found, key=lambda path: path.strength)
        breadth = math.tanh(BREADTH * math.sqrt(sum(path.strength for path in found)))
        score = DIRECT * best.strength**2 + breadth
        yield Signal(file, score, _reason(best, len({path.site.owner for path in found})))


def _by_words(
    graph: Graph, changed: Sequence[Definition], reaching: list[Signal]
) -> Iterator[Signal]:
    """Score files that reach the code by the rare words that their tests' names share with it."""
    wanted = _words(definition.symbol.name for definition in changed)
    shared = {
        signal.file: wanted & _words([signal.file.path, *graph.unit(signal.file).by_name])
        for signal in reaching[:MAX_COMPARED]
    }
    files_with = Counter(word for words in shared.values() for word in words)
    for file, words in shared.items():
        if words:
            score = (
                SHARED_WORD * sum(1 / files_with[word] for word in words) / math.sqrt(len(wanted))
            )
            yield Signal(file, score, "its tests are named in the same words")


def _by_place(
    definitions: Sequence[Definition],
    changed: Sequence[Unit],
    paths: Sequence[Path],
    reaching: list[Signal],
) -> Iterator[Signal]:
    """Score files that reach the code by the rare words that their path shares with its place.

    Many tests reach every subtype through a call on the base. The path tells which one runs.
    """
    places = [unit.file.path for unit in changed[:MAX_NAMES]]
    places += [definition.symbol.parent for definition in definitions[:MAX_NAMES]]
    weights = dict.fromkeys(_words(places), 1.0)
    callers = {path.site.unit.file for path in paths if path.distance == 1 and path.is_seen}
    callers = {file for file in callers if file.role != "test"}
    for word in _words(file.path for file in callers):
        weights.setdefault(word, CALLERS_PLACE / math.sqrt(len(callers)))
    shared = {signal.file: weights.keys() & _words([signal.file.path]) for signal in reaching}
    files_with = Counter(word for words in shared.values() for word in words)
    for file, words in shared.items():
        rare = [
            weights[word] / files_with[word] ** RARITY
            for word in words
            if files_with[word] < len(shared)
        ]
        if rare:
            yield Signal(file, SHARED_PLACE * max(rare), "")


def _words(names: Iterable[str]) -> set[str]:
    """Return the words of some names, cut short so that `handler` matches `handle`."""
    return {word.lower()[:STEM_LETTERS] for word in WORD.findall(" ".join(names))} - EMPTY_WORDS


def _reason(path: Path, count: int) -> str:
    who = path.site.owner.name if path.site.owner else f"line {path.site.line}"
    verb = {"call": "calls", "inherit": "extends"}.get(path.site.kind, "uses")
    reason = f"{who} {verb} {path.via.name}"
    if not path.is_seen:
        reason += ", which may run it"
    elif path.distance > 1:
        reason += f", {count_of(path.distance - 1, 'step')} from it"
    return reason + (f" (and {count - 1} more)" if count > 1 else "")


def _by_files(graph: Graph, changed: Sequence[Unit]) -> Iterator[Signal]:
    yield from (Signal(unit.file, CHANGED, "it holds the code in question") for unit in changed)
    by_subject = {_subject(unit.file): unit for unit in changed if unit.file.role != "test"}
    for language in {unit.file.language for unit in by_subject.values()}:
        for file in graph.index.files(language=language):
            if file.role == "test" and (unit := by_subject.get(_subject(file))):
                yield Signal(file, NAMED_AFTER, f"it is named after {unit.file.path}")
    for unit in changed[:MAX_IMPORTED]:
        for file in {site.unit.file for site in importers_of(graph, unit)}:
            yield Signal(file, IMPORTS, f"it imports {unit.file.path}")


def _stem(file: File) -> str:
    name = file.path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _subject(file: File) -> str:
    """Return what a file is about: `cart` for `cart.py`, `CartTest.java` and `cart/index.ts`."""
    stem = TEST_NAME.sub("", _stem(file)) if file.role == "test" else _stem(file)
    if stem in ("", *FOLDER_STEMS):
        stem = TEST_NAME.sub("", file.path.rpartition("/")[0].rpartition("/")[2])
    return stem.strip("_").lower() or file.path
