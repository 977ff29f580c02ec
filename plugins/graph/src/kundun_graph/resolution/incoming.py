"""Find the references to a definition or a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kundun.api import Import, Reference, ReferenceKind
from kundun_graph.resolution.graph import (
    Graph,
    code_mentioning,
    entries_named,
    mentioning,
    units_of,
)
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.links import Certainty, certainty_of, definitions_in, link_of
from kundun_graph.resolution.models import may_be_implied
from kundun_graph.resolution.names import imported
from kundun_graph.resolution.namesakes import Question, users_of
from kundun_graph.resolution.packing import storable
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Module

MAX_NAMES = 200
MANY_NAMESAKES = 3


@storable
class Site(NamedTuple):
    """The place of a reference. `owner` is the nearest named definition around it.

    overloads: it is certain to mean one of these, though not which.
    """

    unit: Unit
    line: int
    kind: ReferenceKind
    owner: Definition | None
    certainty: Certainty
    overloads: tuple[Definition, ...] = ()


@cached_on_disk
def sites_of(
    graph: Graph, target: Definition, kind: ReferenceKind | None = None
) -> tuple[Site, ...]:
    """Return references under the definition's own name, and under each that it is given.

    With `kind`, no others are resolved.
    """
    return _search(graph, target, kind, with_possible=True)


@cached_on_disk
def sure_sites_of(graph: Graph, target: Definition) -> tuple[Site, ...]:
    """Return `sites_of` without the matches by name alone, which all namesakes have in common."""
    if _has_namesakes(graph, target, target.symbol.name):
        sites = _search(graph, target, None, with_possible=False)
    else:
        sites = sites_of(graph, target)
    return tuple(site for site in sites if site.certainty != "possible")


def unlike_each_other(definitions: Iterable[Definition]) -> set[Definition]:
    """Return enough of some definitions that their `sites_of` hold all matches by name alone."""
    first_alike: dict[object, Definition] = {}
    for definition in definitions:
        symbol, rules = definition.symbol, definition.unit.rules
        # All that decides whether an unresolved reference may mean it
        traits = (symbol.name, symbol.kind, symbol.is_assigned, symbol.has_body)
        key = definition if definition.is_local else (id(rules), bool(symbol.parent), *traits)
        first_alike.setdefault(key, definition)
    return set(first_alike.values())


def _search(
    graph: Graph, target: Definition, kind: ReferenceKind | None, *, with_possible: bool
) -> tuple[Site, ...]:
    names = [target.symbol.name, *generated_names(graph, target)]
    constructed = constructed_by(graph, target)
    if constructed:
        names.append(constructed.symbol.name)
    sites: list[Site] = []
    for name in names:  # it grows as aliases turn up
        for unit in _units_to_read(graph, target, name, kind, with_possible=with_possible):
            found = list(_references_in(graph, unit, name, target, kind))
            imports = list(_imports_in(graph, unit, name, constructed or target))
            sites += found
            if not (constructed or kind):
                sites += (_import_site(unit, taken) for taken in imports)
            aliases = [taken.alias for taken in imports]
            is_meant = any(site.certainty != "possible" for site in found)
            if unit is target.unit or imports or is_meant:
                aliases += unit.holders.get(name, ())
            if constructed:  # a subtype with no constructor of its own runs this one
                aliases += (
                    subtype
                    for subtype in unit.subtypes.get(name, ())
                    if f"{subtype}.{target.symbol.name}" not in unit.by_name
                )
            names += [alias for alias in dict.fromkeys(aliases) if alias and alias not in names]
            del names[MAX_NAMES:]
    return tuple(dict.fromkeys(sites))


def _units_to_read(
    graph: Graph, target: Definition, name: str, kind: ReferenceKind | None, *, with_possible: bool
) -> Iterator[Unit]:
    """Yield the files that may refer to a definition by a name, the nearest first."""
    if target.is_local:
        yield target.unit
        return
    family, implied = target.unit.rules.family, may_be_implied(target)
    if kind == "inherit" and target.is_type:
        files = code_mentioning(graph, family, name)  # no template extends a type
    else:
        files = mentioning(graph, family, name, implied)
    if not _has_namesakes(graph, target, name):
        yield from graph.units_near(target.unit, files)
        return
    users = users_of(graph, Question(name, kind, implied))
    narrowed = users.narrowed(graph, files, target, with_possible=with_possible)
    for unit in graph.units_near(target.unit, narrowed):
        users.add(graph, unit)
        yield unit


def _has_namesakes(graph: Graph, target: Definition, name: str) -> bool:
    """Return whether many definitions go by one of a definition's names."""
    if constructed_by(graph, target) and name not in target.unit.rules.constructors:
        return False  # a file that only imports or extends its type gives it further names
    if name == Reference.DEFAULT and not target.symbol.parent:
        return True
    return len(entries_named(graph, target.unit.rules.family, name)) > MANY_NAMESAKES


