"""Ask every provider of code search, and join their answers into one order."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import DAMAGE, Hit, Project, SearchProvider, SearchQuery, describe
from kundun_search.question import parse


class Share(NamedTuple):
    """One provider's hit, and the factor that puts it on the common scale."""

    provider: str
    hit: Hit
    scale: float


class Ranked(NamedTuple):
    """A chunk whose score is the sum of its shares times the weight of its file's role."""

    score: float
    chunk_id: int
    path: str
    role_weight: float
    shares: list[Share]

    def signals(self) -> dict[str, float]:
        parts = {
            name: value * scale
            for provider, hit, scale in self.shares
            for name, value in (hit.signals or {provider: hit.score}).items()
        }
        parts["roleFactor"] = self.role_weight
        return {name: round(value, 3) for name, value in parts.items() if value}


def rank(project: Project, query: SearchQuery) -> list[Ranked]:
    if not query.text.strip():
        return []
    index, question = project.index, parse(query.text)
    shares: dict[int, list[Share]] = {}
    for share in _shares(project, query):
        shares.setdefault(share.hit.id, []).append(share)
    ranked = []
    for chunk_id, parts in shares.items():
        file = index.file_of_chunk(chunk_id)
        if file and (query.file_ids is None or file.id in query.file_ids):
            weight = question.weight_of(file)
            score = weight * sum(hit.score * scale for _, hit, scale in parts)
            ranked.append(Ranked(score, chunk_id, file.path, weight, parts))
    ranked.sort(key=lambda one: (-one.score, one.path, one.chunk_id))
    return list(_capped(ranked, query.per_file)) if query.per_file else ranked


def _shares(project: Project, query: SearchQuery) -> Iterator[Share]:
    providers = project.plugins.collect("kundun_search_providers", SearchProvider)
    answered = set()
    for provider in sorted(providers, key=lambda one: one.fallback_for is not None):
        is_needed = provider.corpus == "code" and provider.fallback_for not in answered
        if is_needed and (hits := _ask(project, provider, query)):
            answered.add(provider.name)
            scale = provider.weight / max(provider.convincing, *(hit.score for hit in hits))
            yield from (Share(provider.name, hit, scale) for hit in hits)


def _ask(project: Project, provider: SearchProvider, query: SearchQuery) -> list[Hit]:
    try:
        return [hit for hit in provider.search(project, query) if hit.score > 0]
    except DAMAGE:
        raise  # the dispatcher builds the index again
    except Exception as error:
        project.note(f"The {provider.name} search is left out of this answer. {describe(error)}")
        return []


def _capped(ranked: list[Ranked], per_file: int) -> Iterator[Ranked]:
    taken: Counter[str] = Counter()
    for one in ranked:
        taken[one.path] += 1
        if taken[one.path] <= per_file:
            yield one
