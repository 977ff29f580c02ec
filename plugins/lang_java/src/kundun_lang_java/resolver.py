"""What the call graph must know of Java."""

from kundun.api import Index, Location, Resolver
from kundun_contracts.keywords import modifiers_of, word_set
from kundun_contracts.toolchains import jvm_test_command
from kundun_lang_java.proofs import PROOFS

ITEM_METHODS = """
    get getFirst getLast getOrDefault computeIfAbsent next previous peek poll pop remove removeFirst
    removeLast element orElse orElseGet orElseThrow
"""
COLLECTION_METHODS = """
    iterator listIterator subList values stream parallelStream filter sorted distinct limit skip
    findFirst findAny min max toList reversed
"""
CALLBACK_METHODS = """
    forEach filter map flatMap mapToInt mapToLong mapToDouble anyMatch allMatch noneMatch removeIf
    peek sort sorted takeWhile dropWhile ifPresent ifPresentOrElse
"""
LIBRARY_METHODS = """
    accept add addAll append apply build call charAt clear clone close collect compareTo contains
    containsKey count debug endsWith entrySet equals error filter findFirst flatMap flush forEach
    format get getClass getKey getMessage getName getValue hasNext hashCode indexOf info isEmpty
    isPresent iterator join keySet length lock map matches next of offer orElse peek poll pop print
    println push put putAll read remove replace run set size sort split start startsWith stream
    substring test toArray toList toString trim unlock valueOf values warn write
"""


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is public or protected, outside a Spring Boot application."""
    is_visible = location.symbol and modifiers_of(location.symbol) & {"public", "protected"}
    return bool(is_visible) and not index.ids_mentioning(["SpringBootApplication"])


RESOLVER = Resolver(
    family="java",
    scope="project",
    implicit_self=True,
    overloads=True,
    separate_fields=True,
    common_methods=word_set(LIBRARY_METHODS),
    item_methods=word_set(ITEM_METHODS),
    collection_methods=word_set(COLLECTION_METHODS),
    key_methods=word_set("keySet"),
    entry_methods=word_set("entrySet"),
    folding_methods=word_set("reduce"),
    callback_methods=word_set(CALLBACK_METHODS),
    proofs=PROOFS,
    test_command=jvm_test_command,
    entry_points=r"main|(?:read|write)(?:Object|Resolve|Replace)|finalize",
    is_public=is_public,
)
