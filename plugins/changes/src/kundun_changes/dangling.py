"""References that still point at what a change removes, renames or moves."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import DanglingReference, FileChange, Import, Project, Reference
from kundun_changes.allowance import Allowance, Search
from kundun_changes.fallbacks import certainty_of_loss
from kundun_changes.removals import Removal, removals
from kundun_changes.removed_links import links_left, mocks_of
from kundun_changes.removed_names import lost_declarations, strings_naming, uses_of_removed
from kundun_graph.reach import Node
from kundun_graph.removals import Removals
from kundun_graph.resolution.evaluation import receivers
from kundun_graph.resolution.graph import Graph, entries_named, mentioning, units_of
from kundun_graph.resolution.guesses import overrides
from kundun_graph.resolution.hierarchy import lineage
from kundun_graph.resolution.incoming import Site
from kundun_graph.resolution.links import Certainty, Link, link_of
from kundun_graph.resolution.members import members
from kundun_graph.resolution.models import may_be_implied
from kundun_graph.resolution.names import imported, visible_namespaces
from kundun_graph.resolution.scopes import enclosing_type, lookup
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, Unit, last_part
from kundun_graph.resolution.values import Bases, Binding, Instance, Module, Value

DOTTED_MODULE = re.compile(r"\w+(?:\.\w+)+")


class RemovalService(Removals):
    def __init__(self, project: Project) -> None:
        self._project = project

    def still_used(
        self, graph: Graph, changes: Sequence[FileChange]
    ) -> Iterator[tuple[Site, Node]]:
        allowance = Allowance(graph, len(changes))
        yield from dangling_sites(graph, removals(graph, changes), allowance)
        if count := len(allowance.unjudged):
            self._project.note(
                f"The change is too large: {count:,} removed definitions were not looked for."
            )


def dangling_in(
    graph: Graph, removed: Sequence[Removal], allowance: Allowance
) -> list[DanglingReference]:
    """Return each dangling reference once, the surest first."""
    found: dict[tuple[str, int, str], DanglingReference] = {}
    for site, gone in sorted(dangling_sites(graph, removed, allowance), key=_order):
        path, owner = site.unit.file.path, site.owner.name if site.owner else None
        reference = DanglingReference(
            path, site.line, owner, site.kind, site.certainty, gone.target
        )
        found.setdefault((path, site.line, gone.target), reference)
    return list(found.values())


def _order(pair: tuple[Site, Node]) -> tuple[object, ...]:
    site, gone = pair
    return site.certainty, site.unit.file.path, site.line, gone.target


def dangling_sites(
    graph: Graph, removed: Sequence[Removal], allowance: Allowance
) -> Iterator[tuple[Site, Node]]:
    """Yield the references that resolve to nothing now, each with the removed thing it meant."""
    searches = [Search(change, gone) for change, _, lost in removed for gone in lost]
    for change, gone in allowance.affordable(searches, "uses of what it removes"):
        sites = [*_code_naming(graph, gone), *mocks_of(graph, gone)]
        if sites and (certainty := certainty_of_loss(graph, change, gone)):
            for site in sites:
                yield site if certainty == "exact" else site._replace(certainty="likely"), gone
        yield from ((site, gone) for site in strings_naming(graph, gone))
    for change, old, _ in removed:
        for declared in lost_declarations(graph, change, old):
            yield from uses_of_removed(graph, old, declared)
        yield from links_left(graph, old, change.old_text)
        if graph.index.file(change.old_path) is None:
            yield from ((site, old) for site in _imports_of_file(graph, old))


def _code_naming(graph: Graph, gone: Definition) -> Iterator[Site]:
    name = gone.symbol.name
    is_implied = may_be_implied(gone)
    files = mentioning(graph, gone.unit.rules.family, name, is_implied)
    if gone.is_local:
        files = tuple(file for file in files if file.path == gone.unit.file.path)
    for unit in map(graph.unit, files):
        for taken in unit.facts.imports:
            if taken.member == name and _import_dangles(graph, unit, taken, gone):
                yield Site(unit, taken.line, "import", None, "exact")
        for reference in unit.references_to(name) if is_implied else unit.written(name):
            is_named = reference.name == name or unit.rules.ignore_case
            if is_named and (certainty := _reference_dangles(graph, unit, reference, gone)):
                yield Site(unit, reference.line, reference.kind, unit.owner(reference), certainty)
    for file, reference in graph.models.naming_removed(gone):
        unit = graph.unit(file)
        # No proof: a query may define the name for itself, as an annotation does.
        if _reference_dangles(graph, unit, reference, gone):
            yield Site(unit, reference.line, reference.kind, unit.owner(reference), "likely")


def _imports_of_file(graph: Graph, old: Unit) -> Iterator[Site]:
    """Yield the imports that spell out the name of a removed file, such as a component."""
    name = old.file.path.rpartition("/")[2]
    for unit in map(graph.unit, mentioning(graph, old.rules.family, name)):
        for taken in unit.facts.imports:
            is_whole = taken.member in ("", Reference.DEFAULT)
            if (
                is_whole
                and f"/{taken.module}".endswith(f"/{name}")
                and not units_of(graph, unit, taken.module)
            ):
                yield Site(unit, taken.line, "import", None, "exact")


def _import_dangles(graph: Graph, unit: Unit, taken: Import, gone: Definition) -> bool:
    meanings = imported(graph, unit, taken)
    if any(not isinstance(meaning, Module) or meaning.units for meaning in meanings):
        return False
    return _held_it(graph, Module(taken.module, unit, units_of(graph, unit, taken.module)), gone)


def _reference_dangles(
    graph: Graph, unit: Unit, reference: Reference, gone: Definition
) -> Certainty | None:
    link, owner, name = link_of(graph, unit, reference), unit.owner(reference), reference.name
    if link.exact or (link.likely and not (reference.receiver and _are_namesakes(graph, link))):
        return None
    if not reference.receiver:
        return "exact" if _bare_name_meant(graph, unit, owner, name, gone) else None
    values = receivers(graph, unit, owner, reference.receiver)
    meanings = [member for value in values for member in members(graph, value, name)]
    if any(isinstance(meaning, Binding) for meaning in meanings):
        return None
    if link.likely and (meanings or not all(_held_it(graph, value, gone) for value in values)):
        return None
    if any(_held_it(graph, value, gone) for value in values):
        return "exact"
    rules = unit.rules
    is_unique = name not in rules.common_methods and not entries_named(graph, rules.family, name)
    is_call = reference.kind == "call" and gone.symbol.kind == "method"
    is_call |= unit.is_template and gone.symbol.kind in MEMBER_KINDS  # markup needs no brackets
    return "likely" if link.is_open and is_call and is_unique else None


def _are_namesakes(graph: Graph, link: Link) -> bool:
    """Return whether a link's guesses are all members of types that its receiver cannot be."""
    return link.is_open and not any(
        guess.symbol.extends or any(overrides(graph, guess, base) for base in link.through)
        for guess in link.likely
    )


