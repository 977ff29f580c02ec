"""How Java's syntax gives definitions, imports and values."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_java
from msgspec.structs import replace
from tree_sitter import Language, Node, Tree

from kundun.api import Facts, Import, Symbol
from kundun_contracts.keywords import modifiers_of
from kundun_treesitter import (
    IMPLIED,
    INSTANCE,
    ITEM,
    KEYS,
    LAMBDA,
    MANY,
    NAME,
    SELF,
    SUPER,
    UNKNOWN,
    Grammar,
    Reader,
    Shape,
    Types,
    follow,
    literals,
    name_parts,
    operation,
    query_beside,
    text_of,
    without_unfinished_lines,
)

# Java sees the top-level functions of `Cart.kt` as members of a class `CartKt`.
KOTLIN_FILE = re.compile(r"[A-Z]\w*Kt")
NAMES = ("identifier", "type_identifier", "scoped_type_identifier", "generic_type", "this", "super")
LITERALS = {
    "string": ("string_literal",),
    "int": ("decimal_integer_literal", "hex_integer_literal"),
    "double": ("decimal_floating_point_literal",),
    "char": ("character_literal",),
    "boolean": ("true", "false", "instanceof_expression"),
    "null": ("null_literal",),
}
# An `Optional` is a collection of one element or none.
COLLECTIONS = """
    Iterable Iterator ListIterator Collection List ArrayList LinkedList Set HashSet LinkedHashSet
    TreeSet SortedSet Queue Deque ArrayDeque Stack Vector CopyOnWriteArrayList Stream Optional
"""
MAPS = "Map HashMap LinkedHashMap TreeMap SortedMap EnumMap ConcurrentMap ConcurrentHashMap"


def read_import(declaration: Node) -> Iterator[Import]:
    line = declaration.start_point.row + 1
    parts = {child.type: child for child in declaration.named_children}
    path = name_parts(text_of(parts.get("scoped_identifier") or parts.get("identifier")))
    *outer, name = path
    package = ".".join(part for part in outer if not KOTLIN_FILE.fullmatch(part))
    if "asterisk" in parts:
        yield Import(package if KOTLIN_FILE.fullmatch(name) else ".".join(path), line, "*")
    else:
        yield Import(package, line, "" if KOTLIN_FILE.fullmatch(name) else name, name)


def with_kotlin_files(facts: Facts, tree: Tree) -> Facts:
    """Import the classes of the Kotlin files in the same package, which stand for that package."""
    imported = {taken.alias for taken in facts.imports}
    for use in facts.references:
        if KOTLIN_FILE.fullmatch(use.name) and use.name not in imported:
            facts.imports.append(Import(facts.namespace, use.line, alias=use.name))
            imported.add(use.name)
    return facts


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    if symbol.kind == "field" and modifiers_of(symbol) >= {"static", "final"}:
        return replace(symbol, kind="constant")
    if symbol.kind == "case":
        return replace(symbol, type=follow(symbol.parent, INSTANCE), bases=(symbol.parent,))
    return symbol


def field_value(reader: Reader, access: Node) -> str:
    """Return the expression for a field access. `Outer.this` is an instance of `Outer`."""
    holder, field = access.children[0], access.children[-1]
    if field.type == "this":
        return reader.type(holder) or UNKNOWN
    return follow(reader.value(holder), reader.text(field))


def class_value(reader: Reader, literal: Node) -> str:
    """Return the expression for `Cart.class`, which has a `Class`'s members and not a cart's."""
    return reader.types.value(f"Class<{reader.text(literal.children[0])}>")


def receiver_of_keys(reader: Reader, node: Node) -> str:
    """Return what the labels of a `switch`, or the keys of an annotation, are members of."""
    if node.type == "annotation":
        return follow(reader.type(node.named_children[0]), KEYS)
    return follow(reader.value(node.child_by_field_name("condition")), IMPLIED)


GRAMMAR = Grammar(
    language=Language(tree_sitter_java.language()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes={
        **dict.fromkeys(NAMES, NAME),
        **literals(LITERALS),
        "class_literal": class_value,
        "lambda_expression": LAMBDA,
        "method_reference": LAMBDA,
        "binary_expression": operation,
        "spread_parameter": Shape(type=-2, step=MANY),
        "field_access": field_value,
        "method_invocation": Shape(on="object", name="name", arguments="arguments"),
        "object_creation_expression": Shape(name="type", arguments="arguments"),
        "array_creation_expression": Shape(type=0, step=MANY),
        "array_access": Shape(on="array", step=ITEM),
        "cast_expression": Shape(type="type"),
        "parenthesized_expression": Shape(on=0),
        "ternary_expression": Shape(on="consequence", other="alternative"),
    },
    places=receiver_of_keys,
    keywords={"this": SELF, "super": SUPER, "var": UNKNOWN},
    types=Types(
        noise={"extends", "super", "final", "var"},
        unknown={"Object"},
        collections=COLLECTIONS.split(),
        maps=MAPS.split(),
        tuples={"Entry"},
        functions={"Function", "BiFunction", "Supplier", "Callable"},
        procedures={"Consumer", "BiConsumer", "Predicate", "BiPredicate", "UnaryOperator"},
    ),
    locals_are_callable=False,
    imports=read_import,
    refine=refine,
    finish=with_kotlin_files,
    repair=without_unfinished_lines,
)
