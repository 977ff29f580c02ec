"""The class whose field a pattern, a copy or a typed dictionary names."""

from tree_sitter import Node

from kundun_treesitter import INSTANCE, KEYS, Reader, follow, name_parts, with_arguments

TYPED_KEYS = with_arguments(KEYS, ["TypedDict"])


def receiver_of_keys(reader: Reader, node: Node) -> str:
    match node.type:
        case "class_pattern":  # `case Order(total=0)`
            matched = reader.path(name_parts(reader.text(node.children[0])))
            return follow(matched, f"{INSTANCE}.{KEYS}")
        case "subscript":  # `order["total"]`
            held = reader.value(node.children[0])
            return follow(held, TYPED_KEYS) if INSTANCE in held else ""
        case "type":  # `order: Order = {"total": 0}`
            return follow(stated, TYPED_KEYS) if (stated := reader.type(node)) else ""
    return follow(reader.value(node), KEYS)  # `replace(order, total=0)`
