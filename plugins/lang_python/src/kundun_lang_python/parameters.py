"""The kinds of Python's parameters."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from kundun.api import FormalParameter, Symbol
from kundun_treesitter import text_of

WITH_DEFAULT = ("default_parameter", "typed_default_parameter")
SELF = FormalParameter("self", passing="receiver")
BOUND_TO_CLASS = ("__init_subclass__", "__class_getitem__")


def read_parameters(listed: Node) -> list[FormalParameter]:
    found: list[FormalParameter] = []
    is_after_star = False
    for node in listed.named_children:
        if node.type == "positional_separator":
            found = [replace(parameter, passing="position") for parameter in found]
        elif node.type == "keyword_separator":
            is_after_star = True
        elif not node.is_extra:
            written = text_of(node.children[0] if "parameter" in node.type else node)
            name = written.lstrip("*")
            stars = len(written) - len(name)
            found.append(
                FormalParameter(
                    name,
                    is_optional=stars > 0 or node.type in WITH_DEFAULT,
                    is_rest=stars > 0,
                    passing="keyword" if is_after_star or stars == 2 else "any",
                )
            )
            is_after_star = is_after_star or stars == 1
    return found


def with_receiver(method: Symbol, decorators: Sequence[str]) -> Symbol:
    """Mark the parameter that takes the instance. One that takes the class is never passed."""
    if not method.parameters or method.parameters[0].is_rest or "@staticmethod" in decorators:
        return method
    first, others = method.parameters[0], method.parameters[1:]
    if "@classmethod" in decorators or method.name in BOUND_TO_CLASS:
        return replace(method, parameters=others)
    receiver = SELF if first.name == SELF.name else replace(first, passing="receiver")
    return replace(method, parameters=(receiver, *others))
