"""What Ruby's expressions hold."""

from tree_sitter import Node

from kundun_treesitter import (
    CALL,
    CLASS,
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
    follow,
)

LITERALS = (
    *("string", "heredoc_beginning", "integer", "float", "true", "false", "nil", "regex"),
    *("hash", "range", "string_array", "symbol_array"),
)
KEEP_THE_VALUE = frozenset(("freeze", "dup", "clone", "tap"))


def _named(reader: Reader, node: Node) -> str:
    """Return the expression for a bare word, which is a local or else a call."""
    name = reader.text(node)
    return follow(SELF, CALL) if name == "new" else reader.locals.get(name) or follow(name, CALL)


def _called(reader: Reader, call: Node) -> str:
    on, method = map(call.child_by_field_name, ("receiver", "method"))
    if method is None or method.type == "super":
        return UNKNOWN
    if on is None:
        return _named(reader, method)
    receiver, name = reader.value(on), reader.text(method)
    if name == "new":
        return follow(receiver, CALL)
    if name == "class":
        return follow(receiver, CLASS)
    return receiver if name in KEEP_THE_VALUE else follow(receiver, f"{name}.{CALL}")


def _array(reader: Reader, node: Node) -> str:
    first = node.named_child(0) if node.named_child_count else None
    return follow(reader.value(first), MANY)


def _own_variable(reader: Reader, node: Node) -> str:
    return follow(SELF, reader.text(node))


SHAPES: Shapes = {
    "identifier": _named,
    "constant": NAME,
    "scope_resolution": NAME,
    "self": lambda reader, node: SELF,
    "super": lambda reader, node: SUPER,
    "instance_variable": _own_variable,
    "class_variable": _own_variable,
    "call": _called,
    "array": _array,
    "element_reference": Shape(on="object", step=ITEM),
    "parenthesized_statements": Shape(on=-1),
    "assignment": Shape(on="right"),
    "operator_assignment": Shape(on="right"),
    "binary": Shape(on="left", other="right"),
    "conditional": Shape(on="consequence", other="alternative"),
    **dict.fromkeys(LITERALS, LITERAL),
}
