"""Imports of a module, or of a name in it, that the project should have and does not."""

import glob
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from kundun.api import Breakage, File, Import, Reference, decode, did_you_mean, read_regular
from kundun_changes.dangling import Removal
from kundun_changes.doubts import (
    build_makes_types,
    has_unread_part,
    is_guarded,
    is_patched,
    may_define,
)
from kundun_changes.new_code import NewCode
from kundun_changes.precedents import Precedents
from kundun_graph.resolution.graph import Graph, entries_named, mentioning, units_of
from kundun_graph.resolution.links import definitions_in
from kundun_graph.resolution.names import imported, in_module
from kundun_graph.resolution.units import Unit, last_part
from kundun_graph.resolution.values import Module

IGNORE_FILE_BYTES = 1_000_000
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
        places = _places(graph, unit, unit.file, one.module)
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
    now, earlier = (_places(graph, unit, file, taken.module) for file in (unit.file, before))
    return now != earlier and not _are_empty(graph, before, earlier)


def imports_left_behind(graph: Graph, removed: Sequence[Removal]) -> Iterator[Breakage]:
    """Judge the imports of a file that is gone, and of the names that one no longer passes on."""
    for change, old, _ in removed:
        file, family = graph.index.file(change.old_path), old.rules.family
        if file is None:
            stem = posixpath.splitext(change.old_path)[0]
            for unit in map(graph.unit, mentioning(graph, family, old.module_name)):
                for taken in unit.facts.imports:
                    places = _places(graph, unit, unit.file, taken.module)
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
    module, name = Module(taken.module, unit, units_of(graph, unit, taken.module)), taken.member
    is_named = name not in ("", "*", Reference.DEFAULT)
    if not module.units and _are_empty(
        graph, unit.file, _places(graph, unit, unit.file, module.name)
    ):
        message = f"imports `{module.name}`, which does not exist. {_nearest_module(graph, module)}"
    elif is_named and module_lacks(graph, module, name):
        offer = did_you_mean(name, names_in(graph, module.units))
        message = f"imports `{name}`, which `{module.name}` does not have. {offer}"
    elif is_named and not module.units and (known := _namespace_without(graph, unit, taken)):
        offer = did_you_mean(name, known)
        message = f"imports `{name}`, which `{module.name}` does not have. {offer}"
    else:
        return
    if not _is_optional(graph, unit, taken):
        path, line = unit.file.path, taken.line
        yield Breakage(kind="broken_import", relative_path=path, line=line, message=message.strip())


def _is_optional(graph: Graph, unit: Unit, taken: Import) -> bool:
    """Return whether an import may stand in a `try`, or under a condition."""
    lines = graph.index.lines(unit.file)[: taken.line]
    start = next((line for line in reversed(lines) if line[:1].strip()), "")
    is_nested = re.match(r"(?:try|if|else|elif|except|begin)\b", start)
    is_in_function = lines[-1][:1].isspace() and unit.owner_at(taken.line)
    is_tried = is_in_function and any(re.match(r"\s*(?:try|begin)\b", line) for line in lines[-4:])
    return bool(is_nested or is_tried or (is_in_function and is_guarded(graph, unit, taken.line)))


def _places(graph: Graph, unit: Unit, file: File, module: str) -> list[str]:
    places = unit.rules.proofs.module_places(graph.index, file, module)
    return list(map(posixpath.normpath, places))


def _are_empty(graph: Graph, importer: File, places: Sequence[str]) -> bool:
    """Return whether nothing is in any of some places, and no build will put anything there."""
    root, ending = graph.root, posixpath.splitext(importer.path)[1]
    return bool(places) and not any(
        place.startswith(("..", "/"))
        or (root / place).exists()
        or any((root / place).parent.glob(f"{glob.escape(posixpath.basename(place))}.*"))
        or _is_ignored(root, f"{place}{ending}")
        or _is_ignored(root, f"{place}/")
        or _is_ignored(root, place)
        or _is_in_submodule(root, place)
        for place in places
    )


def _is_in_submodule(root: Path, path: str) -> bool:
    """One that is not checked out has no files."""
    with suppress(OSError, ValueError):
        listing = decode(read_regular(root / ".gitmodules", IGNORE_FILE_BYTES)[0])
        folders = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", listing)
        return any(path.startswith(f"{folder}/") for folder in folders)
    return False


def _is_ignored(root: Path, path: str) -> bool:
    from pathspec import GitIgnoreSpec

    for folder in PurePosixPath(path).parents:
        with suppress(OSError, ValueError):
            rules = decode(read_regular(root / folder / ".gitignore", IGNORE_FILE_BYTES)[0])
            if GitIgnoreSpec.from_lines(rules.split("\n")).match_file(
                path.removeprefix(f"{folder}/")
            ):
                return True
    return False


def _nearest_module(graph: Graph, module: Module) -> str:
    """Offer the file of that name elsewhere, or else a like one where it was looked for."""
    unit = module.importer
    folder, name = posixpath.split(_places(graph, unit, unit.file, module.name)[0])
    stems = {path: posixpath.splitext(path)[0] for path in graph.index.paths().values()}
    same = [path for path, stem in stems.items() if posixpath.basename(stem) == name]
    if len(same) == 1:
        return f"Did you mean `{same[0]}`?"
    start = f"{folder}/" if folder else ""
    below = (stem.removeprefix(start) for stem in stems.values() if stem.startswith(start))
    return did_you_mean(name, {stem.partition("/")[0] for stem in below})


def module_lacks(graph: Graph, module: Module, name: str) -> bool:
    """Return whether a module is surely the project's, and surely has nothing of a name."""
    importer = module.importer
    if not module.units or importer.rules.scope == "project":
        return False
    meanings = in_module(graph, module, name)
    if definitions_in(graph, meanings) or any(isinstance(m, Module) and m.units for m in meanings):
        return False
    if not (places := _places(graph, importer, importer.file, module.name)):
        return False
    inside = [f"{place}/{name}" for place in places]
    is_submodule = importer.rules.separator and not _are_empty(graph, importer.file, inside)
    first = module.units[0]
    # A package's tests may add to it, as Go's `export_test.go` does.
    rows = entries_named(graph, first.rules.family, name) if first.rules.scope == "folder" else ()
    if any(found.unit.folder == first.folder and found.name == name for found in graph.load(rows)):
        return False
    if is_submodule or has_unread_part(graph, first) or is_patched(graph, first, first.module_name):
        return False
    return all(_surely_lacks(graph, unit, name, set()) for unit in module.units)


def _surely_lacks(graph: Graph, unit: Unit, name: str, seen: set[Unit]) -> bool:
    if unit in seen:
        return True
    seen.add(unit)
    if name in unit.aliases or name in unit.facts.bindings or may_define(graph, unit, name):
        return False
    if re.search(unit.rules.proofs.makes_names, graph.index.text(unit.file)):
        return False
    sources = [units_of(graph, unit, taken.module) for taken in unit.aliases.get("*", ())]
    return all(sources) and all(
        _surely_lacks(graph, source, name, seen) for units in sources for source in units
    )


def names_in(graph: Graph, units: Sequence[Unit]) -> list[str]:
    """Return the names that some files define, and those that they pass on as a whole."""
    wildcards = ((unit, taken) for unit in units for taken in unit.aliases.get("*", ()))
    sources = [
        source for unit, taken in wildcards for source in units_of(graph, unit, taken.module)
    ]
    definitions = (definition for unit in (*units, *sources) for definition in unit.definitions)
    return [definition.name for definition in definitions if not definition.symbol.parent]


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
