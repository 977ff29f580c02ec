"""Resolve a name at the top level of a file, through its imports, folder and namespaces."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kundun.api import TYPE_KINDS, Import, Reference
from kundun_graph.resolution.graph import MAX_CANDIDATES, Graph, cached, entries_named, units_of
from kundun_graph.resolution.units import Definition, Unit, joined, last_part, outward
from kundun_graph.resolution.values import Binding, Meaning, Module, only_definitions


def spellings(graph: Graph, unit: Unit, name: str) -> Iterable[str]:
    """Return a name as it is written and then, where case is ignored, as definitions write it."""
    if not unit.rules.ignore_case:
        return (name,)
    return dict.fromkeys(
        [name, *(row.name for row in entries_named(graph, unit.rules.family, name))]
    )


@cached
def top_level(graph: Graph, unit: Unit, namespace: str, name: str) -> tuple[Meaning, ...]:
    """Return what a name means at a file's top level, or nothing if the project lacks it."""
    if unit.rules.scope == "project":
        return _imported_as(graph, unit, name) or _in_namespaces(graph, unit, namespace, name)
    if found := offered_by(graph, unit, name):
        return found
    if unit.rules.scope == "folder":
        rows = entries_named(graph, unit.rules.family, name)
        beside = (row for row in rows if row.path.rpartition("/")[0] == unit.folder)
        own = graph.load(row for row in beside if row.name == name and not row.parent)
        return tuple(own) or _package_named(graph, unit, name)
    if unit.rules.bare_modules and (units := units_of(graph, unit, name)):
        return (Module(name, unit, units),)
    return ()


def _package_named(graph: Graph, unit: Unit, name: str) -> tuple[Module, ...]:
    """Return the imported folder whose files declare this name, where its path suggests another."""
    unused = (taken for taken in unit.links.imports if taken.alias.lower() not in unit.references)
    return tuple(
        Module(taken.module, unit, units)
        for taken in unused
        if (units := units_of(graph, unit, taken.module)) and units[0].links.namespace == name
    )


@cached
def offered_by(graph: Graph, unit: Unit, name: str) -> tuple[Meaning, ...]:
    """Return what a file defines or imports under a name."""
    if found := (*unit.by_name.get(name, ()), *_imported_as(graph, unit, name)):
        return found
    for taken in reversed(unit.aliases.get("*", ())):
        for module in imported(graph, unit, taken):
            if not isinstance(module, Module):
                continue
            if found := _exported(graph, module, name) or _in_definition(graph, module, name):
                return found
    return ()


def _imported_as(graph: Graph, unit: Unit, name: str) -> tuple[Meaning, ...]:
    found = (
        meaning for taken in unit.aliases.get(name, ()) for meaning in imported(graph, unit, taken)
    )
    return tuple(dict.fromkeys(found))


@cached
def imported(graph: Graph, unit: Unit, taken: Import) -> tuple[Meaning, ...]:
    """Return what an import names. For all of a module's names, that is the module."""
    module = Module(
        taken.module.removeprefix(Reference.ROOT), unit, units_of(graph, unit, taken.module)
    )
    if taken.member not in ("", "*"):
        return in_module(graph, module, taken.member)
    if unit.rules.scope == "project" and not module.units:
        space, _, name = taken.module.rpartition(".")
        return in_module(graph, Module(space, unit), name)
    return (module,)


@cached
def in_module(graph: Graph, module: Module, name: str) -> tuple[Meaning, ...]:
    """Return a member or a submodule. What the project does not hold is a module with no units."""
    importer, separator = module.importer, module.importer.rules.separator
    if importer.rules.scope == "project":
        found = _in_namespace(graph, importer, module.name, name)
        return found or (Module(joined(module.name, name), importer),)
    if exported := _exported(graph, module, name):
        return exported
    if separator:
        if inner := _in_definition(graph, module, name):
            return inner
        path = (
            module.name + name
            if module.name.endswith(separator)
            else f"{module.name}{separator}{name}"
        )
        return (Module(path, importer, units_of(graph, importer, path)),)
    if name == Reference.DEFAULT:
        return (module,)
    wholes = [unit for unit in module.units if Reference.DEFAULT in unit.links.bindings]
    return tuple(
        Binding(f"{whole}.{name}", unit)
        for unit in wholes
        for whole in unit.links.bindings[Reference.DEFAULT].split("|")
    ) or (Module(joined(module.name, name), importer),)


