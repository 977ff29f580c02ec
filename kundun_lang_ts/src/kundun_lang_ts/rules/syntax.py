"""Calls and variables in the trees of JavaScript and TypeScript."""

from collections.abc import Iterator

from kundun_treesitter.rules import NOTHING, Binding, Dialect, Node, words_of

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
PATTERNS = ("object_pattern", "array_pattern")
VARIABLES = ("identifier", "shorthand_property_identifier")
GLOBAL_OBJECTS = ("", "window", "globalThis", "global", "self")
MEMBERSHIP_TESTS = {"includes", "has", "indexOf", "hasOwn", "test", "isInteger", "isNaN"}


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


def option(call: Node, name: str) -> Node:
    """Return the entry of this name in any object among a call's arguments."""
    entries = (entry for argument in arguments_of(call).children for entry in argument.children)
    return next((entry for entry in entries if (entry["key"] or entry).text == name), NOTHING)


def parameters_of(function: Node) -> list[Node]:
    return function["parameters"].children or [function["parameter"]]


def _declared_in(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif node.type in (*PATTERNS, "rest_pattern"):
            pending += node.children
        elif inner := node["pattern"] or node["left"] or (node["key"] and node["value"]):
            pending.append(inner)


def _bindings(root: Node) -> Iterator[Binding]:
    """Find a file's bindings. A parameter, or a name in a pattern, has itself as its value."""
    for function in root.find(*FUNCTIONS):
        for parameter in parameters_of(function):
            yield from (Binding(name, name) for name in _declared_in(parameter))
    for node in root.find("variable_declarator", "assignment_expression", "for_in_statement"):
        target, value = node["name"] or node["left"], node["value"] or node["right"]
        if value and target.type in PATTERNS:
            yield from (Binding(name, name) for name in _declared_in(target))
        elif value and target.type == "identifier":
            yield Binding(target, value)
    for node in root.find("augmented_assignment_expression"):
        yield Binding(node["left"], node["right"], adds=True)
    for call in root.find("call_expression"):
        if name_of(call) == "push" and receiver_of(call).type == "identifier":
            yield Binding(receiver_of(call), arguments_of(call)[0], adds=True)


def _checks(root: Node) -> Iterator[Node]:
    for call in root.find("call_expression"):
        name, words = name_of(call), words_of(name_of(call))
        if _is_condition(call):
            if name in ("startsWith", "match"):
                yield receiver_of(call)
            elif name == "includes" and arguments_of(call)[0].type == "string":
                yield from [receiver_of(call)] if ".." in arguments_of(call).text else []
            elif name in MEMBERSHIP_TESTS or words & {"is", "valid", "allowed", "safe"}:
                yield arguments_of(call)[-1]
        elif words & {"assert", "validate"}:
            yield arguments_of(call)[0]


def _is_condition(node: Node) -> bool:
    while node.parent.type in ("unary_expression", "binary_expression", "parenthesized_expression"):
        node = node.parent
    return node.role == "condition"


SCRIPT = Dialect(
    variables=VARIABLES,
    functions=FUNCTIONS,
    closures=FUNCTIONS,
    branches=("statement_block", "if_statement", "switch_case", "ternary_expression"),
    bindings=_bindings,
    checks=_checks,
)
