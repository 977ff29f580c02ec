"""Give routes their whole paths: every group, include and mount applied."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import attrs

from kundun.api import File, Reference
from kundun_contracts.frameworks import ANY_METHOD, Framework, Mount, Route, Router, Routing, Unread
from kundun_graph.application.expansion import Calls, are_compatible
from kundun_graph.application.pointing import nearest, resolve
from kundun_graph.application.settling import UNKNOWN_PART, Declared, all_settled
from kundun_graph.application.values.evaluated import Evaluated
from kundun_graph.resolution.graph import Graph, cached, units_of
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.units import Unit

MAX_PREFIXES = 200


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
        for declared in graph.table(all_settled):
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

    def unread(self, graph: Graph) -> list[Declared]:
        """Return the lines of the mounts whose target is not found, nor any local router."""
        routers = {
            key
            for declared in (graph.table(all_settled) if self._lost else ())
            if isinstance(router := getattr(declared.item, "router", None), Reference)
            for key in _keys(graph, declared, router)
        }
        return [
            Declared(declared.framework, declared.file, Unread(mount.line))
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
    keys, own = _router(graph, declared, router)
    if own.is_root or not (isinstance(router, Evaluated) and router.is_known):
        keys += _holders(graph, graph.unit(declared.file), line)
        if isinstance(router, Evaluated):  # and then those of the place where it is made
            keys += _holders(graph, router.scope.unit, router.line)
        keys.append(declared.framework)
    for key in keys:
        if found := dict.fromkeys(_prefixes_under(graph, key, declared, own)):
            return tuple(found)[:MAX_PREFIXES]
    return (Prefix(("" if own.is_root else UNKNOWN_PART, own.prefix), own.name_prefix),)


def _holders(graph: Graph, unit: Unit, line: int) -> list[Hashable]:
    """Return the function, the type and the file around a line. Each may be mounted."""
    owner = unit.owner_at(line)
    return [owner, owner and holder_of(graph, owner), unit]


def _prefixes_under(
    graph: Graph, key: Hashable, declared: Declared, own: Routing
) -> Iterator[Prefix]:
    """Yield the prefixes that the mounts of one key give to a declaration."""
    mounts = [
        (mounting, mount)
        for mounting, mount in graph.table(Mounts).mounts.get(key, ())
        if _applies(mounting, mount, declared)
    ]
    if key is declared.framework:  # of several applications, the nearest serve it
        applications = nearest(declared.file, (mounting for mounting, _ in mounts))
        near = {application.file for application in applications}
        mounts = [(mounting, mount) for mounting, mount in mounts if mounting.file in near]
    for mounting, mount in mounts:
        parts = _prefix_for(mount, declared.file), "" if mount.replaces else own.prefix
        for outer in _prefixes_of_mount(graph, mounting):
            if are_compatible(declared.calls, calls := outer.calls | mounting.calls):
                name = outer.name + mount.name_prefix + own.name_prefix
                yield Prefix((*outer.parts, *parts), name, calls)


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
    if _is_global(mounting):
        # It serves no route of its own file, and another application only by naming that one's.
        is_own_file = mounting.file == declared.file
        if _is_global(declared) and (is_own_file or mount.within != path):
            return False
        if is_own_file and isinstance(item, Route):
            return False
    route = Route(ANY_METHOD, item.prefix, item.line) if isinstance(item, Mount) else item
    if mount.only and isinstance(route, Route) and not mount.only(route):
        return False
    return mounting.file.role != "test" or declared.file.role == "test"


@cached
def _prefixes_of_mount(graph: Graph, declared: Declared) -> tuple[Prefix, ...]:
    assert isinstance(declared.item, Mount)
    return _prefixes(graph, declared, declared.item.router, declared.item.line)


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
        path = f"{prefix}/{route.path}"
        yield path, attrs.evolve(declared, item=route._replace(path=path))


def _whole_path(framework: Framework, parts: tuple[str, ...]) -> str:
    path = "".join(parts) if framework.strict_slashes else "/".join(parts).rstrip("/")
    return re.sub("/+", "/", f"/{path}")


def whole_paths(graph: Graph, declared: Declared, route: Route) -> tuple[tuple[str, str], ...]:
    """Return each path under which a route is served, with the name that it has there."""
    found = (
        (
            _whole_path(declared.framework, (*prefix.parts, path)),
            f"{prefix.name}{route.name}" if route.name else "",
        )
        for path, placed in _with_inner_prefixes(graph, declared, route)
        for prefix in _prefixes(graph, placed, route.router, route.line)
    )
    return tuple(dict.fromkeys(found))
