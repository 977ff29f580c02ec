"""The strings and arrays by which PHP names a class or a method."""

import re

from kundun.api import Reference
from kundun_treesitter import Node


def callable_references(value: Node) -> list[Reference]:
    """Return references to the method in `[Cart::class, 'save']`, or to any other callable."""
    if not value.is_call and (method := value.item(1).string):
        return [Reference(method, "use", value.item(1).line, -1, class_expression(value.item(0)))]
    return [Reference(value.string, "use", value.line)] if value.string else value.references


def class_expression(value: Node) -> str:
    if value.text == "$this":
        return Reference.SELF
    name = value.string or value.text.removesuffix("::class")
    return re.sub(r"^\.", f"{Reference.ROOT}.", name.replace("\\", "."))
