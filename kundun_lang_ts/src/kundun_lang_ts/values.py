"""What the expressions of JavaScript and TypeScript hold."""

import re

from tree_sitter import Node

from kundun_lang_ts.imports import first_argument, loaded_module, stand_in
from kundun_treesitter import (
    BUILTIN,
    CALL,
    INSTANCE,
    ITEM,
    LITERAL,
    NAME,
    SELF,
    SUPER,
    UNKNOWN,
    Reader,
    Shape,
    Shapes,
    Types,
    follow,
)

TYPES = Types(
    noise={"null", "undefined", "void", "never", "readonly"},
    unknown={"any", "unknown", "object", "Object", "Function", "ReturnType", "InstanceType"},
    wrappers={
        "Promise",
        "Awaited",
        "Readonly",
        "Partial",
        "Required",
        "NonNullable",
        "Pick",
        "Omit",
    },
    collections={"Array", "ReadonlyArray", "Set", "ReadonlySet", "Map", "Record", "Iterable"},
    keywords={"this": SELF, **dict.fromkeys(("string", "number", "boolean"), BUILTIN)},
)
LITERALS = ("string", "template_string", "number", "true", "false", "null", "regex", "array")
# These stand for the function or component that they are given.
WRAPPER = re.compile(
    r"\b(?:memo|forwardRef|observer|debounce|throttle|with[A-Z]\w*|connect\.\(\))$"
)
DOC_BYTES = 2000
DOCUMENTED_PARAMETER = re.compile(r"@param\s+\{([^{}\n]+)\}\s+\[?([\w$]+)")


def _called(reader: Reader, call: Node) -> str:
    if module := loaded_module(call):
        return stand_in(module)
    function = reader.value(call.child_by_field_name("function"))
    if (function == "inject" or WRAPPER.search(function)) and (first := first_argument(call)):
        given = reader.value(first)
        return follow(given, INSTANCE) if function == "inject" else given
    return follow(function, CALL)


def _cast(reader: Reader, node: Node) -> str:
    """Return the value of a cast. `as const` and `as any` leave it unchanged."""
    stated = reader.type(node.named_children[-1]) if node.named_child_count > 1 else ""
    return stated if stated not in ("", UNKNOWN) else reader.value(node.named_child(0))


def _destructured(reader: Reader, node: Node) -> str:
    """Return a member of what a declaration takes apart, or of the type that it states."""
    declaration = node.parent and node.parent.parent
    if declaration is None:
        return UNKNOWN
    key = reader.text(node.child_by_field_name("key") or node)
    stated, value = map(declaration.child_by_field_name, ("type", "value"))
    if stated is None:
        is_given = declaration.type == "variable_declarator"
        return follow(reader.value(value), key) if is_given else UNKNOWN
    for member in stated.children[-1].named_children:  # of a type that is spelt out in place
        name, own = map(member.child_by_field_name, ("name", "type"))
        if name and own and reader.text(name) == key:
            return reader.type(own)
    return follow(reader.type(stated) or UNKNOWN, key)


def _documented_parameter(reader: Reader, node: Node) -> str:
    """Return the type that `@param` gives in the comment above the function's first line."""
    start = (node.parent or node).start_byte
    above = reader.source[max(start - DOC_BYTES, 0) : start].rpartition(b"\n")[0].rstrip()
    if above.endswith(b"*/"):
        comment = above.rpartition(b"/*")[2].decode(errors="replace")
        for stated, name in DOCUMENTED_PARAMETER.findall(comment):
            if name == reader.text(node.child_by_field_name("pattern") or node):
                return reader.types.value(stated)
    return ""


SHAPES: Shapes = {
    "identifier": NAME,
    "type_identifier": NAME,
    "nested_identifier": NAME,
    "this": lambda reader, node: SELF,
    "super": lambda reader, node: SUPER,
    "member_expression": Shape(on="object", name="property"),
    "subscript_expression": Shape(on="object", step=ITEM),
    "call_expression": _called,
    "new_expression": Shape(on="constructor", step=CALL),
    "function_expression": Shape(name="name"),
    "class": Shape(name="name"),
    "parenthesized_expression": Shape(on=0),
    "await_expression": Shape(on=0),
    "non_null_expression": Shape(on=0),
    "satisfies_expression": Shape(on=0),
    "as_expression": _cast,
    "type_assertion": Shape(type=0),
    "assignment_expression": Shape(on="right"),
    "binary_expression": Shape(on="left", other="right"),
    "ternary_expression": Shape(on="consequence", other="alternative"),
    "shorthand_property_identifier_pattern": _destructured,
    "pair_pattern": _destructured,
    "required_parameter": _documented_parameter,
    **dict.fromkeys(LITERALS, LITERAL),
}
