"""`kundun impact`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kundun.api import (
    CodeContext,
    File,
    InvalidArgument,
    Location,
    MemorySummary,
    Project,
    Span,
    by_file,
    matching_paths,
    next_page,
    outline,
    page,
    table,
)
from kundun_graph.application.declared import declared_in
from kundun_graph.application.routes import (
    Endpoint,
    anonymous_routes,
    endpoints_in_file,
    handler_of,
)
from kundun_graph.application.sites import all_sites, located_keys, named_targets
from kundun_graph.cache import graph_of
from kundun_graph.mentions import mentions_of
from kundun_graph.parameters import ImpactParameters
from kundun_graph.reach import Path, Reach, reach_of
from kundun_graph.related_tests import rank_tests
from kundun_graph.removals import Removals
from kundun_graph.rendering import capped, memory_line
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import importers_of
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.stated_commands import command_for, stated_commands
from kundun_graph.targets import located
from kundun_graph.uncommitted import changes_in_question

LISTED_TESTS = 8
LISTED_FILES = 50
LISTED_CHANGES = 30
LISTED_ROUTES = 20
LISTED_TEMPLATES = 20
MAX_SPANS = 100


class Caller(NamedTuple):
    """`via` is the definition that it refers to, where that is not the target itself."""

    relative_path: str
    line: int
    symbol: str | None
    distance: int
    certainty: str
    via: str | None = None


class Test(NamedTuple):
    relative_path: str
    reason: str


class AffectedRoute(NamedTuple):
    method: str
    path: str
    handler: str | None


class Impact(NamedTuple):
    """`mentions` counts the lines that hold the target's name and are no understood reference.

    `test_command_source` is where the project states the command, if it does.
    """

    callers: list[Caller]
    total: int
    files: list[str]
    routes: list[AffectedRoute]
    templates: list[str]
    tests: list[Test]
    test_command: str | None
    related_memories: Sequence[MemorySummary]
    mentions: int | None = None
    changed: list[str] | None = None
    next_offset: int | None = None
    test_command_source: str | None = None


class Subject(NamedTuple):
    """The code in question, and the references that its removals leave dangling."""

    units: list[Unit]
    definitions: list[Definition]
    spans: list[Span]
    dangling: list[Path]


def analyze_impact(project: Project, given: ImpactParameters) -> Impact:
    if given.target and given.base:
        raise InvalidArgument("A target and a base exclude each other.", "Give one of the two.")
    locations = located(project, given.target) if given.target else None
    with graph_of(project) as graph:
        subject = _named(graph, locations) if locations else _changed(project, graph, given.base)
        whole_paths = {span.path for span in subject.spans if span.symbol is None}
        whole = [unit for unit in subject.units if unit.file.path in whole_paths]
        starts = [
            *subject.definitions,
            *_files_as_nodes(graph, whole),
            *anonymous_routes(graph, locations or ()),
            *located_keys(graph, locations or ()),
        ]
        reach = reach_of(graph, starts, subject.dangling, given.depth)
        tests = rank_tests(graph, subject.units, subject.definitions, reach.paths)[:LISTED_TESTS]
        command, stated_in = _command(project, graph, [test.file for test in tests])
        near = _nearest(
            path for path in reach.paths if path.is_seen and path.distance <= given.depth
        )
        sites = [path.site for path in near] + [
            site for unit in whole for site in importers_of(graph, unit)
        ]
        routes = _routes(graph, reach, given.depth)
        templates = [site.unit.file.path for site in sites if site.unit.is_template]
        templates = list(dict.fromkeys([*_rendered(graph, subject.spans), *templates]))
        mentions = _count_mentions(graph, locations) if locations else None
        is_partial = reach.complete_to < given.depth
        is_unused = not (sites or routes or is_partial or graph.was_cut)
    if (paths := matching_paths(project, given.path)) is not None:
        near = [path for path in near if path.site.unit.file.path in paths]
        sites = [site for site in sites if site.unit.file.path in paths]
    files = list(dict.fromkeys(site.unit.file.path for site in sites))
    if is_partial:
        project.note("Not every caller was followed: there is too much code to read.")
    if subject.spans and is_unused:
        project.note("No caller was found. Calls by reflection or by a computed name are not seen.")
    known = project.ask(CodeContext(subject.spans[:MAX_SPANS], with_diagnostics=False))
    changed = [f"{path}::{symbol}" if symbol else path for path, symbol, _, _ in subject.spans]
    shown, next_offset = page(near, given.limit, given.offset)
    return Impact(
        callers=list(map(_caller, shown)),
        total=len(near),
        files=capped(project, files, LISTED_FILES, "files"),
        routes=capped(project, routes, LISTED_ROUTES, "routes"),
        templates=capped(project, templates, LISTED_TEMPLATES, "templates"),
        tests=[Test(test.file.path, test.reason) for test in tests],
        test_command=command,
        related_memories=known.related_memories,
        mentions=mentions,
        changed=None if given.target else capped(project, changed, LISTED_CHANGES, "changes"),
        next_offset=next_offset,
        test_command_source=stated_in,
    )


def _files_as_nodes(graph: Graph, units: list[Unit]) -> Iterator[Unit | Endpoint]:
    """Yield the files that are used as a whole, and the routes that the files declare."""
    for unit in units:
        if unit.is_template or declared_in(graph, unit.file):
            yield unit
        yield from endpoints_in_file(graph, unit.file)


def _routes(graph: Graph, reach: Reach, depth: int) -> list[AffectedRoute]:
    """Return the routes within a distance, the nearest first."""
    near = (endpoint for endpoint, distance in reach.routes.items() if distance <= depth)
    endpoints = sorted(near, key=reach.routes.__getitem__)
    return list(dict.fromkeys(_route(graph, endpoint) for endpoint in endpoints))


def _route(graph: Graph, endpoint: Endpoint) -> AffectedRoute:
    handler = handler_of(graph, endpoint)
    target = handler.target if handler else None
    return AffectedRoute(endpoint.route.method, endpoint.shown_path, target)


def _rendered(graph: Graph, spans: Sequence[Span]) -> Iterator[str]:
    """Yield the templates that the code in question names."""
    for path, _, first, last in spans[:MAX_SPANS]:
        file = graph.index.file(path)
        for target in named_targets(graph, file, range(first, last + 1)) if file else ():
            if (used := graph.index.file(target)) and graph.unit(used).is_template:
                yield target


def _count_mentions(graph: Graph, locations: Sequence[Location]) -> int:
    sites = (site for location in locations for site in all_sites(graph, location, possible=False))
    known = {(site.unit.file.path, site.line) for site in sites if site.certainty != "possible"}
    return len(mentions_of(graph, locations, known))


def _named(graph: Graph, locations: Sequence[Location]) -> Subject:
    """Return the code that a TARGET names. A type stands for its members as well."""
    units = list(dict.fromkeys(graph.unit(location.file) for location in locations))
    named = [found for location in locations for found in graph.definitions(location)]
    types = {(found.unit, found.name) for found in named if found.is_type}
    members = [
        member
        for unit in units
        for member in unit.definitions
        if (unit, member.symbol.parent) in types
    ]
    return Subject(units, named + members, [location.span for location in locations], [])


def _changed(project: Project, graph: Graph, base: str | None) -> Subject:
    changes = changes_in_question(project, base)
    subject = Subject([], [], [], [])
    for change in changes:
        symbols = [changed.symbol for changed in change.symbols]
        if file := graph.index.file(change.path):
            subject.units.append(unit := graph.unit(file))
            for symbol in symbols:
                subject.definitions.extend(unit.by_name.get(symbol.qualified_name, ()))
        if file or symbols:
            spans = [Span(change.path, s.qualified_name, s.first_line, s.end_line) for s in symbols]
            subject.spans.extend(
                spans or [Span(change.path, None, 1, file.line_count if file else 1)]
            )
    removals = project.service(Removals)
    for site, removed in removals.still_used(graph, changes) if removals else ():
        subject.dangling.append(Path(site, removed, distance=1, strength=1.0, is_seen=True))
    if changes and not (subject.spans or subject.dangling):
        project.note("No indexed code is among the changed files.")
    return subject


def _nearest(paths: Iterable[Path]) -> list[Path]:
    """Return the shortest path from each caller, the application's before those of tests."""
    by_caller: dict[object, Path] = {}
    for path in sorted(paths, key=_order):
        by_caller.setdefault(path.site.owner or path.site.unit, path)
    return sorted(by_caller.values(), key=lambda path: path.site.unit.file.role == "test")


