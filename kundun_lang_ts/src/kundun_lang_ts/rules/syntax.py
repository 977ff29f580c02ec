"""Calls and variables in the trees of JavaScript and TypeScript."""

from kundun_treesitter.rules import Node

LANGUAGES = ("typescript", "javascript", "vue", "svelte")
FUNCTIONS = (
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
    *("generator_function", "generator_function_declaration"),
)
# Nodes that stand for their first child.
WRAPPERS = (
    *("parenthesized_expression", "await_expression", "as_expression", "non_null_expression"),
    *("satisfies_expression", "template_substitution", "spread_element"),
)
VARIABLES = ("identifier", "shorthand_property_identifier")
GLOBAL_OBJECTS = ("", "window", "globalThis", "global", "self")


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS or node.type == "sequence_expression":
        node = node[-1] if node.type == "sequence_expression" else node[0]
    return node


def user_of(node: Node) -> Node:
    """Return the parent that does something with a node's value."""
    while node.parent.type in WRAPPERS:
        node = node.parent
    return node.parent


def literal_of(node: Node) -> str:
    return node.text[1:-1] if node.type == "string" else ""


def last_name(node: Node) -> str:
    """Return the last part of a name: `c` for `c`, `a.c` and `a["c"]`."""
    node = unwrapped(node)
    if node.type == "identifier":
        return node.text
    return node["property"].text or literal_of(node["index"])


def callee_of(call: Node) -> Node:
    return unwrapped(call["function"] or call["constructor"])


def name_of(call: Node) -> str:
    return last_name(callee_of(call))


def receiver_of(call: Node) -> Node:
    return unwrapped(callee_of(call)["object"])


def arguments_of(call: Node) -> Node:
    """Return a call's list of arguments. A tagged template has none: its tag gets the values."""
    return call.child("arguments")


def is_global(node: Node, *names: str) -> bool:
    """Return whether a node names one of these built-ins, directly or on the global object."""
    node = unwrapped(node)
    return last_name(node) in names and unwrapped(node["object"]).text in GLOBAL_OBJECTS


def parameters_of(function: Node) -> list[Node]:
    return function["parameters"].children or [function["parameter"]]
