"""What the expressions of JavaScript and TypeScript hold."""

import re

from tree_sitter import Node

from kundun.api import Reference
from kundun_lang_ts.imports import first_argument, loaded_module, stand_in
from kundun_lang_ts.places import taken_apart
from kundun_treesitter import (
    BUILTIN,
    CALL,
    EACH,
    INSTANCE,
    ITEM,
    LITERAL,
    MANY,
    NAME,
    SELF,
    SUPER,
    UNKNOWN,
    Reader,
    Shape,
    Shapes,
    Types,
    either,
    follow,
    tuple_of,
)

COLLECTIONS = """
    Array ReadonlyArray Set ReadonlySet WeakSet Iterable AsyncIterable IterableIterator
    AsyncIterableIterator
"""
TYPES = Types(
    names_alone=True,
    intersections=True,
    lookups=True,
    noise={"null", "undefined", "void", "never", "readonly"},
    unknown={"any", "unknown", "object", "Object", "Function", "ReturnType", "InstanceType"},
    wrappers={
        *("Promise", "PromiseLike", "Awaited", "Readonly", "Partial"),
        *("Required", "NonNullable", "Pick", "Omit", "PropsWithChildren"),
    },
    procedures={"FC", "FunctionComponent", "ComponentType"},
    collections=COLLECTIONS.split(),
    tuples={"["},
    maps={"Map", "ReadonlyMap", "WeakMap", "Record"},
    keywords={"this": SELF, **dict.fromkeys(("string", "number", "boolean"), BUILTIN)},
)
LITERALS = ("string", "template_string", "number", "true", "false", "null", "regex")
# These stand for the function or component that they are given.
WRAPPER = re.compile(
    r"\b(?:memo|forwardRef|observer|debounce|throttle|with[A-Z]\w*|connect\.\(\))$"
)
IDENTITIES = ("Promise.all", "Promise.resolve", "Array.from", "Object.freeze", "structuredClone")
LAZY_LOADER = re.compile(r"\b(?:lazy|dynamic|loadable|defineAsyncComponent)$")
HOOK = re.compile(r"use[A-Z]\w*")
SELECTOR = re.compile(r"\(?(\w+)\)?\s*=>\s*\1\.(\w+)")
TUPLE_PARTS = 4
STRUCT_MEMBERS = 20
DOC_BYTES = 2000
DOCUMENTED_PARAMETER = re.compile(r"@param\s+\{([^{}\n]+)\}\s+\[?([\w$]+)")


def _called(reader: Reader, call: Node) -> str:
    if module := loaded_module(call):
        return stand_in(module)
    function, first = reader.value(call.child_by_field_name("function")), first_argument(call)
    if first and (function in IDENTITIES or WRAPPER.search(function)):
        return reader.value(first)
    if first and function == "inject":
        return follow(reader.value(first), INSTANCE)
    if (
        first
        and first.type == "arrow_function"
        and (known := _by_callback(reader, function, first))
    ):
        return known
    return reader.called(function, call.child_by_field_name("arguments"))


def _by_callback(reader: Reader, function: str, callback: Node) -> str:
    """Return the component of `lazy(() => import("./Page"))`, or what a store's selector picks."""
    body = callback.child_by_field_name("body")
    if body and LAZY_LOADER.search(function) and (module := loaded_module(body)):
        return follow(stand_in(module), Reference.DEFAULT)
    selector = SELECTOR.fullmatch(reader.text(callback)) if HOOK.fullmatch(function) else None
    return follow(function, f"{CALL}.{selector[2]}") if selector else ""


def _array(reader: Reader, array: Node) -> str:
    """Return a short array as a tuple, and any other as a collection of its first elements."""
    parts = array.named_children
    if not parts:
        return BUILTIN
    if len(parts) <= TUPLE_PARTS and all(part.type != "spread_element" for part in parts):
        return tuple_of(reader.arguments(array))
    return follow(either(*map(reader.value, parts[:TUPLE_PARTS])), MANY)


def _returned_object(reader: Reader, literal: Node) -> str:
    """Return what a function gives as `{ items, save }`. Other literals are not worth reading."""
    members = [member for member in literal.named_children if not member.is_extra]
    is_plain = all(member.type in ("pair", "shorthand_property_identifier") for member in members)
    is_small = 0 < len(members) <= STRUCT_MEMBERS
    if not (is_plain and is_small and literal.parent and literal.parent.type == "return_statement"):
        return UNKNOWN
    keys = (reader.text(member.child_by_field_name("key") or member) for member in members)
    values = (reader.value(member.child_by_field_name("value") or member) for member in members)
    return tuple_of(
        f"{key}={held}" for key, held in zip(keys, values, strict=True) if key.isidentifier()
    )


def _combined_type(reader: Reader, node: Node) -> str:
    """Return either side of `A & B`, or either outcome of `T extends U ? A : B`."""
    sides = node.named_children[-2:]
    return either(
        *(reader.value(side) if side.type == node.type else reader.type(side) for side in sides)
    )


def _cast(reader: Reader, node: Node) -> str:
    """Return the value of a cast. `as const` and `as any` leave it unchanged."""
    stated = reader.type(node.named_children[-1]) if node.named_child_count > 1 else ""
    return stated if stated not in ("", UNKNOWN) else reader.value(node.named_child(0))


def _destructured(reader: Reader, node: Node) -> str:
    """Return the member that a part of a pattern takes."""
    pattern = node.parent
    if pattern and pattern.type == "object_assignment_pattern":
        pattern = pattern.parent
    whole = taken_apart(reader, pattern) if pattern else ""
    key = reader.text(node.child_by_field_name("key") or node)
    return follow(whole, key) if whole not in ("", UNKNOWN) else UNKNOWN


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
    "new_expression": Shape(on="constructor", arguments="arguments"),
    "array": _array,
    "object": _returned_object,
    "shorthand_property_identifier": NAME,
    "spread_element": Shape(on=0, step=EACH),
    "conditional_type": _combined_type,
    "intersection_type": _combined_type,
    "function_expression": Shape(name="name"),
    "class": Shape(name="name"),
    "parenthesized_expression": Shape(on=0),
    "await_expression": Shape(on=0),
    "instantiation_expression": Shape(on=0),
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
