"""`kundun references`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kundun.api import Index, Location, Project, by_file, count_of, next_page, page
from kundun_graph.graphs import graph_of
from kundun_graph.parameters import ReferenceParameters
from kundun_graph.resolution.graph import Graph, rows_named
from kundun_graph.resolution.incoming import Site, files_behind, importers_of, sites_of
from kundun_graph.resolution.links import Certainty, definitions_in, link_of
from kundun_graph.resolution.names import imported
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, Unit

CERTAINTIES: tuple[Certainty, ...] = ("exact", "likely", "possible")
MAX_TARGETS = 200
MAX_POSSIBLE_TARGETS = 5
NAMED_UNRESOLVED = 8
LINE_CHARACTERS = 160


class Found(NamedTuple):
    """A reference. `target` is what an outgoing one points at, and `text` its source line."""

    relative_path: str
    line: int
    symbol: str | None
    kind: str
    certainty: Certainty
    target: str | None = None
    text: str = ""


class References(NamedTuple):
    total: int
    results: Sequence[Found]
    possible: int
    next_offset: int | None = None


def find_references(project: Project, given: ReferenceParameters) -> References:
    locations = project.index.locate(given.target)
    unresolved: dict[str, None] = {}
    with graph_of(project) as graph:
        if given.outgoing:
            found = [
                one for at in locations[:MAX_TARGETS] for one in _made_by(graph, at, unresolved)
            ]
        else:
            found = [_found(site) for site in _pointing_at(project, graph, locations)]
    found = _surest(found)
    wanted = [one for one in found if given.kind in (None, one.kind)]
    listed = [one for one in wanted if given.possible or one.certainty != "possible"]
    possible = sum(one.certainty == "possible" for one in wanted)
    if not listed:
        project.note(
            _why_none(project, given, locations, len(found) - len(wanted), possible, unresolved)
        )
    results, next_offset = page(listed, given.limit, given.offset)
    results = [found._replace(text=_source_line(project.index, found)) for found in results]
    return References(len(listed), results, possible, next_offset)


def _source_line(index: Index, found: Found) -> str:
    lines = index.lines(index.require_file(found.relative_path))
    line = "".join(lines[found.line - 1 : found.line]).strip()
    return line if len(line) <= LINE_CHARACTERS else f"{line[:LINE_CHARACTERS]}…"


def _pointing_at(project: Project, graph: Graph, locations: list[Location]) -> list[Site]:
    """What points at a whole file is what points into it from elsewhere."""
    sites: list[Site] = []
    targets = [(one, at.symbol is None) for at in locations for one in graph.definitions(at)]
    if len(targets) > MAX_TARGETS:
        targets.sort(key=lambda pair: bool(pair[0].symbol.parent))
        project.note(f"Of {len(targets):,} definitions, the first {MAX_TARGETS} were looked up.")
    for target, in_whole_file in targets[:MAX_TARGETS]:
        found = sites_of(graph, target)
        sites += (one for one in found if not in_whole_file or one.unit is not target.unit)
    for location in locations:
        sites += () if location.symbol else importers_of(graph, graph.unit(location.file))
    return sorted(
        sites, key=lambda one: (one.unit.file.role != "source", one.unit.file.path, one.line)
    )


def _found(site: Site, target: str | None = None) -> Found:
    owner = site.owner.name if site.owner else None
    return Found(site.unit.file.path, site.line, owner, site.kind, site.certainty, target)


def _surest(found: Iterable[Found]) -> list[Found]:
    """Each reference once, the surest first."""
    kept: dict[Found, Found] = {}
    for one in sorted(found, key=lambda one: CERTAINTIES.index(one.certainty)):
        kept.setdefault(one._replace(certainty="exact"), one)
    return list(kept.values())


def _made_by(graph: Graph, location: Location, unresolved: dict[str, None]) -> Iterator[Found]:
    unit, span = graph.unit(location.file), location.span
    for taken in unit.facts.imports:
        if span.start_line <= taken.line <= span.end_line:
            named = definitions_in(graph, imported(graph, unit, taken))
            files = (one.file.path for one in files_behind(graph, unit, taken))
            site = Site(unit, taken.line, "import", None, "exact")
            yield from (
                _found(site, one) for one in [one.location.target for one in named] or files
            )
    for reference in unit.facts.references:
        if not span.start_line <= reference.line <= span.end_line:
            continue
        link = link_of(graph, unit, reference)
        guesses = (
            _namesakes(graph, unit, reference.name) if link.is_open and not link.likely else ()
        )
        targets = zip(CERTAINTIES, (link.exact, link.likely, guesses), strict=True)
        for certainty, definitions in targets:
            site = Site(unit, reference.line, reference.kind, unit.owner(reference), certainty)
            yield from (_found(site, one.location.target) for one in definitions)
        if reference.kind == "call" and not link.exact and not link.likely:
            unresolved[reference.name] = None


def _namesakes(graph: Graph, unit: Unit, name: str) -> list[Definition]:
    rows = rows_named(graph, unit.rules.family, name)
    members = [row for row in rows if row.name == name and row.kind in MEMBER_KINDS and row.parent]
    return graph.load(sorted(members, key=lambda row: row.role != "source")[:MAX_POSSIBLE_TARGETS])


def _why_none(
    project: Project,
    given: ReferenceParameters,
    locations: list[Location],
    of_other_kinds: int,
    possible: int,
    unresolved: Iterable[str],
) -> str:
    if extra := project.languages.missing_extra(locations[0].file.language):
        return f"References in this language need the `{extra}` extra of kundun-agent."
    reasons = []
    if names := list(unresolved)[:NAMED_UNRESOLVED]:
        reasons.append(
            f"These calls lead outside the project or were not resolved: {', '.join(names)}."
        )
    if possible:
        matches = count_of(possible, "match", "matches")
        reasons.append(f"The receiver was not resolved for {matches} by name: ask for `possible`.")
    if of_other_kinds:
        reasons.append(f"Leave out `kind` to see {count_of(of_other_kinds, 'other reference')}.")
    if not reasons and given.outgoing:
        return "It refers to nothing in this project."
    return " ".join(reasons) or (
        "No code in this project refers to it. Calls by a framework, by reflection, from a "
        "template or from another language are not seen: search for its name."
    )


def render(references: References) -> str:
    summary = count_of(references.total, "reference")
    if references.possible:
        summary += f"; {references.possible:,} possible"
    listing = by_file((found.relative_path, _line(found)) for found in references.results)
    return f"{listing}\n\n{summary}. {next_page(None, references.next_offset)}".strip()


def _line(found: Found) -> str:
    """Return `line: source`, then where it leads or what holds it, and any doubt."""
    holder = found.symbol and f"in {found.symbol.rpartition('.')[2]}"
    doubt = found.certainty if found.certainty != "exact" else None
    marks = ", ".join(filter(None, (f"to {found.target}" if found.target else holder, doubt)))
    return f"{found.line}: {found.text}" + (f"  [{marks}]" if marks else "")
