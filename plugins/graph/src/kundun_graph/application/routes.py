"""The project's routes with their whole paths: every group, include and mount applied."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from copy import copy
from typing import NamedTuple

from kundun.api import File, Location, Reference, Symbol, count_of
from kundun_contracts.frameworks import ANY_METHOD, Framework, Mount, Route, Router, Routing, Unread
from kundun_contracts.routes import ANONYMOUS_HANDLER
from kundun_graph.application.declared import (
    Declared,
    code_of,
    declarations,
    declared_in,
    nearest,
    resolve,
)
from kundun_graph.application.evaluator import HOLE, Evaluated
from kundun_graph.application.expansion import Calls, are_compatible
from kundun_graph.application.settling import UNKNOWN_PART
from kundun_graph.resolution.graph import Graph, cached, units_of
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.units import Definition, Unit

MAX_PREFIXES = 200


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


class Prefix(NamedTuple):
    parts: tuple[str, ...] = ()
    name: str = ""
    calls: Calls = frozenset()


class Mounts:
    """The mounts and routers, by what they apply to: a variable, a definition or a file."""

    def __init__(self, graph: Graph) -> None:
        self.mounts: defaultdict[Hashable, list[tuple[Declared, Mount]]] = defaultdict(list)
        self.inner: defaultdict[Hashable, list[str]] = defaultdict(list)
        self.routers: dict[Hashable, Router] = {}
        self._lost: list[tuple[Declared, Mount]] = []
        for declared in declarations(graph).mounts:
            item = declared.item
            if isinstance(item, Router):
                self.routers |= dict.fromkeys(_keys(graph, declared, item.variable), item)
            elif isinstance(item, Mount) and item.is_inner:
                for key in declared.mounted if declared.file.role != "test" else ():
                    self.inner[key].append(str(item.prefix))
            elif isinstance(item, Mount):
                keys = dict.fromkeys(_mounted(graph, declared, item))
                for key in keys:
                    self.mounts[key].append((declared, item))
                if all(map(_is_local, keys)) and not declared.mounted:
                    self._lost.append((declared, item))

    def unread(self, graph: Graph) -> list[tuple[File, int]]:
        """Return the lines of the mounts whose target is not found, nor any local router."""
        table = declarations(graph)
        routers = {
            key
            for declared in ((*table.routes, *table.mounts) if self._lost else ())
            if isinstance(router := getattr(declared.item, "router", None), Reference)
            for key in _keys(graph, declared, router)
        }
        return [
            (declared.file, mount.line)
            for declared, mount in self._lost
            if routers.isdisjoint(_mounted(graph, declared, mount))
        ]


def _is_local(key: Hashable) -> bool:
    return isinstance(key, tuple)


def _keys(graph: Graph, declared: Declared, reference: Reference) -> list[Hashable]:
    """Return what a reference names or, for a local variable, its function and its name."""
    unit = graph.unit(declared.file)
    found = resolve(graph, unit, declared.framework.family, reference)
    return [*found] or [(unit, unit.owner_at(reference.line), reference.name)]


def _mounted(graph: Graph, declared: Declared, mount: Mount) -> Iterator[Hashable]:
    yield from declared.mounted
    if mount.target is None and not declared.mounted:
        yield declared.framework
    elif isinstance(mount.target, str):
        yield from units_of(graph, graph.unit(declared.file), mount.target)
    else:
        for reference in mount.target or ():
            yield from (keys := _keys(graph, declared, reference))
            if not _is_local(keys[0]):
                return


def _router(graph: Graph, declared: Declared, router: object) -> tuple[list[Hashable], Routing]:
    """Return the keys under which a router may be mounted, and what it does to its routes."""
    if isinstance(router, Evaluated):
        return [part.identity for part in router.parts[:1]], declared.routing
    keys = _keys(graph, declared, router) if isinstance(router, Reference) else []
    routers = graph.table(Mounts).routers
    own = next((routers[key] for key in keys if key in routers), None)
    return keys, Routing(own.prefix, own.name_prefix) if own else Routing()


def _prefixes(graph: Graph, declared: Declared, router: object, line: int) -> tuple[Prefix, ...]:
    """Return the prefixes at a line: its router's, else its function's, else its file's."""
    table, unit = graph.table(Mounts), graph.unit(declared.file)
    keys, own = _router(graph, declared, router)
    owner = unit.owner_at(line)
    if own.is_root or not (isinstance(router, Evaluated) and router.is_known):
        keys += [owner, owner and holder_of(graph, owner), unit]
        if isinstance(router, Evaluated):  # and then those of the place where it is made
            maker = router.scope.unit.owner_at(router.line)
            keys += [maker, maker and holder_of(graph, maker), router.scope.unit]
        keys.append(declared.framework)
    for key in keys:
        mounts = [pair for pair in table.mounts.get(key, ()) if _applies(*pair, declared)]
        if key is declared.framework:
            near = {one.file for one in nearest(declared.file, (one for one, _ in mounts))}
            mounts = [(mounting, mount) for mounting, mount in mounts if mounting.file in near]
        found = [
            Prefix(
                (
                    *outer.parts,
                    _prefix_for(mount, declared.file),
                    "" if mount.replaces else own.prefix,
                ),
                outer.name + mount.name_prefix + own.name_prefix,
                outer.calls | mounting.calls,
            )
            for mounting, mount in mounts
            for outer in _prefixes_of_mount(graph, mounting)
            if are_compatible(declared.calls, outer.calls | mounting.calls)
        ]
        if found:
            return tuple(dict.fromkeys(found))[:MAX_PREFIXES]
    return (Prefix(("" if own.is_root else UNKNOWN_PART, own.prefix), own.name_prefix),)


