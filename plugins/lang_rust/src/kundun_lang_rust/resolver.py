"""How Rust's module paths map to files, and what else the call graph must know of Rust."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import attrs

from kundun.api import File, Index, Location, Reference, Resolver
from kundun_lang_rust.proofs import PROOFS

CRATE_ROOTS = ("lib.rs", "main.rs")
TARGET_FOLDERS = ("benches", "bin", "examples", "tests")  # each file in them is a crate
STANDARD_CRATES = ("alloc", "core", "std")
CRATE_NAME = re.compile(r'^\[(?:package|lib)\]\s*\n(?:(?!\[).*\n)*?name\s*=\s*"([\w-]+)"', re.M)
# `name = { package = "real" }`, `name.package = "real"`, or a table of its own
RENAMED = re.compile(
    r"""(?:^([\w-]+)(?:\s*=\s*\{[^}]*?\b|\.)|dependencies\.([\w-]+)\][^\[]*?^)"""
    r'package\s*=\s*"([\w-]+)"',
    re.M,
)
PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]+)"\)?\][^;{]{0,200}?\bmod\s+(\w+)\s*;')
ITEM_METHODS = "find first get get_mut last last_mut max_by_key min_by_key next pop remove"
CALLBACK_METHODS = """
    all any filter filter_map find find_map flat_map for_each map max_by_key min_by_key position
    retain sort_by sort_by_key
"""
COLLECTION_METHODS = (
    "chain collect drain filter into_iter iter iter_mut rev skip take values values_mut"
)
LIBRARY_METHODS = """
    all and_then any append as_bytes as_mut as_ptr as_ref as_slice as_str borrow bytes chars clear
    clone cmp collect contains contains_key count default drain drop end entry enumerate eq expect
    extend filter find first flush fmt fold from get get_mut hash insert into into_iter is_empty
    is_err is_none is_ok is_some iter iter_mut join keys last len lock map map_err max min new next
    ok parse peek pop push push_str read recv remove replace rev send set skip sort split start
    starts_with sum swap take to_owned to_string to_vec trim unwrap unwrap_or values write zip
"""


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
    return _child(index, file, head) or _library(index, _real_name(index, file, head))


def _is_crate_root(path: PurePosixPath) -> bool:
    in_targets = path.parent.name in TARGET_FOLDERS and path.name != "mod.rs"
    is_module = path.parent.name != "bin" and "src" in path.parts
    return path.name in (*CRATE_ROOTS, "build.rs") or (in_targets and not is_module)


def _first(index: Index, *paths: PurePosixPath) -> File | None:
    return next(filter(None, (index.file(str(path)) for path in paths)), None)


def _child(index: Index, file: File, name: str) -> File | None:
    if placed := _placed_modules(index, file).get(name):
        return index.file(placed)
    path = PurePosixPath(file.path)
    is_placed = _placing(index, file) is not None  # its modules lie beside it
    folder = (
        path.parent
        if is_placed or path.name == "mod.rs" or _is_crate_root(path)
        else path.with_suffix("")
    )
    return _first(index, folder / f"{name}.rs", folder / name / "mod.rs")


def _placed_modules(index: Index, file: File) -> dict[str, str]:
    """Return the paths that `#[path]` gives a file's modules. Of several, the first counts."""

    def load() -> dict[str, str]:
        folder, found = posixpath.dirname(file.path), PATH_ATTRIBUTE.findall(index.text(file))
        return {
            name: posixpath.normpath(posixpath.join(folder, path)) for path, name in found[::-1]
        }

    return index.derived((__name__, file.id), load)


def _placing(index: Index, file: File) -> File | None:
    """Return the module in a folder above that names a file with `#[path]`."""
    paths = (path for folder in PurePosixPath(file.path).parents for path in _holders(folder))
    holders = filter(None, map(index.file, paths))
    return next((h for h in holders if file.path in _placed_modules(index, h).values()), None)


def _parent(index: Index, file: File) -> File | None:
    if (placing := _placing(index, file)) and placing != file:
        return placing
    path = PurePosixPath(file.path)
    if _is_crate_root(path) or file.path == "mod.rs":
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


def _real_name(index: Index, file: File, crate: str) -> str:
    """Return the package behind a dependency that a manifest above a file renames."""
    paths = (str(folder / "Cargo.toml") for folder in PurePosixPath(file.path).parents)
    for manifest in filter(None, map(index.file, paths)):
        for key, table, package in RENAMED.findall(index.text(manifest)):
            if (key or table).replace("-", "_") == crate:
                return str(package).replace("-", "_")
    return crate


def _library(index: Index, crate: str) -> File | None:
    """Return the root of the project's own crate of this name."""
    for manifest in index.files_ending("Cargo.toml"):
        names = CRATE_NAME.findall("\n".join(index.lines(manifest)))
        if crate in (name.replace("-", "_") for name in names):
            folder = PurePosixPath(manifest.path).parent
            return _first(index, folder / "src/lib.rs", folder / "lib.rs")
    return None


def test_command(index: Index, files: Sequence[File]) -> str:
    """Return a `cargo test` command. Only integration tests can be chosen by their files."""
    paths = [PurePosixPath(file.path) for file in files]
    if not all(path.parent.name == "tests" and _is_crate_root(path) for path in paths):
        return "cargo test"
    return shlex.join(["cargo", "test", *(f"--test={path.stem}" for path in paths)])


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is `pub`, or a method, which may belong to a trait."""
    symbol = location.symbol
    return bool(symbol and (symbol.signature.startswith("pub ") or symbol.kind == "method"))


RESOLVER = Resolver(
    family="rust",
    resolve=resolve,
    separator="::",
    bare_modules=True,
    open_types=True,
    separate_fields=True,
    common_methods=frozenset(LIBRARY_METHODS.split()),
    item_methods=frozenset(ITEM_METHODS.split()),
    collection_methods=frozenset(COLLECTION_METHODS.split()),
    key_methods=frozenset(["keys"]),
    entry_methods=frozenset(["enumerate"]),
    folding_methods=frozenset(["fold"]),
    callback_methods=frozenset(CALLBACK_METHODS.split()),
    passing_methods=frozenset(["and_then", "is_some_and", "is_ok_and"]),
    map_loops="entries",
    operators={Reference.ITEM: "index", "->": "deref"},
    proofs=attrs.evolve(PROOFS, module_places=module_places),
    test_command=test_command,
    is_public=is_public,
)
