"""The project's routes, each under its whole path, and their handlers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kundun.api import File, Location, Symbol, count_of
from kundun_contracts.frameworks import ANY_METHOD, Route, Unread
from kundun_contracts.routes import ANONYMOUS_HANDLER
from kundun_graph.application.declared import Declared, code_of, declarations, declared_in
from kundun_graph.application.mounting import whole_paths
from kundun_graph.application.values.evaluated import HOLE
from kundun_graph.resolution.graph import Graph, cached
from kundun_graph.resolution.units import Definition, Unit


class Endpoint(NamedTuple):
    """A route under one whole path. A router that is mounted twice gives two."""

    declared: Declared
    route: Route
    path: str
    route_name: str

    def __hash__(self) -> int:
        return hash((self.declared, self.path))

    @property
    def target(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.route.method} {self.shown_path}"

    @property
    def is_partial(self) -> bool:
        return bool(HOLE.search(self.path))

    @property
    def shown_path(self) -> str:
        """Return the path with `…` for each part that is unknown."""
        return re.sub("…+", "…", HOLE.sub("…", self.path))


@cached
def endpoints_of(graph: Graph, declared: Declared) -> tuple[Endpoint, ...]:
    route = declared.item
    if not isinstance(route, Route) or (route.tentative and not _is_served(graph, declared)):
        return ()
    placed = whole_paths(graph, declared, route) if declared.placed is None else declared.placed
    return tuple(Endpoint(declared, route, path, name) for path, name in placed)


def endpoints_in_file(graph: Graph, file: File) -> Iterator[Endpoint]:
    for declared in declared_in(graph, file):
        yield from endpoints_of(graph, declared)


def _is_served(graph: Graph, declared: Declared) -> bool:
    """Return whether a route has a handler, and that is no function which makes a router."""
    handlers = code_of(graph, declared)
    takes_any_method = isinstance(declared.item, Route) and declared.item.method == ANY_METHOD
    is_code = any(found.is_callable or (found.is_type and takes_any_method) for found in handlers)
    return is_code and not any(
        isinstance(other.item, Route) and handler.unit.owner_at(other.item.line) is handler
        for handler in handlers
        for other in declared_in(graph, handler.unit.file)
    )


class RouteTable:
    def __init__(self, graph: Graph) -> None:
        routes = declarations(graph).routes
        found = (endpoint for declared in routes for endpoint in endpoints_of(graph, declared))
        self.endpoints = sorted(found, key=_place)
        self.by_name: defaultdict[str, list[Endpoint]] = defaultdict(list)
        for endpoint in self.endpoints:
            self.by_name[endpoint.route_name].append(endpoint)


def _place(endpoint: Endpoint) -> tuple[bool, str, int]:
    file = endpoint.declared.file
    return file.role != "source", file.path, endpoint.route.line


def route_table(graph: Graph) -> RouteTable:
    return graph.table(RouteTable)


def unread_lines(graph: Graph) -> list[tuple[File, int]]:
    """Return the lines outside tests that seem to register routes, and could not be followed."""
    places = {
        (declared.file.path, declared.item.line): declared.file
        for declared in declarations(graph).unread
        if isinstance(declared.item, Unread) and declared.file.role != "test"
    }
    return [(places[path, line], line) for path, line in sorted(places)]


def route_caveat(graph: Graph) -> str:
    """Return the note that an answer needs if it rests on routes, or nothing if all are known."""
    endpoints = route_table(graph).endpoints
    served = (endpoint for endpoint in endpoints if endpoint.declared.file.role != "test")
    partial = len([endpoint for endpoint in served if endpoint.is_partial])
    unread = len(unread_lines(graph))
    gaps = [f"{count_of(partial, 'route')} with a partly unknown path (…)"] if partial else []
    gaps += [f"{count_of(unread, 'line')} whose routes could not be followed"] if unread else []
    return f"Routes may be missing: `routes` lists {' and '.join(gaps)}." if gaps else ""


def endpoints_around(graph: Graph, unit: Unit, line: int) -> list[Endpoint]:
    """Return the routes whose anonymous handler holds a line."""
    return [
        endpoint
        for declared in declared_in(graph, unit.file)
        if isinstance(route := declared.item, Route) and not route.handler
        if route.line <= line <= max(route.line, route.end_line)
        for endpoint in endpoints_of(graph, declared)
    ]


def handler_of(graph: Graph, endpoint: Endpoint) -> Definition | None:
    return next(iter(code_of(graph, endpoint.declared)), None)


def handler_location(graph: Graph, endpoint: Endpoint) -> Location:
    """Return a route's handler or, if it has no named one, the route's own lines."""
    if handler := handler_of(graph, endpoint):
        return handler.location
    first, last = endpoint.route.line, max(endpoint.route.line, endpoint.route.end_line)
    symbol = Symbol(endpoint.name, ANONYMOUS_HANDLER, first, last, first, signature=endpoint.name)
    return Location(endpoint.declared.file, symbol)


def handler_target(graph: Graph, endpoint: Endpoint) -> str:
    """Return the TARGET of a route's handler. The route itself is that of an anonymous one."""
    return (handler_of(graph, endpoint) or endpoint).target


def anonymous_routes(graph: Graph, locations: Iterable[Location]) -> list[Endpoint]:
    """Return the routes behind those of some locations that `handler_location` made up."""
    return [
        endpoint
        for file, symbol in locations
        if symbol and symbol.kind == ANONYMOUS_HANDLER
        for endpoint in endpoints_in_file(graph, file)
        if endpoint.name == symbol.name
    ]