def _in_definition(graph: Graph, module: Module, name: str) -> tuple[Definition, ...]:
    """Look a name up in a module that is a definition, such as an inline module or an enum."""
    importer = module.importer
    if module.units or not importer.rules.bare_modules:
        return ()
    outer, _, last = module.name.rpartition(importer.rules.separator)
    if outer:
        holders = in_module(graph, Module(outer, importer, units_of(graph, importer, outer)), last)
    else:
        holders = offered_by(graph, importer, last)
    inside = (
        holder.unit.by_name.get(f"{holder.name}.{name}", ()) for holder in only_definitions(holders)
    )
    return tuple(member for members in inside for member in members)


def _exported(graph: Graph, module: Module, name: str) -> tuple[Meaning, ...]:
    if module.importer.rules.scope == "folder":
        return tuple(
            definition for unit in module.units for definition in unit.by_name.get(name, ())
        )
    found: list[Meaning] = []
    for unit in module.units:
        if name not in unit.by_name and name in unit.links.bindings:
            found.append(Binding(unit.links.bindings[name], unit))
        else:
            found += offered_by(graph, unit, name)
    return tuple(found)


@cached
def implicitly_imported(graph: Graph, unit: Unit, name: str) -> tuple[Definition, ...]:
    """Return the only definition of a name that a framework or a build's settings may import."""
    rules = unit.rules
    places = [f.auto_imports for f in graph.frameworks.of_family(rules.family) if f.auto_imports]
    takes_types = rules.scope == "project" and rules.implicit_self
    if name in unit.aliases or not (places or takes_types):
        return ()
    found = graph.load(
        row
        for row in entries_named(graph, rules.family, name)
        if row.name == name and not row.parent
        if (takes_types and row.kind in TYPE_KINDS)
        or any(re.search(place, row.path) for place in places)
    )
    visible = tuple(definition for definition in found if not definition.symbol.is_file_local)
    return visible if len({definition.key for definition in visible}) == 1 else ()


@cached
def extensions_named(graph: Graph, unit: Unit, name: str) -> tuple[Definition, ...]:
    """Return the members of a name that are written as extensions of another type."""
    rows = entries_named(graph, unit.rules.family, name) if unit.rules.open_types else ()
    own = [row for row in rows if row.name == name and row.parent]
    methods = [row for row in own if row.kind == "method"] or own
    return tuple(member for member in graph.load(methods[:MAX_CANDIDATES]) if member.symbol.extends)


def visible_namespaces(unit: Unit, namespace: str) -> Iterator[str]:
    yield from outward(namespace)
    yield from (taken.module for taken in unit.aliases.get("*", ()))
    yield ""


def _in_namespaces(graph: Graph, unit: Unit, namespace: str, name: str) -> tuple[Meaning, ...]:
    for spelling in spellings(graph, unit, name):
        for space in visible_namespaces(unit, namespace):
            found = _in_namespace(graph, unit, space, spelling)
            # Where case is ignored, `config()` is still not the class `Config`.
            if found and (spelling[0] == name[0] or not found[0].is_type):
                return found
    return ()


def _in_namespace(graph: Graph, unit: Unit, space: str, name: str) -> tuple[Definition, ...]:
    for spelling in spellings(graph, unit, name):
        found = _fully_named(graph, unit.rules.family, space, spelling)
        if visible := tuple(match for match in found if is_visible(graph, unit, match)):
            return nearest(graph, unit, visible)
    return ()


@cached
def _fully_named(graph: Graph, family: str, space: str, name: str) -> tuple[Definition, ...]:
    parents, full_name = ("", last_part(space)), joined(space, name)
    rows = entries_named(graph, family, name)
    found = graph.load(row for row in rows if last_part(row.parent) in parents)
    return tuple(definition for definition in found if definition.full_name == full_name)


def is_visible(graph: Graph, unit: Unit, definition: Definition) -> bool:
    is_own = not definition.symbol.is_file_local or definition.unit is unit
    return is_own or definition.unit in _loaded_by(graph, unit)


@cached
def _loaded_by(graph: Graph, unit: Unit) -> tuple[Unit, ...]:
    includes = unit.aliases.get("", ())
    return tuple(source for taken in includes for source in units_of(graph, unit, taken.module))


def nearest(graph: Graph, unit: Unit, found: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """Choose among namesakes: the file's own, else those of the files that it loads."""
    if len({definition.unit for definition in found if definition.symbol.has_body}) < 2:
        return found
    if unit.rules.overloads and len({match.symbol.parameters for match in found}) > 1:
        return found  # the arguments choose
    for near in ({unit}, set(_loaded_by(graph, unit))):
        if any(definition.unit in near and definition.symbol.has_body for definition in found):
            return tuple(
                definition
                for definition in found
                if definition.unit in near or not definition.symbol.has_body
            )
    return found
