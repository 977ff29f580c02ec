"""Weigh a question's terms, and tell which files are worth a closer look."""

from collections.abc import Iterable, Mapping
from heapq import heappush, heappushpop, nlargest
from math import log

from kundun.api import Index, Project, SearchQuery
from kundun_search import weights
from kundun_search.postings import any_of, files_with
from kundun_search.question import MOST_TERMS, Question

ENOUGH_FILES = 1_000


class Roles:
    """The role of every file. An id is never used again, so only new files need reading."""

    def __init__(self, _: Project) -> None:
        self._known: tuple[str, int, dict[int, str]] = ("", 0, {})

    def of(self, index: Index) -> Mapping[int, str]:
        identity, newest, roles = self._known
        if identity != index.identity:
            newest, roles = 0, {}
        added = index.roles(after=newest)
        roles.update(added)
        self._known = index.identity, max(added, default=newest), roles
        return roles


class Shortlist:
    """A file's promise counts which terms it has, and not how often: that takes no reading.

    terms: for each term, how much of the question it is.
    """

    def __init__(self, project: Project, question: Question, query: SearchQuery) -> None:
        index = project.index
        self._roles = project.state(Roles).of(index)
        self._role_weights = question.roles
        self._allowed = query.file_ids
        self._promise: dict[int, float] = {}
        holders = {
            term: files_with(index.db, "search_text", any_of([term]))
            for term in (*question.terms, *question.variants)
        }
        self.terms = _weigh(question, holders, index.version[2])
        gains = [(holders[term], weight) for term, weight in self.terms.items()] + [
            (files_with(index.db, table, any_of([term])), weight * factor)
            for term, weight in self.terms.items()
            for table, factor in weights.PROMISE_BY_TABLE.items()
        ]
        for file_ids, gain in sorted(gains, key=lambda pair: len(pair[0])):
            # Once rarer terms have brought enough files, a common one only tells those apart.
            is_full = len(self._promise) > max(ENOUGH_FILES, query.limit)
            self.favour(self._promise.keys() & file_ids if is_full else file_ids, gain)

    def favour(self, file_ids: Iterable[int], gain: float) -> None:
        promise, so_far = self._promise, self._promise.get
        for file_id in file_ids if self._allowed is None else self._allowed & set(file_ids):
            promise[file_id] = so_far(file_id, 0.0) + gain

    def promise(self, file_id: int) -> float:
        return self._promise.get(file_id, 0.0)

    def best(self, count: int, among: Iterable[int] | None = None) -> list[int]:
        """The files with the most promise for their role, best first."""
        promise = self._promise
        kept: list[tuple[float, int]] = []
        candidates = promise if among is None else promise.keys() & among
        for file_id in sorted(candidates, key=promise.__getitem__, reverse=True):
            if len(kept) == count and promise[file_id] <= kept[0][0]:
                break  # no role weighs more than 1
            entry = promise[file_id] * self._role_weights[self._roles[file_id]], -file_id
            (heappush if len(kept) < count else heappushpop)(kept, entry)
        return [-negated for _, negated in sorted(kept, reverse=True)]


def _weigh(question: Question, holders: Mapping[str, list[int]], files: int) -> dict[str, float]:
    """The rarest terms, with weights that add up to 1, and then their variants."""

    def rarity(term: str) -> float:
        return weights.RARITY_FLOOR + log((files + 1) / (max(1, len(holders[term])) + 0.5))

    raw = {term: share * rarity(term) for term, share in question.terms.items()}
    kept = nlargest(MOST_TERMS, raw, key=lambda term: (bool(holders[term]), raw[term]))
    # A term that no text has may still be in a path, but must not water down the others.
    total = sum(raw[term] for term in kept if holders[term]) or sum(raw.values())
    terms = {term: raw[term] / total for term in kept}
    for variant, term in question.variants.items():
        if holders[variant] and term in terms:
            terms[variant] = weights.VARIANT * min(terms[term], rarity(variant) / total)
    return terms