def _order(path: Path) -> tuple[object, ...]:
    file = path.site.unit.file
    return path.distance, file.role != "source", -path.strength, file.path, path.site.line


def _caller(path: Path) -> Caller:
    site = path.site
    owner = site.owner.name if site.owner else None
    via = path.via.name if path.distance > 1 or isinstance(path.via, Endpoint) else None
    return Caller(site.unit.file.path, site.line, owner, path.distance, site.certainty, via)


def _command(project: Project, graph: Graph, tests: list[File]) -> tuple[str | None, str | None]:
    """Return the project's own command for some tests and its source, or else their language's."""
    by_family: dict[str, list[File]] = {}
    for file in tests:
        by_family.setdefault(graph.rules(file.language).family, []).append(file)
    stated = stated_commands(project) if tests else []
    sources: dict[str, str] = {}
    for files in by_family.values():
        if own := command_for(stated, files):
            sources[own.command] = own.source
        elif usual := graph.rules(files[0].language).test_command(graph.index, files):
            sources[usual] = ""
    return " && ".join(sources) or None, "; ".join(filter(None, sources.values())) or None


def render(impact: Impact) -> str:
    callers = by_file((caller.relative_path, _caller_line(caller)) for caller in impact.callers)
    more = next_page(impact.total, impact.next_offset)
    shown = {caller.relative_path for caller in impact.callers}
    parts = {
        "Changed": "\n".join(impact.changed or ()),
        "Memories": list(map(memory_line, impact.related_memories)),
        "Callers": f"{callers}\n{more}".strip().replace("\n\n", "\n"),
        "Other files": ", ".join(path for path in impact.files if path not in shown),
        "Routes": table(impact.routes),
        "Templates": ", ".join(impact.templates),
        "Other lines with its name": impact.mentions or None,
        "Tests": table(impact.tests),
        "Run": impact.test_command,
        "As stated in": impact.test_command_source,
    }
    return outline(parts) or "No impact was found."


def _caller_line(caller: Caller) -> str:
    distance = f"{caller.distance} calls away, " if caller.distance > 1 else ""
    route = caller.via and f"{distance}via {caller.via}"
    marks = ", ".join(
        filter(None, (route, "" if caller.certainty == "exact" else caller.certainty))
    )
    return f"{caller.line}: {caller.symbol or 'top level'}" + (f"  [{marks}]" if marks else "")
