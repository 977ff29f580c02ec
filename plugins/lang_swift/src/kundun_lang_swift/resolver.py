"""What the call graph must know of Swift."""

import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

from kundun.api import File, Index, Location, Reference, Resolver, Symbol
from kundun_contracts.keywords import modifiers_of, word_set
from kundun_lang_swift.proofs import PROOFS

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


def is_private(symbol: Symbol) -> bool:
    return not modifiers_of(symbol).isdisjoint(("private", "fileprivate"))


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition may be visible outside its module, or serve a protocol.

    A member of a public extension says nothing of its own, so only a private one is not.
    """
    symbol = location.symbol
    if symbol is None:
        return True
    if symbol.parent:
        return not is_private(symbol)
    return not modifiers_of(symbol).isdisjoint(("public", "open", "package"))


RESOLVER = Resolver(
    family="swift",
    scope="project",
    implicit_self=True,
    open_types=True,
    overloads=True,
    needs_labels=True,
    constructors=("init",),
    dynamic_members=("subscript",),
    common_methods=word_set(LIBRARY_METHODS, ITEM_METHODS, COLLECTION_METHODS, CALLBACK_METHODS),
    item_methods=word_set(ITEM_METHODS),
    collection_methods=word_set(COLLECTION_METHODS),
    key_methods=word_set("keys"),
    entry_methods=word_set("enumerated"),
    folding_methods=word_set("reduce"),
    callback_methods=word_set(CALLBACK_METHODS),
    map_loops="entries",
    operators={Reference.ITEM: "subscript", Reference.CALL: "callAsFunction"},
    proofs=PROOFS,
    test_command=test_command,
    entry_points=r"main|init|deinit|subscript|callAsFunction|body|CodingKeys|\W+",
    is_public=is_public,
)
