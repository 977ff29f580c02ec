"""Follow references backwards from some definitions, the strongest paths first."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from kundun.api import File, Reference
from kundun_graph.application.channels import dispatch_sites, listeners_around
from kundun_graph.application.declared import declared_for
from kundun_graph.application.linked import Linked
from kundun_graph.application.paths import last_word
from kundun_graph.application.routes import Endpoint, endpoints_around
from kundun_graph.application.sites import named_sites, route_sites, routes_to
from kundun_graph.resolution.graph import Graph, cached, mentioning
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.implementers import implementers_of
from kundun_graph.resolution.incoming import (
    Site,
    constructed_by,
    importers_of,
    sites_of,
    sure_sites_of,
)
from kundun_graph.resolution.models import may_be_implied
from kundun_graph.resolution.units import Definition, Unit

STEP = 0.85
UNSEEN_STEP = 0.25
DISPATCH_STEP = 0.8  # from a method to its class, where a route or a command runs the class
BY_CERTAINTY = {"exact": 1.0, "likely": 0.9, "possible": 0.4}
BY_KIND = {"call": 1.0, "inherit": 0.9, "use": 0.7, "import": 0.0}

# The budget is in files and not in time, so that an answer is repeatable.
MAX_FILES_READ = 500
MAX_FILES_FOR_ONE = 150
MAX_BUDGETS = 6
MAX_FOLLOWED = 300
MAX_POSSIBLE = 20  # matches by name alone are followed only to the code itself, and only a few
FILES_SKIMMED_AS_ONE = 8


Node = Definition | Unit | Endpoint | Linked
"""What can be referred to: a definition, a whole template, a route, a key or a listener."""


class Path(NamedTuple):
    """A chain of references that leads to the code in question.

    via:     what it points at.
    is_seen: false where a step is presumed: that a member of a type in use gets called, or
             that a match by name alone means it.
    """

    site: Site
    via: Node
    distance: int
    strength: float
    is_seen: bool


class Reach(NamedTuple):
    """The result of a search: a path for each pair of a definition and what it refers to.

    complete_to: the distance up to which no seen path was passed over.
    routes:      those whose handler leads to the code, each with that handler's distance.
    followed:    the nodes whose callers were read.
    """

    paths: list[Path]
    complete_to: float
    routes: dict[Endpoint, int]
    followed: set[Node]


class Lead(NamedTuple):
    """A node whose callers are yet to be read. The fields before it put the best lead first.

    tier: its distance, or the depth in question if it lies beyond that or is not seen.
    """

    tier: int
    weakness: float
    order: int
    node: Node
    distance: int
    is_seen: bool

    @property
    def strength(self) -> float:
        return -self.weakness


def reach_of(graph: Graph, starts: Iterable[Node], known: Iterable[Path], depth: int) -> Reach:
    """Follow every caller up to `depth`, and further ones while the budget lasts.

    `known` are paths to follow on from, such as those to a definition that is gone.
    """
    search = Search(graph, starts, depth)
    for path in known:
        search.take(path)
    return search.run()


class Search:
    def __init__(self, graph: Graph, starts: Iterable[Node], depth: int) -> None:
        self._graph = graph
        self._depth = depth
        self._starts = dict.fromkeys(starts)
        self._order = count()
        self._leads: list[Lead] = []
        self._paths: list[Path] = []
        self._routes: dict[Endpoint, int] = {}
        for start in self._starts:
            self._queue(start, 0, 1.0, is_seen=True)

    def take(self, path: Path) -> None:
        if path.site.owner not in self._starts:
            self._paths.append(path)
        for node in _holders(self._graph, path):
            self._queue(node, path.distance, path.strength * STEP, is_seen=path.is_seen)

    def run(self) -> Reach:
        graph, leads = self._graph, self._leads
        followed: set[Node] = set()
        passed_over: list[Lead] = []
        budget = MAX_FILES_READ * min(len(leads), MAX_BUDGETS)
        while leads and len(followed) < MAX_FOLLOWED and budget > 0:
            lead = heapq.heappop(leads)
            if lead.node in followed:
                continue
            if lead.distance and _is_too_common(graph, lead.node):
                passed_over.append(lead)
                continue
            followed.add(lead.node)
            budget -= _cost(graph, lead.node)
            self._follow(lead)
        left = [lead for lead in leads + passed_over if lead.is_seen and lead.node not in followed]
        for lead in left:  # a listed handler has its routes, whatever the budget
            if lead.distance <= self._depth and isinstance(lead.node, Definition):
                for endpoint in routes_to(graph, lead.node, aliased=False):
                    self._add_route(endpoint, lead.distance)
        complete_to = min((lead.distance for lead in left), default=float("inf"))
        return Reach(self._paths, complete_to, self._routes, followed)

    def _follow(self, lead: Lead) -> None:
        graph, node = self._graph, lead.node
        for path in _paths_to(graph, lead):
            self.take(path)
        if not isinstance(node, Definition):
            return
        for endpoint in routes_to(graph, node):
            self._queue(endpoint, lead.distance, lead.strength, is_seen=lead.is_seen)
        if (holder := holder_of(graph, node)) and not _is_test_case(holder):
            step = DISPATCH_STEP if declared_for(graph, holder, aliased=False) else UNSEEN_STEP
            self._queue(holder, lead.distance + 1, lead.strength * step, is_seen=False)

    def _queue(self, node: Node, distance: int, strength: float, *, is_seen: bool) -> None:
        tier = min(distance, self._depth) if is_seen else self._depth
        lead = Lead(tier, -strength, next(self._order), node, distance, is_seen)
        heapq.heappush(self._leads, lead)
        if isinstance(node, Endpoint) and is_seen:
            self._add_route(node, distance)

    def _add_route(self, endpoint: Endpoint, distance: int) -> None:
        self._routes[endpoint] = min(distance, self._routes.get(endpoint, distance))


def _holders(graph: Graph, path: Path) -> Iterator[Node]:
    """Yield what runs a path's site: a definition, a template, or an anonymous handler's route."""
    unit, line, owner = path.site.unit, path.site.line, path.site.owner
    if isinstance(path.via, Endpoint) and unit.file.role != "test":
        return  # a page that links to a route does not run its handler
    yield from listeners_around(graph, unit.file, line)
    if endpoints := endpoints_around(graph, unit, line):
        yield from endpoints
    elif unit.is_template and (owner is None or owner.symbol.name == Reference.DEFAULT):
        yield unit
    elif owner and not _is_test_case(owner):
        yield owner


def _is_too_common(graph: Graph, node: Node) -> bool:
    """Return whether too many files may name a node. Those that take parsing are counted last."""
    return any(_cost(graph, node, implied) > MAX_FILES_FOR_ONE for implied in (False, True))


def _cost(graph: Graph, node: Node, implied: bool = True) -> int:
    """Return about how many files must be read to find a node's callers."""
    if isinstance(node, Endpoint):
        files = graph.files.holding(last_word(node.path))
        return min(len(files) // FILES_SKIMMED_AS_ONE, MAX_FILES_FOR_ONE)
    if isinstance(node, Unit | Linked) or node.is_local:
        return 0
    family, named = node.unit.rules.family, filter(None, (node, constructed_by(graph, node)))
    return sum(
        len(mentioning(graph, family, callee.symbol.name, implied and may_be_implied(callee)))
        for callee in named
    )


def _sites(graph: Graph, node: Node, *, possible: bool) -> Sequence[Site]:
    if isinstance(node, Endpoint):
        return route_sites(graph, node)
    if isinstance(node, Linked):
        return node.sites
    if isinstance(node, Unit):
        # Including a plain PHP view is an import, which runs it.
        importers = importers_of(graph, node)
        included = (
            site._replace(kind="call")
            for site in importers
            if not site.unit.is_template and site.owner
        )
        return (*named_sites(graph, node), *importers, *included)
    return (
        *(sites_of(graph, node) if possible else sure_sites_of(graph, node)),
        *named_sites(graph, node),
        *dispatch_sites(graph, node),
        *_injections(graph, node),
    )


def _paths_to(graph: Graph, lead: Lead) -> Iterable[Path]:
    by_owner: dict[object, Path] = {}
    is_start = lead.distance == 0
    sites = _sites(graph, lead.node, possible=is_start)
    if isinstance(lead.node, Definition) and is_start:  # they must follow its change
        sites = (*sites, *implementers_of(graph, lead.node))
    if not is_start or sum(site.certainty == "possible" for site in sites) > MAX_POSSIBLE:
        sites = [site for site in sites if site.certainty != "possible"]
    for site in sites:
        strength = lead.strength * BY_KIND[site.kind] * BY_CERTAINTY[site.certainty]
        is_seen = lead.is_seen and site.certainty != "possible"
        key = (site.owner or site.unit, is_seen, *endpoints_around(graph, site.unit, site.line))
        if strength > (by_owner[key].strength if key in by_owner else 0):
            by_owner[key] = Path(site, lead.node, lead.distance + 1, strength, is_seen)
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
    for definition in unit.definitions:
        parameters = definition.symbol.signature.partition("(")[2]
        if definition.is_callable and name in re.findall(r"\w+", parameters):
            yield Site(unit, definition.symbol.start_line, "call", definition, "likely")
    for reference in unit.facts.references:
        if reference.receiver.partition(".")[0] == head:
            yield Site(unit, reference.line, "call", unit.owner(reference), "likely")


def _is_test_case(definition: Definition) -> bool:
    """Return whether a definition is a test case, which nothing calls."""
    is_named_so = definition.symbol.name.lower().startswith("test")
    return is_named_so and definition.is_callable and definition.unit.file.role == "test"
