"""Find the file that a module's path names."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from kundun.api import File, Index
from kundun_contracts.imports import beside
from kundun_lang_rust.crates import library_root

CRATE_ROOTS = ("lib.rs", "main.rs")
TARGET_FOLDERS = ("benches", "bin", "examples", "tests")  # each file in them is a crate
STANDARD_CRATES = ("alloc", "core", "std")
PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]+)"\)?\][^;{]{0,200}?\bmod\s+(\w+)\s*;')


def resolve(index: Index, file: File, module: str) -> list[File]:
    head, *rest = module.split("::")
    found = _start(index, file, head)
    for name in rest:
        if found:
            found = _parent(index, found) if name == "super" else _child(index, found, name)
    return [found] if found else []


def module_places(index: Index, file: File, module: str) -> list[str]:
    """Only a module that is found is sure: a missing one may be inline, or an enum."""
    found = resolve(index, file, module) if module.startswith("crate::") else []
    return [source.path for source in found]


def _start(index: Index, file: File, head: str) -> File | None:
    if head == "self":
        return file
    if head == "super":
        return _parent(index, file)
    if head == "crate":
        seen = {file}  # `#[path]` can make a loop
        while (parent := _parent(index, file)) and parent not in seen:
            seen.add(file := parent)
        return file
    if head in STANDARD_CRATES or not head.islower():
        return None
    return _child(index, file, head) or library_root(index, file, head)


def is_crate_root(path: PurePosixPath) -> bool:
    in_targets = path.parent.name in TARGET_FOLDERS and path.name != "mod.rs"
    is_module = path.parent.name != "bin" and "src" in path.parts
    return path.name in (*CRATE_ROOTS, "build.rs") or (in_targets and not is_module)


def _child(index: Index, file: File, name: str) -> File | None:
    if placed := _placed_modules(index, file).get(name):
        return index.file(placed)
    path = PurePosixPath(file.path)
    has_children_beside = path.name == "mod.rs" or is_crate_root(path) or _placing(index, file)
    folder = path.parent if has_children_beside else path.with_suffix("")
    return index.file(str(folder / f"{name}.rs")) or index.file(str(folder / name / "mod.rs"))


def _placed_modules(index: Index, file: File) -> dict[str, str]:
    """Return the paths that `#[path]` gives a file's modules. Of several, the first counts."""

    def load() -> dict[str, str]:
        found = PATH_ATTRIBUTE.findall(index.text(file))
        return {name: beside(file, path) for path, name in reversed(found)}

    return index.derived((__name__, file.id), load)


def _placing(index: Index, file: File) -> File | None:
    """Return the module in a folder above that names a file with `#[path]`."""
    paths = (path for folder in PurePosixPath(file.path).parents for path in _holders(folder))
    holders = filter(None, map(index.file, paths))
    placing = (holder for holder in holders if file.path in _placed_modules(index, holder).values())
    return next(placing, None)


def _parent(index: Index, file: File) -> File | None:
    if (placing := _placing(index, file)) and placing != file:
        return placing
    path = PurePosixPath(file.path)
    if is_crate_root(path) or file.path == "mod.rs":
        return None
    module = path.parent if path.name == "mod.rs" else path.with_suffix("")
    holders = [
        holder for holder in map(index.file, _holders(module.parent)) if holder and holder != file
    ]
    # A library and a program may share a folder, and only one of them declares the module.
    declaring = (holder for holder in holders if _declares(index, holder, module.name))
    return next(declaring, holders[0] if holders else None)


def _holders(folder: PurePosixPath) -> Iterator[str]:
    """Yield the files that may be the module whose children lie in a folder."""
    yield from (str(folder / name) for name in ("mod.rs", *CRATE_ROOTS))
    yield f"{folder}.rs"


def _declares(index: Index, file: File, module: str) -> bool:
    return any(taken.module == f"self::{module}" for taken in index.facts(file).imports)
