"""The ranked search by words.

It narrows in three steps, each dearer than the last: which files have the terms, how often the
best of those have them, and in which chunks the very best do.
"""

from collections.abc import Iterator
from heapq import nlargest

from kundun.api import Hit, Index, Project, SearchQuery
from kundun_search import weights
from kundun_search.chunk_signals import ChunkJudge
from kundun_search.file_signals import Candidate, Evidence, FileJudge
from kundun_search.pointers import Pointer, named_files, pointers
from kundun_search.postings import any_of, bounds_of, positions_in
from kundun_search.question import Question, parse
from kundun_search.shortlist import Shortlist

COUNTED_FILES = 30
READ_FILES = 12


def search(project: Project, query: SearchQuery) -> Iterator[Hit]:
    index, question = project.index, parse(query.text)
    shortlist = Shortlist(project, question, query)
    pointed = _follow_pointers(index, question, shortlist)
    files = FileJudge(question, shortlist.terms)
    chunks = ChunkJudge(index, question, shortlist.terms)

    def candidates(file_ids: list[int]) -> Iterator[Candidate]:
        match = any_of(shortlist.terms)
        text = positions_in(index.db, "search_text", match, file_ids)
        names = positions_in(index.db, "search_names", match, file_ids)
        for one, bounds in bounds_of(index.db, file_ids).items():
            if file := index.file_by_id(one):
                found = text.get(one, []), names.get(one, []), pointed.get(one, [])
                yield files.judge(Evidence(file, bounds, *found))

    counted = candidates(shortlist.best(COUNTED_FILES))
    read = nlargest(READ_FILES, counted, key=lambda candidate: candidate.estimate)
    hits = [hit for candidate in read for hit in chunks.hits(candidate, query.per_file)]
    yield from hits

    # A long list goes on in the order of promise, so its start does not depend on its length.
    if len(read) == READ_FILES and (wanted := query.limit - len(hits)) > 0:
        done = {candidate.evidence.file.id for candidate in read}
        rest = [one for one in shortlist.best(wanted + len(done)) if one not in done]
        for candidate in candidates(rest):
            (hit,) = chunks.hits(candidate, 1)
            score = weights.TAIL * shortlist.promise(candidate.evidence.file.id)
            yield Hit(hit.id, score, {"hasTerms": score})


def _follow_pointers(
    index: Index, question: Question, shortlist: Shortlist
) -> dict[int, list[Pointer]]:
    """What the question points at in each file. Those files move up the shortlist."""
    pointed: dict[int, list[Pointer]] = {}
    for pointer in pointers(index, question, shortlist):
        pointed.setdefault(pointer.file_id, []).append(pointer)
    for file_id, found in pointed.items():
        shortlist.favour([file_id], weights.PROMISE_OF_POINTER * max(one.value for one in found))
    shortlist.favour(named_files(index, question), weights.PROMISE_OF_NAMED_FILE)
    return pointed
