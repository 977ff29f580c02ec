"""`kundun routes`."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import File, Project, by_file, count_of, matching_paths, next_page, page
from kundun_graph.application.declared import Declared
from kundun_graph.application.reaching import endpoints_in
from kundun_graph.application.routes import (
    Endpoint,
    handler_of,
    route_caveat,
    route_table,
    unread_lines,
)
from kundun_graph.cache import graph_of
from kundun_graph.excerpts import line_of
from kundun_graph.parameters import RouteParameters
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.links import looked_up
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import Instance, Meaning, Module, Value

MAX_UNREAD = 200


class ListedRoute(NamedTuple):
    """A route. It has no `handler` where that is anonymous or outside the project.

    partial: its path is not wholly known, and has `…` for what is missing.
    missing_handler: the name that it gives, where the project's type or module has no such member.
    """

    method: str
    path: str
    relative_path: str
    line: int
    name: str | None = None
    handler: str | None = None
    partial: bool | None = None
    missing_handler: str | None = None


class UnreadLine(NamedTuple):
    """A line that seems to register routes, and could not be followed."""

    relative_path: str
    line: int
    text: str


class RouteList(NamedTuple):
    total: int
    results: Sequence[ListedRoute]
    next_offset: int | None = None
    unread: Sequence[UnreadLine] | None = None


def list_routes(project: Project, given: RouteParameters) -> RouteList:
    query = (given.query or "").strip()
    with graph_of(project) as graph:
        # What a test serves to itself is not the application's, so only a query shows it.
        endpoints = route_table(graph).endpoints
        routes = [
            _listed(graph, endpoint)
            for endpoint in endpoints
            if query or endpoint.declared.file.role != "test"
        ]
        matched = [_listed(graph, endpoint) for endpoint in endpoints_in(graph, query)]
        unread = [_unread(graph, *place) for place in unread_lines(graph)[:MAX_UNREAD]]
        if caveat := route_caveat(graph):
            project.note(caveat)
    words = query.lower().split()
    holding = (route for route in routes if all(word in _searched(route) for word in words))
    found = list(dict.fromkeys([*matched, *holding]))
    if (paths := matching_paths(project, given.path)) is not None:
        found = [route for route in found if route.relative_path in paths]
    if not routes:
        project.note(
            "No route was found. Routes that are computed, and those of a framework that no "
            "plugin declares, are not seen."
        )
    elif not found:
        project.note(f"None of the {count_of(len(routes), 'route')} matches the query.")
    return RouteList(len(found), *page(found, given.limit, given.offset), unread or None)


def _unread(graph: Graph, file: File, line: int) -> UnreadLine:
    return UnreadLine(file.path, line, line_of(graph.index, file, line))


def _searched(route: ListedRoute) -> str:
    handler = route.handler or route.relative_path
    return f"{route.method} {route.path} {route.name or ''} {handler}".lower()


def _listed(graph: Graph, endpoint: Endpoint) -> ListedRoute:
    method, path = endpoint.route.method, endpoint.shown_path
    handler, place = handler_of(graph, endpoint), (endpoint.declared.file.path, endpoint.route.line)
    name, target = endpoint.route_name or None, handler.target if handler else None
    missing = None if handler else _missing_handler(graph, endpoint.declared)
    return ListedRoute(method, path, *place, name, target, endpoint.is_partial or None, missing)


def _missing_handler(graph: Graph, declared: Declared) -> str | None:
    """Return the name that a route gives, where the project's type or module lacks it.

    That is no proof: a base class outside the project may have the member.
    """
    unit = graph.unit(declared.written_in)
    for named in declared.references:
        # A framework may give the name alone, where the extractor saw its receiver.
        seen = (use for use in unit.references_to(named.name) if use.line == named.line)
        owner = unit.owner_at(named.line)
        for receiver in filter(None, (use.receiver for use in (named, *seen))):
            holders, meanings = looked_up(graph, unit, owner, receiver, named.name)
            found = (meaning for answer in meanings for meaning in answer)
            if any(map(_is_own, holders)) and all(map(_is_nowhere, found)):
                return named.name
    return None


def _is_nowhere(meaning: Meaning) -> bool:
    """Return whether it is the submodule without a file that stands for a name a module lacks."""
    return isinstance(meaning, Module) and not meaning.units


def _is_own(holder: Value) -> bool:
    if isinstance(holder, Module):
        return bool(holder.units)
    return isinstance(holder, Instance) or (isinstance(holder, Definition) and holder.is_type)


def render(routes: RouteList) -> str:
    listing = by_file((route.relative_path, _line(route)) for route in routes.results)
    if routes.unread:
        lines = by_file((row.relative_path, f"{row.line}: {row.text}") for row in routes.unread)
        listing += f"\n\nNot followed:\n{lines}"
    total = count_of(routes.total, "route")
    return f"{listing}\n\n{total}. {next_page(None, routes.next_offset)}".strip()


def _line(route: ListedRoute) -> str:
    parts = (
        route.method,
        route.path,
        route.handler and f"-> {route.handler}",
        route.missing_handler and f"-> {route.missing_handler}, which is not found",
        route.name and f"[{route.name}]",
    )
    return f"{route.line}: {' '.join(filter(None, parts))}"
