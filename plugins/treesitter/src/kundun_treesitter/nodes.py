"""The one node type of rules and frameworks: no query to compile, and no None to test for."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

import tree_sitter

from kundun.api import Document, Place, Reference
from kundun_treesitter import calls, literals
from kundun_treesitter.parsing import text_of

T = TypeVar("T")
MAX_ANCESTORS = 60
in_order = attrgetter("_order")


class Source:
    """What the nodes of one file have in common. Nodes are made as they are reached."""

    def __init__(self, document: Document, tree: tree_sitter.Tree | None) -> None:
        self.document = document
        self.root = Node(tree and tree.root_node, None, None, self)
        self.enclosing: defaultdict[tuple[str, ...], dict[Node, Node]] = defaultdict(dict)
        self.memos: dict[object, Any] = {}

    @cached_property
    def encoded(self) -> bytes:
        return self.document.text.encode()

    @cached_property
    def by_type(self) -> dict[str, list[Node]]:
        """Read and number every node, without recursion: operators can nest thousands deep."""
        nodes, pending = [], [self.root]
        while pending:
            node = pending.pop()
            nodes.append(node)
            pending += reversed(node._with_comments())
        by_type = defaultdict(list)
        for order, node in enumerate(nodes):
            node._order, node._end = order, order + 1
            by_type[node.type].append(node)
        for node in nodes[:0:-1]:
            node.parent._end = max(node.parent._end, node._end)
        return by_type

    def at(self, byte: int) -> Node:
        """Return the innermost node that holds a byte."""
        node = self.root
        while children := node._with_comments():
            child = children[max(0, bisect_right(children, byte, key=attrgetter("start_byte")) - 1)]
            if not child.start_byte <= byte < child.end_byte:
                break
            node = child
        return node


class Node:
    """A named node, or a token that fills a field. What is absent is `NOTHING`, which is false.

    role: the field that it fills in its parent.
    """

    __slots__ = ("_all", "_children", "_end", "_order", "_raw", "parent", "role", "source", "type")

    def __init__(self, raw: Any, role: str | None, parent: Node | None, source: Source) -> None:
        self._raw = raw
        self.type: str = raw.type if raw else ""
        self.role = role
        self.source = source
        self.parent: Node = parent if parent is not None else NOTHING if raw else self
        self._all: list[Node] | None = None
        self._children: list[Node] = []
        self._order = self._end = -1

    def __bool__(self) -> bool:
        return self._raw is not None

    def __getitem__(self, key: str | int) -> Node:
        """Return the child in a field or at a position or, of a call, an argument.

        A call's arguments go by position and by keyword. Its own name is `name_token`.
        """
        if isinstance(key, int):
            return _at(self.items if self.is_call else self.children, key)
        if not self.is_call:
            return self.field(key)
        return (key not in calls.OWN_NAME_FIELDS and self.field(key)) or self.option(key)

    # The tree

    def _with_comments(self) -> list[Node]:
        if self._all is None:
            found = []
            if self._raw and self._raw.child_count:
                cursor = self._raw.walk()
                has_more = cursor.goto_first_child()
                while has_more:
                    raw, role = cursor.node, cursor.field_name
                    if role or raw.is_named:
                        found.append(Node(raw, role, self, self.source))
                    has_more = cursor.goto_next_sibling()
                self._children = [child for child in found if not child._raw.is_extra]
            self._all = found
        return self._all

    @property
    def children(self) -> list[Node]:
        """The children without comments, which only `find` reaches."""
        if self._all is None:
            self._with_comments()
        return self._children

    @property
    def parts(self) -> list[Node]:
        """The children without operators and keywords."""
        return [child for child in self.children if child._raw.is_named]

    def field(self, *roles: str) -> Node:
        """Return the child in the first of these fields that is filled."""
        for role in roles:
            for child in self.children:
                if child.role == role:
                    return child
        return NOTHING

    def child(self, *types: str) -> Node:
        """Return the first child of one of these types."""
        return next((child for child in self.children if child.type in types), NOTHING)

    def has_token(self, token: str) -> bool:
        """Return whether a keyword or sign such as `async` stands directly in this node."""
        return bool(self) and any(child.type == token for child in self._raw.children)

    def find(self, *types: str) -> list[Node]:
        """Find the nodes of these types within this one, itself included, from the top."""
        found: list[Node] = []
        for nodes in filter(None, map(self.source.by_type.get, types)):
            first = bisect_left(nodes, self._order, key=in_order)
            found += nodes[first : bisect_left(nodes, self._end, first, key=in_order)]
        return sorted(found, key=in_order) if len(types) > 1 else found

    def holds(self, other: Node) -> bool:
        """Return whether a node is this one or lies within it."""
        if self._order >= 0 or not (self and other):
            return self._order <= other._order < self._end
        is_within = self.start_byte <= other.start_byte and other.end_byte <= self.end_byte
        return is_within and other not in self.ancestors

    @property
    def ancestors(self) -> Iterator[Node]:
        """The nearest ancestors, from the parent up."""
        node = self
        for _ in range(MAX_ANCESTORS):
            if not (node := node.parent):
                return
            yield node

    def enclosing(self, *types: str) -> Node:
        """Return the nearest ancestor of one of these types."""
        # Remembered along the way, or each link of a long chain would climb all of it.
        known = self.source.enclosing[types]
        passed, node = [self], self.parent
        while node and node.type not in types and node not in known:
            passed.append(node)
            node = node.parent
        found = node if node.type in types else known.get(node, NOTHING)
        known.update(dict.fromkeys(passed, found))
        return found

    def nearest(self, types: re.Pattern[str]) -> Node:
        """Return the nearest ancestor whose type a pattern is found in, for several grammars."""
        return next((outer for outer in self.ancestors if types.search(outer.type)), NOTHING)

    def scope(self, *types: str) -> Node:
        """Return the nearest ancestor of one of these types, or else the root."""
        return self.enclosing(*types) or self.root

    @property
    def root(self) -> Node:
        return self.source.root

    def memo(self, compute: Callable[[Node], T]) -> T:
        """Return `compute(self)`, cached for all who read this file."""
        if (compute, self) not in self.source.memos:
            self.source.memos[compute, self] = compute(self)
        value: T = self.source.memos[compute, self]
        return value

    # Its text and place

    @property
    def text(self) -> str:
        return text_of(self._raw)

    @property
    def start_byte(self) -> int:
        return self._raw.start_byte if self._raw else 0

    @property
    def end_byte(self) -> int:
        return self._raw.end_byte if self._raw else 0

    @property
    def line(self) -> int:
        return self._raw.start_point.row + 1 if self._raw else 0

    @property
    def end_line(self) -> int:
        return self._raw.end_point.row + 1 if self._raw else 0

    @property
    def place(self) -> Place:
        start, (row, column) = self._raw.start_byte, self._raw.start_point
        before = self.source.encoded[start - column : start]
        return Place(row + 1, len(before.decode(errors="replace")) + 1)

    @property
    def order(self) -> int:
        """Its number when the file is read from the top."""
        return self._order if self.source.by_type else -1

    @property
    def end(self) -> int:
        """The `order` of the first node after its descendants."""
        return self._end if self.source.by_type else -1

    # Calls, annotations and literals, alike in every language. `calls` has the details.

    @property
    def is_call(self) -> bool:
        """Whether it is a call, a construction, a decorator or an annotation."""
        return calls.is_call_type(self.type) or calls.is_attribute(self)

    @property
    def is_function(self) -> bool:
        """Whether it is an anonymous function."""
        return bool(calls.FUNCTION.search(self.type))

    @property
    def name_token(self) -> Node:
        """The last name of a call, a member or a definition: `c` in `a.b.c(d)`."""
        return calls.name_token(self) or NOTHING

    @property
    def name(self) -> str:
        return self.name_token.text

    @property
    def receiver(self) -> Node:
        """What a call or a member is looked up on: `a.b` in `a.b.c(d)`."""
        return calls.receiver(self)

    @property
    def chain(self) -> list[Node]:
        """The calls of the fluent chain that this one is in, from the first to the last."""
        return calls.chain(self)

    @property
    def enclosing_calls(self) -> list[Node]:
        """The calls whose arguments or block hold this node, the outermost first."""
        outer_calls = (outer for outer in self.ancestors if outer.is_call)
        return [call for call in outer_calls if not call.receiver.holds(self)][::-1]

    @property
    def enclosing_class(self) -> Node:
        return self.nearest(calls.CLASS)

    @property
    def annotated(self) -> Node:
        """The definition that this decorator, attribute or annotation stands on."""
        return calls.annotated(self) or NOTHING

    @property
    def items(self) -> list[Node]:
        """A call's positional arguments, or a list's items."""
        return [value for key, value in self.memo(calls.entries) if key is None]

    @property
    def options(self) -> dict[str, Node]:
        """A call's keyword arguments, or a dictionary's entries."""
        return {literals.key(key): value for key, value in self.memo(calls.entries) if key}

    def item(self, position: int) -> Node:
        return _at(self.items, position)

    def option(self, key: str) -> Node:
        return self.options.get(key, NOTHING)

    # Values. `literals` has the details.

    @property
    def assignment(self) -> Node:
        """The nearest assignment or declaration around it."""
        return self.nearest(literals.ASSIGNMENT)

    @property
    def variable(self) -> Node:
        """What an assignment assigns to."""
        return calls.unwrapped(self.parts[0]) if self.parts else self

    @property
    def value(self) -> Node:
        """What a variable or constant of this file holds here."""
        return literals.assigned_value(self) or NOTHING

    @property
    def string(self) -> str | None:
        """The text of a string, with `${name}` for each part that this file lacks."""
        return literals.string(self)

    @property
    def path(self) -> str:
        """`string`, or `${name}` for an unknown value, or nothing for an absent one."""
        return literals.piece(self) if self else ""

    @property
    def strings(self) -> list[str]:
        """The texts in a list, or of one string. Any other item gives its last name."""
        items = self.items if calls.LIST.search(self.type) else [self] if self else []
        return [item.name if item.string is None else item.string for item in items]

    @property
    def reference(self) -> Reference:
        """A reference to this name, for the call graph to resolve."""
        token = self.name_token
        return Reference(token.text, "use", token.line)

    @property
    def references(self) -> list[Reference]:
        """References to what a value may stand for: in `guard(show)`, `show` comes first."""
        return list(literals.references(self))


def _at(nodes: list[Node], position: int) -> Node:
    return nodes[position] if -len(nodes) <= position < len(nodes) else NOTHING


NOTHING: Node = Source(Document("", "", ""), None).root
