"""Calls in PHP's tree."""

from kundun_treesitter.rules import Node

METHOD_CALLS = ("member_call_expression", "nullsafe_member_call_expression")
CALLS = ("function_call_expression", "scoped_call_expression", *METHOD_CALLS)
PARAMETERS = ("simple_parameter", "variadic_parameter", "property_promotion_parameter")


def php(*examples: str) -> tuple[str, ...]:
    """Return examples as whole files. One that starts with markup or a tag is whole already."""
    return tuple(
        example if example.startswith("<") else f"<?php\n{example}" for example in examples
    )


def name_of(call: Node) -> str:
    """Return what is called or constructed, in lower case and without its namespace."""
    name = call.field("function", "name") or call.child("name", "qualified_name")
    return name.text.rpartition("\\")[2].lower()


def receiver_of(node: Node) -> Node:
    return node["object"] or node["scope"]
