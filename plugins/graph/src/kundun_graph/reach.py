"""Follow references backwards from some definitions, the strongest paths first."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from kundun.api import Reference
from kundun_graph.resolution.evaluation import holder_of, lineage
from kundun_graph.resolution.graph import Graph, mentioning
from kundun_graph.resolution.incoming import Site, sites_of
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import Foreign

STEP = 0.7
BY_CERTAINTY = {"exact": 1.0, "likely": 0.8, "possible": 0.0}
BY_KIND = {"call": 1.0, "inherit": 0.8, "use": 0.6, "import": 0.0}
UNSEEN_CALL = 0.3
MAX_FOLLOWED = 250
MAX_FILES_READ = 2_500
MAX_FILES_FOR_ONE = 250


class Path(NamedTuple):
    """How a reference leads to the code in question.

    via:     the definition that it points at.
    is_seen: false where a step is presumed: a framework calls a method of a type in use.
    """

    site: Site
    via: Definition
    distance: int
    strength: float
    is_seen: bool


class Reach(NamedTuple):
    """The strongest path from each definition, or from each file's top level."""

    paths: list[Path]
    is_cut: bool


class Lead(NamedTuple):
    weakness: float
    order: int
    definition: Definition
    distance: int
    is_seen: bool


def reach_of(graph: Graph, starts: Iterable[Definition], depth: int) -> Reach:
    order = count()
    leads = [Lead(-1.0, next(order), one, 0, True) for one in dict.fromkeys(starts)]
    origins = {lead.definition for lead in leads}
    followed: set[Definition] = set()
    paths: dict[object, Path] = {}
    files_read, is_cut = 0, False
    while leads and len(followed) < MAX_FOLLOWED and files_read < MAX_FILES_READ:
        lead = heapq.heappop(leads)
        if lead.definition in followed:
            continue
        followed.add(lead.definition)
        cost = _cost(graph, lead.definition)
        if lead.distance and cost > MAX_FILES_FOR_ONE:
            is_cut = True
            continue
        files_read += cost
        found = list(_paths_to(graph, lead))
        for path in found:
            key = path.site.owner or path.site.unit
            if key not in origins and (key not in paths or _rank(path) > _rank(paths[key])):
                paths[key] = path
        for one, strength, is_seen in (
            _next(graph, lead, found) if lead.distance + 1 < depth else ()
        ):
            heapq.heappush(leads, Lead(-strength, next(order), one, lead.distance + 1, is_seen))
    is_cut = is_cut or any(one.is_seen and one.definition not in followed for one in leads)
    return Reach(list(paths.values()), is_cut)


def _rank(path: Path) -> tuple[bool, int, float]:
    return path.is_seen, -path.distance, path.strength


def _cost(graph: Graph, definition: Definition) -> int:
    if definition.is_local:
        return 1
    return len(mentioning(graph, definition.unit.rules.family, definition.symbol.name))


def _paths_to(graph: Graph, lead: Lead) -> Iterator[Path]:
    for site in [*sites_of(graph, lead.definition), *_injections(graph, lead.definition)]:
        if strength := -lead.weakness * BY_KIND[site.kind] * BY_CERTAINTY[site.certainty]:
            yield Path(site, lead.definition, lead.distance + 1, strength, lead.is_seen)


def _injections(graph: Graph, definition: Definition) -> Iterator[Site]:
    """The uses of a parameter that a test framework fills with this function's result."""
    unit, name = definition.unit, definition.symbol.name
    if definition.location not in unit.rules.injected(graph.index, unit.file, name):
        return
    head = Reference.UNKNOWN + name
    for file in graph.index.files(language=unit.file.language, below=unit.folder or None):
        if file.role == "test" and definition.location in unit.rules.injected(
            graph.index, file, name
        ):
            user = graph.unit(file)
            uses = (one for one in user.facts.references if one.receiver.partition(".")[0] == head)
            yield from (Site(user, one.line, "call", user.owner(one), "likely") for one in uses)


def _next(graph: Graph, lead: Lead, found: list[Path]) -> Iterator[tuple[Definition, float, bool]]:
    for path in found:
        if path.site.owner and not _is_test_case(path.site.owner):
            yield path.site.owner, path.strength * STEP, path.is_seen
    holder = holder_of(graph, lead.definition)
    if holder and (not found or _may_be_called_from_outside(graph, holder)):
        yield holder, -lead.weakness * UNSEEN_CALL, False


def _is_test_case(definition: Definition) -> bool:
    """Nothing calls these, and there are many."""
    is_named_so = definition.symbol.name.lower().startswith("test")
    return is_named_so and definition.is_callable and definition.unit.file.role == "test"


def _may_be_called_from_outside(graph: Graph, holder: Definition) -> bool:
    return holder.is_callable or any(isinstance(one, Foreign) for one in lineage(graph, holder))
