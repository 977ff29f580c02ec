"""Calls and variables in PHP's tree."""

from collections.abc import Iterator

from kundun_treesitter.rules import NOTHING, Binding, Dialect, Node, words_of

METHOD_CALLS = ("member_call_expression", "nullsafe_member_call_expression")
CALLS = ("function_call_expression", "scoped_call_expression", *METHOD_CALLS)
PROPERTIES = ("member_access_expression", "nullsafe_member_access_expression")
PARAMETERS = ("simple_parameter", "variadic_parameter", "property_promotion_parameter")
CLOSURES = ("anonymous_function", "arrow_function")
FUNCTIONS = ("function_definition", "method_declaration", *CLOSURES)
VALIDATORS = {
    *("is_numeric", "is_int", "in_array", "array_key_exists", "preg_match", "filter_var"),
    *("str_starts_with", "is_uploaded_file", "hash_equals"),
}


def php(*examples: str) -> tuple[str, ...]:
    """Return examples as whole files. One that starts with markup or a tag is whole already."""
    return tuple(
        example if example.startswith("<") else f"<?php\n{example}" for example in examples
    )


def name_of(call: Node) -> str:
    """Return what is called or constructed, in lower case and without its namespace."""
    name = call.field("function", "name") or call.child("name", "qualified_name")
    return name.text.rpartition("\\")[2].lower()


def function_of(node: Node) -> str:
    """Return the name of a plain function that a node calls, or nothing."""
    return name_of(node) if node.type == "function_call_expression" else ""


def receiver_of(node: Node) -> Node:
    return node["object"] or node["scope"]


def arguments_of(call: Node) -> list[Node]:
    return [argument[-1] for argument in call.child("arguments").children]


def argument(call: Node, position: int = 0) -> Node:
    return call.child("arguments")[position][-1]


def literal_of(node: Node) -> str:
    """Return the text between a string's quotes."""
    return node.text[1:-1] if node.type in ("string", "encapsed_string") else ""


def _bindings(root: Node) -> Iterator[Binding]:
    for node in root.find(*PARAMETERS):
        yield Binding(node["name"], node)
    for node in root.find("assignment_expression", "augmented_assignment_expression"):
        target, adds = node["left"], bool(node["operator"])
        while target.type == "subscript_expression":
            target, adds = target[0], True
        if target.type in ("variable_name", "list_literal"):
            value = node if node["operator"] else node["right"]
            yield from (Binding(variable, value, adds) for variable in target.find("variable_name"))
    for loop in root.find("foreach_statement"):
        yield from (Binding(variable, loop[0]) for variable in loop[1].find("variable_name"))


def _checks(root: Node) -> Iterator[Node]:
    for call in root.find(*CALLS):
        name = name_of(call)
        words = words_of(call.field("function", "name").text)
        is_test = name in VALIDATORS or name.startswith("ctype_") or words & {"valid", "allowed"}
        if (is_test and _is_condition(call)) or words & {"validate", "assert"}:
            yield argument(call, 1 if name == "preg_match" else 0)
        elif name == "strpos" and call.parent["right"].text == "0":
            yield argument(call)
        elif name == "isset" and argument(call).type == "subscript_expression":
            yield argument(call)[1]  # a key of an allow-list
    for switch in root.find("switch_statement"):
        yield switch["condition"][0] if switch.find("default_statement") else NOTHING


def _is_condition(node: Node) -> bool:
    while node.parent.type in (
        "unary_op_expression",
        "binary_expression",
        "parenthesized_expression",
    ):
        node = node.parent
    return node.role == "condition" or name_of(node.enclosing(*CALLS)).startswith("abort_")


PHP = Dialect(
    variables=("variable_name",),
    functions=FUNCTIONS,
    closures=CLOSURES,
    branches=(
        *("compound_statement", "colon_block", "if_statement", "case_statement"),
        *("default_statement", "conditional_expression"),
    ),
    bindings=_bindings,
    checks=_checks,
)
