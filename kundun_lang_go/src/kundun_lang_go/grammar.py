"""How Go's syntax gives definitions, imports and values."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_go
from msgspec.structs import replace
from tree_sitter import Language, Node, Tree

from kundun.api import Facts, Import, Symbol
from kundun_treesitter import (
    BUILTIN,
    CALL,
    FUNCTION,
    IMPLIED,
    ITEM,
    LITERAL,
    MANY,
    NAME,
    UNKNOWN,
    Grammar,
    Reader,
    Shape,
    Types,
    either,
    follow,
    query_beside,
    text_of,
    without_unfinished_lines,
)

BASIC_TYPES = """
    bool byte rune string error int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr
    float32 float64 complex64 complex128
"""
LITERALS = ("interpreted_string_literal", "raw_string_literal", "int_literal", "float_literal")
TYPES = Types(
    noise={"chan"},
    unknown={"any"},
    tuples={"("},
    functions={"func"},
    keywords={name: BUILTIN + name for name in BASIC_TYPES.split()},
    names_first=True,
)
MAX_NESTED_LITERALS = 8
KEYWORD_OF = {"type_spec": "type", "type_alias": "type", "var_spec": "var", "const_spec": "const"}
PACKAGE_IN_PATH = re.compile(r"(?:go-)?([^/.]+?)(?:[-.]go)?(?:[./]v\d+)?$")


def read_imports(spec: Node) -> Iterator[Import]:
    path = text_of(spec.child_by_field_name("path")).strip('"`')
    alias, line = text_of(spec.child_by_field_name("name")), spec.start_point.row + 1
    if alias == ".":
        yield Import(path, line, "*")
    elif path:
        yield Import(path, line, alias="" if alias == "_" else alias or _package_name(path))


def _package_name(path: str) -> str:
    """Return a package's usual name: `yaml` for `go-yaml`, `yaml.v3` or `yaml/v2`."""
    found = PACKAGE_IN_PATH.search(path[-100:])
    return found[1].replace("-", "") if found else ""


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol | None:
    if symbol.name == "_":
        return None
    keyword = KEYWORD_OF.get(node.type)
    words = symbol.signature.split()  # gofmt pads declarations into columns
    signature = " ".join([keyword, *words] if keyword else words)
    if node.type not in ("function_declaration", "method_declaration", "method_elem"):
        return replace(symbol, signature=signature)
    results = _result_types(node)
    held = TYPES.value(f"({', '.join(results)})") if len(results) > 1 else symbol.type
    return replace(symbol, signature=signature, type=held, results=len(results))


def _result_types(definition: Node) -> list[str]:
    """Return each result's type as it is written. In `(a, b File)` two share one."""
    result = definition.child_by_field_name("result")
    if result is None or result.type != "parameter_list":
        return [text_of(result)] if result else []
    return [
        text_of(part.child_by_field_name("type"))
        for part in result.named_children
        if not part.is_extra
        for _ in part.children_by_field_name("name") or [part]
    ]


def repeat_constant_types(facts: Facts, tree: Tree) -> Facts:
    """Give a constant with no value the type of the one before it, as in an `iota` list."""
    symbols = facts.symbols
    for position in range(1, len(symbols)):
        previous, symbol = symbols[position - 1], symbols[position]
        if symbol.kind == previous.kind == "constant" and not symbol.type:
            symbols[position] = replace(symbol, type=previous.type)
    return facts


def call_value(reader: Reader, call: Node) -> str:
    function = reader.value(call.child_by_field_name("function"))
    arguments = call.child_by_field_name("arguments")
    if function in ("new", "make", "append") and arguments and arguments.named_child_count:
        first = arguments.named_children[0]
        return reader.value(first) if function == "append" else reader.type(first) or UNKNOWN
    return reader.called(function.removesuffix(f".{ITEM}"), arguments)  # `Make[T]` has no index


def function_value(reader: Reader, literal: Node) -> str:
    """Return a function that gives its declared results."""
    results = _result_types(literal)
    return (
        follow(TYPES.value(f"({', '.join(results)})") or UNKNOWN, FUNCTION) if results else UNKNOWN
    )


def ranged_key(reader: Reader, clause: Node) -> str:
    """Return the first variable of a `range`, which is known for a map."""
    return follow(reader.value(clause.child_by_field_name("right")), f"keys.{ITEM}")


def generic_call_value(reader: Reader, conversion: Node) -> str:
    stated = conversion.child_by_field_name("type")
    if stated and stated.type == "generic_type":
        return follow(reader.types.named(reader.text(stated)), CALL)
    return (stated and reader.type(stated)) or UNKNOWN


def declared_value(reader: Reader, spec: Node) -> str:
    stated = spec.child_by_field_name("type")
    return reader.type(stated) if stated else ""


def switched_value(reader: Reader, switch: Node) -> str:
    """Return the type of one of its cases or, by default, that of the value itself."""
    cases = [stated for case in switch.children for stated in case.children_by_field_name("type")]
    return either(*map(reader.type, cases), reader.value(switch.child_by_field_name("value")))


def literal_type(reader: Reader, literal: Node, depth: int = 0) -> str:
    """Return the type of `{...}`, which an element leaves to the collection that holds it."""
    holder = literal.parent
    if holder is None or holder.type == "composite_literal":
        return reader.value(holder)
    while holder and holder.type != "literal_value":
        holder = holder.parent
    if holder is None or depth > MAX_NESTED_LITERALS:
        return UNKNOWN
    return follow(literal_type(reader, holder, depth + 1), ITEM)


def receiver_of_keys(reader: Reader, literal: Node) -> str:
    """A key is a struct's field or, in a map, a constant."""
    return follow(literal_type(reader, literal), IMPLIED)


GRAMMAR = Grammar(
    language=Language(tree_sitter_go.language()),
    query=query_beside(__file__, "facts.scm"),
    calls=query_beside(__file__, "calls.scm"),
    shapes={
        "identifier": NAME,
        "package_identifier": lambda reader, node: reader.text(node),  # never a local
        "selector_expression": Shape(on="operand", name="field"),
        "call_expression": call_value,
        "type_conversion_expression": generic_call_value,
        "variadic_parameter_declaration": Shape(type=-1, step=MANY),
        "type_switch_statement": switched_value,
        "func_literal": function_value,
        "range_clause": ranged_key,
        "var_spec": declared_value,
        "const_spec": declared_value,
        "index_expression": Shape(on="operand", step=ITEM),
        "slice_expression": Shape(on="operand"),
        "unary_expression": Shape(on="operand"),
        "parenthesized_expression": Shape(on=0),
        "composite_literal": Shape(type="type"),
        "type_assertion_expression": Shape(type="type"),
        **dict.fromkeys(LITERALS, LITERAL),
    },
    places=receiver_of_keys,
    keywords=dict.fromkeys([*BASIC_TYPES.split(), "_"], BUILTIN),
    types=TYPES,
    imports=read_imports,
    refine=refine,
    finish=repeat_constant_types,
    repair=without_unfinished_lines,
)