def _prefix_for(mount: Mount, file: File) -> str:
    if not mount.by_folder:
        return str(mount.prefix)
    folders = file.path.removeprefix(mount.within).rpartition("/")[0]
    return f"{mount.prefix}/{mount.by_folder(folders)}"


def _is_global(declared: Declared) -> bool:
    return isinstance(declared.item, Mount) and declared.item.target is None


def _applies(mounting: Declared, mount: Mount, declared: Declared) -> bool:
    """Return whether a mount counts. A test's own application does not move the real routes."""
    item, path = declared.item, declared.file.path
    if mounting is declared or not path.startswith(mount.within):
        return False
    if (
        _is_global(mounting)
        and _is_global(declared)
        and (mount.within != path or mounting.file == declared.file)
    ):
        return False
    if _is_global(mounting) and mounting.file == declared.file and isinstance(item, Route):
        return False
    route = Route(ANY_METHOD, item.prefix, item.line) if isinstance(item, Mount) else item
    if mount.only and isinstance(route, Route) and not mount.only(route):
        return False
    return mounting.file.role != "test" or declared.file.role == "test"


@cached
def _prefixes_of_mount(graph: Graph, declared: Declared) -> tuple[Prefix, ...]:
    assert isinstance(declared.item, Mount)
    return _prefixes(graph, declared, declared.item.router, declared.item.line)


@cached
def endpoints_of(graph: Graph, declared: Declared) -> tuple[Endpoint, ...]:
    route = declared.item
    if not isinstance(route, Route) or (route.tentative and not _is_served(graph, declared)):
        return ()
    endpoints = (
        Endpoint(
            declared,
            route,
            _whole_path(declared.framework, (*parts, path)),
            f"{name}{route.name}" if route.name else "",
        )
        for path, placed in _with_inner_prefixes(graph, declared, route)
        for parts, name, _ in _prefixes(graph, placed, route.router, route.line)
    )
    return tuple(dict.fromkeys(endpoints))


def _with_inner_prefixes(
    graph: Graph, declared: Declared, route: Route
) -> Iterator[tuple[str, Declared]]:
    """Yield each own path of a route, with the declaration that has it."""
    inner = graph.table(Mounts).inner
    owner = graph.unit(declared.file).owner_at(route.line) if inner else None
    prefixes = owner and (inner.get(owner) or inner.get(holder_of(graph, owner)))
    if not prefixes:
        yield str(route.path), declared
    for prefix in prefixes or ():
        placed, path = copy(declared), f"{prefix}/{route.path}"
        placed.item = route._replace(path=path)
        yield path, placed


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


def _whole_path(framework: Framework, parts: tuple[str, ...]) -> str:
    path = ("" if framework.strict_slashes else "/").join(parts)
    return re.sub("/+", "/", f"/{path if framework.strict_slashes else path.rstrip('/')}")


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
    found = declarations(graph).unread
    places = {(one.file, one.item.line) for one in found if isinstance(one.item, Unread)}
    places.update(graph.table(Mounts).unread(graph))
    outside_tests = (place for place in places if place[0].role != "test")
    return sorted(outside_tests, key=lambda place: (place[0].path, place[1]))


def route_caveat(graph: Graph) -> str:
    """Return the note that an answer needs if it rests on routes, or nothing if all are known."""
    endpoints = route_table(graph).endpoints
    partial = sum(one.is_partial and one.declared.file.role != "test" for one in endpoints)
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
