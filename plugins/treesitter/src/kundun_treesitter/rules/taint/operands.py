"""Which operands an expression passes on, and which branches exclude each other."""

from collections.abc import Sequence

from kundun_treesitter.nodes import Node
from kundun_treesitter.rules.taint.names import NUMERIC_TYPE
from kundun_treesitter.rules.taint.syntax import (
    ASSIGNMENTS,
    BINARIES,
    CASES,
    CHOICES,
    COMPREHENSIONS,
    WRAPPERS,
)

CONTAINERS = {
    *("list", "tuple", "set", "dictionary", "array", "object", "hash", "expression_list"),
    *("array_creation_expression", "array_element_initializer", "array_initializer"),
    *("implicit_array_creation_expression", "collection_expression", "initializer_expression"),
    *("literal_value", "literal_element", "sequence_expression", "argument_list"),
    "expression_element",
}
TESTS = ("comparison_operator", "not_operator", "unary_op_expression", "update_expression")
ALTERNATIVES = ("||", "??", "or", "|")


def operands_of(node: Node) -> Sequence[Node] | None:
    """Return the operands whose text may be in an expression's value. None for other nodes."""
    kind, operator = node.type, node.field("operator").type
    if kind in CONTAINERS:
        return node.parts
    if kind in WRAPPERS or kind in COMPREHENSIONS:
        return node.parts[:1]
    if kind in ("pair", "keyed_element", "composite_literal", "then", "else"):
        return node.parts[-1:]
    if kind in ("cast_expression", "type_conversion_expression"):
        return [] if NUMERIC_TYPE.match(node.field("type").text) else node.parts[-1:]
    if kind in (*CHOICES, "if", "unless", "elsif"):
        if not node.field("condition"):  # Python's `a if test else b`
            return node.parts[::2]
        chosen = node.field("consequence", "body") or node.field("condition")
        return [chosen, node.field("alternative")]
    if kind == "match_expression":
        return [arm.field("return_expression") for arm in node.field("body").parts]
    if kind in BINARIES or kind in ASSIGNMENTS:
        return _sides(node, operator)
    if kind == "unary_expression":
        return node.parts if operator in ("&", "*") else []
    return [] if kind in TESTS else None


def _sides(node: Node, operator: str) -> list[Node]:
    left, right = node.field("left"), node.field("right", "value")
    if operator in ("", "=", "&&", "and"):
        return [right]
    if operator.removesuffix("=") in ALTERNATIVES:
        return [left, right]
    if node.source.document.language == "python":  # `/` joins paths, and `*` repeats
        return {"/": [left, right], "%": [left, right], "*": [left]}.get(operator, [])
    return []


def are_exclusive(assigned: Node, use: Node) -> bool:
    """Return whether two places lie in different branches of one `if` or `switch`."""
    branch = assigned
    for outer in assigned.ancestors:
        if outer.holds(use):
            if branch.type in CASES:
                return "break" in branch.text[-40:] or branch.type in ("expression_case", "when")
            alternatives = (child for child in outer.children if child.role == "alternative")
            is_branch = branch.role in ("consequence", "body", "alternative")
            return is_branch and any(other.holds(use) for other in alternatives)
        branch = outer
    return False
