"""`kundun references A --to B`: the shortest way by which some code leads to other code."""

import heapq
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from kundun.api import InvalidArgument, KundunError, Location, Project, Reference, Symbol, count_of
from kundun_contracts.code import Step, StepKind
from kundun_contracts.links import Channel
from kundun_contracts.routes import ANONYMOUS_HANDLER
from kundun_graph.application.channels import listeners_in
from kundun_graph.application.linked import links_of
from kundun_graph.application.routes import handler_location, route_table
from kundun_graph.application.sites import outgoing_sites
from kundun_graph.cache import graph_of
from kundun_graph.excerpts import line_of, sources_around
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.implementers import overriders_of
from kundun_graph.resolution.incoming import files_behind
from kundun_graph.resolution.links import Certainty, certainty_of, link_of
from kundun_graph.resolution.units import Definition, Unit

# The budget is in definitions and not in time, so that an answer is repeatable.
MAX_FOLLOWED = 4_000


class Edge(NamedTuple):
    """A line that leads somewhere.

    runs: false where the code there is only named, as a type is.
    """

    line: int
    to: Location
    kind: StepKind
    certainty: Certainty
    runs: bool = True


class Way(NamedTuple):
    """The edges from a start to `end`, each with the place that it leaves. Short ones go first.

    is_linked: it begins with a link, which runs nothing, and so goes behind every other way.
    """

    is_linked: bool
    length: int
    doubts: int
    order: int
    end: Location
    edges: tuple[tuple[Location, Edge], ...] = ()


class Search(NamedTuple):
    way: Way | None
    followed: int
    is_complete: bool = True


def find_chain(
    project: Project,
    starts: Sequence[Location],
    goals: Sequence[Location],
    paths: Container[str] | None = None,
    *,
    with_source: bool = False,
    limit: int = MAX_FOLLOWED,
) -> tuple[list[Step], str]:
    """Return the steps from any start to any goal through `paths`, or else why there are none."""
    if set(starts) == set(goals):
        raise InvalidArgument("Both ends of the chain are the same code.", "Name another end.")
    with graph_of(project) as graph:
        way, followed, is_complete = _search(graph, starts, goals, paths, limit)
        steps = _steps(graph, way) if way else []
    if with_source:
        places = [(step.relative_path, step.line) for step in steps]
        sources = sources_around(project.index, places)
        steps = [step._replace(source=shown) for step, shown in zip(steps, sources, strict=True)]
    if steps:
        return steps, ""
    searched = count_of(followed, "definition")
    if not is_complete:
        return [], f"No chain was found in the nearest {searched}. Start closer to the end."
    return [], (
        f"No chain is known: none of the {searched} that the start leads to names the end. Calls "
        "by reflection, by a library (such as a model's hooks) or on a value of unknown type are "
        "not followed."
    )


def _search(
    graph: Graph,
    starts: Sequence[Location],
    goals: Sequence[Location],
    paths: Container[str] | None,
    limit: int,
) -> Search:
    order = count()
    ways = [Way(False, 0, 0, next(order), start) for start in _with_methods(graph, starts)]
    followed: set[Location] = set()
    # The application never runs its tests, though their doubles implement its interfaces.
    has_tests = any(end.file.role == "test" for end in (*starts, *goals))
    while ways:
        way = heapq.heappop(ways)
        if way.edges and _is_among(way.end, goals):
            return Search(way, len(followed))
        if way.end in followed:
            continue
        if len(followed) == limit:
            return Search(None, len(followed), is_complete=False)
        followed.add(way.end)
        for edge in _edges(graph, way):
            file = edge.to.file
            is_open = (has_tests or file.role != "test") and (paths is None or file.path in paths)
            is_goal = _is_among(edge.to, goals)
            if is_goal or (edge.runs and is_open and edge.to not in followed):
                doubts = way.doubts + (edge.certainty != "exact") + (not edge.runs)
                edges = (*way.edges, (way.end, edge))
                # A goal goes before its peers, which then need not be read.
                place = next(order) - (1 << 32 if is_goal else 0)
                heapq.heappush(
                    ways, Way(edges[0][1].kind == "link", len(edges), doubts, place, edge.to, edges)
                )
    return Search(None, len(followed))


def _with_methods(graph: Graph, places: Sequence[Location]) -> Iterator[Location]:
    """Yield places, and the methods that their types define outside their own lines, as in Go."""
    for place in places:
        yield place
        for holder in graph.definitions(place) if place.symbol else ():
            yield from (
                member.location
                for member in holder.children
                if not holder.symbol.first_line
                <= member.symbol.start_line
                <= holder.symbol.end_line
            )


