"""How Swift's syntax gives definitions and values. A module's files share one scope."""

from collections.abc import Sequence

import tree_sitter_swift
from msgspec.structs import replace
from tree_sitter import Language, Node

from kundun.api import Symbol
from kundun_lang_swift.resolver import is_private
from kundun_treesitter import (
    CALL,
    INSTANCE,
    ITEM,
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
    query_beside,
)

MAX_STEPS = 4
LITERALS = {
    "string": ("line_string_literal", "multi_line_string_literal", "raw_string_literal"),
    "int": ("integer_literal", "hex_literal"),
    "double": ("real_literal",),
    "bool": ("boolean_literal", "comparison_expression", "equality_expression"),
    "null": ("nil_literal",),
}


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    if symbol.kind == "case":
        return replace(symbol, type=follow(symbol.parent, INSTANCE))
    if symbol.kind == "variable" and "let " in symbol.signature.partition("=")[0]:
        symbol = replace(symbol, kind="constant")
    is_file_local = not symbol.parent and is_private(symbol)
    return replace(symbol, is_file_local=True) if is_file_local else symbol


def member_value(reader: Reader, access: Node) -> str:
    """Return the expression for `a.b`. `Cart.self` and `Cart.init` both stand for the type."""
    holder, name = reader.value(access.children[0]), reader.text(access.children[-1]).lstrip(".")
    return holder if name in ("self", "init") else follow(holder, name)


def call_result(reader: Reader, call: Node) -> str:
    callee, arguments = reader.value(call.children[0]), call.children[-1].child(0)
    if arguments and reader.source.startswith(b"[", arguments.start_byte):
        return follow(callee, ITEM)
    return reader.called(callee, arguments) if arguments else follow(callee, CALL)


def argument_value(reader: Reader, argument: Node) -> str:
    label, value = argument.child_by_field_name("name"), reader.value(argument.children[-1])
    return f"{reader.text(label)}={value}" if label else value


def expected_type(reader: Reader, dot: Node) -> str:
    """Return the type that is left out before the dot of `.paid`."""
    node = dot
    for _ in range(MAX_STEPS):
        if (holder := node.parent) is None:
            break
        match holder.type:
            case "switch_pattern" if holder.parent and holder.parent.parent:
                return reader.value(holder.parent.parent.child_by_field_name("expr"))
            case "equality_expression" | "assignment" if node != holder.children[0]:
                return reader.value(holder.children[0])
            case "property_declaration":
                stated = (child for child in holder.children if child.type == "type_annotation")
                return next(map(reader.type, stated), UNKNOWN) or UNKNOWN
            case "prefix_expression" | "pattern" | "ternary_expression":
                node = holder
            case _:
                break
    return UNKNOWN


GRAMMAR = Grammar(
    language=Language(tree_sitter_swift.language()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes={
        **literals(LITERALS),
        **dict.fromkeys(("simple_identifier", "type_identifier", "user_type"), NAME),
        **dict.fromkeys(("self_expression", "super_expression"), NAME),
        **dict.fromkeys(("try_expression", "await_expression"), Shape(on="expr")),
        "navigation_expression": member_value,
        "call_expression": call_result,
        "constructor_expression": Shape(type="constructed_type"),
        ".": expected_type,
        "key_path_expression": Shape(type=0),
        "value_argument": argument_value,
        "lambda_literal": LAMBDA,
        "array_literal": Shape(on=0, step=MANY),
        "as_expression": Shape(type=-1),
        "directly_assignable_expression": Shape(on=0),
        "postfix_expression": Shape(on="target"),
        "tuple_expression": Shape(on=0),
        "nil_coalescing_expression": Shape(on="value", other="if_nil"),
        "ternary_expression": Shape(on="if_true", other="if_false"),
    },
    keywords={"self": SELF, "Self": SELF, "super": SUPER},
    types=Types(
        noise={"any", "some", "inout", "escaping", "async", "throws", "Sendable", "Void"},
        unknown={"Any", "AnyObject"},
        wrappers={"Optional"},
        collections={"Array", "Set", "Sequence", "Collection", "ArraySlice", "AsyncStream"},
        tuples={"("},
        maps={"Dictionary"},
        keywords={"Self": SELF},
    ),
    refine=refine,
)
