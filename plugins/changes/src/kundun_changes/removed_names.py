"""The uses that a change leaves behind when it removes a view, a route, a name or a handler."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256

from kundun.api import Document, File, FileChange
from kundun_contracts.frameworks import ANY_METHOD, DOTTED_PATH, ROUTE, Name, Route
from kundun_graph.application.declared import Declared, code_of, declarations, declared_in
from kundun_graph.application.linked import site_at
from kundun_graph.application.names import at_dotted_path, is_imported, usages_near, usages_of
from kundun_graph.application.paths import last_phrase, literal_words, matcher
from kundun_graph.application.reaching import reached_by
from kundun_graph.application.requests import requests_near
from kundun_graph.application.routes import Endpoint, endpoints_of, route_table
from kundun_graph.application.settling import settled
from kundun_graph.application.sites import usage_site
from kundun_graph.resolution.graph import Graph, units_of
from kundun_graph.resolution.incoming import Site
from kundun_graph.resolution.links import Certainty
from kundun_graph.resolution.units import Definition, Unit, last_part


def lost_declarations(graph: Graph, change: FileChange, old: Unit) -> list[Declared]:
    """Return the names and routes that a file provided and no longer does.

    Its two texts are compared, since looking a name up takes reading the whole project.
    """
    file = graph.index.file(change.old_path)

    @cache
    def lost() -> list[Declared]:
        before = [one for one in _declarations_in(graph, old, change.old_text) if _identity(one)]
        if not before or file is None:
            return before
        now = _declarations_in(graph, graph.unit(file), graph.index.text(file))
        kept = set(map(_identity, now))
        return [declared for declared in before if _identity(declared) not in kept]

    # Other files have the same effect on both texts, so it stays true that nothing was lost.
    key = "loses declarations", sha256(change.old_text.encode(errors="replace")).hexdigest()
    if file and graph.frameworks.read(file, key, lambda: [len(lost())]) == (0,):
        return []
    return lost()


def _identity(declared: Declared) -> tuple[object, ...]:
    item = declared.item
    if isinstance(item, Route):
        return item.method, item.path, item.name
    return (item.kind, item.name) if isinstance(item, Name) else ()


def _declarations_in(graph: Graph, unit: Unit, text: str) -> list[Declared]:
    """Return what one version of a file provides."""
    file = graph.index.file(unit.file.path) or unit.file
    document, found = Document(file.path, file.language or "", text), []
    for framework in graph.frameworks.active:
        fitting = (
            provider for provider in framework.providers if re.search(provider.files, file.path)
        )
        for read in dict.fromkeys(provider.read for provider in fitting):
            with suppress(Exception):  # the same fault is noted for the files that are indexed
                written = (Declared(framework, file, item) for item in read(document))
                found += [one for each in written for one in settled(graph, each, unit, text)]
    return found


def uses_of_removed(
    graph: Graph, old: Unit, declared: Declared
) -> Iterator[tuple[Site, Unit | Endpoint]]:
    """Yield the uses of an earlier declaration that nothing provides now."""
    item, table = declared.item, declarations(graph)
    if isinstance(item, Name) and (item.kind, item.name) not in table.by_name:
        for usage in usages_of(graph, item.kind, item.name):
            if usage.name == item.name and not is_imported(graph, usage):
                yield usage_site(graph, usage), old
    if not isinstance(item, Route) or _is_kept(graph, declared.file, item):
        return
    for endpoint in endpoints_of(graph, declared):
        if endpoint.is_partial:  # it would match requests that it never served
            continue
        name = endpoint.route_name
        if name and name not in route_table(graph).by_name:
            yield from (
                (usage_site(graph, usage), endpoint) for usage in usages_of(graph, ROUTE, name)
            )
        yield from ((site, endpoint) for site in _unanswered_requests(graph, endpoint))


def _is_kept(graph: Graph, file: File, route: Route) -> bool:
    now = (declared.item for declared in declared_in(graph, file))
    same = (route.method, route.path, route.name)
    return any(
        isinstance(item, Route) and (item.method, item.path, item.name) == same for item in now
    )


def _unanswered_requests(graph: Graph, endpoint: Endpoint) -> Iterator[Site]:
    word, methods = last_phrase(endpoint.path), ("", endpoint.route.method)
    for file, request in requests_near(graph, word) if word else ():
        is_accepted = request.method in methods or endpoint.route.method == ANY_METHOD
        if is_accepted and matcher(endpoint.path).fullmatch(request.path):
            reached = reached_by(graph, file, request)[0]
            if not any(literal_words(other.path) for other in reached):
                is_proof = request.is_stated and request.base is None
                certainty: Certainty = "exact" if is_proof else "likely"
                yield site_at(graph, file, request.line, "call", certainty)


def strings_naming(graph: Graph, gone: Definition) -> Iterator[Site]:
    """Yield the routes and dotted paths that name a removed definition in a string."""
    name, parent = gone.symbol.name, last_part(gone.symbol.parent).lower()
    for declared in declarations(graph).by_referred_name.get(name, ()):
        for reference in declared.references:
            holder = last_part(reference.receiver).lower()
            is_named = parent and (holder, reference.name) == (parent, name)
            if is_named and isinstance(declared.item, Route) and not code_of(graph, declared):
                yield site_at(graph, declared.file, reference.line, "use", "exact")
    ending = f"{gone.unit.module_name}.{gone.name}"
    for usage in usages_near(graph, DOTTED_PATH, ending):
        is_named = f".{usage.name}".replace(":", ".").endswith(f".{ending}")
        if not is_named or at_dotted_path(graph, unit := graph.unit(usage.file), usage.name):
            continue
        # A string that merely ends alike, such as a message's id, leads to no module.
        module = usage.name[: -len(gone.name) - 1]
        if units_of(graph, unit, module) or graph.index.file(gone.unit.file.path) is None:
            yield usage_site(graph, usage)
