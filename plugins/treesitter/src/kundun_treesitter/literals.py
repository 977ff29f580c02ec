"""How a `Node` reads a value from its own file: a string's text, and what a variable holds."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kundun.api import Reference
from kundun_treesitter.calls import unwrapped

if TYPE_CHECKING:
    from kundun_treesitter.nodes import Node

STRING = re.compile(r"string(?:_literal|_expression)?$|bare_symbol")
STRING_TEXT = re.compile(r"content$|fragment$|escape_sequence")
STRING_MARK = re.compile(r"_(?:start|end|brace|quote)$")
NAME = re.compile(r"identifier$|name$|constant")
BLOCK = re.compile(r"block$|body$|compound_statement|declaration_list|body_statement")
ASSIGNMENT = re.compile(
    r"assignment|declarator|short_var|(?:var|const)_(?:spec|element)|property_el"
)
ASSIGNED_NAME = re.compile(rb"(?<!\w)(\w++)(?:[ \t]*:[ \w.\[\]<>|]{1,60})?[ \t]*:?=(?![=>])")
MAX_DEPTH = 8
MAX_ASSIGNMENTS = 20
MAX_CHARACTERS = 1_000


def assigned_value(use: Node) -> Node | None:
    """Return what a name was last given before a use, in a block that holds the use."""
    if not NAME.search(use.type):
        return None
    name = use.name
    starts = use.root.memo(_assignment_starts).get(name, [])
    before = bisect_left(starts, use.start_byte)
    for start in [*starts[:before][::-1], *starts[before:]][:MAX_ASSIGNMENTS]:
        assignment = use.source.at(start).assignment
        if assignment.variable.name == name and not assignment.holds(use):
            block = assignment.nearest(BLOCK)
            if not block or block.holds(use):
                return unwrapped(assignment.parts[-1])
    return None


def _assignment_starts(root: Node) -> dict[str, list[int]]:
    """Return where each name may be assigned to, which spares reading the whole tree."""
    starts: dict[str, list[int]] = {}
    for match in ASSIGNED_NAME.finditer(root.source.encoded):
        starts.setdefault(match[1].decode(), []).append(match.start())
    return starts


def key(node: Node) -> str:
    """Return a keyword's name, or the text of an entry's key."""
    return (string(node) if node.parts else node.text.strip(":")) or ""


def string(node: Node, depth: int = MAX_DEPTH) -> str | None:
    if not node or not depth:
        return None
    if node.type.endswith("_symbol") and not node.parts:
        return node.text.strip(":")
    is_joined = node.type.startswith("binary_") and node.field("operator").text in "+."
    if is_joined or STRING.search(node.type):
        return "".join(piece(part, depth - 1) for part in node.parts)[:MAX_CHARACTERS]
    return string(node.value, depth - 3) if depth > 3 else None


def piece(node: Node, depth: int = MAX_DEPTH) -> str:
    if STRING_TEXT.search(node.type):
        return node.text.replace("\\\\", "\\")
    if STRING_MARK.search(node.type):
        return ""
    if re.search("interpolation|substitution", node.type):
        node = next((part for part in node.parts if not STRING_MARK.search(part.type)), node)
    text = string(node, depth)
    return f"${{{node.name}}}" if text is None else text


def references(node: Node, depth: int = MAX_DEPTH // 2) -> Iterator[Reference]:
    if not node or not depth or node.is_function or STRING.search(node.type):
        return
    for argument in node.items[::-1][:MAX_DEPTH] if node.is_call else ():
        yield from references(argument, depth - 1)
    yield node.reference
    yield from references(node.receiver if node.is_call else node.value, depth - 1)
