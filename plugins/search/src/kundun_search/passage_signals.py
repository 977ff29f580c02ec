"""The signals of each passage in a file."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import repeat
from math import log
from operator import add, mul

from kundun.api import File, Index, Symbol
from kundun_search.passages import Outline
from kundun_search.pointers import Pointer
from kundun_search.postings import Positions
from kundun_search.query import Query
from kundun_search.rarity import Rarity

LESSER_KINDS = {"variable", "field", "property", "namespace", "module"}
OTHER_PASSAGES = (0.4, 0.28, 0.19, 0.13)  # how much the runners-up in a file say for it
# BM25's k1 and b, and the length of a usual passage in terms
K1, B, USUAL_TERMS = 1.2, 0.55, 120

Column = dict[int, float]  # a signal's value by passage


class PassageSignals:
    def __init__(self, index: Index, query: Query, rarity: Rarity) -> None:
        self._index = index
        self._query = query
        self._shares = shares = rarity.shares
        self._title = rarity.within(query.title)
        self._names = {name.lower() for name in query.names}
        number = {term: n for n, term in enumerate(shares)}
        self._pairs = [
            (number[first], number[second], distance, (shares[first] + shares[second]) / 2)
            for first, second, distance in query.pairs
            if first in number and second in number
        ]

    def of(
        self, file: File, outline: Outline, positions: Positions, pointers: Iterable[Pointer]
    ) -> dict[str, Column]:
        """Return each signal's values. A passage with no evidence of its own has none."""
        columns = self._by_text(outline, positions) | self._by_names(outline)
        columns["phrase"] = self._phrases(outline, positions)
        for pointer in pointers:
            for passage in _pointed_at(outline, pointer):
                _raise(columns.setdefault(pointer.signal, {}), passage, pointer.value)
        is_long = self._query.length > 0  # what has no weight in a short search would only slow it
        if is_long:
            calls = outline.calls(self._index, file)
            columns["called"] = _called(calls, columns["distinctive"], columns["name"])
        matched, text = set().union(*columns.values()), columns["text"]
        if is_long:
            columns["nearby"] = {n: max(text.get(n - 1, 0), text.get(n + 1, 0)) for n in matched}
            columns["function"] = {n: 1.0 for n in matched if outline.passages[n].is_callable}
        others = sum(map(mul, OTHER_PASSAGES, nlargest(len(OTHER_PASSAGES) + 1, text.values())[1:]))
        return columns | {
            "otherChunks": dict.fromkeys(matched, others),
            "branches": {n: outline.branching[n] for n in matched},
        }

    def _by_text(self, outline: Outline, positions: Positions) -> dict[str, Column]:
        """Return BM25, plain and with less weight on the terms that are all over this file."""
        text: Column = defaultdict(float)
        distinctive: Column = defaultdict(float)
        title: Column = defaultdict(float)
        ends, lengths = outline.ends, outline.lengths
        for (term, share), places in zip(self._shares.items(), positions, strict=False):
            if not places:
                continue
            counts, in_title = Counter(map(bisect_right, repeat(ends), places)), self._title[term]
            spread = log(1 + len(ends) / len(counts)) / log(1 + len(ends))
            for n, count in counts.items():
                match = count / (count + K1 * (1 - B + B * lengths[n] / USUAL_TERMS))
                text[n] += share * match
                distinctive[n] += share * match * spread
                if in_title:
                    title[n] += in_title * match * spread
        return {"text": text, "distinctive": distinctive, "bestInFile": _of_best(title)}

    def _by_names(self, outline: Outline) -> dict[str, Column]:
        matches: dict[int, list[str]] = {}
        for term in self._shares.keys() & outline.names.keys():
            for position in outline.names[term]:
                matches.setdefault(position, []).append(term)
        columns: dict[str, Column] = {name: {} for name in ("name", "nameCovered", "definition")}
        by_class = {}
        for position, terms in matches.items():
            symbol, home = outline.symbols[position], outline.homes[position]
            covered = min(1, len(terms) / outline.part_counts[position])
            match = math.fsum(map(self._title.__getitem__, terms)) * (1 + covered) / 2
            by_class[symbol.qualified_name] = match
            _raise(columns["name"], home, match)
            if outline.passages[home].symbol == symbol:
                columns["nameCovered"][home] = covered
            if symbol.name.lower() in self._names:
                share = min(1, math.fsum(map(self._shares.__getitem__, terms)))
                _raise(columns["definition"], home, share * self._fit(symbol))
        columns["className"] = {
            n: match
            for parent, match in by_class.items()
            for n in outline.members.get(parent, ())
            if match
        }
        columns["member"] = {
            outline.homes[position]: 1.0
            for member in self._query.members & outline.by_member.keys()
            for position in outline.by_member[member]
        }
        return columns

    def _fit(self, symbol: Symbol) -> float:
        """Return how likely a definition is the one that its name in the query means."""
        # Of two definitions with one name, the longer is more often meant.
        value = 1 + log(1 + symbol.end_line - symbol.start_line) / 10
        doubts = (symbol.name not in self._query.names) + (symbol.kind in LESSER_KINDS)
        return value * 0.5**doubts

    def _phrases(self, outline: Outline, places: Positions) -> Column:
        """Score terms that stand as they do in the query, as those of a pasted message do."""
        scores: Column = defaultdict(float)
        for first, second, distance, share in self._pairs if places else ():
            if places[first] and places[second]:
                pairs = set(places[second]).intersection(map(add, places[first], repeat(distance)))
                for n in set(map(bisect_right, repeat(outline.ends), pairs)):
                    scores[n] += share
        return scores


def _called(calls: Sequence[tuple[int, int]], *columns: Column) -> Column:
    """Pass a match on to the helpers that it calls in its file. A common helper gets less."""
    text, name = map(_of_best, columns)
    callers = Counter(callee for _, callee in calls)
    called: Column = {}
    for caller, callee in calls:
        if match := (text.get(caller, 0) + name.get(caller, 0)) / 2:
            _raise(called, callee, match / callers[callee] ** 0.5)
    return called


def _pointed_at(outline: Outline, pointer: Pointer) -> list[int]:
    """Return a pointer's passages. A name wins over a line, which may be another version's."""
    named = [n for name in pointer.names for n in outline.functions.get(name, ())]
    if pointer.line is None:
        return named
    at_line = outline.passage_at(pointer.line)
    return [min(sorted(named), key=lambda n: abs(n - at_line), default=at_line)]


def _of_best(column: Column) -> Column:
    best = max(column.values(), default=0) or 1
    return {n: value / best for n, value in column.items()}


def _raise(column: Column, passage: int, value: float) -> None:
    column[passage] = max(value, column.get(passage, 0))
