"""How Java's syntax gives definitions, imports and values."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_java
from msgspec.structs import replace
from tree_sitter import Language, Node

from kundun.api import Import, Symbol
from kundun_treesitter import (
    CALL,
    INSTANCE,
    ITEM,
    LITERAL,
    NAME,
    SELF,
    SUPER,
    UNKNOWN,
    Grammar,
    Reader,
    Shape,
    Types,
    follow,
    name_parts,
    query_beside,
    text_of,
    without_unfinished_lines,
)

CONSTANT = re.compile(r"(?:\w+ )*(?:static final|final static) ")
NAMES = ("identifier", "type_identifier", "scoped_type_identifier", "generic_type", "this", "super")
LITERALS = ("string_literal", "decimal_integer_literal", "character_literal", "class_literal")
COLLECTIONS = """
    Iterable Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet Queue
    Deque ArrayDeque Map HashMap LinkedHashMap TreeMap ConcurrentMap ConcurrentHashMap
"""


def read_import(declaration: Node) -> Iterator[Import]:
    line = declaration.start_point.row + 1
    parts = {child.type: child for child in declaration.named_children}
    path = name_parts(text_of(parts.get("scoped_identifier") or parts.get("identifier")))
    if "asterisk" in parts:
        yield Import(".".join(path), line, "*")
    else:
        yield Import(".".join(path[:-1]), line, path[-1], path[-1])


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    if symbol.kind == "field" and CONSTANT.match(symbol.signature):
        return replace(symbol, kind="constant")
    if symbol.kind == "case":
        return replace(symbol, type=follow(symbol.parent, INSTANCE))
    return symbol


def field_value(reader: Reader, access: Node) -> str:
    """Return the expression for a field access. `Outer.this` is an instance of `Outer`."""
    holder, field = access.children[0], access.children[-1]
    if field.type == "this":
        return reader.type(holder) or UNKNOWN
    return follow(reader.value(holder), reader.text(field))


GRAMMAR = Grammar(
    language=Language(tree_sitter_java.language()),
    query=query_beside(__file__, "facts.scm"),
    shapes={
        **dict.fromkeys(NAMES, NAME),
        **dict.fromkeys(LITERALS, LITERAL),
        "field_access": field_value,
        "method_invocation": Shape(on="object", name="name", step=CALL),
        "object_creation_expression": Shape(name="type", step=CALL),
        "array_access": Shape(on="array", step=ITEM),
        "cast_expression": Shape(type="type"),
        "parenthesized_expression": Shape(on=0),
        "ternary_expression": Shape(on="consequence", other="alternative"),
    },
    keywords={"this": SELF, "super": SUPER, "var": UNKNOWN},
    types=Types(
        noise={"extends", "super", "final", "var"},
        unknown={"Object"},
        collections=COLLECTIONS.split(),
    ),
    locals_are_callable=False,
    imports=read_import,
    refine=refine,
    repair=without_unfinished_lines,
)
