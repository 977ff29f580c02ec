"""Score the chunks of one file from the positions of a question's terms."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from kundun.api import File, Hit, id_range
from kundun_search.postings import Bounds, Positions
from kundun_search.terms import parts_of, term_list
from kundun_search.weights import WEIGHTS


class Scorer:
    def __init__(self, weights: Mapping[str, float], pairs: Sequence[tuple[str, str]]) -> None:
        self._by_term = weights
        self._weights = list(weights.values())

    def hits(
        self, file: File, bounds: Bounds, text: Positions, names: Positions, most: int | None
    ) -> Iterator[Hit]:
        scores: dict[int, float] = {}
        ends = bounds.chunk_ends
        for weight, places in zip(self._weights, text, strict=False):
            for chunk, count in Counter(map(partial(bisect_right, ends), places)).items():
                length = ends[chunk] - (ends[chunk - 1] if chunk else 0)
                scores[chunk] = scores.get(chunk, 0) + weight * count / (count + 0.4 + length / 100)
        for weight, places in zip(self._weights, names, strict=False):
            for chunk in {bounds.name_chunks[bisect_right(bounds.name_ends, at)] for at in places}:
                scores[chunk] = scores.get(chunk, 0) + weight * WEIGHTS["name"]
        scores = scores or {0: 0.01}
        order = sorted(scores, key=scores.__getitem__, reverse=True)
        parts = parts_of(file.path.rpartition("/")[2].rsplit(".", 1)[0])
        total = sum(scores[chunk] * 0.7**n for n, chunk in enumerate(order[:5]))
        total += sum(part in self._by_term for part in parts) / max(1, len(parts))
        total += sum(self._by_term.get(term, 0) for term in set(term_list(file.path))) * 0.4
        for n, chunk in enumerate(order[:most]):
            yield Hit(
                id_range(file.id)[0] + chunk, total * scores[chunk] / scores[order[0]] * 0.8**n
            )