def _bare_name_meant(
    graph: Graph, unit: Unit, owner: Definition | None, name: str, gone: Definition
) -> bool:
    if imports := unit.aliases.get(name):
        return any(_import_dangles(graph, unit, taken, gone) for taken in imports)
    if lookup(graph, unit, owner, name)[0]:
        return False
    if gone.is_local:
        return _is_same_file(unit, gone) and bool(
            owner and f"{owner.name}.".startswith(f"{gone.symbol.parent}.")
        )
    if gone.symbol.parent:
        return unit.rules.implicit_self and _held_it(graph, enclosing_type(graph, owner), gone)
    if unit.rules.scope == "project":
        return gone.symbol.namespace in visible_namespaces(unit, unit.namespace_at(owner))
    wildcards = (
        meaning for taken in unit.aliases.get("*", ()) for meaning in imported(graph, unit, taken)
    )
    return _is_same_file(unit, gone) or any(
        isinstance(meaning, Module) and _held_it(graph, meaning, gone) for meaning in wildcards
    )


def _is_same_file(unit: Unit, gone: Definition) -> bool:
    """Return whether a definition was in this file or, where a folder is one scope, its folder."""
    if unit.rules.scope == "folder":
        return unit.folder == gone.unit.folder
    return unit.file.path == gone.unit.file.path


def _held_it(graph: Graph, value: Value, gone: Definition) -> bool:
    if isinstance(value, Module):
        return _module_held_it(graph, value, gone)
    holder = value.type if isinstance(value, Instance | Bases) else value
    if not isinstance(holder, Definition):
        return False
    return any(
        isinstance(ancestor, Definition)
        and ancestor.symbol.name == last_part(gone.symbol.parent)
        and (ancestor.unit.rules.open_types or _is_same_file(ancestor.unit, gone))
        for ancestor in lineage(graph, holder)
    )


def _module_held_it(graph: Graph, module: Module, gone: Definition) -> bool:
    if module.importer.rules.scope == "project":
        return module.name == gone.full_name.rpartition(".")[0]
    if gone.symbol.parent:
        return False
    if module.units:
        return any(
            _is_same_file(unit, gone) or _passed_it_on(graph, unit, gone) for unit in module.units
        )
    return _names_its_file(graph, module.name, gone)


def _passed_it_on(graph: Graph, unit: Unit, gone: Definition) -> bool:
    """Return whether a file imports the name from the project, and not from a dependency."""
    imports = (*unit.aliases.get(gone.symbol.name, ()), *unit.aliases.get("*", ()))
    return any(
        units_of(graph, unit, taken.module) or _names_its_file(graph, taken.module, gone)
        for taken in imports
    )


def _names_its_file(graph: Graph, module: str, gone: Definition) -> bool:
    """Return whether a module that is not found was a definition's file, and is not a library."""
    if graph.index.file(gone.unit.file.path):
        return False
    if DOTTED_MODULE.fullmatch(module) and gone.unit.rules.separator == ".":
        return f"/{module.replace('.', '/')}/" in f"/{gone.unit.file.path.rpartition('.')[0]}/"
    return gone.unit.module_name in re.split(r"[/.:]", module)[-2:]  # the last may be a suffix
