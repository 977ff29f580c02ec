"""What the call graph must know of Kotlin. It shares a family with Java."""

import re

from kundun.api import Index, Location, Reference, Resolver
from kundun_contracts.toolchains import jvm_test_command
from kundun_lang_kotlin.proofs import PROOFS

ITEM_METHODS = """
    elementAt find findLast first firstOrNull get getOrDefault getOrElse getOrNull getOrPut getValue
    last lastOrNull maxBy maxByOrNull minBy minByOrNull next random removeAt removeFirst removeLast
    single singleOrNull
"""
COLLECTION_METHODS = """
    asSequence distinct distinctBy drop filter filterNot filterNotNull iterator onEach orEmpty
    reversed sorted sortedBy sortedByDescending sortedWith take toList toMutableList toSet values
"""
CALLBACK_METHODS = """
    all any associate associateBy associateWith collect count distinctBy filter filterNot find first
    firstOrNull flatMap forEach groupBy indexOfFirst joinToString last map mapNotNull maxBy maxOf
    minBy none onEach partition removeAll single sortedBy sortedByDescending sumOf
"""
LIBRARY_METHODS = """
    add addAll also append apply build clear close compareTo contains containsKey copy endsWith
    equals flush format hashCode indexOf invoke isEmpty isNotEmpty join key keys length let name of
    print println put read remove replace run set size split start startsWith substring toInt
    toLong toString trim use value write
"""


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is neither private nor internal, or overrides a library's."""
    signature = location.symbol.signature if location.symbol else ""
    return not re.match(r"(?:\w+ )*?(?:private|internal) ", signature) or "override " in signature


RESOLVER = Resolver(
    family="java",
    languages=("kotlin",),
    scope="project",
    implicit_self=True,
    open_types=True,
    overloads=True,
    common_methods=frozenset(
        f"{LIBRARY_METHODS} {ITEM_METHODS} {COLLECTION_METHODS} {CALLBACK_METHODS}".split()
    ),
    item_methods=frozenset(ITEM_METHODS.split()),
    collection_methods=frozenset(COLLECTION_METHODS.split()),
    key_methods=frozenset(["keys"]),
    entry_methods=frozenset(["entries", "withIndex"]),
    folding_methods=frozenset(("fold", "reduce")),
    callback_methods=frozenset(CALLBACK_METHODS.split()),
    passing_methods=frozenset(["also", "let", "takeIf", "takeUnless", "use"]),
    keeping_methods=frozenset(["also", "apply", "takeIf", "takeUnless"]),
    map_loops="entries",
    operators={Reference.ITEM: "get", Reference.EACH: "iterator", Reference.CALL: "invoke"},
    proofs=PROOFS,
    test_command=jvm_test_command,
    entry_points=r"main|invoke|get|set|[gs]etValue|provideDelegate|component\d|compareTo|contains"
    r"|iterator|rangeTo|not|inc|dec|(?:plus|minus|times|div|rem)(?:Assign)?|unary\w+",
    is_public=is_public,
)
