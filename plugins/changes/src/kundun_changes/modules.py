"""Whether a module of the project, or a name in one, is surely missing."""

import glob
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from kundun.api import File, decode, read_regular
from kundun_changes.doubts import (
    has_unread_part,
    is_patched,
    may_define,
)
from kundun_graph.resolution.graph import Graph, entries_named, units_of
from kundun_graph.resolution.links import definitions_in
from kundun_graph.resolution.names import in_module
from kundun_graph.resolution.units import Unit
from kundun_graph.resolution.values import Module

IGNORE_FILE_BYTES = 1_000_000


def places_of(graph: Graph, unit: Unit, file: File, module: str) -> list[str]:
    """Return where a module must be, if it is surely the project's, when a file imports it."""
    places = unit.rules.proofs.module_places(graph.index, file, module)
    return list(map(posixpath.normpath, places))


def are_empty(graph: Graph, importer: File, places: Sequence[str]) -> bool:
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


def module_lacks(graph: Graph, module: Module, name: str) -> bool:
    """Return whether a module is surely the project's, and surely has nothing of a name."""
    importer = module.importer
    if not module.units or importer.rules.scope == "project":
        return False
    meanings = in_module(graph, module, name)
    if definitions_in(graph, meanings) or any(isinstance(m, Module) and m.units for m in meanings):
        return False
    if not (places := places_of(graph, importer, importer.file, module.name)):
        return False
    inside = [f"{place}/{name}" for place in places]
    is_submodule = importer.rules.separator and not are_empty(graph, importer.file, inside)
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
