"""Find the references to a definition or a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kundun.api import File, Import, Reference, ReferenceKind
from kundun_graph.resolution.graph import (
    Graph,
    code_mentioning,
    entries_named,
    mentioning,
    units_of,
)
from kundun_graph.resolution.guesses import overrides
from kundun_graph.resolution.hierarchy import holder_of
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.links import Certainty, certainty_of, definitions_in, link_of
from kundun_graph.resolution.models import may_be_implied
from kundun_graph.resolution.names import imported
from kundun_graph.resolution.packing import storable
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Foreign, Module

MAX_NAMES = 200
MANY_NAMESAKES = 3
# Of the files that hold a shared name. With more, the nearest are read, up to the call's limit.
MAX_SHARED_BYTES = 15_000_000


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


@storable
class User(NamedTuple):
    """A file that uses a name, and what it means by it.

    meant:   the file id and the position of each definition, which take no reading to compare.
    through: the types of its receivers, whose subtypes may override the name.
    is_open: some use has an unknown receiver.
    """

    file: File
    meant: frozenset[tuple[int, int | None]]
    through: frozenset[Definition | Foreign]
    is_open: bool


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
        files = _candidates(graph, target, name, kind, with_possible=with_possible)
        for unit in graph.units_near(target.unit, files):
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


def _candidates(
    graph: Graph, target: Definition, name: str, kind: ReferenceKind | None, *, with_possible: bool
) -> Iterable[File]:
    """Return the files that may refer to a definition by a name."""
    if target.is_local:
        return ()
    family, implied = target.unit.rules.family, may_be_implied(target)
    if kind == "inherit" and target.is_type:
        files = code_mentioning(graph, family, name)
    else:
        files = mentioning(graph, family, name, implied)
    # A walk down a hierarchy asks for the subtypes of many types, whose names may repeat.
    is_shared = (kind and target.is_type) or _has_namesakes(graph, target, name)
    if not is_shared or sum(file.size_bytes for file in files) > MAX_SHARED_BYTES:
        return files
    users, place = _users_of(graph, family, name, kind, implied), _place_of(target)
    receivers = frozenset[Definition | Foreign]().union(*(user.through for user in users))
    overridden = {base for base in receivers if overrides(graph, target, base)}
    return [
        user.file
        for user in users
        if place in user.meant
        or (with_possible and user.is_open)
        or not overridden.isdisjoint(user.through)
    ]


def _has_namesakes(graph: Graph, target: Definition, name: str) -> bool:
    """Return whether many definitions go by one of a definition's names."""
    if constructed_by(graph, target) and name not in target.unit.rules.constructors:
        return False  # a file that only imports or extends its type gives it further names
    if name == Reference.DEFAULT and not target.symbol.parent:
        return True
    return len(entries_named(graph, target.unit.rules.family, name)) > MANY_NAMESAKES


def _place_of(definition: Definition) -> tuple[int, int | None]:
    return definition.unit.file.id, definition.position


@cached_on_disk
def _users_of(
    graph: Graph, family: str, name: str, kind: ReferenceKind | None, implied: bool
) -> tuple[User, ...]:
    """Return the files that use a name, so that each is resolved once for all its namesakes."""
    if kind == "inherit":
        files = code_mentioning(graph, family, name)
    else:
        files = mentioning(graph, family, name, implied)
    found = []
    for unit in map(graph.unit, files):
        references = unit.references_to(name) if implied else unit.written(name)
        links = [link_of(graph, unit, use) for use in references if kind in (None, use.kind)]
        meant = {definition for link in links for definition in (*link.exact, *link.likely)}
        for taken in _imports_naming(unit, name):
            if not kind or taken.alias != name or name in unit.holders:
                meant.update(definitions_in(graph, imported(graph, unit, taken)))
        through = frozenset(base for link in links for base in link.through)
        is_open = any(link.is_open for link in links)
        if meant or through or is_open:
            found.append(User(unit.file, frozenset(map(_place_of, meant)), through, is_open))
    return tuple(found)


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
            owner, rivals = (
                unit.owner(reference),
                link.overloads if target in link.overloads else (),
            )
            yield Site(unit, reference.line, reference.kind, owner, certainty, rivals)


def _imports_in(graph: Graph, unit: Unit, name: str, target: Definition) -> Iterator[Import]:
    if target.symbol.kind == "method" and unit.rules.scope != "project":
        return
    for taken in _imports_naming(unit, name):
        if target in definitions_in(graph, imported(graph, unit, taken)):
            yield taken


def _imports_naming(unit: Unit, name: str) -> list[Import]:
    return [
        taken
        for taken in unit.links.imports
        if name in (taken.member or Reference.DEFAULT, taken.alias)
        or (taken.module.endswith(name) and name == last_part(taken.module))
    ]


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