def _is_among(place: Location, goals: Sequence[Location]) -> bool:
    """Return whether a place is a goal, or a part of one: a type's member or a file's content."""
    for goal in goals:
        if goal.file.id != place.file.id:
            continue
        if goal.symbol is None:
            return True
        _, name, first, last = goal.span
        _, own_name, start, end = place.span
        is_same = own_name == name and start <= last and first <= end  # and no other overload
        if is_same or (own_name or "").startswith(f"{name}."):
            return True
    return False


def _edges(graph: Graph, way: Way) -> Iterator[Edge]:
    unit, (_, _, first, last) = graph.unit(way.end.file), way.end.span
    lines = range(first, last + 1)
    # What a variable holds may be called through it, but what made its value has run before.
    is_read = bool(way.edges) and way.edges[-1][1].kind == "use"
    kinds = ("use",) if is_read else ("call", "use")
    for reference in unit.facts.references:
        if reference.line in lines and reference.kind in kinds:
            yield from _code_edges(graph, unit, reference)
    for site, target in () if is_read else outgoing_sites(graph, unit.file, lines):
        for place in _places(graph, target) if site.certainty != "possible" else ():
            # Nearly every page links to every other, so a link counts only from the start.
            is_link = site.kind != "call" and _has_code(graph, place)
            if not (is_link and way.edges):
                yield Edge(site.line, place, "link" if is_link else "framework", site.certainty)
    for start in graph.definitions(way.end) if way.end.symbol and not way.edges else ():
        for override in overriders_of(graph, start) if start.is_callable else ():
            yield Edge(start.symbol.start_line, override.location, "override", "likely")


def _has_code(graph: Graph, place: Location) -> bool:
    if place.symbol is None:
        return False
    found = graph.definitions(place)
    return not (found and all(definition.is_value for definition in found))


def _code_edges(graph: Graph, unit: Unit, reference: Reference) -> Iterator[Edge]:
    link = link_of(graph, unit, reference)
    for target in (*link.exact, *link.likely):
        certainty: Certainty = "exact" if target in link.exact else "likely"
        yield _edge(reference, target, certainty)
        for override in overriders_of(graph, target) if link.through and target.is_callable else ():
            if certainty_of(graph, link, reference.name, override) == "likely":
                yield Edge(reference.line, override.location, "override", "likely")
    if not (link.exact or reference.receiver):
        for taken in unit.aliases.get(reference.name, ()):
            for component in files_behind(graph, unit, taken):
                if component.is_template:
                    yield Edge(reference.line, Location(component.file, None), "call", "exact")


def _edge(reference: Reference, target: Definition, certainty: Certainty) -> Edge:
    kind: StepKind = "use"
    if reference.kind == "call" or target.symbol.kind == "property":
        kind = "call"
    elif target.is_callable:
        kind = "callback"
    runs = target.is_callable or target.is_value
    return Edge(reference.line, target.location, kind, certainty, runs)


def _places(graph: Graph, target: str) -> list[Location]:
    """Return the code behind a TARGET that a framework gives. A handler may be anonymous."""
    path, _, line = target.rpartition(":")
    if line.isdigit() and (file := graph.index.file(path)):
        return [
            Location(file, _anonymous(f"the listener of {end.label}", end.line, end.end_line))
            for channel in links_of(graph, Channel, path)
            for end in listeners_in(graph, channel, file)
            if end.line == int(line) and not end.code
        ]
    if graph.index.file(target.partition("::")[0]):
        with suppress(KundunError):  # a key is no code
            return graph.index.locate(target)
        return []
    routes = (route for route in route_table(graph).endpoints if route.name == target)
    return [handler_location(graph, route) for route in routes]


def _anonymous(name: str, first: int, last: int) -> Symbol:
    return Symbol(name, ANONYMOUS_HANDLER, first, max(first, last), first)


def _steps(graph: Graph, way: Way) -> list[Step]:
    steps = [
        _step(graph, place, edge.line)._replace(via=edge.kind, certainty=edge.certainty)
        for place, edge in way.edges
    ]
    return [*steps, _step(graph, way.end, way.end.symbol.start_line if way.end.symbol else 1)]


def _step(graph: Graph, place: Location, line: int) -> Step:
    """Return a line under its function's name, also where the way led to a whole type or file."""
    file, symbol = place
    if symbol is None or any(found.is_type for found in graph.definitions(place)):
        symbol = owner.symbol if (owner := graph.unit(file).owner_at(line)) else symbol
    name = symbol.qualified_name if symbol else file.path
    return Step(file.path, line, name, line_of(graph.index, file, line))


class Chain(NamedTuple):
    chain: Sequence[Step]


def render(found: Chain) -> str:
    return "\n".join(step.rendered() for step in found.chain) or "No chain."
