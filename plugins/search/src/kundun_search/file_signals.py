"""What speaks for a file as a whole."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from kundun.api import File
from kundun_search import weights
from kundun_search.pointers import Pointer
from kundun_search.postings import Bounds, Positions
from kundun_search.question import Question
from kundun_search.terms import parts_of, term_list

SHORTEST_PREFIX = 3


class Evidence(NamedTuple):
    """What is known of one file. Positions are in the order of the terms, or absent."""

    file: File
    bounds: Bounds
    in_text: Positions
    in_names: Positions
    pointers: Sequence[Pointer]


class Candidate(NamedTuple):
    """`estimate` is roughly the file's score, without a look at its chunks."""

    evidence: Evidence
    signals: dict[str, float]
    estimate: float


class FileJudge:
    def __init__(self, question: Question, terms: Mapping[str, float]) -> None:
        self._question = question
        self._terms = terms
        self._stems = tuple(term for term in question.terms if len(term) >= SHORTEST_PREFIX)
        self._prefixes = {
            term[:length] for term in self._stems for length in range(SHORTEST_PREFIX, len(term))
        }

    def judge(self, evidence: Evidence) -> Candidate:
        signals = self._by_text(evidence) | self._by_path(evidence.file)
        present = sum(
            weight
            for positions in (evidence.in_text, evidence.in_names)
            for weight, places in zip(self._terms.values(), positions, strict=False)
            if places
        )
        pointed = max((pointer.value for pointer in evidence.pointers), default=0)
        total = sum(signals.values()) + weights.ESTIMATE_PER_TERM * present + pointed
        return Candidate(evidence, signals, total * self._question.weight_of(evidence.file))

    def _by_text(self, evidence: Evidence) -> dict[str, float]:
        size = evidence.bounds.chunk_ends[-1] / weights.FILE_TERMS if evidence.in_text else 0
        half = weights.FILE_REPEATS_FOR_HALF + size
        counts = zip(self._terms.values(), map(len, evidence.in_text), strict=False)
        match = sum(weight * count / (count + half) for weight, count in counts)
        return {
            "wholeFile": weights.WHOLE_FILE * match,
            "fileSize": weights.FILE_SIZE * match * min(size, 1),
        }

    def _by_path(self, file: File) -> dict[str, float]:
        name_parts, folder_terms = _terms_of_path(file.path)
        asked_for = sum(map(self._match, name_parts)) / max(1, len(name_parts))
        in_folder = sum(self._terms.get(term, 0) for term in folder_terms)
        return {
            "fileName": weights.FILE_NAME * asked_for,
            "folder": weights.FOLDER * in_folder,
            "namedFile": weights.NAMED_FILE * self._question.names_file(file),
        }

    def _match(self, part: str) -> float:
        """A word of a file name may also be the start of a term, or start with one."""
        if part in self._terms:
            return 1
        return weights.FILE_NAME_PREFIX * (part in self._prefixes or part.startswith(self._stems))


@lru_cache(maxsize=4096)
def _terms_of_path(path: str) -> tuple[list[str], list[str]]:
    folder, _, name = path.rpartition("/")
    stem = name.rsplit(".", 1)[0] or name
    return parts_of(stem), sorted(set(term_list(folder)) - set(term_list(stem)))
