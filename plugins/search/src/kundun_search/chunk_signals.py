"""Score the chunks of one file from the positions of a question's terms."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from operator import add, mul

from kundun.api import Hit, Index
from kundun_search import weights
from kundun_search.chunks import chunk_starts
from kundun_search.file_signals import Candidate, Evidence
from kundun_search.question import Question
from kundun_search.rows import chunk_at

Scores = dict[int, float]  # by a chunk's position in its file


class ChunkJudge:
    def __init__(self, index: Index, question: Question, terms: Mapping[str, float]) -> None:
        self._index = index
        self._weights = list(terms.values())
        number = {term: n for n, term in enumerate(terms)}
        self._pairs = [
            (number[first], number[second], distance, (terms[first] + terms[second]) / 2)
            for first, second, distance in question.pairs
            if first in number and second in number
        ]

    def hits(self, candidate: Candidate, most: int | None) -> Iterator[Hit]:
        """The best chunk gets the file's signals in full, and each other one its share."""
        evidence = candidate.evidence
        by_signal = {
            "text": self._text(evidence),
            "name": self._names(evidence),
            "phrase": self._phrases(evidence),
            **self._pointed(evidence),
        }
        totals: Scores = {}
        for scores in by_signal.values():
            for chunk, value in scores.items():
                totals[chunk] = totals.get(chunk, 0) + value
        order = sorted(totals, key=totals.__getitem__, reverse=True) or [0]
        others = sum(map(mul, weights.OTHER_CHUNKS, map(totals.__getitem__, order[1:])))
        of_file = {"otherChunks": others, **candidate.signals}
        for rank, chunk in enumerate(order[:most]):
            share = totals[chunk] / totals[order[0]] * weights.NEXT_HIT**rank if rank else 1
            signals = {name: scores.get(chunk, 0) for name, scores in by_signal.items()}
            signals |= {name: value * share for name, value in of_file.items()}
            yield Hit(self._index.chunk_id(evidence.file, chunk), sum(signals.values()), signals)

    def _text(self, evidence: Evidence) -> Scores:
        """BM25, in which a term's repeats count for less and less."""
        scores: Scores = {}
        ends = list(evidence.bounds.chunk_ends)
        for weight, places in zip(self._weights, evidence.in_text, strict=False):
            for chunk, count in Counter(_holders(ends, places)).items() if places else ():
                half = weights.REPEATS_FOR_HALF + _length(ends, chunk) / weights.CHUNK_TERMS
                value = weight * (weights.PRESENCE + count / (count + half))
                scores[chunk] = scores.get(chunk, 0) + value
        return scores

    def _names(self, evidence: Evidence) -> Scores:
        """For the name defined in a chunk that best fits the question."""
        _, ends, chunks = evidence.bounds
        matched: dict[int, list[float]] = {}
        for weight, places in zip(self._weights, evidence.in_names, strict=False):
            for name in set(_holders(ends, places)):
                matched.setdefault(name, []).append(weight)
        scores: Scores = {}
        for name, found in matched.items():
            parts = max(1, _length(ends, name) - 1)  # one term stands for the whole name
            uncovered = max(0, 1 - len(found) / parts)
            value = weights.NAME * sum(found) * (1 - weights.NAME_COVERED * uncovered)
            scores[chunks[name]] = max(value, scores.get(chunks[name], 0))
        return scores

    def _phrases(self, evidence: Evidence) -> Scores:
        """For terms that stand as they do in the question, as those of a pasted message do."""
        scores: Scores = {}
        places, ends = evidence.in_text, evidence.bounds.chunk_ends
        previous: set[int] = set()
        for first, second, distance, weight in self._pairs if places else ():
            pairs = set(places[second]).intersection(map(add, places[first], repeat(distance)))
            runs = pairs.intersection(map(add, previous, repeat(distance)))
            for found, gain in ((pairs, weights.PAIR), (runs, weights.RUN)):
                for chunk in set(_holders(ends, found)) if found else ():
                    scores[chunk] = scores.get(chunk, 0) + gain * weight
            previous = pairs
        return scores

    def _pointed(self, evidence: Evidence) -> dict[str, Scores]:
        by_signal: dict[str, Scores] = {}
        starts = chunk_starts(self._index, evidence.file) if evidence.pointers else []
        for _, line, signal, value in evidence.pointers:
            scores, chunk = by_signal.setdefault(signal, {}), chunk_at(starts, line)
            scores[chunk] = max(value, scores.get(chunk, 0))
        return by_signal


def _holders(ends: Sequence[int], places: Iterable[int]) -> Iterator[int]:
    """For each place, the chunk or the name that it lies in."""
    return map(bisect_right, repeat(ends), places)


def _length(ends: Sequence[int], number: int) -> int:
    return ends[number] - (ends[number - 1] if number else 0)
