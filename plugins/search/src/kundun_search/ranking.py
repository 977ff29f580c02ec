"""Ask every provider of code search, and join their answers into one order."""

from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import DAMAGE, File, Hit, Project, SearchProvider, SearchQuery, describe
from kundun_search.outlines import Outlines
from kundun_search.passages import JOINED_RANKS, MOST_LINES, Passage
from kundun_search.query import parse

NEIGHBOUR_LINES = 3  # blank lines between two definitions


class ScaledHit(NamedTuple):
    """One provider's hit, and the factor that puts it on the common scale."""

    provider: str
    hit: Hit
    scale: float


class Ranked(NamedTuple):
    """A passage whose score is the sum of its hits times the factor for its file's role."""

    score: float
    file: File
    passage: Passage
    role_factor: float
    hits: list[ScaledHit]

    def signals(self) -> dict[str, float]:
        parts = {
            name: value * scale
            for provider, hit, scale in self.hits
            for name, value in (hit.signals or {provider: hit.score}).items()
        }
        parts["roleFactor"] = self.role_factor
        return {name: round(value, 3) for name, value in parts.items() if round(value, 3)}


def rank(project: Project, request: SearchQuery) -> list[Ranked]:
    """Return the best `request.limit` passages, with at most `request.per_file` of a file."""
    if not request.text.strip():
        return []
    joined = JOINED_RANKS if request.per_file and parse(request.text).is_report else 0
    chosen: list[Ranked] = []
    by_file: dict[int, list[int]] = {}
    for position, ranked in enumerate(_in_order(project, request)):
        if len(chosen) >= request.limit and position >= joined:
            break
        places = by_file.setdefault(ranked.file.id, [])
        neighbour = next((n for n in places if _gap(chosen[n], ranked) <= NEIGHBOUR_LINES), None)
        if (
            position < joined
            and neighbour is not None
            and (both := _join(chosen[neighbour], ranked))
        ):
            chosen[neighbour] = both
        elif len(places) < (request.per_file or request.limit) and all(
            _gap(chosen[n], ranked) > 0 for n in places
        ):
            places.append(len(chosen))
            chosen.append(ranked)
    return chosen[: request.limit]


def _gap(first: Ranked, second: Ranked) -> int:
    """Return the distance in lines between two passages, which is below 1 if they overlap."""
    a, b = first.passage, second.passage
    return max(a.start_line - b.end_line, b.start_line - a.end_line)


def _join(ranked: Ranked, neighbour: Ranked) -> Ranked | None:
    own, other = ranked.passage, neighbour.passage
    start, end = min(own.start_line, other.start_line), max(own.end_line, other.end_line)
    if end - start >= MOST_LINES:
        return None
    return ranked._replace(passage=own._replace(start_line=start, end_line=end))


def _in_order(project: Project, request: SearchQuery) -> Iterator[Ranked]:
    by_chunk: dict[int, list[ScaledHit]] = {}
    for scaled in _hits(project, request):
        by_chunk.setdefault(scaled.hit.id, []).append(scaled)
    index, query, scored = project.index, parse(request.text), []
    for chunk_id, hits in by_chunk.items():
        file = index.file_of_chunk(chunk_id)
        if file and (request.file_ids is None or file.id in request.file_ids):
            role_factor = query.weight_of(file)
            score = role_factor * sum([hit.score * scale for _, hit, scale in hits])
            scored.append((-score, file.path, chunk_id, file, role_factor))
    outlines = project.state(Outlines)
    for negated, _, chunk_id, file, role_factor in sorted(scored):
        outline = outlines.of(index, file)
        passage = outline.passage(outline.passage_of_chunk(chunk_id - index.chunk_id(file, 0)))
        yield Ranked(-negated, file, passage, role_factor, by_chunk[chunk_id])


def _hits(project: Project, request: SearchQuery) -> Iterator[ScaledHit]:
    providers = project.plugins.collect("kundun_search_providers", SearchProvider)
    answered = set()
    for provider in sorted(providers, key=lambda provider: provider.fallback_for is not None):
        is_needed = provider.corpus == "code" and provider.fallback_for not in answered
        if is_needed and (hits := _ask(project, provider, request)):
            answered.add(provider.name)
            scale = provider.weight / max(provider.convincing, *(hit.score for hit in hits))
            yield from (ScaledHit(provider.name, hit, scale) for hit in hits)


def _ask(project: Project, provider: SearchProvider, request: SearchQuery) -> list[Hit]:
    try:
        return [hit for hit in provider.search(project, request) if hit.score > 0]
    except DAMAGE:
        raise  # the dispatcher builds the index again
    except Exception as error:
        project.note(f"The {provider.name} search is left out of this answer. {describe(error)}")
        return []
