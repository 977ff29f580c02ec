"""`kundun routes`."""

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import Project, by_file, count_of, next_page, page
from kundun_graph.application.requests import endpoints_in
from kundun_graph.application.routes import Endpoint, handler_of, route_table
from kundun_graph.cache import graph_of
from kundun_graph.parameters import RouteParameters
from kundun_graph.resolution.graph import Graph


class ListedRoute(NamedTuple):
    """A route. It has no `handler` where that is anonymous or outside the project."""

    method: str
    path: str
    relative_path: str
    line: int
    name: str | None = None
    handler: str | None = None


class RouteList(NamedTuple):
    total: int
    results: Sequence[ListedRoute]
    next_offset: int | None = None


def list_routes(project: Project, given: RouteParameters) -> RouteList:
    query = (given.query or "").strip()
    with graph_of(project) as graph:
        routes = [_listed(graph, endpoint) for endpoint in route_table(graph).endpoints]
        matched = [_listed(graph, endpoint) for endpoint in endpoints_in(graph, query)]
    words = query.lower().split()
    holding = (route for route in routes if all(word in _searched(route) for word in words))
    found = list(dict.fromkeys([*matched, *holding]))
    if not routes:
        project.note(
            "No route was found. Routes that are computed, and those of a framework that no "
            "plugin declares, are not seen."
        )
    elif not found:
        project.note(f"None of the {count_of(len(routes), 'route')} matches the query.")
    return RouteList(len(found), *page(found, given.limit, given.offset))


def _searched(route: ListedRoute) -> str:
    handler = route.handler or route.relative_path
    return f"{route.method} {route.path} {route.name or ''} {handler}".lower()


def _listed(graph: Graph, endpoint: Endpoint) -> ListedRoute:
    method, path = endpoint.route.method, endpoint.shown_path
    handler, place = handler_of(graph, endpoint), (endpoint.declared.file.path, endpoint.route.line)
    return ListedRoute(
        method, path, *place, endpoint.route_name or None, handler.target if handler else None
    )


def render(routes: RouteList) -> str:
    listing = by_file((route.relative_path, _line(route)) for route in routes.results)
    total = count_of(routes.total, "route")
    return f"{listing}\n\n{total}. {next_page(None, routes.next_offset)}".strip()


def _line(route: ListedRoute) -> str:
    parts = (
        route.method,
        route.path,
        route.handler and f"-> {route.handler}",
        route.name and f"[{route.name}]",
    )
    return f"{route.line}: {' '.join(filter(None, parts))}"
