"""The expressions for Python's values."""

from tree_sitter import Node

from kundun.api import Reference
from kundun_lang_python.global_names import GLOBAL
from kundun_treesitter import (
    BUILTIN,
    CALL,
    EACH,
    ITEM,
    LITERAL,
    MANY,
    NAME,
    UNKNOWN,
    Reader,
    Shape,
    Shapes,
    either,
    follow,
    tuple_of,
    with_arguments,
)

LITERALS = (
    *("string", "concatenated_string", "integer", "float", "true", "false"),
    *("comparison_operator", "not_operator"),
)
# Anything may be put into these later.
ANY_COLLECTION = follow(UNKNOWN, MANY)
ANY_MAP = follow(UNKNOWN, with_arguments(Reference.MAP, [UNKNOWN]))
COLLECTIONS = ("list", "set", "list_comprehension", "set_comprehension")
MAPS = ("dictionary", "dictionary_comprehension")
TYPE_VARIABLE_MAKERS = ("TypeVar", "typing.TypeVar", "t.TypeVar")
MAX_TUPLE_PARTS = 4


def call_value(reader: Reader, call: Node) -> str:
    """Return a call's result. A first argument that may be a class is kept, as in `get(Cart)`."""
    function, *_, arguments = call.children
    callee = reader.value(function)
    if callee in TYPE_VARIABLE_MAKERS:
        return _bound_of(reader, arguments)
    first = arguments.named_child(0) if arguments.named_child_count else None
    if first and callee in STANDARD_RESULTS and arguments.type == "argument_list":
        # The project may have a function of the same name.
        return either(follow(callee, CALL), STANDARD_RESULTS[callee](reader, arguments))
    if first and first.type == "identifier" and reader.by_bytes[first.start_byte].isupper():
        return follow(callee, with_arguments(CALL, [reader.value(first)]))
    return follow(callee, CALL)


def _bound_of(reader: Reader, arguments: Node) -> str:
    """Return the type that a `TypeVar` stands for: its bound, or any."""
    for argument in arguments.named_children:
        if argument.type == "keyword_argument" and reader.text(argument.children[0]) == "bound":
            return either(UNKNOWN, reader.types.named(reader.text(argument.children[-1])))
    return UNKNOWN


def _copied(reader: Reader, arguments: Node) -> str:
    return reader.value(arguments.named_child(0))


def _element(reader: Reader, arguments: Node) -> str:
    return follow(_copied(reader, arguments), EACH)


def _same_elements(reader: Reader, arguments: Node) -> str:
    return follow(_element(reader, arguments), MANY)


def _enumerated(reader: Reader, arguments: Node) -> str:
    return follow(tuple_of([BUILTIN, _element(reader, arguments)]), MANY)


def _zipped(reader: Reader, arguments: Node) -> str:
    zipped = [node for node in arguments.named_children if not node.is_extra]
    parts = (follow(reader.value(node), EACH) for node in zipped[:MAX_TUPLE_PARTS])
    return follow(tuple_of(parts), MANY)


STANDARD_RESULTS = {
    **dict.fromkeys(("frozenset", "iter", "list", "reversed", "set"), _same_elements),
    **dict.fromkeys(("sorted", "tuple"), _same_elements),
    **dict.fromkeys(("copy.copy", "copy.deepcopy", "deepcopy"), _copied),
    "next": _element,
    "enumerate": _enumerated,
    "zip": _zipped,
}


def tuple_value(reader: Reader, node: Node) -> str:
    """Return a short tuple's parts. `a, *_, b = ...` may misplace one, so they prove nothing."""
    if not 0 < node.named_child_count <= MAX_TUPLE_PARTS:
        return ANY_COLLECTION
    parts = [part for part in node.named_children if not part.is_extra]
    if any(part.type == "list_splat" for part in parts):
        return ANY_COLLECTION
    return either(ANY_COLLECTION, tuple_of(map(reader.value, parts)))


SHAPES: Shapes = {
    "identifier": NAME,
    "attribute": Shape(on="object", name="attribute"),
    "call": call_value,
    "subscript": Shape(on="value", step=ITEM),
    "parenthesized_expression": Shape(on=0),
    "await": Shape(on=0),
    "assignment": Shape(on="right"),
    "named_expression": Shape(on="value"),
    "boolean_operator": Shape(on="left", other="right"),
    "conditional_expression": Shape(on=0, other=-1),
    "tuple": tuple_value,
    "expression_list": tuple_value,
    "global": lambda reader, keyword: GLOBAL,
    **dict.fromkeys(LITERALS, LITERAL),
    **dict.fromkeys(COLLECTIONS, lambda reader, node: ANY_COLLECTION),
    **dict.fromkeys(MAPS, lambda reader, node: ANY_MAP),
}
