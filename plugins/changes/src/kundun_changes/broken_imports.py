"""Imports of a module, or of a name in it, that the project should have and does not."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from kundun.api import Breakage, File, Import, Reference, did_you_mean
from kundun_changes.doubts import (
    build_makes_types,
    is_guarded,
)
from kundun_changes.modules import are_empty, module_lacks, names_in, places_of
from kundun_changes.new_code import NewCode
from kundun_changes.precedents import Precedents
from kundun_changes.removals import Removal
from kundun_graph.resolution.graph import Graph, entries_named, mentioning, units_of
from kundun_graph.resolution.links import definitions_in
from kundun_graph.resolution.names import imported
from kundun_graph.resolution.units import Unit, last_part
from kundun_graph.resolution.values import Module

MAX_NEIGHBOURS = 50


def new_broken_imports(graph: Graph, code: NewCode, precedents: Precedents) -> Iterator[Breakage]:
    """Judge the imports that a file has gained or, if it has moved, all that worked before."""
    unit, old = code.unit, code.old
    before = {(taken.module, taken.member) for taken in old.facts.imports} if old else set()
    place = unit.file._replace(path=code.change.old_path)
    for taken in unit.facts.imports:
        if (taken.module, taken.member) not in before:
            faults = list(_fault(graph, unit, taken)) if taken.line in code.lines else []
            if faults and not _may_be_made(graph, precedents, unit, taken):
                yield from faults
        elif place != unit.file and _has_lost_its_module(graph, unit, place, taken):
            yield from _fault(graph, unit, taken)


def _may_be_made(graph: Graph, precedents: Precedents, home: Unit, taken: Import) -> bool:
    """Return whether builds make such modules, or an older import asks for the same thing."""
    is_found = bool(units_of(graph, home, taken.module))
    if not is_found and re.search(home.rules.proofs.generated_modules, taken.module):
        return True

    def wanted(unit: Unit, one: Import) -> tuple[object, str]:
        places = places_of(graph, unit, unit.file, one.module)
        return places or one.module, one.member if is_found or not places else ""

    words = re.findall(r"\w+", taken.module)
    ids = graph.files.holding(taken.member if is_found or not words else words[-1])
    sought = wanted(home, taken)
    return any(
        precedents.is_old(unit, other.line) and wanted(unit, other) == sought
        for unit in graph.units_near(home, graph.files.handwritten(ids))
        if unit.rules is home.rules
        for other in unit.facts.imports
    )


def _has_lost_its_module(graph: Graph, unit: Unit, before: File, taken: Import) -> bool:
    now, earlier = (places_of(graph, unit, file, taken.module) for file in (unit.file, before))
    return now != earlier and not are_empty(graph, before, earlier)


def imports_left_behind(graph: Graph, removed: Sequence[Removal]) -> Iterator[Breakage]:
    """Judge the imports of a file that is gone, and of the names that one no longer passes on."""
    for change, old, _ in removed:
        file, family = graph.index.file(change.old_path), old.rules.family
        if file is None:
            stem = posixpath.splitext(change.old_path)[0]
            for unit in map(graph.unit, mentioning(graph, family, old.module_name)):
                for taken in unit.facts.imports:
                    places = places_of(graph, unit, unit.file, taken.module)
                    if not {stem, old.folder, change.old_path}.isdisjoint(places):
                        yield from _fault(graph, unit, taken)
        elif old.rules.scope == "file":
            yield from _imports_of_lost_names(graph, old, graph.unit(file))


def _imports_of_lost_names(graph: Graph, old: Unit, now: Unit) -> Iterator[Breakage]:
    lost = {*old.aliases, *old.facts.bindings} - {*now.aliases, *now.facts.bindings}
    for name in sorted(filter(str.isidentifier, lost)):
        ids = graph.index.ids_mentioning([name]) & graph.files.holding(now.module_name)
        for unit in map(graph.unit, graph.files.handwritten(ids)):
            for taken in unit.facts.imports:
                if taken.member == name and now in units_of(graph, unit, taken.module):
                    yield from _fault(graph, unit, taken)


def _fault(graph: Graph, unit: Unit, taken: Import) -> Iterator[Breakage]:
    if (message := _why_it_fails(graph, unit, taken)) and not _is_optional(graph, unit, taken):
        path, line = unit.file.path, taken.line
        yield Breakage(kind="broken_import", relative_path=path, line=line, message=message.strip())


def _why_it_fails(graph: Graph, unit: Unit, taken: Import) -> str | None:
    module, name = Module(taken.module, unit, units_of(graph, unit, taken.module)), taken.member
    places = [] if module.units else places_of(graph, unit, unit.file, module.name)
    if are_empty(graph, unit.file, places):
        return f"imports `{module.name}`, which does not exist. {_nearest_module(graph, places[0])}"
    if name in ("", "*", Reference.DEFAULT):
        return None
    if module_lacks(graph, module, name):
        known = names_in(graph, module.units)
    elif module.units or not (known := _namespace_without(graph, unit, taken)):
        return None
    return f"imports `{name}`, which `{module.name}` does not have. {did_you_mean(name, known)}"


def _is_optional(graph: Graph, unit: Unit, taken: Import) -> bool:
    """Return whether an import may stand in a `try`, or under a condition."""
    lines = graph.index.lines(unit.file)[: taken.line]
    start = next((line for line in reversed(lines) if line[:1].strip()), "")
    is_nested = re.match(r"(?:try|if|else|elif|except|begin)\b", start)
    is_in_function = lines[-1][:1].isspace() and unit.owner_at(taken.line)
    is_tried = is_in_function and any(re.match(r"\s*(?:try|begin)\b", line) for line in lines[-4:])
    return bool(is_nested or is_tried or (is_in_function and is_guarded(graph, unit, taken.line)))


def _nearest_module(graph: Graph, place: str) -> str:
    """Offer the file of that name elsewhere, or else a like one where it was looked for."""
    folder, name = posixpath.split(place)
    stems = {path: posixpath.splitext(path)[0] for path in graph.index.paths().values()}
    same = [path for path, stem in stems.items() if posixpath.basename(stem) == name]
    if len(same) == 1:
        return f"Did you mean `{same[0]}`?"
    start = f"{folder}/" if folder else ""
    below = (stem.removeprefix(start) for stem in stems.values() if stem.startswith(start))
    return did_you_mean(name, {stem.partition("/")[0] for stem in below})


def _namespace_without(graph: Graph, unit: Unit, taken: Import) -> list[str]:
    """Return the names in a namespace of the project's own that surely lacks an imported one."""
    name, rules = taken.member, unit.rules
    if rules.scope != "project" or re.fullmatch(rules.proofs.generated_types, name):
        return []
    is_own = taken.module.partition(".")[0] == unit.facts.namespace.partition(".")[0]
    if not is_own or definitions_in(graph, imported(graph, unit, taken)):
        return []
    # Where imports are only aliases, an unused one is harmless, and one may name a namespace.
    is_folder = graph.files.matching(f"/{re.escape(name)}/")
    if is_folder or not (rules.proofs.is_compiled or unit.references_to(taken.alias)):
        return []
    if _may_be_declared(graph, unit, taken) or build_makes_types(graph):
        return []
    folder = graph.files.matching(rf"(?:^|/){re.escape(last_part(taken.module))}/[^/]+$")
    neighbours = map(graph.unit, graph.files.handwritten(folder)[:MAX_NEIGHBOURS])
    inside = tuple(other for other in neighbours if other.facts.namespace == taken.module)
    return names_in(graph, inside)


def _may_be_declared(graph: Graph, unit: Unit, taken: Import) -> bool:
    """A file that was misread holds the name, and so does a schema that a build makes types of."""
    name, family = taken.member, unit.rules.family
    is_elsewhere = bool(entries_named(graph, family, name))
    for file in filter(None, map(graph.files.by_id, graph.files.holding(name) - {unit.file.id})):
        if re.search(rf"\b{re.escape(name)}\b", graph.index.text(file)):
            is_code = graph.rules(file.language).family == family
            if not is_elsewhere or (is_code and graph.unit(file).facts.namespace == taken.module):
                return True
    return False
