"""What the call graph must know of Kotlin. It shares a family with Java."""

from kundun.api import Index, Location, Reference, Resolver
from kundun_contracts.keywords import modifiers_of, word_set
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
    modifiers = modifiers_of(location.symbol) if location.symbol else frozenset()
    return "override" in modifiers or modifiers.isdisjoint(("private", "internal"))


RESOLVER = Resolver(
    family="java",
    languages=("kotlin",),
    scope="project",
    implicit_self=True,
    open_types=True,
    overloads=True,
    common_methods=word_set(LIBRARY_METHODS, ITEM_METHODS, COLLECTION_METHODS, CALLBACK_METHODS),
    item_methods=word_set(ITEM_METHODS),
    collection_methods=word_set(COLLECTION_METHODS),
    key_methods=word_set("keys"),
    entry_methods=word_set("entries withIndex"),
    folding_methods=word_set("fold reduce"),
    callback_methods=word_set(CALLBACK_METHODS),
    passing_methods=word_set("also let takeIf takeUnless use"),
    keeping_methods=word_set("also apply takeIf takeUnless"),
    map_loops="entries",
    operators={Reference.ITEM: "get", Reference.EACH: "iterator", Reference.CALL: "invoke"},
    proofs=PROOFS,
    test_command=jvm_test_command,
    entry_points=r"main|invoke|get|set|[gs]etValue|provideDelegate|component\d|compareTo|contains"
    r"|iterator|rangeTo|not|inc|dec|(?:plus|minus|times|div|rem)(?:Assign)?|unary\w+",
    is_public=is_public,
)
