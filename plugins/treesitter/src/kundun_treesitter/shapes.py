"""Turn the syntax of a value into an expression."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from tree_sitter import Language, Node

from kundun_treesitter.expressions import (
    BUILTIN,
    CALL,
    FUNCTION,
    INSTANCE,
    OF,
    UNKNOWN,
    either,
    follow,
    name_parts,
    with_arguments,
)
from kundun_treesitter.types import Types

MAX_DEPTH = 12
MAX_ARGUMENTS = 20
TYPE_ARGUMENT_BYTES = 300
COMPARISONS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
OPENS_BLOCK = re.compile(r" *\{")
ANGLE_BRACKET = re.compile(r"<|(?<![=-])>")

Child = str | int | None


class Shape(NamedTuple):
    """How one type of node gives a value. A child is a field, or a place among named children.

    on:    the child that the value comes from.
    name:  the child that names a member of that. Where `on` is absent, it is a bare name.
    step:  what is then done with it, such as `CALL` or `ITEM`.
    type:  the child that states the value's type, as in a cast.
    other: a child that the value may come from instead of `on`.
    arguments: the child that lists a call's arguments, if they are to be recorded.

        a.b     Shape(on="object", name="attribute")    f(x)    Shape(on="function", step=CALL)
        a.b(x)  Shape("object", "name", CALL)           (a)     Shape(on=0)
        new A   Shape(name="type", step=CALL)           a or b  Shape(on="left", other="right")
        (A) a   Shape(type="type")                      A... a  Shape(type="type", step=MANY)
    """

    on: Child = None
    name: Child = None
    step: str = ""
    type: Child = None
    other: Child = None
    arguments: Child = None


NAME = Shape(step="name")
"""The node's text is a name, perhaps qualified: a keyword, a local or something defined."""
VARIABLE = Shape(step="variable")
"""The node's text is a keyword or a local, and never something defined."""
LITERAL = Shape(step=BUILTIN)
"""A value of a built-in type."""
LAMBDA = Shape(step=follow(BUILTIN, FUNCTION))
"""An anonymous function."""

Reading = Shape | Callable[["Reader", Node], str]
Shapes = Mapping[str, Reading]


def literals(kinds: Mapping[str, Iterable[str]]) -> dict[str, Reading]:
    """Return the shapes of literals, given the types of node for each built-in type."""
    return {node: Shape(step=BUILTIN + name) for name, nodes in kinds.items() for node in nodes}


def operation(reader: Reader, node: Node) -> str:
    """Return the type of `a + b` and its like, where the operator or a literal tells it."""
    if node.child_count != 3:
        return UNKNOWN
    left, sign, right = node.children
    if sign.type in COMPARISONS:
        return f"{BUILTIN}boolean"
    operands = reader.value(left), reader.value(right)
    if sign.type in ("??", "?:"):
        return either(*operands)
    if sign.type == "+" and f"{BUILTIN}string" in operands:
        return f"{BUILTIN}string"
    return operands[0] if sign.type in ("-", "*", "/", "%") else UNKNOWN


def by_kind(shapes: Shapes, language: Language) -> dict[int, Reading]:
    """Return shapes by `Node.kind_id`, which is quicker to look up than a node type's name."""
    names = {kind: language.node_kind_for_id(kind) for kind in range(language.node_kind_count)}
    return {kind: shapes[name] for kind, name in names.items() if name and name in shapes}


