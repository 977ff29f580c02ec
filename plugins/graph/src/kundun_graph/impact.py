"""`kundun impact`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kundun.api import (
    CodeContext,
    File,
    Location,
    MemorySummary,
    Project,
    Span,
    by_file,
    next_page,
    outline,
    page,
    table,
)
from kundun_graph.dangling import dangling_sites
from kundun_graph.graphs import graph_of
from kundun_graph.knowledge import memory_line
from kundun_graph.parameters import ImpactParameters
from kundun_graph.reach import Path, reach_of
from kundun_graph.related_tests import rank_tests
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import importers_of
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.uncommitted import uncommitted_changes

LISTED_TESTS = 8
LISTED_FILES = 50
LISTED_CHANGES = 30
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


class Impact(NamedTuple):
    callers: list[Caller]
    total: int
    files: list[str]
    tests: list[Test]
    test_command: str | None
    related_memories: Sequence[MemorySummary]
    changed: list[str] | None = None
    next_offset: int | None = None


class Subject(NamedTuple):
    """The code in question, and the references that its removals leave dangling."""

    units: list[Unit]
    definitions: list[Definition]
    spans: list[Span]
    dangling: list[Path]


def analyze_impact(project: Project, given: ImpactParameters) -> Impact:
    with graph_of(project) as graph:
        if given.target:
            subject = _named(graph, project.index.locate(given.target))
        else:
            subject = _uncommitted(project, graph)
        reach = reach_of(graph, subject.definitions, subject.dangling, given.depth)
        paths = reach.paths
        tests = rank_tests(graph, subject.units, subject.definitions, paths)[:LISTED_TESTS]
        command = _command(graph, [one.file for one in tests])
        whole = [graph.index.file(one.path) for one in subject.spans if one.symbol is None]
        importers = [one for file in whole if file for one in importers_of(graph, graph.unit(file))]
    near = _nearest(one for one in paths if one.is_seen and one.distance <= given.depth)
    sites = [*(one.site for one in near), *importers]
    files = list(dict.fromkeys(site.unit.file.path for site in sites))
    if reach.whole_to < given.depth:
        project.note("It is so widely used that only the nearest callers were followed.")
    if subject.spans and not near:
        project.note("No caller was found. Calls by a framework or by reflection are not seen.")
    if len(files) > LISTED_FILES:
        project.note(f"The nearest {LISTED_FILES} of {len(files):,} files are listed.")
    known = project.ask(CodeContext(subject.spans[:MAX_SPANS], with_diagnostics=False))
    changed = [f"{one.path}::{one.symbol}" if one.symbol else one.path for one in subject.spans]
    shown, next_offset = page(near, given.limit, given.offset)
    return Impact(
        [_caller(one) for one in shown],
        len(near),
        files[:LISTED_FILES],
        [Test(one.file.path, one.reason) for one in tests],
        command,
        known.related_memories,
        None if given.target else changed[:LISTED_CHANGES],
        next_offset,
    )


def _named(graph: Graph, locations: Sequence[Location]) -> Subject:
    """A type stands for its members as well."""
    units = list(dict.fromkeys(graph.unit(one.file) for one in locations))
    named = [one for at in locations for one in graph.definitions(at)]
    types = {(one.unit, one.name) for one in named if one.is_type}
    members = [
        one for unit in units for one in unit.definitions if (unit, one.symbol.parent) in types
    ]
    return Subject(units, named + members, [one.span for one in locations], [])


def _uncommitted(project: Project, graph: Graph) -> Subject:
    changes = uncommitted_changes(project, staged=False)
    subject = Subject([], [], [], [])
    for change in changes:
        if file := graph.index.file(change.path):
            subject.units.append(unit := graph.unit(file))
            names = [one.symbol.qualified_name for one in change.symbols]
            subject.definitions.extend(one for name in names for one in unit.by_name.get(name, ()))
        if file or change.symbols:
            symbols = [one.symbol for one in change.symbols]
            spans = [Span(change.path, s.qualified_name, s.first_line, s.end_line) for s in symbols]
            subject.spans.extend(
                spans or [Span(change.path, None, 1, file.line_count if file else 1)]
            )
    for site, removed in dangling_sites(project, graph, changes):
        subject.dangling.append(Path(site, removed, 1, 1.0, True))
    if not subject.spans:
        project.note("Nothing has changed since the last commit. Name a target instead.")
    return subject


def _nearest(paths: Iterable[Path]) -> list[Path]:
    """The shortest path from each caller."""
    by_caller: dict[object, Path] = {}
    for path in sorted(paths, key=_order):
        by_caller.setdefault(path.site.owner or path.site.unit, path)
    return list(by_caller.values())


def _order(path: Path) -> tuple[object, ...]:
    file = path.site.unit.file
    return path.distance, file.role != "source", -path.strength, file.path, path.site.line


def _caller(path: Path) -> Caller:
    site = path.site
    owner = site.owner.name if site.owner else None
    via = path.via.name if path.distance > 1 else None
    return Caller(site.unit.file.path, site.line, owner, path.distance, site.certainty, via)


def _command(graph: Graph, tests: list[File]) -> str | None:
    by_family: dict[str, list[File]] = {}
    for file in tests:
        by_family.setdefault(graph.rules(file.language).family, []).append(file)
    commands = (
        graph.rules(files[0].language).test_command(graph.index, files)
        for files in by_family.values()
    )
    return " && ".join(filter(None, commands)) or None


def render(impact: Impact) -> str:
    callers = by_file((caller.relative_path, _caller_line(caller)) for caller in impact.callers)
    shown = {caller.relative_path for caller in impact.callers}
    parts = {
        "Changed": "\n".join(impact.changed or ()),
        "Memories": list(map(memory_line, impact.related_memories)),
        "Callers": f"{callers}\n{next_page(impact.total, impact.next_offset)}".strip().replace(
            "\n\n", "\n"
        ),
        "Other files": ", ".join(path for path in impact.files if path not in shown),
        "Tests": table(impact.tests),
        "Run": impact.test_command,
    }
    return outline(parts) or "No impact was found."


def _caller_line(caller: Caller) -> str:
    route = caller.via and f"{caller.distance} calls away, via {caller.via}"
    marks = ", ".join(
        filter(None, (route, "" if caller.certainty == "exact" else caller.certainty))
    )
    return f"{caller.line}: {caller.symbol or 'top level'}" + (f"  [{marks}]" if marks else "")
