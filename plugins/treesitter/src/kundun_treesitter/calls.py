"""How a `Node` reads calls, annotations and their arguments alike in every language.

The grammars name these nodes differently but shape them much the same, so the patterns below hold
the node types of all of them.
"""

from __future__ import annotations

import re
from functools import cache
from itertools import dropwhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kundun_treesitter.nodes import Node

CALL = re.compile(
    r"(?:call|invocation|new|object_creation)(?:_expression)?$|^(?:marker_)?annotation$|decorator"
)
ARGUMENT_LIST = re.compile(r"(?<!type_)(?:arguments|argument_list)$")
PAIR = re.compile("pair$|argument$|keyed_element|element_initializer")
LIST = re.compile(r"^(?:list|tuple|set|object|hash|dictionary|literal_value)$|array")
FUNCTION = re.compile(r"lambda|arrow_function|func_literal|function_expression|anonymous_function")
CLASS = re.compile(r"(?:class|interface)_(?:declaration|definition)$")
WRAPPERS = (
    *("argument", "attribute_argument", "literal_element", "expression_list"),
    *("array_element_initializer", "parenthesized_expression", "as_expression"),
)
ANNOTATION_LISTS = ("decorator", "attribute_group", "attribute_list", "modifiers")
NAME_FIELDS = ("function", "method", "attribute", "property", "field", "name", "constructor")
OWN_NAME_FIELDS = ("name", "method")
MAX_DEPTH = 8
MAX_CHAIN = 60


@cache
def is_call_type(node_type: str) -> bool:
    return bool(CALL.search(node_type))


def is_attribute(node: Node) -> bool:
    """Return whether a node is an attribute as in C# and PHP. Python's is a member."""
    return node.type == "attribute" and not node.field("object")


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and node.parts:
        node = node.parts[0]
    return node


def name_token(node: Node) -> Node | None:
    for _ in range(MAX_DEPTH):
        if not (parts := node.parts):
            return node
        is_last = node.type in ("qualified_name", "class_constant_access_expression")
        is_last = is_last and parts[-1].text != "class"
        node = node.field(*NAME_FIELDS, "type") or parts[-1 if is_last else 0]
    return None


def receiver(node: Node) -> Node:
    callee = node.field("function") or (node.parts[0] if node.type == "decorator" else node)
    return callee.field("receiver", "object", "scope", "operand", "expression")


def chain(call: Node) -> list[Node]:
    links = [call]
    for outer in call.ancestors:
        if outer.receiver is not links[-1]:
            break
        if outer.is_call:
            links.append(outer)
    while links[0].receiver.is_call and len(links) < MAX_CHAIN:
        links.insert(0, links[0].receiver)
    return links


def entries(node: Node) -> list[tuple[Node | None, Node]]:
    """Return the key, if any, and the value of each argument or item."""
    if node.is_call:
        holders = [part for part in node.parts if ARGUMENT_LIST.search(part.type)]
    else:
        literal = node.field("body") if node.type == "composite_literal" else node
        holders = [literal] if LIST.search(literal.type) else []
    return [_entry(entry) for entry in holders[0].parts] if holders else []


def _entry(entry: Node) -> tuple[Node | None, Node]:
    if PAIR.search(entry.type) and len(parts := entry.parts) == 2:
        return unwrapped(parts[0]), unwrapped(parts[1])
    return None, unwrapped(entry)


def annotated(annotation: Node) -> Node | None:
    outermost = annotation
    while outermost.parent.type in ANNOTATION_LISTS:
        outermost = outermost.parent
    holder = outermost.parent
    if outermost.type not in ANNOTATION_LISTS:
        return None
    if holder.type != "class_body":
        return holder.field("definition", "declaration") or holder
    # In TypeScript a member's decorators are its siblings.
    following = dropwhile(lambda member: member is not outermost, holder.children)
    return next((member for member in following if member.type != "decorator"), None)
