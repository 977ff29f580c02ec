"""The ranked search by words.

It narrows in three steps, each dearer than the last: which files have the terms, how often the
best of those have them, and in which passages the very best do.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from kundun.api import File, Hit, Project, SearchQuery
from kundun_contracts.history import History
from kundun_search import weights
from kundun_search.file_signals import FileSignals
from kundun_search.messages import message_pointers
from kundun_search.outlines import Outline, Outlines
from kundun_search.passage_signals import Column, Occurrences, PassageSignals
from kundun_search.passages import JOINED_RANKS
from kundun_search.pointers import Pointer, pointers, route_pointers
from kundun_search.postings import Positions, any_of, positions_in
from kundun_search.query import Query, parse
from kundun_search.rarity import rarity_of
from kundun_search.shortlist import Shortlist

# How many files reach the second and the third step, for a question and for anything longer
COUNTED_FILES, COUNTED_FOR_REPORT = 30, 50
READ_FILES, READ_FOR_REPORT = 12, 22
PASSAGES_PER_FILE = 10
HISTORY_FILES = 15
TAIL = 0.001  # puts the files that were not read behind those that were


class Candidate(NamedTuple):
    """A file with its own signals, and those of its passages once they are read."""

    file: File
    positions: Positions
    signals: dict[str, float]
    columns: dict[str, Column]


class WordSearch:
    """One query's way from terms to scored passages.

    peaks: what the candidates' columns of each relative signal are still to be divided by.
    """

    def __init__(self, project: Project, request: SearchQuery) -> None:
        self.query = query = parse(request.text)
        past_commits = _past_commits(project, query)  # first, as it may move the index's view on
        self._index = index = project.index
        self._outlines = project.state(Outlines)
        self._weights = weights.for_length(query.length)
        self._rarity = rarity = rarity_of(index, query)
        self._shortlist = shortlist = Shortlist(project, query, rarity.shares, request)
        self._files = FileSignals(query, rarity, shortlist.path_rarity, past_commits)
        self._passages = PassageSignals(index, query, rarity)
        self.peaks: dict[str, float] = {}
        self._pointers: dict[int, list[Pointer]] = {}
        for pointer in chain(
            pointers(index, query, rarity.shares, shortlist),
            message_pointers(index, query, rarity.shares, shortlist),
            route_pointers(project, query),
        ):
            self._pointers.setdefault(pointer.file_id, []).append(pointer)
        for file_id, found in self._pointers.items():
            shortlist.favour([file_id], weights.ESTIMATE_POINTER * max(p.value for p in found))
        for path in nlargest(HISTORY_FILES, past_commits, key=past_commits.__getitem__):
            if file := index.file(path):
                shortlist.favour([file.id], weights.ESTIMATE_HISTORY * past_commits[path])

    def candidates(self) -> list[Candidate]:
        """Return the best files, and set `peaks`."""
        is_question = self.query.length < weights.CHANGE_LENGTH
        counted = self._count(
            self._shortlist.best(COUNTED_FILES if is_question else COUNTED_FOR_REPORT)
        )
        for name, best in self._largest(counted, lambda c: c.signals).items():
            for candidate in counted:
                candidate.signals[name] /= best
        estimate = self._shortlist.estimate
        scale = weights.ESTIMATE_SCORE / max((estimate(c.file.id) for c in counted), default=1)

        def promise(candidate: Candidate) -> float:
            score = self._file_score(candidate) + scale * estimate(candidate.file.id)
            return score * self.query.weight_of(candidate.file)

        read = nlargest(READ_FILES if is_question else READ_FOR_REPORT, counted, key=promise)
        self._read(read)
        self.peaks = self._largest(read, _peaks)
        return read

    def hits(self, candidate: Candidate, most: int) -> Iterator[Hit]:
        """Yield a file's best passages. One that is found by its path alone gives its first."""
        columns = [
            (name, self._weights[name] / self.peaks.get(name, 1), column)
            for name, column in candidate.columns.items()
            if column and self._weights[name]
        ]
        totals: Column = defaultdict(float)
        for _, weight, column in columns:
            for n, value in column.items():
                totals[n] += weight * value
        of_file = {name: self._weights[name] * value for name, value in candidate.signals.items()}
        file_score = sum(of_file.values())
        for n in sorted(sorted(totals), key=totals.__getitem__, reverse=True)[:most] or [0]:
            own = {name: weight * column[n] for name, weight, column in columns if n in column}
            signals = own | of_file
            for name in own.keys() & of_file.keys():  # a route may lead to a passage and its file
                signals[name] += own[name]
            yield Hit(self._chunk_id(candidate.file, n), totals[n] + file_score, signals)

    def further_hits(self, done: Set[int], count: int) -> Iterator[Hit]:
        """Go on in the order of the estimates, so a list's start is the same at any length."""
        rest = [n for n in self._shortlist.best(count + len(done)) if n not in done]
        for candidate in self._count(rest):
            outline = self.outline(candidate.file)
            text = self._passages.by_text(outline, candidate.positions)["text"]
            best = max(text, key=text.__getitem__, default=0)
            score = TAIL * self._shortlist.estimate(candidate.file.id)
            yield Hit(self._chunk_id(candidate.file, best), score, {"hasTerms": score})

    def outline(self, file: File) -> Outline:
        return self._outlines.of(self._index, file)

    def _count(self, file_ids: list[int]) -> list[Candidate]:
        positions = self._positions("search_text", file_ids)
        counted = []
        for file in filter(None, map(self._index.file_by_id, file_ids)):
            places = positions.get(file.id, [])
            signals = self._files.of(file, self._shortlist.lengths.get(file.id, 0), places)
            for _, signal, value, line, names in self._pointers.get(file.id, ()):
                if not (line or names):
                    signals[signal] = max(value, signals.get(signal, 0))
            counted.append(Candidate(file, places, signals, {}))
        return counted

    def _read(self, candidates: list[Candidate]) -> None:
        in_names = self._positions("search_names", [candidate.file.id for candidate in candidates])
        for file, in_text, _, columns in candidates:
            found = Occurrences(in_text, in_names.get(file.id, []))
            pointed = self._pointers.get(file.id, ())
            columns.update(self._passages.of(file, self.outline(file), found, pointed))

    def _positions(self, table: str, file_ids: list[int]) -> dict[int, Positions]:
        return positions_in(self._index.db, table, any_of(self._rarity.shares), file_ids)

    def _largest(
        self, candidates: Iterable[Candidate], values: Callable[[Candidate], Mapping[str, float]]
    ) -> dict[str, float]:
        """Return the largest value of each relative signal, after the factor for its role."""
        largest: dict[str, float] = {}
        for candidate in candidates:
            factor = self.query.weight_of(candidate.file)
            own = values(candidate)
            for name in own.keys() & weights.RELATIVE:
                if own[name] * factor > largest.get(name, 0):
                    largest[name] = own[name] * factor
        return largest

    def _file_score(self, candidate: Candidate) -> float:
        return sum([self._weights[name] * value for name, value in candidate.signals.items()])

    def _chunk_id(self, file: File, passage: int) -> int:
        return self._index.chunk_id(file, self.outline(file).bounds.first_chunks[passage])


def search(project: Project, request: SearchQuery) -> Iterator[Hit]:
    words = WordSearch(project, request)
    candidates = words.candidates()
    # A report's best hits may be joined with their neighbours, which takes more than the cap.
    most = request.per_file if request.per_file and not words.query.is_report else PASSAGES_PER_FILE
    usable = 0
    for candidate in candidates:
        hits = list(words.hits(candidate, most))
        usable += min(len(hits), request.per_file or most)
        yield from hits
    spare = JOINED_RANKS if request.per_file and words.query.is_report else 0
    if len(candidates) >= READ_FILES and (wanted := request.limit + spare - usable) > 0:
        yield from words.further_hits({candidate.file.id for candidate in candidates}, wanted)


def _peaks(candidate: Candidate) -> dict[str, float]:
    columns = candidate.columns
    return {name: max(columns[name].values()) for name in weights.RELATIVE if columns.get(name)}


def _past_commits(project: Project, query: Query) -> dict[str, float]:
    history = project.service(History)
    scores = history.changed_with_words(query.text) if history else {}
    best = max(scores.values(), default=0) or 1
    return {path: (score / best) ** 0.5 for path, score in scores.items()}
