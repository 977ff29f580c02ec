"""Score the chunks of one file from the positions of a question's terms."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from kundun.api import File, Hit, Index, id_range
from kundun_search.chunks import chunk_starts
from kundun_search.pointers import Pointer
from kundun_search.postings import Bounds, Positions
from kundun_search.question import Question
from kundun_search.rows import chunk_at
from kundun_search.terms import parts_of, term_list
from kundun_search.weights import WEIGHTS

Scores = dict[int, float]  # by a chunk's position in its file


class Evidence(NamedTuple):
    """What is known of one file. Positions are in the order of the weights."""

    file: File
    bounds: Bounds
    in_text: Positions
    in_names: Positions
    pointers: Sequence[Pointer]


class Scorer:
    def __init__(self, index: Index, question: Question, weights: Mapping[str, float]) -> None:
        self._index = index
        self._question = question
        self._by_term = weights
        self._weights = list(weights.values())
        self._stems = tuple(term for term in question.terms if len(term) > 2)
        self._beginnings = {term[:n] for term in self._stems for n in range(3, len(term))}
        number = {term: n for n, term in enumerate(weights)}
        self._pairs = [
            (number[a], number[b], (weights[a] + weights[b]) / 2)
            for a, b in question.pairs
            if a in number and b in number
        ]

    def estimate(self, evidence: Evidence) -> float:
        """Roughly the file's score, without a look at its chunks."""
        weights = zip(self._weights, evidence.in_names, strict=False)
        named = sum(weight for weight, places in weights if places)
        weights = zip(self._weights, evidence.in_text, strict=False)
        held = sum(weight for weight, places in weights if places)
        pointed = max((one.value for one in evidence.pointers), default=0)
        total = (
            sum(self._of_file(evidence).values())
            + WEIGHTS["eName"] * named
            + WEIGHTS["eHeld"] * held
            + pointed
        )
        return total * self._question.weight_of(evidence.file)

    def hits(self, evidence: Evidence, most: int | None) -> Iterator[Hit]:
        by_signal = {
            "text": self._text(evidence),
            "name": self._names(evidence),
            "phrase": self._phrases(evidence),
            **self._pointed(evidence),
        }
        totals: Scores = {}
        for scores in by_signal.values():
            totals |= {c: totals.get(c, 0) + v for c, v in scores.items()} if totals else scores
        order = sorted(totals, key=totals.__getitem__, reverse=True) or [0]
        best = totals.get(order[0], 0)
        runners_up = (totals[chunk] * WEIGHTS["decay"] ** n for n, chunk in enumerate(order[1:5]))
        of_file = {
            "otherChunks": WEIGHTS["otherChunks"] * sum(runners_up),
            **self._of_file(evidence),
        }
        for n, chunk in enumerate(order[:most]):
            share = totals[chunk] / best * WEIGHTS["second"] ** n if n else 1
            signals = {name: scores.get(chunk, 0) for name, scores in by_signal.items()}
            signals |= {name: value * share for name, value in of_file.items()}
            yield Hit(id_range(evidence.file.id)[0] + chunk, sum(signals.values()), signals)

    def _text(self, evidence: Evidence) -> Scores:
        scores: Scores = {}
        ends = list(evidence.bounds.chunk_ends)
        k, L = WEIGHTS["k"], WEIGHTS["L"]
        for weight, places in zip(self._weights, evidence.in_text, strict=False):
            for chunk, count in (
                Counter(map(bisect_right, repeat(ends), places)).items() if places else ()
            ):
                length = ends[chunk] - (ends[chunk - 1] if chunk else 0)
                scores[chunk] = scores.get(chunk, 0) + weight * count / (count + k + length / L)
        return scores

    def _names(self, evidence: Evidence) -> Scores:
        ends, chunks = evidence.bounds.name_ends, evidence.bounds.name_chunks
        matched: dict[int, tuple[float, int]] = {}
        for weight, places in zip(self._weights, evidence.in_names, strict=False):
            for name in set(map(bisect_right, repeat(ends), places)):
                total, count = matched.get(name, (0, 0))
                matched[name] = total + weight, count + 1
        scores: Scores = {}
        s = WEIGHTS["nameShare"]
        for name, (total, count) in matched.items():
            parts = max(1, ends[name] - (ends[name - 1] if name else 0) - 1)
            value = WEIGHTS["name"] * total * (1 - s + s * min(1, count / parts))
            scores[chunks[name]] = max(value, scores.get(chunks[name], 0))
        return scores

    def _phrases(self, evidence: Evidence) -> Scores:
        scores: Scores = {}
        places, ends = evidence.in_text, evidence.bounds.chunk_ends
        for first, second, weight in self._pairs if places else ():
            if places[first] and places[second]:
                following = {at + 1 for at in places[first]}.intersection(places[second])
                for chunk in set(map(bisect_right, repeat(ends), following)):
                    scores[chunk] = scores.get(chunk, 0) + WEIGHTS["phrase"] * weight
        return scores

    def _pointed(self, evidence: Evidence) -> dict[str, Scores]:
        by_signal: dict[str, Scores] = {}
        starts = chunk_starts(self._index, evidence.file) if evidence.pointers else []
        for _, line, signal, value in evidence.pointers:
            chunk = chunk_at(starts, line)
            scores = by_signal.setdefault(signal, {})
            scores[chunk] = max(value, scores.get(chunk, 0))
        return by_signal

    def _of_file(self, evidence: Evidence) -> dict[str, float]:
        parts, name_terms, folder_terms = _path_terms(evidence.file.path)
        weights = self._by_term
        share = sum(map(self._match, parts)) / max(1, len(parts))
        inname = sum(weights[term] for term in name_terms & weights.keys())
        length = evidence.bounds.chunk_ends[-1] if evidence.in_text else 0
        half = WEIGHTS["fileK"] + length / WEIGHTS["fileL"]
        counts = zip(self._weights, map(len, evidence.in_text), strict=False)
        whole = sum(weight * n / (n + half) for weight, n in counts)
        return {
            "wholeFile": WEIGHTS["wholeFile"] * whole,
            "fileName": WEIGHTS["fileName"] * share
            + WEIGHTS["fileNameW"] * inname
            + WEIGHTS["cover"] * inname * share,
            "folder": WEIGHTS["path"]
            * sum(weights[term] for term in folder_terms & weights.keys()),
            "namedFile": 3.0 * self._question.names_file(evidence.file),
            "size": WEIGHTS["size"] * whole * min(length, 3000) / 3000,
            "depth": WEIGHTS["depth"] * whole / (1 + evidence.file.path.count("/")),
        }

    def _match(self, part: str) -> float:
        """A word of a file name may also be the start of a term, or start with one."""
        if part in self._by_term:
            return 1
        return WEIGHTS["prefix"] * (part in self._beginnings or part.startswith(self._stems))


@lru_cache(maxsize=4096)
def _path_terms(path: str) -> tuple[list[str], set[str], set[str]]:
    folder, _, name = path.rpartition("/")
    stem = name.rsplit(".", 1)[0] or name
    name_terms = set(term_list(stem))
    return parts_of(stem), name_terms, set(term_list(folder)) - name_terms
