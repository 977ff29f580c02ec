"""The type whose field a designator names, as `.total` does in `{.total = 1}`."""

from tree_sitter import Node

from kundun_treesitter import UNKNOWN, Reader, follow

MAX_STEPS = 16


def receiver_of_designator(reader: Reader, designator: Node) -> str:
    """Return the type that is stated around a designator, with the fields that lead to it.

    An array has the type of its elements already.
    """
    path: list[str] = []
    node = designator
    for _ in range(MAX_STEPS):
        if (holder := node.parent) is None or holder.type == "argument_list":
            break
        if holder.type == "initializer_pair":
            before = (part for part in holder.children if part.end_byte <= node.start_byte)
            path[:0] = (reader.text(p).lstrip(".") for p in before if p.type == "field_designator")
        elif whole := _stated(reader, holder):
            return follow(whole, ".".join(path)) if path else whole
        node = holder
    return UNKNOWN


def _stated(reader: Reader, node: Node) -> str:
    if node.type == "assignment_expression":
        return reader.value(node.children[0])
    stated = node.child_by_field_name("type")
    return (reader.type(stated) or UNKNOWN) if stated else ""