def generated_names(graph: Graph, definition: Definition) -> list[str]:
    """Return the names of the members that frameworks make from a definition."""
    frameworks = graph.frameworks.of_family(definition.unit.rules.family)
    return [name for framework in frameworks for name in framework.generates(definition.symbol)]


def constructed_by(graph: Graph, target: Definition) -> Definition | None:
    name = target.symbol.name
    is_constructor = name in (*target.unit.rules.constructors, last_part(target.symbol.parent))
    return holder_of(graph, target) if is_constructor and target.is_callable else None


def _references_in(
    graph: Graph, unit: Unit, name: str, target: Definition, kind: ReferenceKind | None
) -> Iterator[Site]:
    for reference in unit.references_to(name) if may_be_implied(target) else unit.written(name):
        if kind and reference.kind != kind:
            continue
        if target.symbol.is_assigned and reference.receiver.endswith(f":{name}>"):
            continue  # a keyword sets only a declared field, and resolving one is not free
        if reference.is_held and not (target.symbol.has_body or target.is_type):
            continue  # nothing of the target runs here, and it was named where the local took it
        link = link_of(graph, unit, reference)
        if certainty := certainty_of(graph, link, reference.name, target):
            owner = unit.owner(reference)
            rivals = link.overloads if target in link.overloads else ()
            yield Site(unit, reference.line, reference.kind, owner, certainty, rivals)


def _imports_in(graph: Graph, unit: Unit, name: str, target: Definition) -> Iterator[Import]:
    if target.symbol.kind == "method" and unit.rules.scope != "project":
        return
    for taken in unit.imports_naming(name):
        if target in definitions_in(graph, imported(graph, unit, taken)):
            yield taken


def _import_site(unit: Unit, taken: Import) -> Site:
    around = (definition for definition in reversed(unit.definitions) if definition.is_callable)
    inside = (
        definition
        for definition in around
        if definition.symbol.start_line < taken.line <= definition.symbol.end_line
    )
    return Site(unit, taken.line, "import", next(inside, None), "exact")


@cached_on_disk
def importers_of(graph: Graph, target: Unit) -> tuple[Site, ...]:
    """Return the imports that name a file as a module and, for a component, their uses."""
    word, sites = target.module_name, []
    for unit in graph.units_near(target, mentioning(graph, target.rules.family, word, False)):
        for taken in unit.links.imports:
            is_named = word in taken.module or word == taken.member
            if is_named and target in files_behind(graph, unit, taken):
                sites.append(_import_site(unit, taken))
                sites += _uses_of_alias(unit, taken.alias) if target.is_template else ()
    return tuple(sites)


def _uses_of_alias(unit: Unit, alias: str) -> Iterator[Site]:
    for reference in unit.references_to(alias):
        if reference.name == alias and not reference.receiver:
            yield Site(unit, reference.line, reference.kind, unit.owner(reference), "exact")


def files_behind(graph: Graph, unit: Unit, taken: Import) -> Iterable[Unit]:
    modules = [meaning for meaning in imported(graph, unit, taken) if isinstance(meaning, Module)]
    return [source for module in modules for source in module.units] or units_of(
        graph, unit, taken.module
    )


def components_named(graph: Graph, unit: Unit, reference: Reference) -> list[Unit]:
    """Return the components that a name was imported from, which stand for themselves."""
    imports = () if reference.receiver else unit.aliases.get(reference.name, ())
    modules = (module for taken in imports for module in files_behind(graph, unit, taken))
    return [module for module in modules if module.is_template]
