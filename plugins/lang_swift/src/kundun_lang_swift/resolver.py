"""What the call graph must know of Swift."""

import re
import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

from kundun.api import File, Index, Location, Reference, Resolver
from kundun_lang_swift.proofs import PROOFS

PRIVATE = re.compile(r"(?:\w+ )*?(?:file)?private ")
PUBLIC = re.compile(r"(?:\w+ )*?(?:public|open|package) ")
ITEM_METHODS = "first last max min popLast randomElement remove removeFirst removeLast"
COLLECTION_METHODS = "dropFirst dropLast filter lazy prefix reversed shuffled sorted suffix values"
CALLBACK_METHODS = """
    allSatisfy compactMap contains filter first firstIndex flatMap forEach last map max min
    removeAll sort sorted
"""
LIBRARY_METHODS = """
    append async cancel count data decode description encode hash hasPrefix hasSuffix insert isEmpty
    joined keys lock rawValue read reduce resume send sink split sync unlock value wait write
"""


def test_command(index: Index, files: Sequence[File]) -> str:
    """Return a `swift test` command, assuming that a suite is named after its file."""
    suites = "|".join(PurePosixPath(file.path).stem for file in files)
    return shlex.join(["swift", "test", "--filter", suites]) if index.file("Package.swift") else ""


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition may be visible outside its module, or serve a protocol.

    A member of a public extension says nothing of its own, so only a private one is not.
    """
    symbol = location.symbol
    if symbol is None or symbol.parent:
        return not (symbol and PRIVATE.match(symbol.signature))
    return bool(PUBLIC.match(symbol.signature))


RESOLVER = Resolver(
    family="swift",
    scope="project",
    implicit_self=True,
    open_types=True,
    overloads=True,
    needs_labels=True,
    constructors=("init",),
    dynamic_members=("subscript",),
    common_methods=frozenset(
        f"{LIBRARY_METHODS} {ITEM_METHODS} {COLLECTION_METHODS} {CALLBACK_METHODS}".split()
    ),
    item_methods=frozenset(ITEM_METHODS.split()),
    collection_methods=frozenset(COLLECTION_METHODS.split()),
    key_methods=frozenset(["keys"]),
    entry_methods=frozenset(["enumerated"]),
    folding_methods=frozenset(["reduce"]),
    callback_methods=frozenset(CALLBACK_METHODS.split()),
    map_loops="entries",
    operators={Reference.ITEM: "subscript", Reference.CALL: "callAsFunction"},
    proofs=PROOFS,
    test_command=test_command,
    entry_points=r"main|init|deinit|subscript|callAsFunction|body|CodingKeys|\W+",
    is_public=is_public,
)
