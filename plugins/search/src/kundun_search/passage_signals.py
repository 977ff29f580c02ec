"""The signals of each passage in a file."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat
from math import log
from operator import add, mul
from typing import NamedTuple

from kundun.api import File, Index, Symbol
from kundun_search.outlines import Outline
from kundun_search.pointers import Pointer
from kundun_search.postings import Positions
from kundun_search.query import Query
from kundun_search.rarity import Rarity

LESSER_KINDS = {"variable", "field", "property", "namespace", "module"}
OTHER_PASSAGES = (0.4, 0.28, 0.19, 0.13)  # how much the runners-up in a file say for it

Column = dict[int, float]  # a signal's value by passage


class Occurrences(NamedTuple):
    """Where a query's terms stand in one file's text, and in the names of its symbols."""

    in_text: Positions
    in_names: Positions


class PassageSignals:
    def __init__(self, index: Index, query: Query, rarity: Rarity) -> None:
        self._index = index
        self._query = query
        self._shares = shares = rarity.shares
        self._title = rarity.within(query.title)
        # What has no weight for a few words would only slow their search.
        self._is_long = query.length > 0
        self._names = {name.lower() for name in query.names}
        number = {term: n for n, term in enumerate(shares)}
        self._pairs = [
            (number[first], number[second], distance, (shares[first] + shares[second]) / 2)
            for first, second, distance in query.pairs
            if first in number and second in number
        ]

    def of(
        self, file: File, outline: Outline, found: Occurrences, pointers: Iterable[Pointer]
    ) -> dict[str, Column]:
        """Return each signal's values. A passage with no evidence of its own has none."""
        columns = self.by_text(outline, found.in_text) | self._by_names(outline, found.in_names)
        columns["phrase"] = self._phrases(outline, found.in_text)
        for pointer in pointers:
            for passage in _pointed_at(outline, pointer):
                _raise(columns.setdefault(pointer.signal, {}), passage, pointer.value)
        if self._is_long:
            calls = outline.calls(self._index, file)
            columns["called"] = _called(calls, columns["distinctive"], columns["name"])
        matched, text = set().union(*columns.values()), columns["text"]
        if self._is_long:
            columns["nearby"] = {n: max(text.get(n - 1, 0), text.get(n + 1, 0)) for n in matched}
            columns["function"] = {n: 1.0 for n in matched if outline.is_function(n)}
        runners_up = sorted(text.values(), reverse=True)[1:]
        columns["otherChunks"] = dict.fromkeys(matched, sum(map(mul, OTHER_PASSAGES, runners_up)))
        branches = outline.bounds.branches
        columns["branches"] = {n: log(1 + branches[n]) / 3 for n in matched if branches[n]}
        return columns

    def by_text(self, outline: Outline, positions: Positions) -> dict[str, Column]:
        """Return BM25, plain and with less weight on the terms that are all over this file."""
        text: Column = defaultdict(float)
        distinctive: Column = defaultdict(float)
        title: Column = defaultdict(float)
        ends, half_counts, is_long = outline.bounds.term_ends, outline.half_counts, self._is_long
        for (term, share), places in zip(self._shares.items(), positions, strict=False):
            if not places:
                continue
            counts, in_title = Counter(map(bisect_right, repeat(ends), places)), self._title[term]
            spread = log(1 + len(ends) / len(counts)) / log(1 + len(ends))
            for n, count in counts.items():
                match = count / (count + half_counts[n])
                text[n] += share * match
                if is_long:
                    distinctive[n] += share * match * spread
                if in_title:
                    title[n] += in_title * match * spread
        return {"text": text, "distinctive": distinctive, "bestInFile": _of_best(title)}

    def _by_names(self, outline: Outline, positions: Positions) -> dict[str, Column]:
        name: Column = {}
        name_covered: Column = {}
        definition: Column = {}
        by_class = {}
        for position, terms in self._terms_by_symbol(outline, positions):
            symbol = outline.symbols[position]
            if symbol.is_assigned:  # a constructor is not named by the fields that it assigns
                continue
            home = outline.passage_at(symbol.start_line)
            covered = min(1, len(terms) / outline.words_in_name(position))
            match = math.fsum(map(self._title.__getitem__, terms)) * (1 + covered) / 2
            by_class[symbol.qualified_name] = match
            _raise(name, home, match)
            if outline.bounds.symbols[home] == position:
                name_covered[home] = covered
            if symbol.name.lower() in self._names:
                share = min(1, math.fsum(map(self._shares.__getitem__, terms)))
                _raise(definition, home, share * self._fit(symbol))
        class_name: Column = {}
        for holder, match in by_class.items():
            if match and holder in outline.members:
                class_name |= dict.fromkeys(outline.members[holder], match)
        spelled = (n for member in self._query.members for n in outline.by_member.get(member, ()))
        return {
            "name": name,
            "nameCovered": name_covered,
            "definition": definition,
            "className": class_name,
            "member": dict.fromkeys(spelled, 1.0),
        }

    def _terms_by_symbol(
        self, outline: Outline, positions: Positions
    ) -> Iterable[tuple[int, set[str]]]:
        """Return the positions of the symbols whose names have terms, in order, with those."""
        terms: defaultdict[int, set[str]] = defaultdict(set)
        for term, places in zip(self._shares, positions, strict=False):
            for place in places:
                terms[bisect_right(outline.name_ends, place)].add(term)
        return sorted(terms.items())

    def _fit(self, symbol: Symbol) -> float:
        """Return how likely a definition is the one that its name in the query means."""
        # Of two definitions with one name, the longer is more often meant.
        value = 1 + log(1 + symbol.end_line - symbol.start_line) / 10
        if symbol.name not in self._query.names:  # it differs in letter case
            value /= 2
        return value / 2 if symbol.kind in LESSER_KINDS else value

    def _phrases(self, outline: Outline, places: Positions) -> Column:
        """Score terms that stand as they do in the query, as those of a pasted message do."""
        scores: Column = defaultdict(float)
        for first, second, distance, share in self._pairs if places else ():
            if places[first] and places[second]:
                pairs = set(places[second]).intersection(map(add, places[first], repeat(distance)))
                for n in set(map(bisect_right, repeat(outline.bounds.term_ends), pairs)):
                    scores[n] += share
        return scores


def _called(calls: Sequence[tuple[int, int]], text: Column, name: Column) -> Column:
    """Pass a match on to the helpers that it calls in its file. A common helper gets less."""
    text, name = _of_best(text), _of_best(name)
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
    if value >= column.get(passage, 0):
        column[passage] = value
