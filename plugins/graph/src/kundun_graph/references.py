"""`kundun references`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from kundun.api import (
    Index,
    InvalidArgument,
    Location,
    Project,
    by_file,
    count_of,
    matching_paths,
    next_page,
    page,
)
from kundun_graph import chains
from kundun_graph.application.sites import all_sites, outgoing_sites
from kundun_graph.cache import graph_of
from kundun_graph.excerpts import line_of, sources_around
from kundun_graph.mentions import Occurrence, mentions_of
from kundun_graph.parameters import ReferenceParameters
from kundun_graph.resolution.graph import Graph, entries_named
from kundun_graph.resolution.implementers import implementers_of
from kundun_graph.resolution.incoming import Site, components_named, files_behind, unlike_each_other
from kundun_graph.resolution.links import Certainty, definitions_in, link_of
from kundun_graph.resolution.names import imported
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, Unit, lines_of
from kundun_graph.targets import OnlyMentioned, located

CERTAINTIES: tuple[Certainty, ...] = ("exact", "likely", "possible")
MAX_TARGETS = 200
MAX_POSSIBLE_TARGETS = 5
NAMED_UNRESOLVED = 8


class Found(NamedTuple):
    """A reference. `target` is what an outgoing one points at, and `text` its source line.

    `target_line` is given where the target's file defines its name several times. `source` is
    the function around it, if that was asked for, and empty where an earlier reference has it.
    """

    relative_path: str
    line: int
    symbol: str | None
    kind: str
    certainty: Certainty | Literal["text"]
    target: str | None = None
    text: str = ""
    target_line: int | None = None
    source: str | None = None


class References(NamedTuple):
    """`mentions` counts the other lines that hold the name. An outgoing list has none."""

    total: int
    results: Sequence[Found]
    possible: int
    mentions: int | None = None
    next_offset: int | None = None


def find_references(project: Project, given: ReferenceParameters) -> References | chains.Chain:
    paths = matching_paths(project, given.path)
    if given.to:
        return _chain(project, given, given.to, paths)
    try:
        locations = located(project, given.target)
    except OnlyMentioned as text:
        if given.outgoing:
            raise
        project.note(f"{text.reason} These are its matches as text.")
        lines = _within(paths, map(_mentioned, text.mentions))
        return _reply(project, given, lines, 0, len(lines))
    unresolved: dict[str, None] = {}
    mentions: list[Occurrence] = []
    with graph_of(project) as graph:
        if given.outgoing:
            _note_cut(project, len(locations))
            made = (_outgoing(graph, location, unresolved) for location in locations[:MAX_TARGETS])
            found = _surest(reference for references in made for reference in references)
        else:
            found = _surest(map(_found, _incoming(project, graph, locations, given.kind)))
            known = {(reference.relative_path, reference.line) for reference in found}
            mentions = mentions_of(graph, locations, known)
    elsewhere = len(found)
    found, lines = _within(paths, found), _within(paths, map(_mentioned, mentions))
    elsewhere -= len(found)
    wanted = [reference for reference in found if given.kind in (None, reference.kind)]
    listed = [
        reference for reference in wanted if given.possible or reference.certainty != "possible"
    ]
    if given.mentions:
        listed += lines
    possible = sum(reference.certainty == "possible" for reference in wanted)
    if not listed:
        hidden = Hidden(len(found) - len(wanted), elsewhere, possible, len(lines), list(unresolved))
        project.note(_why_none(project, given, locations, hidden))
    return _reply(project, given, listed, possible, None if given.outgoing else len(lines))


def _within(paths: set[str] | None, found: Iterable[Found]) -> list[Found]:
    return [reference for reference in found if paths is None or reference.relative_path in paths]


def _chain(
    project: Project, given: ReferenceParameters, to: str, paths: set[str] | None
) -> chains.Chain:
    if given.kind:
        raise InvalidArgument("A chain follows every kind of reference.", "Leave out `kind`.")
    starts, goals = located(project, given.target), located(project, to)
    return chains.explained_chain(project, starts, goals, paths, with_source=given.source)


def _reply(
    project: Project,
    given: ReferenceParameters,
    listed: list[Found],
    possible: int,
    mentions: int | None,
) -> References:
    results, next_offset = page(listed, given.limit, given.offset)
    results = [_with_text(project.index, found) for found in results]
    if given.source:
        sources = sources_around(project.index, [(row.relative_path, row.line) for row in results])
        results = [row._replace(source=shown) for row, shown in zip(results, sources, strict=True)]
    return References(len(listed), results, possible, mentions, next_offset)


def _mentioned(mention: Occurrence) -> Found:
    return Found(mention.file.path, mention.line, None, "mention", "text")


def _with_text(index: Index, found: Found) -> Found:
    file = index.require_file(found.relative_path)
    holder = index.symbol_at(file, found.line) if found.certainty == "text" else None
    return found._replace(
        text=line_of(index, file, found.line),
        symbol=holder.qualified_name if holder else found.symbol,
    )


def _note_cut(project: Project, count: int) -> None:
    if count > MAX_TARGETS:
        project.note(f"Of {count:,} definitions, the first {MAX_TARGETS} were looked up.")


def _incoming(
    project: Project, graph: Graph, locations: list[Location], kind: str | None
) -> list[Site]:
    """Return the references to some locations. Those to a file include those to its definitions."""
    members = [
        definition
        for location in locations
        if location.symbol is None
        for definition in graph.definitions(location)
    ]
    members.sort(key=lambda definition: bool(definition.symbol.parent))
    _note_cut(project, len(locations) + len(members))
    looked_up = {location: graph.definitions(location) for location in locations[:MAX_TARGETS]}
    # Namesakes have the same matches by name alone, so one of each sort is asked for those.
    unlike = unlike_each_other(chain.from_iterable(looked_up.values()))
    sites: list[Site] = []
    for location, definitions in looked_up.items():
        sites += all_sites(graph, location, possible=not unlike.isdisjoint(definitions))
    for member in members[: max(MAX_TARGETS - len(locations), 0)]:
        sites += (
            site for site in all_sites(graph, member.location) if site.unit is not member.unit
        )
    asked = dict.fromkeys(chain.from_iterable(map(graph.definitions, locations)))
    if kind == "inherit":  # only then, since most of these lines do not name it
        sites += (
            site for target in list(asked)[:MAX_TARGETS] for site in implementers_of(graph, target)
        )
    # A call that may mean any of several overloads is exact, if all of them are asked about.
    sites = [
        site._replace(certainty="exact")
        if site.overloads and asked.keys() >= {*site.overloads}
        else site
        for site in sites
    ]
    return sorted(
        sites, key=lambda site: (site.unit.file.role != "source", site.unit.file.path, site.line)
    )


def _found(site: Site, target: str | None = None) -> Found:
    owner = site.owner.name if site.owner else None
    return Found(site.unit.file.path, site.line, owner, site.kind, site.certainty, target)


def _found_with_target(site: Site, target: Definition | Unit) -> Found:
    found = _found(site, target.target)
    if isinstance(target, Definition) and len(target.unit.by_name[target.name]) > 1:
        return found._replace(target_line=target.symbol.start_line)
    return found


def _surest(found: Iterable[Found]) -> list[Found]:
    """Return each reference once, the surest first."""
    kept: dict[Found, Found] = {}
    for reference in sorted(found, key=lambda reference: CERTAINTIES.index(reference.certainty)):
        kept.setdefault(reference._replace(certainty="exact"), reference)
    return list(kept.values())


def _outgoing(graph: Graph, location: Location, unresolved: dict[str, None]) -> Iterator[Found]:
    unit = graph.unit(location.file)
    lines = lines_of(location)
    for taken in unit.facts.imports:
        if taken.line in lines:
            named = [found.target for found in definitions_in(graph, imported(graph, unit, taken))]
            files = (module.target for module in files_behind(graph, unit, taken))
            site = Site(unit, taken.line, "import", None, "exact")
            yield from (_found(site, target) for target in named or files)
    for reference in (*unit.facts.references, *graph.models.all_references(unit)):
        if reference.line not in lines:
            continue
        link = link_of(graph, unit, reference)
        guesses = (
            _namesakes(graph, unit, reference.name) if link.is_open and not link.likely else ()
        )
        components = [] if link.exact else components_named(graph, unit, reference)
        targets = zip(CERTAINTIES, (link.exact or components, link.likely, guesses), strict=True)
        for certainty, definitions in targets:
            site = Site(unit, reference.line, reference.kind, unit.owner(reference), certainty)
            yield from (_found_with_target(site, definition) for definition in definitions)
        if reference.kind == "call" and not (link.exact or link.likely or components):
            unresolved[reference.name] = None
    yield from (_found(*pair) for pair in outgoing_sites(graph, unit.file, lines))


def _namesakes(graph: Graph, unit: Unit, name: str) -> list[Definition]:
    rows = entries_named(graph, unit.rules.family, name)
    members = [row for row in rows if row.name == name and row.kind in MEMBER_KINDS and row.parent]
    return graph.load(sorted(members, key=lambda row: row.role != "source")[:MAX_POSSIBLE_TARGETS])


class Hidden(NamedTuple):
    """What an empty list leaves out."""

    of_other_kinds: int
    in_other_paths: int
    possible: int
    mentions: int
    unresolved: list[str]


def _why_none(
    project: Project, given: ReferenceParameters, locations: list[Location], hidden: Hidden
) -> str:
    reasons = []
    if extra := project.languages.missing_extra(locations[0].file.language):
        reasons.append(f"References in this language need the `{extra}` extra of kundun-agent.")
    if names := hidden.unresolved[:NAMED_UNRESOLVED]:
        reasons.append(
            f"These calls lead outside the project or were not resolved: {', '.join(names)}."
        )
    if hidden.possible:
        matches = count_of(hidden.possible, "match", "matches")
        reasons.append(f"The receiver was not resolved for {matches} by name: ask for `possible`.")
    if hidden.mentions:
        lines = count_of(hidden.mentions, "line")
        reasons.append(f"Its name is on {lines} with no understood reference: ask for `mentions`.")
    if hidden.of_other_kinds:
        others = count_of(hidden.of_other_kinds, "other reference")
        reasons.append(f"Leave out `kind` to see {others}.")
    if hidden.in_other_paths:
        reasons.append(f"Leave out `path` to see {count_of(hidden.in_other_paths, 'reference')}.")
    elif given.path and not reasons:
        reasons.append("Nothing was found in that `path`.")
    if reasons or given.outgoing:
        return " ".join(reasons) or "It refers to nothing in this project."
    return (
        "No code in this project refers to it, and no other line holds its name. A framework, "
        "a computed name or another project may still use it."
    )


def render(references: References | chains.Chain) -> str:
    if isinstance(references, chains.Chain):
        return chains.render(references)
    shown = any(found.certainty == "text" for found in references.results)
    counts = [count_of(references.total, "line" if shown else "reference")]
    if references.possible:
        counts.append(f"{references.possible:,} possible")
    if references.mentions:
        counts.append(count_of(references.mentions, "mention"))
    listing = by_file(_entries(references.results))
    return f"{listing}\n\n{'; '.join(counts)}. {next_page(None, references.next_offset)}".strip()


def _entries(results: Sequence[Found]) -> Iterator[tuple[str, str]]:
    """Yield each reference's path and text. Beside a function, only what it cannot show is said."""
    for found in results:
        if found.source:
            yield found.relative_path, f"--\n{found.source}"
        if found.source is None:
            yield found.relative_path, _line(found)
        elif found.target or found.certainty != "exact":
            yield found.relative_path, f"[line {found.line}: {_marks(found._replace(symbol=None))}]"


def _line(found: Found) -> str:
    marks = _marks(found)
    return f"{found.line}: {found.text}" + (f"  [{marks}]" if marks else "")


def _marks(found: Found) -> str:
    """Return where a reference leads or what holds it, and any doubt."""
    holder = found.symbol and f"in {found.symbol.rpartition('.')[2]}"
    target = f"{found.target} at line {found.target_line}" if found.target_line else found.target
    doubt = found.certainty if found.certainty != "exact" else None
    return ", ".join(filter(None, (f"to {target}" if target else holder, doubt)))
