"""Which packages each folder of a project depends on, for the rules of a framework."""

import json
from collections.abc import Mapping
from pathlib import PurePosixPath

from kundun.api import Index

MANIFESTS = ("package.json", "composer.json")
SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "require", "require-dev")


def folders_using(index: Index, packages: tuple[str, ...]) -> dict[str, bool]:
    """Return, for each folder with a manifest, whether that names one of these packages."""

    def load() -> dict[str, bool]:
        by_folder = _dependencies(index)
        return {folder: not named.isdisjoint(packages) for folder, named in by_folder.items()}

    return index.derived((__name__, packages), load)


def may_use(folders: Mapping[str, bool], path: str) -> bool:
    """Return whether a manifest above a file says so, or there is none that could."""
    above = [folders[name] for name in map(str, PurePosixPath(path).parents) if name in folders]
    return any(above) or not above


def _dependencies(index: Index) -> dict[str, set[str]]:
    by_folder: dict[str, set[str]] = {}
    for file in (file for manifest in MANIFESTS for file in index.files_ending(manifest)):
        try:
            manifest = json.loads(index.text(file))
            named = {name for section in SECTIONS for name in manifest.get(section) or ()}
        except (ValueError, AttributeError, TypeError, RecursionError):
            continue  # half typed, so it says nothing
        by_folder.setdefault(str(PurePosixPath(file.path).parent), set()).update(named)
    return by_folder
