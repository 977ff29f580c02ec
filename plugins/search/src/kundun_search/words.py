"""The ranked search by words.

It narrows in three steps, each dearer than the last: which files have the terms, how often the
best of those have them, and in which chunks the very best do.
"""

from collections.abc import Iterator

from kundun.api import Hit, Index, Project, SearchQuery
from kundun_search.pointers import Pointer, named_files, pointers
from kundun_search.postings import any_of, bounds_of, positions_in
from kundun_search.question import parse
from kundun_search.scoring import Evidence, Scorer
from kundun_search.shortlist import Shortlist
from kundun_search.weights import WEIGHTS

POINTED_PROMISE = 2.0
NAMED_PROMISE = 20.0
TAIL = 0.01


def search(project: Project, query: SearchQuery) -> Iterator[Hit]:
    index, question = project.index, parse(query.text)
    shortlist = Shortlist(project, question, query.file_ids)
    pointed: dict[int, list[Pointer]] = {}
    for pointer in pointers(index, question, shortlist):
        pointed.setdefault(pointer.file_id, []).append(pointer)
    for file_id, found in pointed.items():
        shortlist.favour([file_id], POINTED_PROMISE * max(one.value for one in found))
    shortlist.favour(named_files(index, question), NAMED_PROMISE)

    scorer = Scorer(index, question, shortlist.weights)
    counted = _evidence(index, shortlist, shortlist.best(WEIGHTS["short"]), pointed)
    read = sorted(counted, key=scorer.estimate, reverse=True)[: WEIGHTS["read"]]
    hits = [hit for evidence in read for hit in scorer.hits(evidence, query.per_file)]
    yield from hits

    # A long list goes on in the order of promise, so its start does not depend on its length.
    if (wanted := query.limit - len(hits)) > 0:
        done = {evidence.file.id for evidence in read}
        rest = [one for one in shortlist.best(wanted + len(done)) if one not in done]
        for evidence in _evidence(index, shortlist, rest, pointed):
            score = TAIL * shortlist.promise(evidence.file.id)
            for hit in scorer.hits(evidence, 1):
                yield Hit(hit.id, score, {"hasTerms": score})


def _evidence(
    index: Index, shortlist: Shortlist, file_ids: list[int], pointed: dict[int, list[Pointer]]
) -> Iterator[Evidence]:
    match = any_of(shortlist.weights)
    text = positions_in(index.db, "search_text", match, file_ids)
    names = positions_in(index.db, "search_names", match, file_ids)
    for one, bounds in bounds_of(index.db, file_ids).items():
        if file := index.file_by_id(one):
            yield Evidence(
                file, bounds, text.get(one, []), names.get(one, []), pointed.get(one, [])
            )
