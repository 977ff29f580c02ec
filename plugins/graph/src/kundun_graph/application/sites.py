"""The references that frameworks add to those of the code, in both directions."""

import re
from collections.abc import Iterable, Iterator

from kundun.api import File, Location
from kundun_contracts.clients import VERBS
from kundun_contracts.frameworks import DOTTED_PATH, ROUTE, Name
from kundun_graph.application.channels import dispatch_sites, listeners_run
from kundun_graph.application.declared import Declared, code_of, declared_for, declared_in
from kundun_graph.application.keys import KEY_KIND, definitions_of, keys_in
from kundun_graph.application.linked import Linked, site_at
from kundun_graph.application.mocks import mock_sites, mocked_in
from kundun_graph.application.names import (
    Usage,
    all_usages,
    at_dotted_path,
    providers_of,
    usages_in,
    usages_near,
    usages_of,
)
from kundun_graph.application.reaching import named_by, reached_by
from kundun_graph.application.requests import requests_of, requests_to
from kundun_graph.application.routes import (
    Endpoint,
    anonymous_routes,
    endpoints_in_file,
    endpoints_of,
    handler_target,
    route_caveat,
)
from kundun_graph.cache import call_notes
from kundun_graph.resolution.evaluation import receivers
from kundun_graph.resolution.graph import Graph, cached, entries_named, mentioning
from kundun_graph.resolution.hierarchy import holder_of, lineage
from kundun_graph.resolution.incoming import (
    Site,
    generated_names,
    importers_of,
    sites_of,
    sure_sites_of,
)
from kundun_graph.resolution.lasting import cached_on_disk, lasting
from kundun_graph.resolution.links import Certainty, link_of
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Instance

MAX_FILES_FOR_DOTTED_PATH = 30


def usage_site(graph: Graph, usage: Usage, rivals: int = 1) -> Site:
    """Return the site of a usage. A route's name is only a link, except in a test."""
    is_link = usage.use.kind == ROUTE and usage.file.role != "test"
    kind = "use" if is_link else usage.use.reference_kind
    return site_at(
        graph, usage.file, usage.line, kind, usage.use.certainty if rivals == 1 else "likely"
    )


def names_of(graph: Graph, subject: Definition | Unit) -> list[Declared]:
    """Return the declarations of the names under which a definition or a whole file is provided."""
    if isinstance(subject, Definition):
        found = declared_for(graph, subject)
    else:
        in_file = declared_in(graph, subject.file)
        found = [declared for declared in in_file if not declared.references]
    return [declared for declared in found if isinstance(declared.item, Name)]


@cached_on_disk
def named_sites(graph: Graph, subject: Definition | Unit) -> tuple[Site, ...]:
    """Return the uses of a definition or a file by any name that a framework gives it."""
    sites: list[Site] = []
    for declared in names_of(graph, subject):
        assert isinstance(declared.item, Name)
        for usage in usages_of(graph, declared.item.kind, declared.item.name):
            if declared in (providers := providers_of(graph, usage)):
                sites.append(usage_site(graph, usage, len({rival.file for rival in providers})))
    if isinstance(subject, Definition) and not subject.is_local:
        sites += _dotted_paths(graph, subject)
        sites += _generated_members(graph, subject)
        if subject.is_value:
            sites += _uses_as_key(graph, subject)
    return tuple(dict.fromkeys((*sites, *mock_sites(graph, subject))))


def key_sites(graph: Graph, kind: str, name: str) -> tuple[Site, ...]:
    return tuple(usage_site(graph, usage) for usage in usages_of(graph, kind, name))


def located_keys(graph: Graph, locations: Iterable[Location]) -> list[Linked]:
    """Return the keys among some locations, with their uses."""
    return [
        Linked(symbol.name, file.path, key_sites(graph, symbol.signature, symbol.name))
        for file, symbol in locations
        if symbol and symbol.kind == KEY_KIND
    ]


