"""The two searches. If one raises, its caller answers by words alone and says why."""

import re
from itertools import islice

from kundun.api import Hit, Project, SearchQuery
from kundun_semantic.backfill import Backlog, memory_key
from kundun_semantic.space import BATCH, Space, open_space
from kundun_semantic.summaries import MEMORY_CHARACTERS

NEIGHBOURS = 100
# The cosine similarity that texts on different subjects stay under.
UNRELATED = {"code": 0.15, "memories": 0.25}
CATCH_UP = 8 * BATCH  # an edit renews all of a file's summaries, though few of them change
# A lone name, an error message or a stack trace: a near meaning would only hide the exact place.
VERBATIM = re.compile(
    r"""\A\s*[!-~]+\s*\Z
        | \A\S+:\s | (?i:error|exception)\b[^:\n]{0,12}:\s
        | ",\ line\ \d | \.\w+:\d""",
    re.VERBOSE,
)


def code(project: Project, query: SearchQuery) -> list[Hit]:
    if VERBATIM.search(query.text):
        return []
    index = project.index
    with open_space(project, download=False) as space:
        catalog = space.catalog
        catalog.follow(index)
        _catch_up(space)
        done, total = catalog.coverage()
        if done < total:
            _note_gap(project, done, total, "definitions and files")
        among = None if query.file_ids is None else catalog.keys(query.file_ids)
        scores: dict[int, float] = {}
        for key, score in _nearest(space, "code", query.text, among).items():
            for chunk_id in catalog.chunks_of(key):
                scores[chunk_id] = max(score, scores.get(chunk_id, 0))
    return [Hit(*pair) for pair in scores.items()]


def _catch_up(space: Space) -> None:
    """Embed what a few edits changed, so that the answer covers it. More is the job's work."""
    if len(space.catalog.waiting(CATCH_UP + 1)) <= CATCH_UP:
        embedded = 0
        while embedded < BATCH and space.catalog.waiting(1):
            embedded += space.add_code()


def memories(project: Project, query: SearchQuery) -> list[Hit]:
    documents = query.documents() if query.documents else {}
    if not documents:
        return []
    keys = {number: memory_key(text) for number, text in documents.items()}
    texts = {keys[number]: text[:MEMORY_CHARACTERS] for number, text in documents.items()}
    with open_space(project, download=False) as space:
        missing = space.missing("memories", texts)
        space.add("memories", dict(islice(missing.items(), BATCH)))
        if len(missing) > BATCH:
            project.state(Backlog).has_memories = True
            _note_gap(project, len(texts) - len(missing) + BATCH, len(texts), "memories")
        scores = _nearest(space, "memories", query.text, set(texts))
    return [Hit(number, scores[key]) for number, key in keys.items() if key in scores]


def _nearest(space: Space, corpus: str, text: str, among: set[int] | None) -> dict[int, float]:
    if among is not None and not among:
        return {}
    (vector,) = space.embedder.embed([text.encode(errors="replace").decode()])
    found = space.store.nearest(corpus, vector, NEIGHBOURS, among)
    floor = UNRELATED[corpus]
    return {key: score - floor for key, score in found.items() if score > floor}


def _note_gap(project: Project, done: int, total: int, things: str) -> None:
    fix = "The rest is being embedded." if project.role else "`kundun embed` adds the rest."
    project.note(f"Search by meaning covers {done:,} of {total:,} {things}. {fix}")
