"""Where the lines of some code lead: by calls, overrides, callbacks and frameworks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from kundun.api import KundunError, Location, Reference, Symbol
from kundun_contracts.code import StepKind
from kundun_contracts.links import Channel
from kundun_contracts.routes import ANONYMOUS_HANDLER
from kundun_graph.application.channels import listeners_in
from kundun_graph.application.linked import links_of
from kundun_graph.application.requests import requests_of
from kundun_graph.application.routes import handler_location, route_table
from kundun_graph.application.sites import outgoing_sites
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.implementers import overriders_of
from kundun_graph.resolution.incoming import components_named
from kundun_graph.resolution.links import Certainty, certainty_of, link_of
from kundun_graph.resolution.units import Definition, Unit, lines_of

LEAVING = re.compile(r"(?i)\w*(?:redirect|navigate)|(?:push|replace|goto|assign|open)$")
# What is called on an object through its base type: a thread, a job or a handler
RUN_METHODS = re.compile(r"(?i)(?:run|call|handle|execute|perform|__invoke|__call__)(?:async)?")


class Edge(NamedTuple):
    """A line that leads somewhere.

    runs: false where the code there is only named, as a type is.
    """

    line: int
    to: Location
    kind: StepKind
    certainty: Certainty
    runs: bool = True


def edges_from(graph: Graph, place: Location, arrival: Edge | None) -> Iterator[Edge]:
    """Yield the edges that leave a place. A start has no `arrival`."""
    unit, lines = graph.unit(place.file), lines_of(place)
    # What a variable holds may be called through it, but what made its value has run before.
    is_read = arrival is not None and arrival.kind == "use"
    kinds = ("use",) if is_read else ("call", "use")
    for reference in unit.references_in(lines):
        if reference.kind in kinds:
            yield from _code_edges(graph, unit, reference)
    if not is_read:
        # Nearly every page links to every other, so a link counts only from the start.
        edges = _framework_edges(graph, unit, lines)
        yield from (edge for edge in edges if edge.kind != "link" or arrival is None)
    if arrival is None and place.symbol:
        for start in graph.definitions(place):
            for override in overriders_of(graph, start) if start.is_callable else ():
                yield Edge(start.symbol.start_line, override.location, "override", "likely")


def _framework_edges(graph: Graph, unit: Unit, lines: range) -> Iterator[Edge]:
    linking = _lines_with_links(graph, unit, lines)
    for site, target in outgoing_sites(graph, unit.file, lines):
        if site.certainty == "possible":
            continue
        for code in _places(graph, target):
            is_link = (site.kind != "call" or site.line in linking) and _has_code(graph, code)
            yield Edge(site.line, code, "link" if is_link else "framework", site.certainty)


def _lines_with_links(graph: Graph, unit: Unit, lines: range) -> set[int]:
    """Return the lines that build a route's address or go to it, and send no request themselves."""
    requests = requests_of(graph, unit.file, lines=lines) if unit.file.role != "test" else []
    requests = [request for request in requests if request.method in ("", "GET")]
    calls = unit.facts.references if requests else ()
    leaving = {call.line for call in calls if call.kind == "call" and LEAVING.match(call.name)}
    return {
        request.line
        for request in requests
        if not (request.method and request.call_line) or request.call_line in leaving
    }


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
        if reference.kind == "call" and target.is_type and target.symbol.bases:
            for method in target.children:
                if method.is_callable and RUN_METHODS.fullmatch(method.symbol.name):
                    yield Edge(reference.line, method.location, "callback", "likely")
        for override in overriders_of(graph, target) if link.through and target.is_callable else ():
            if certainty_of(graph, link, reference.name, override) == "likely":
                yield Edge(reference.line, override.location, "override", "likely")
    if not link.exact:
        for component in components_named(graph, unit, reference):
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