def _uses_as_key(graph: Graph, definition: Definition) -> Iterator[Site]:
    """Yield the uses of a variable that is a key too, as one in a module of settings is."""
    symbol = definition.symbol
    for kind, _, key in keys_in(graph, definition.unit.file):
        if key.line == symbol.start_line and key.name.endswith(symbol.name):
            yield from key_sites(graph, kind, key.name)


def _uses_of_keys(graph: Graph, file: File) -> Iterator[Site]:
    defined = {(kind, key.name) for kind, _, key in keys_in(graph, file)}
    for kind in sorted({kind for kind, _ in defined}):
        usages = (usage for usage in all_usages(graph, kind) if (kind, usage.name) in defined)
        yield from (usage_site(graph, usage) for usage in usages)


def _dotted_paths(graph: Graph, definition: Definition) -> Iterator[Site]:
    name = definition.symbol.name
    if definition.is_value and definition.symbol.parent:
        return
    # Among the many files that have a common name, only those that name its module are read.
    is_common = len(graph.files.holding(name)) > MAX_FILES_FOR_DOTTED_PATH
    words = f"{definition.unit.module_name} {definition.name}" if is_common else definition.name
    last_step = rf"""{re.escape(name)}(?<=[^\w"']{re.escape(name)})["']"""
    for usage in usages_near(graph, DOTTED_PATH, words, last_step):
        is_named = usage.name.endswith(name)
        if is_named and definition in at_dotted_path(graph, graph.unit(usage.file), usage.name):
            yield usage_site(graph, usage)


def _generated_members(graph: Graph, definition: Definition) -> Iterator[Site]:
    """Yield the unresolved uses of a member that a framework makes from a definition."""
    family, holder = definition.unit.rules.family, holder_of(graph, definition)
    for name in generated_names(graph, definition):
        rivals = (
            *entries_named(graph, family, name),
            *entries_named(graph, family, definition.symbol.name),
        )
        for unit in graph.units_near(definition.unit, mentioning(graph, family, name)):
            for reference in unit.references_to(name):
                if not reference.receiver or link_of(graph, unit, reference).exact:
                    continue
                values = receivers(graph, unit, owner := unit.owner(reference), reference.receiver)
                types = [value.type if isinstance(value, Instance) else value for value in values]
                known = [found for found in types if isinstance(found, Definition)]
                if any(holder in lineage(graph, found) for found in known) or not known:
                    certainty: Certainty = "likely" if known or len(rivals) == 1 else "possible"
                    yield Site(unit, reference.line, reference.kind, owner, certainty)


def routes_to(graph: Graph, definition: Definition, *, aliased: bool = True) -> list[Endpoint]:
    """Return the routes that a definition handles, also as the `get` or `post` of a class."""
    declared, verb = declared_for(graph, definition, aliased=aliased), definition.symbol.name
    if verb in VERBS.split("|") and (holder := holder_of(graph, definition)):
        declared += declared_for(graph, holder, aliased=False)
    return [endpoint for route in declared for endpoint in endpoints_of(graph, route)]


def declaration_site(graph: Graph, endpoint: Endpoint) -> Site:
    lines = (reference.line for reference in endpoint.route.handler)
    return site_at(graph, endpoint.declared.file, next(lines, endpoint.route.line), "use", "exact")


def route_sites(graph: Graph, endpoint: Endpoint) -> tuple[Site, ...]:
    """Return the requests and links to a route, by its path or its name.

    An answer that has these rests on routes, so it is told of those that are not known.
    """
    if caveat := graph.table(route_caveat):
        graph.table(call_notes).add(caveat)
    return _route_sites(graph, endpoint)


@cached
def _route_sites(graph: Graph, endpoint: Endpoint) -> tuple[Site, ...]:
    file, route = endpoint.declared.file, endpoint.route
    key = ("route", file, route.line, route.method, endpoint.path, endpoint.route_name)
    return lasting(graph, key, lambda: tuple(_requests_and_links(graph, endpoint)))


