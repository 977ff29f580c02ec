"""Search: relevance leads, and importance, age and staleness adjust it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from math import prod

from kundun.api import Project, SearchProvider, SearchQuery, describe, keywords_of
from kundun_memory import fulltext, store, typos
from kundun_memory.model import Memory
from kundun_memory.owners import from_each
from kundun_memory.selection import Selection, live
from kundun_memory.settings import MemorySettings, Ranking
from kundun_memory.views import MemoryView, labelled, views

CANDIDATES = 50
GUESS_WEIGHT = 0.6
FADING_TYPES = ("bug", "task", "user_note")
SECONDS_PER_DAY = 86_400
Select = Callable[[Project], Selection]


def search(
    project: Project, stores: Sequence[Project], query: str, select: Select, wanted: int
) -> list[MemoryView]:
    """Return the best `wanted` memories, each with the parts of its score under `explain`."""

    def best_in(owner: Project) -> list[MemoryView]:
        found = _search_store(owner, query, select(owner), wanted)
        return [labelled(memory, owner, project) for memory in found]

    rankings = [found for found in from_each(project, stores, best_in) if found]
    if len(rankings) == 1:
        return rankings[0]
    # Each store's best hit has relevance 1, so stores are weighed by how good that hit is.
    merged = []
    for found in rankings:
        weight = _coverage(project, query, found[0])
        for memory in found:
            parts = {**(memory.explain or {}), "store": weight}
            parts["score"] *= weight
            merged.append((parts["score"], memory._replace(explain=_rounded(parts))))
    merged.sort(key=lambda scored: -scored[0])
    return [memory for _, memory in merged[:wanted]]


def _coverage(project: Project, query: str, memory: MemoryView) -> float:
    """Return the share of the query's words in a memory. A hit by other means counts a little."""
    text = " ".join((memory.title, memory.content, *memory.tags))
    asked, held = (fulltext.stems(project.knowledge.db, keywords_of(t)) for t in (query, text))
    return max(len(asked & held), GUESS_WEIGHT) / max(1, len(asked))


def _search_store(
    project: Project, query: str, selection: Selection, wanted: int
) -> list[MemoryView]:
    weights, now = project.settings(MemorySettings).memory, project.now()
    relevance = _relevance(project, query, selection, max(CANDIDATES, 2 * wanted))
    memories = store.select(project.knowledge.db, selection.among(relevance))
    factors = {
        memory.id: {"relevance": sum(relevance[memory.id].values())}
        | _factors(memory, weights, now)
        for memory in memories
    }
    memories.sort(key=lambda memory: -prod(factors[memory.id].values()))
    found = []
    for memory in views(project, _candidates(memories, factors, wanted, weights)):
        parts = factors[memory.id] | {"staleness": 1 - weights.stale_weight * memory.stale}
        parts = {"score": prod(parts.values()), **parts, **relevance[memory.id]}
        found.append((parts["score"], memory._replace(explain=_rounded(parts))))
    found.sort(key=lambda scored: -scored[0])
    return [memory for _, memory in found[:wanted]]


def _candidates(
    ranked: list[Memory], factors: Mapping[int, Mapping[str, float]], wanted: int, weights: Ranking
) -> list[Memory]:
    """Return those that could be among the best if all before them were stale."""
    if len(ranked) <= wanted:
        return ranked
    floor = prod(factors[ranked[wanted - 1].id].values()) * (1 - weights.stale_weight)
    return [memory for memory in ranked if prod(factors[memory.id].values()) >= floor]


def _rounded(parts: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, 3) for name, value in parts.items()}


def _factors(memory: Memory, weights: Ranking, now: datetime) -> dict[str, float]:
    faded = 0.0
    if memory.type in FADING_TYPES:
        age = now - datetime.fromisoformat(memory.updated_at)
        faded = 1 - 0.5 ** (max(0, age.total_seconds()) / SECONDS_PER_DAY / weights.half_life_days)
    return {
        "importance": 1 + weights.importance_weight * (memory.importance - 50) / 50,
        "recency": 1 - weights.recency_weight * faded,
    }


def _relevance(
    project: Project, query: str, selection: Selection, limit: int
) -> dict[int, dict[str, float]]:
    """Return each candidate's score from each kind of search. The best hit scores its weight."""
    searches = [("words", 1.0, _by_words(project, query, selection, limit))]
    searches += _by_providers(project, query, limit)
    relevance: dict[int, dict[str, float]] = {}
    for name, weight, scores in searches:
        best = max(scores.values(), default=0)
        for memory_id, score in scores.items():
            if score > 0:
                relevance.setdefault(memory_id, {})[name] = weight * score / best
    return relevance


def _by_words(project: Project, query: str, selection: Selection, limit: int) -> dict[int, float]:
    db, words = project.knowledge.db, keywords_of(query)
    scores = fulltext.matches(db, words, selection, limit)
    guesses = typos.guesses(project, words)
    for memory_id, score in fulltext.matches(db, guesses, selection, limit).items():
        scores[memory_id] = scores.get(memory_id, 0) + GUESS_WEIGHT * score
    return scores


def _by_providers(
    project: Project, query: str, limit: int
) -> Iterator[tuple[str, float, dict[int, float]]]:
    def documents() -> dict[int, str]:
        return store.texts(project.knowledge.db, live(project.timestamp()))

    question = SearchQuery(text=query, limit=limit, documents=documents)
    for provider in project.plugins.collect("kundun_search_providers", SearchProvider):
        if provider.corpus == "memories":
            try:
                scores = {hit.id: hit.score for hit in provider.search(project, question)}
            except Exception as error:
                project.note(f"The {provider.name} search was left out. {describe(error)}")
            else:
                yield provider.name, provider.weight, scores
