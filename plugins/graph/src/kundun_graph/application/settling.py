"""Turn a declaration with expressions into the plain ones that it stands for."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product

import attrs

from kundun.api import File, Reference, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Declaration,
    Framework,
    Given,
    Included,
    Mount,
    Name,
    Pending,
    Provider,
    Route,
    Routing,
    Unread,
)
from kundun_contracts.values import Value
from kundun_graph.application.expansion import Calls, calls_in, outermost_call, scopes_for
from kundun_graph.application.linked import read_from
from kundun_graph.application.value_facts import earlier_texts
from kundun_graph.application.values.evaluated import HOLE, Evaluated, Scope
from kundun_graph.application.values.scopes import FileScope
from kundun_graph.resolution.graph import Graph, units_of
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Module

UNKNOWN_PART = "${…}"
ROUTER_VIEWS = ("urls", "routes")  # members that stand for the router itself


@attrs.define(eq=False)
class Declared:
    """A declaration with its framework and file. There is one object for each.

    Once it is settled, its texts are strings, and its router a reference or an `Evaluated`.

    written_in: the file whose code its references are in. A helper's route lies at its call.
    code:       the handler, where evaluation found it.
    mounted:    the identities of what a mount serves, where evaluation found them.
    calls:      the calls of helpers that it holds for.
    placed:     a route's whole paths, each with its whole name, once they are known.
    """

    framework: Framework
    file: File
    item: Declaration
    written_in: File = attrs.Factory(lambda self: self.file, takes_self=True)
    code: tuple[Definition, ...] = ()
    placed: Sequence[tuple[str, str]] | None = None
    mounted: Sequence[Hashable] = ()
    routing: Routing = attrs.Factory(Routing)
    calls: Calls = frozenset()

    @property
    def references(self) -> Sequence[Reference]:
        """Return the references to the code that a route or a name stands for."""
        if isinstance(self.item, Route):
            return self.item.handler
        return self.item.definition if isinstance(self.item, Name) else ()


def all_settled(graph: Graph) -> list[Declared]:
    """Return, through `graph.table`, what all files provide. `declarations` is quicker."""
    found: list[Declared] = []
    for framework in graph.frameworks.active:
        readings = dict.fromkeys(
            (file, provider.read)
            for provider in framework.providers
            for file in _files_of(graph, provider)
        )
        for file, read in readings:
            graph.shed_now_and_then()
            for item in read_from(graph, file, read):
                found += settled(graph, Declared(framework, file, item))
    return found


def _files_of(graph: Graph, provider: Provider) -> list[File]:
    ids = graph.files.matching(provider.files)
    if ids and provider.mentions:
        ids = ids & graph.index.ids_mentioning(provider.mentions)
    return graph.files.handwritten(ids)


def settled(
    graph: Graph, written: Declared, earlier: Unit | None = None, text: str = ""
) -> Sequence[Declared]:
    """Return what a provider's declaration stands for. It may be of a file's `earlier` text."""
    item = written.item
    if isinstance(item, Included):
        return _included(graph, written, item)
    open_fields = [field for field in item if isinstance(field, forms.Form)]
    is_mounted_by_name = isinstance(item, Mount) and item.mounted is not None
    if not (open_fields or is_mounted_by_name or isinstance(item, Pending)):
        return [written]
    if earlier:
        graph.table(earlier_texts)[earlier] = text
    expressions = item.expressions if isinstance(item, Pending) else open_fields
    own = FileScope(graph, earlier or graph.unit(written.file))
    try:
        if _is_on_no_router(written, own):
            return []
        scopes = scopes_for(expressions, own)
        found = [one for scope in scopes for one in _settled(written, item, scope)]
    except Exception:  # a fault in `expand` or `routing` loses only this line, and that is told
        return [Declared(written.framework, written.file, Unread(getattr(item, "line", 1)))]
    distinct: dict[Hashable, Declared] = {}
    for one in found:
        distinct.setdefault(_key(one), one).calls |= one.calls
    return list(distinct.values())


def _is_on_no_router(written: Declared, scope: Scope) -> bool:
    """Return whether a call is surely something else, which spares following its parameters."""
    given = getattr(written.item, "router", None)
    if not isinstance(given, forms.Expression) or next(forms.variables_in(given), None):
        return False
    return written.framework.routing(scope.evaluate(given)) is None


def _included(graph: Graph, including: Declared, line: Included) -> list[Declared]:
    framework = including.framework
    is_single = isinstance(line.path, str)
    paths = [line.path] if isinstance(line.path, str) else line.path
    for file in filter(None, map(graph.index.file, paths)):
        if (items := read_from(graph, file, line.read)) or is_single:
            written = (Declared(framework, file, item) for item in items)
            return [one for declared in written for one in settled(graph, declared)]
    return [Declared(framework, including.file, Unread(line.line))]


def _key(declared: Declared) -> Hashable:
    fields = (
        field.identity if isinstance(field, Value) else repr(field) for field in declared.item
    )
    return (declared.file, *fields, *declared.mounted, declared.routing)


def _settled(written: Declared, item: Declaration, scope: Scope) -> Iterator[Declared]:
    if isinstance(item, Pending):
        values = [scope.evaluate(expression) for expression in item.expressions]
        for expanded in written.framework.expand(item, values):
            yield from _settled(written, expanded, scope)
        return
    declared = Declared(written.framework, written.file, item, calls=frozenset(calls_in(scope)))
    if not isinstance(item, Route | Mount):
        yield declared
        return
    if item.router is not None and not isinstance(item.router, Reference):
        router = scope.evaluate(item.router)
        routing = written.framework.routing(router)
        if routing is None:
            return
        base = routing.base or router
        if written.file.role == "test" and not routing.is_certain and not base.is_known:
            return  # a test's request, through a client that was not followed
        item = item._replace(router=base)
        if isinstance(item, Route) and routing.is_certain:
            item = item._replace(tentative=False)
        is_root = routing.is_root and (base.is_known or routing.is_certain)
        declared.routing = Routing(_with_gaps(routing.prefix), routing.name_prefix, is_root)
    if isinstance(item, Mount):
        for prefix in _paths(item.prefix, scope):
            yield _mount(declared, item._replace(prefix=_with_gaps(prefix)), scope)
        return
    call = outermost_call([item.path, item.served_by], scope)
    for method, path in product(_methods(item, scope), _paths(item.path, scope)):
        if route := written.framework.refine(item._replace(method=method, path=path, methods=None)):
            yield _route(declared, route, call, scope)


def _methods(route: Route, scope: Scope) -> list[str]:
    """Return a route's methods. A library's constant, as `RequestMethod.GET`, names one."""
    given = scope.evaluate(route.methods).items
    names = (
        item.name.upper().removeprefix("METHOD").lstrip("_") if item.is_known else ""
        for item in given
    )
    return [name if name.isalpha() else ANY_METHOD for name in names] or [route.method]


def _paths(given: Given, scope: Scope) -> list[str]:
    value = scope.evaluate(given)
    return [path.text for path in (value.items if value.is_list else [value])]


def _with_gaps(path: str) -> str:
    return HOLE.sub(UNKNOWN_PART, path)


def _route(declared: Declared, route: Route, call: Evaluated | None, scope: Scope) -> Declared:
    """Return a route with its name and handler. It lies at the call, if a helper makes it."""
    name, file = scope.evaluate(route.name).text, declared.file
    if call:
        file = call.scope.unit.file
        route = route._replace(line=call.line, end_line=0)
    if code := _handler(scope.evaluate(route.served_by), route.handler):
        is_written = not call and any(one.name == code.symbol.name for one in route.handler)
        own = [Reference(code.symbol.name, "use", route.line)]
        route = route._replace(handler=route.handler if is_written else own)
    route = route._replace(
        path=_with_gaps(str(route.path)), name="" if HOLE.search(name) else name, served_by=None
    )
    return attrs.evolve(declared, file=file, item=route, code=(code,) if code else ())


def _handler(value: Evaluated, written: Sequence[Reference]) -> Definition | None:
    """Return the code that a value is or wraps, as in `guard(show)` or `Page.as_view()`.

    Of a type, it is the method that follows it in a pair, or that the route refers to.
    """
    if value.is_list and len(pair := value.items) == 2 and pair[1].is_text:
        return pair[0].member(pair[1].text).definition
    if value.definition and value.definition.is_type:
        methods = (value.member(reference.name) for reference in written if reference.receiver)
        value = next((method for method in methods if method.is_function), value)
    near = (value, *value.items[::-1], value.receiver) if value else ()
    found = (one.definition for one in near)
    return next((code for code in found if code and not code.is_value), None)


def _mount(declared: Declared, mount: Mount, scope: Scope) -> Declared:
    if mount.mounted is None:
        return attrs.evolve(declared, item=mount)
    mounted = _identities(declared.framework, scope.evaluate(mount.mounted), scope)
    item = mount._replace(mounted=None) if mounted or mount.target else Unread(mount.line)
    return attrs.evolve(declared, item=item, mounted=mounted)


def _identities(framework: Framework, mounted: Evaluated, scope: Scope) -> list[Hashable]:
    """Return the identities of the routers, modules and functions in what is mounted."""
    routers = []
    for part in [_imported(mounted.text, scope)] if mounted.is_text else mounted.parts:
        if part.name in ROUTER_VIEWS and part.receiver:
            part = part.receiver
        routing = framework.routing(part)
        router = routing.base if routing and routing.base else part
        if router.is_known or router.location:
            routers.append(router)
    # An object that is a handler serves the routers that its own methods make.
    types = [made for router in routers if not router.location for made in router.lineage[:1]]
    return [value.identity for value in (*routers, *types)]


def _imported(path: str, scope: Scope) -> Evaluated:
    """Return the module, or the module's member, that a dotted path names."""
    if HOLE.search(path):
        return scope.unknown()
    graph, unit, (holder, _, name) = scope.graph, scope.unit, path.rpartition(".")
    if not (units := units_of(graph, unit, path)) and (outer := units_of(graph, unit, holder)):
        return Evaluated(Module(holder, unit, outer), scope).member(name)
    return Evaluated(Module(path, unit, units), scope)