class Reader:
    """Reads one file's nodes. A node with no shape is `UNKNOWN`.

    by_bytes: one character for each byte. A slice that is ASCII is exact, and quick.
    locals:   expressions for the keywords, and for the variables in force.
    receivers: long expressions by their node's id, so that a chain is read only once.
    places:   what the place of each literal expects, by its node's id.
    """

    def __init__(
        self,
        source: bytes,
        shapes: Mapping[int, Reading],
        keywords: Mapping[str, str],
        types: Types,
    ) -> None:
        self.source = source
        self.by_bytes = source.decode("ascii", "replace")
        self.types = types
        self.locals = dict(keywords)
        self.receivers: dict[int, str] = {}
        self.places: dict[int, str] = {}
        self._shapes = shapes
        self._is_in_arguments = False
        self._depth = 0

    def text(self, node: Node) -> str:
        text = self.by_bytes[node.start_byte : node.end_byte]
        if text.isascii():
            return text
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def type(self, node: Node) -> str:
        """Return an expression for a value of the type that a node spells, which may be a local."""
        found = self.types.value(self.text(node))
        head, is_instance, steps = found.partition(f".{INSTANCE}")
        bound = self.locals.get(head, "") if is_instance and "|" not in found else ""
        if bound.startswith(UNKNOWN) or bound.endswith(INSTANCE):  # a type parameter
            return follow(bound, steps[1:]) if steps else bound
        return found

    def value(self, node: Node | None) -> str:
        if node is None or (shape := self._shapes.get(node.kind_id)) is None:
            return UNKNOWN
        if shape is NAME:
            text = self.by_bytes[node.start_byte : node.end_byte]
            if text.isidentifier():
                return self.locals.get(text) or text
            text = self.text(node)
            return self.locals.get(text) or self.path(name_parts(text))
        if shape is LITERAL:
            return BUILTIN
        if shape is VARIABLE:
            text = self.text(node)
            return self.locals.get(text) or UNKNOWN + text
        if node.id in self.receivers:
            return self.receivers[node.id]
        if self._depth >= MAX_DEPTH:
            return UNKNOWN
        self._depth += 1
        found = self._shaped(node, shape) if isinstance(shape, Shape) else shape(self, node)
        self._depth -= 1
        return found

    def path(self, parts: list[str]) -> str:
        """Return an expression for a qualified name."""
        head = self.locals.get(parts[0]) or parts[0]
        return follow(head, ".".join(parts[1:])) if len(parts) > 1 else head

    def arguments(self, listed: Node) -> tuple[str, ...]:
        """Return an expression for each argument. Of an argument's own, only the count is kept."""
        nodes = [listed] if self._is_lambda(listed) else listed.named_children[:MAX_ARGUMENTS]
        nodes = [node for node in nodes if not node.is_extra]
        if OPENS_BLOCK.match(self.by_bytes, listed.end_byte):  # a trailing lambda
            after = listed.next_sibling or (listed.parent and listed.parent.next_sibling)
            nodes += [after] if after and self._is_lambda(after) else []
        if self._is_in_arguments:
            return (UNKNOWN,) * len(nodes)
        self._is_in_arguments = True
        found = tuple(map(self.value, nodes))
        self._is_in_arguments = False
        return found

    def _is_lambda(self, node: Node) -> bool:
        return self._shapes.get(node.kind_id) is LAMBDA

    def called(self, callee: str, listed: Node | None) -> str:
        """Return what a call gives, with the listed arguments and any `<types>` before them."""
        if listed is None:
            return follow(callee, CALL)
        if stated := self._type_arguments(listed.start_byte):
            name = callee.rpartition(".")[2]
            if name in self.types.collections or name in self.types.maps:  # `new List<Cart>()`
                return self.types.value(name + stated)
            callee = follow(callee, with_arguments(OF, self.types.arguments(stated)))
        return follow(callee, with_arguments(CALL, self.arguments(listed)))

    def _type_arguments(self, end: int) -> str:
        if self.by_bytes[end - 1 : end] != ">":
            return ""
        text, depth = self.by_bytes[max(end - TYPE_ARGUMENT_BYTES, 0) : end], 0
        for bracket in reversed(list(ANGLE_BRACKET.finditer(text))):
            depth += 1 if bracket[0] == ">" else -1
            if not depth:
                return text[bracket.start() :] if bracket.end() < len(text) - 1 else ""
        return ""

    def _shaped(self, node: Node, shape: Shape) -> str:
        on, name, step, stated, other, arguments = shape
        if step[:1] == BUILTIN:
            return step
        if stated is not None and (child := _child(node, stated)):
            found = self.type(child) or UNKNOWN
            return follow(found, step) if step else found
        source = None if on is None else _child(node, on)
        if name is None or (child := _child(node, name)) is None:
            found = self.value(source)
        else:
            text = self.text(child)
            if source is None:
                found = self.path(name_parts(text))
            else:
                member = text if text.isidentifier() else name_parts(text)[-1]
                found = follow(self.value(source), member)
        if other is not None:
            found = either(found, self.value(_child(node, other)))
        if arguments is not None:
            return self.called(found, _child(node, arguments))
        return follow(found, step) if step else found


def _child(node: Node, which: str | int) -> Node | None:
    if isinstance(which, str):
        return node.child_by_field_name(which)
    count = node.named_child_count
    return node.named_child(which % count) if -count <= which < count else None
