"""The ranked search by words: a cheap shortlist of files, then a close look at their chunks."""

from collections.abc import Iterator, Mapping
from heapq import nlargest
from math import log
from typing import Any

from kundun.api import Hit, Index, Project, SearchQuery
from kundun_search.postings import any_of, bounds_of, files_with, positions_in
from kundun_search.question import MOST_TERMS, Question, parse
from kundun_search.scoring import Scorer
from kundun_search.weights import WEIGHTS

SHORTLIST = 40


class Roles:
    """The role of every file. An id is never used again, so only new files need reading."""

    def __init__(self, _: Project) -> None:
        self._known: tuple[str, int, dict[int, str]] = ("", 0, {})

    def of(self, index: Index) -> Mapping[int, str]:
        identity, newest, roles = self._known
        if identity != index.identity:
            newest, roles = 0, {}
        added: Any = index.db.execute("SELECT id, role FROM files WHERE id > ?", (newest,))
        added = dict(added)
        roles.update(added)
        self._known = index.identity, max(added, default=newest), roles
        return roles


def search(project: Project, query: SearchQuery) -> Iterator[Hit]:
    index, question = project.index, parse(query.text)
    db = index.db
    holders = {term: files_with(db, "search_text", any_of([term])) for term in question.terms}
    weights = _weigh(question, holders, index.version[2])
    if not weights:
        return
    promise = _promise(index, weights, holders)
    roles = project.state(Roles).of(index)
    allowed = promise if query.file_ids is None else promise.keys() & query.file_ids
    shortlist = nlargest(
        max(SHORTLIST, query.limit),
        allowed,
        key=lambda one: promise[one] * question.roles[roles[one]],
    )
    match = any_of(weights)
    in_text = positions_in(db, "search_text", match, shortlist)
    in_names = positions_in(db, "search_names", match, shortlist)
    scorer = Scorer(weights, question.pairs)
    for file_id, bounds in bounds_of(db, shortlist).items():
        if bounds.chunk_ends and (file := index.file_by_id(file_id)):
            text, names = in_text.get(file_id, []), in_names.get(file_id, [])
            yield from scorer.hits(file, bounds, text, names, query.per_file)


def _weigh(question: Question, holders: Mapping[str, list[int]], files: int) -> dict[str, float]:
    """The rarest terms, with weights that add up to 1."""
    weights = {
        term: share * (WEIGHTS["floor"] + log((files + 1) / (max(1, len(holders[term])) + 0.5)))
        for term, share in question.terms.items()
    }
    kept = nlargest(MOST_TERMS, weights, key=lambda term: (bool(holders[term]), weights[term]))
    total = sum(weights[term] for term in kept if holders[term]) or sum(weights.values())
    return {term: weights[term] / total for term in kept}


def _promise(
    index: Index, weights: Mapping[str, float], holders: Mapping[str, list[int]]
) -> dict[int, float]:
    promise: dict[int, float] = {}
    for term, weight in weights.items():
        for file_ids, gain in (
            (holders[term], weight),
            (files_with(index.db, "search_names", any_of([term])), weight * 0.7),
            (files_with(index.db, "search_paths", any_of([term])), weight * 1.5),
        ):
            for file_id in file_ids:
                promise[file_id] = promise.get(file_id, 0.0) + gain
    return promise
