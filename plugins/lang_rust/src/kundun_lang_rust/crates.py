"""The project's own crates, as their `Cargo.toml` names them."""

from collections.abc import Iterator, Mapping
from typing import Any

from kundun.api import File, Index
from kundun_contracts.imports import beside, files_above, first_file

Table = Mapping[str, Any]

DEPENDENCY_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")


def library_root(index: Index, file: File, crate: str) -> File | None:
    """Return the root of the project's library that a file knows by this name."""
    libraries = index.derived(__name__, lambda: _libraries(index))
    for manifest in files_above(index, file, "Cargo.toml"):
        for name, package in _renamed(_read(index, manifest)):
            if _as_crate(name) == crate:
                return libraries.get(_as_crate(package))
    return libraries.get(crate)


def _libraries(index: Index) -> dict[str, File]:
    """Return each library's root, by its own name and by its package's."""
    roots: dict[str, File] = {}
    for manifest in index.files_ending("Cargo.toml"):
        values = _read(index, manifest)
        package, library = _table(values, "package"), _table(values, "lib")
        paths = [str(library["path"])] if "path" in library else ["src/lib.rs", "lib.rs"]
        for root in first_file(index, *(beside(manifest, path) for path in paths)):
            for name in filter(None, (library.get("name"), package.get("name"))):
                roots.setdefault(_as_crate(name), root)
    return roots


def _renamed(values: Table) -> Iterator[tuple[str, str]]:
    """Yield each dependency `name = { package = "real" }`, with its real name."""
    targets = _table(values, "target")
    for holder in (values, _table(values, "workspace"), *(_table(targets, key) for key in targets)):
        for group in DEPENDENCY_GROUPS:
            dependencies = _table(holder, group)
            for name in dependencies:
                if package := _table(dependencies, name).get("package"):
                    yield name, package


def _read(index: Index, manifest: File) -> Table:
    """Return a manifest's values. A half-typed one has none."""
    import tomllib  # only a project with Rust needs it

    def load() -> Table:
        try:
            return tomllib.loads(index.text(manifest))
        except (tomllib.TOMLDecodeError, RecursionError):
            return {}

    return index.derived((_read, manifest.id), load)


def _table(values: Table, key: str) -> Table:
    return table if isinstance(table := values.get(key), dict) else {}


def _as_crate(name: object) -> str:
    return str(name).replace("-", "_")
