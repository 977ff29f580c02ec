"""Follow references backwards from some definitions, the strongest paths first."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from kundun.api import File, Reference
from kundun_graph.resolution.evaluation import holder_of
from kundun_graph.resolution.graph import Graph, cached, mentioning
from kundun_graph.resolution.incoming import Site, constructed_by, sites_of
from kundun_graph.resolution.units import Definition

STEP = 0.85
UNSEEN_STEP = 0.25
BY_CERTAINTY = {"exact": 1.0, "likely": 0.9, "possible": 0.0}
BY_KIND = {"call": 1.0, "inherit": 0.9, "use": 0.7, "import": 0.0}

# The budget is in files and not in time, so that an answer is repeatable.
MAX_FILES_READ = 500
MAX_FILES_FOR_ONE = 150
MAX_BUDGETS = 6
MAX_FOLLOWED = 300


class Path(NamedTuple):
    """A chain of references that leads to the code in question.

    via:     the definition that it points at.
    is_seen: false where a step is presumed: that a member of a type in use gets called.
    """

    site: Site
    via: Definition
    distance: int
    strength: float
    is_seen: bool


class Reach(NamedTuple):
    """The result of a search: a path for each pair of a definition and what it refers to.

    whole_to: the distance up to which no seen path was passed over.
    """

    paths: list[Path]
    whole_to: float


class Lead(NamedTuple):
    """A definition whose callers are yet to be read. Those within `depth` sort first."""

    rank: tuple[float, float, int]
    definition: Definition
    distance: int
    strength: float
    is_seen: bool


def reach_of(
    graph: Graph, starts: Iterable[Definition], known: Iterable[Path], depth: int
) -> Reach:
    """Follow every caller up to `depth`, and further ones while the budget lasts.

    `known` are paths to follow on from, such as those to a definition that is gone.
    """
    order, leads, paths = count(), list[Lead](), list[Path]()

    def queue(definition: Definition, distance: int, strength: float, is_seen: bool) -> None:
        rank = (distance if is_seen and distance < depth else depth, -strength, next(order))
        heapq.heappush(leads, Lead(rank, definition, distance, strength, is_seen))

    def take(path: Path) -> None:
        owner = path.site.owner
        if owner not in origins:
            paths.append(path)
        if owner and not _is_test_case(owner):
            queue(owner, path.distance, path.strength * STEP, path.is_seen)

    for start in (origins := dict.fromkeys(starts)):
        queue(start, 0, 1.0, True)
    for path in known:
        take(path)
    followed: set[Definition] = set()
    passed_over: list[Lead] = []
    budget = MAX_FILES_READ * min(len(leads), MAX_BUDGETS)
    while leads and len(followed) < MAX_FOLLOWED and budget > 0:
        lead = heapq.heappop(leads)
        if lead.definition in followed:
            continue
        if (cost := _cost(graph, lead.definition)) > MAX_FILES_FOR_ONE and lead.distance:
            passed_over.append(lead)
            continue
        followed.add(lead.definition)
        budget -= cost
        for path in _paths_to(graph, lead):
            take(path)
        if (holder := holder_of(graph, lead.definition)) and not _is_test_case(holder):
            queue(holder, lead.distance + 1, lead.strength * UNSEEN_STEP, False)
    left = (
        lead for lead in leads + passed_over if lead.is_seen and lead.definition not in followed
    )
    return Reach(paths, min((lead.distance for lead in left), default=float("inf")))


def _cost(graph: Graph, definition: Definition) -> int:
    if definition.is_local:
        return 0
    named = filter(None, (definition, constructed_by(graph, definition)))
    return sum(
        len(mentioning(graph, callee.unit.rules.family, callee.symbol.name)) for callee in named
    )


def _paths_to(graph: Graph, lead: Lead) -> Iterable[Path]:
    by_owner: dict[object, Path] = {}
    for site in [*sites_of(graph, lead.definition), *_injections(graph, lead.definition)]:
        strength = lead.strength * BY_KIND[site.kind] * BY_CERTAINTY[site.certainty]
        key = site.owner or site.unit
        if strength > (by_owner[key].strength if key in by_owner else 0):
            by_owner[key] = Path(site, lead.definition, lead.distance + 1, strength, lead.is_seen)
    return by_owner.values()


@cached
def _injections(graph: Graph, definition: Definition) -> tuple[Site, ...]:
    """Return the uses of a parameter that a test framework fills with this function's result."""
    unit, name = definition.unit, definition.symbol.name
    if definition.location not in unit.rules.injected(graph.index, unit.file, name):
        return ()
    files = graph.index.files(language=unit.file.language, below=unit.folder or None)
    return tuple(
        site
        for file in files[:MAX_FILES_READ]
        if definition.location in unit.rules.injected(graph.index, file, name)
        for site in _uses_of_parameter(graph, file, name)
    )


def _uses_of_parameter(graph: Graph, file: File, name: str) -> Iterator[Site]:
    unit, head = graph.unit(file), Reference.UNKNOWN + name
    for reference in unit.facts.references:
        if reference.receiver.partition(".")[0] == head:
            yield Site(unit, reference.line, "call", unit.owner(reference), "likely")


def _is_test_case(definition: Definition) -> bool:
    """Return whether a definition is a test case, which nothing calls."""
    is_named_so = definition.symbol.name.lower().startswith("test")
    return is_named_so and definition.is_callable and definition.unit.file.role == "test"
