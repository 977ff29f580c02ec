"""What the call graph must know of Rust."""

import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

import attrs

from kundun.api import File, Index, Location, Reference, Resolver
from kundun_contracts.keywords import word_set
from kundun_lang_rust.modules import is_crate_root, module_places, resolve
from kundun_lang_rust.proofs import PROOFS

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


def test_command(index: Index, files: Sequence[File]) -> str:
    """Return a `cargo test` command. Only integration tests can be chosen by their files."""
    paths = [PurePosixPath(file.path) for file in files]
    if not all(path.parent.name == "tests" and is_crate_root(path) for path in paths):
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
    common_methods=word_set(LIBRARY_METHODS),
    item_methods=word_set(ITEM_METHODS),
    collection_methods=word_set(COLLECTION_METHODS),
    key_methods=word_set("keys"),
    entry_methods=word_set("enumerate"),
    folding_methods=word_set("fold"),
    callback_methods=word_set(CALLBACK_METHODS),
    passing_methods=word_set("and_then is_some_and is_ok_and"),
    map_loops="entries",
    operators={Reference.ITEM: "index", "->": "deref"},
    proofs=attrs.evolve(PROOFS, module_places=module_places),
    test_command=test_command,
    is_public=is_public,
)