def _requests_and_links(graph: Graph, endpoint: Endpoint) -> Iterator[Site]:
    for file, request, certainty in requests_to(graph, endpoint):
        yield site_at(graph, file, request.line, request.kind, certainty)
    for usage in usages_of(graph, ROUTE, endpoint.route_name) if endpoint.route_name else ():
        if endpoint in (meant := named_by(graph, usage)):
            handlers = {handler_target(graph, candidate) for candidate in meant}
            yield usage_site(graph, usage, len(handlers))


def framework_sites(graph: Graph, subject: Definition | Unit) -> Iterator[Site]:
    """Yield all that refers to a definition or a file through a framework."""
    yield from named_sites(graph, subject)
    if isinstance(subject, Unit):
        yield from _uses_of_keys(graph, subject.file)
        for endpoint in endpoints_in_file(graph, subject.file):
            if not endpoint.route.handler:
                yield from route_sites(graph, endpoint)
        return
    yield from dispatch_sites(graph, subject)
    for endpoint in routes_to(graph, subject):
        site = declaration_site(graph, endpoint)
        if site.owner is not subject:
            yield site
        yield from route_sites(graph, endpoint)


def all_sites(graph: Graph, location: Location, *, possible: bool = True) -> Iterator[Site]:
    """Yield what refers to a definition, to an anonymous handler, or to a file as a whole."""
    if location.symbol is None:
        unit = graph.unit(location.file)
        yield from (*importers_of(graph, unit), *framework_sites(graph, unit))
        return
    for definition in graph.definitions(location):
        yield from sites_of(graph, definition) if possible else sure_sites_of(graph, definition)
        yield from framework_sites(graph, definition)
    for key in located_keys(graph, [location]):
        yield from key.sites
    for endpoint in anonymous_routes(graph, [location]):
        yield from route_sites(graph, endpoint)


def outgoing_sites(graph: Graph, file: File, lines: range) -> Iterator[tuple[Site, str]]:
    """Yield the names, requests and routes in some lines, each with the TARGET that it means."""
    for usage in usages_in(graph, file):
        if usage.line in lines:
            targets = list(dict.fromkeys(_targets_of(graph, usage)))
            yield from ((usage_site(graph, usage, len(targets)), target) for target in targets)
    yield from (*listeners_run(graph, file, lines), *mocked_in(graph, file, lines))
    for request in requests_of(graph, file, lines=lines):
        if request.line in lines:
            endpoints, certainty = reached_by(graph, file, request)
            site = site_at(graph, file, request.line, request.kind, certainty)
            yield from ((site, handler_target(graph, endpoint)) for endpoint in endpoints)
    for declared in declared_in(graph, file):
        for endpoint in endpoints_of(graph, declared)[:1]:
            site = declaration_site(graph, endpoint)
            handlers = code_of(graph, declared) if site.line in lines else ()
            yield from ((site, found.target) for found in handlers if found is not site.owner)


def _targets_of(graph: Graph, usage: Usage) -> Iterator[str]:
    if usage.use.kind == DOTTED_PATH:
        for found in at_dotted_path(graph, graph.unit(usage.file), usage.name):
            yield found.target
    elif usage.use.kind == ROUTE:
        yield from (handler_target(graph, endpoint) for endpoint in named_by(graph, usage))
    elif key := next(definitions_of(graph, usage.use.kind, usage.name), None):
        yield key.location.target
    for declared in providers_of(graph, usage):
        if declared.references:
            yield from (found.target for found in code_of(graph, declared))
        else:
            yield declared.file.path


def named_targets(graph: Graph, file: File, lines: range) -> Iterator[str]:
    """Yield the whole files, such as views, that some lines use by name."""
    for usage in usages_in(graph, file):
        providers = providers_of(graph, usage) if usage.line in lines else []
        yield from (declared.file.path for declared in providers if not declared.references)
