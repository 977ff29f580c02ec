"""The type whose members an initializer, a pattern or an attribute names."""

from tree_sitter import Node

from kundun_treesitter import (
    ARGUMENT,
    CALL,
    INSTANCE,
    ITEM,
    UNKNOWN,
    Reader,
    either,
    follow,
    position_in_list,
    with_arguments,
)

MAX_STEPS = 16
RETURNING = ("method_declaration", "local_function_statement", "property_declaration")


def receiver_of_keys(reader: Reader, node: Node) -> str:
    if node.type == "attribute":
        name = reader.types.named(reader.text(node.children[0]))
        return follow(either(name, f"{name}Attribute"), INSTANCE)
    if node.type == "with_expression":
        return reader.value(node.children[0])
    return _type_at(reader, node, MAX_STEPS) or UNKNOWN


def _type_at(reader: Reader, node: Node, steps: int) -> str:
    """Return the type that a node states or else, as for `new()`, that its place expects."""
    if stated := node.child_by_field_name("type") or node.child_by_field_name("returns"):
        return reader.type(stated)
    holder = node.parent
    if holder is None or not steps or node.type in (*RETURNING, "lambda_expression"):
        return ""
    first, outer = holder.children[0], holder.parent
    match holder.type:
        case "assignment_expression" if outer and outer.type == "initializer_expression":
            return follow(_type_at(reader, outer, steps - 1) or UNKNOWN, reader.text(first))
        case "subpattern" if outer:
            return follow(_type_at(reader, outer, steps - 1) or UNKNOWN, reader.text(first))
        case "assignment_expression" | "is_pattern_expression":
            return reader.value(first)
        case "initializer_expression" | "collection_expression":
            return follow(_type_at(reader, holder, steps - 1) or UNKNOWN, ITEM)
        case "argument_list" if outer:
            callee = outer.child_by_field_name("function") or outer.child_by_field_name("type")
            position = with_arguments(ARGUMENT, [str(position_in_list(node))])
            return follow(reader.value(callee), f"{CALL}.{position}")
        case "switch_expression_arm" if outer and node == first:
            return reader.value(outer.children[0])
        case "switch_section" if node.type.endswith("pattern") and outer and outer.parent:
            return reader.value(outer.parent.child_by_field_name("value"))
    return _type_at(reader, holder, steps - 1)
