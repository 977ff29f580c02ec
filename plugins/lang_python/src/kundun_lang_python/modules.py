"""Find the file that an import names."""

import posixpath
import sys
from pathlib import PurePosixPath

from kundun.api import File, Index
from kundun_contracts.imports import first_file, folders_above, join, nearest

ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def resolve(index: Index, file: File, module: str) -> list[File]:
    if module.startswith("."):
        path = _relative_path(file, module)
        return [] if path is None else _module_at(index, path)
    tail, folder = module.replace(".", "/"), posixpath.dirname(file.path)
    if found := _module_at(index, tail) or _module_at(index, f"src/{tail}"):
        # A script's own folder comes first on the path.
        is_script = not _is_package(index, folder)
        return (is_script and _module_at(index, f"{folder}/{tail}")) or found
    if module.partition(".")[0] in sys.stdlib_module_names:
        return []
    return nearest(file, index.derived((__name__, tail), lambda: _importable_as(index, tail)))


def _relative_path(file: File, module: str) -> str | None:
    """Return the path of a module such as `..shop.cart`, or None if it lies above the root."""
    name = module.lstrip(".")
    dots = len(module) - len(name)
    folders = list(folders_above(posixpath.dirname(file.path)))
    return join(folders[dots - 1], name.replace(".", "/")) if dots <= len(folders) else None


def _module_at(index: Index, path: str) -> list[File]:
    paths = ((path + ending).lstrip("/") for ending in ENDINGS)
    return index.derived((_module_at, path), lambda: first_file(index, *paths))


def _is_package(index: Index, folder: str) -> bool:
    return any(file.path.startswith(f"{folder}/") for file in _module_at(index, folder))


def _importable_as(index: Index, tail: str) -> list[File]:
    """Return the modules of a name. Any folder that is no package may be on the path."""
    by_name = index.derived(__name__, lambda: _by_module_name(index))
    ids = by_name.get(tail.rpartition("/")[2], ())
    return [
        file
        for file in filter(None, map(index.file_by_id, ids))
        if (path := _module_path(file.path)).endswith(f"/{tail}")
        and not _is_package(index, path.removesuffix(f"/{tail}"))
    ]


def _by_module_name(index: Index) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for file_id, path in index.paths(language="python").items():
        found.setdefault(_module_path(path).rpartition("/")[2], []).append(file_id)
    return found


def _module_path(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__")


def module_places(index: Index, file: File, module: str) -> list[str]:
    """Return a module's path, if it is relative or in a package that the file surely sees."""
    if module.startswith("."):
        path = _relative_path(file, module)
        return [] if path is None else [path or "."]
    top, folders = module.partition(".")[0], PurePosixPath(file.path).parents
    for source in resolve(index, file, top):
        root = PurePosixPath(_module_path(source.path)).parent
        is_seen = root in folders or (root.name == "src" and root.parent in folders)
        is_package = source.path.endswith("__init__.py") and "__path__" not in index.text(source)
        if is_seen and source != file and (is_package or module == top):
            return [str(root / module.replace(".", "/"))]
    return []
