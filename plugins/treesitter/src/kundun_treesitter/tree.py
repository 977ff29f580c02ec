"""The first layer of `Node`: a syntax tree that is wrapped as it is reached."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, Generic, Self, TypeVar

import tree_sitter

from kundun.api import Document, Place
from kundun_treesitter.parsing import text_of

T = TypeVar("T")
N = TypeVar("N", bound="TreeNode")
MAX_ANCESTORS = 60
in_order = attrgetter("_order")


class Source(Generic[N]):
    """What the nodes of one file have in common. Nodes are made as they are reached."""

    def __init__(
        self, document: Document, tree: tree_sitter.Tree | None, node_class: type[N]
    ) -> None:
        self.document = document
        self.root = node_class(tree and tree.root_node, None, None, self)
        self.enclosing: defaultdict[tuple[str, ...], dict[N, N]] = defaultdict(dict)
        self.memos: dict[object, Any] = {}

    @cached_property
    def encoded(self) -> bytes:
        return self.document.text.encode()

    @cached_property
    def by_type(self) -> dict[str, list[N]]:
        """Read and number every node, without recursion: operators can nest thousands deep."""
        by_type: defaultdict[str, list[N]] = defaultdict(list)
        root, order = self.root, 1
        root._order, root._end = 0, 1
        by_type[root.type].append(root)
        open_nodes = [(root, iter(root._with_comments()))]
        while open_nodes:
            parent, children = open_nodes[-1]
            for node in children:
                node._order, order = order, order + 1
                by_type[node.type].append(node)
                if node._raw.child_count:
                    open_nodes.append((node, iter(node._with_comments())))
                    break
                node._end = order
            else:
                parent._end = order
                open_nodes.pop()
        return by_type

    def at(self, byte: int) -> N:
        """Return the innermost node that holds a byte."""
        node = self.root
        while children := node._with_comments():
            child = children[max(0, bisect_right(children, byte, key=attrgetter("start_byte")) - 1)]
            if not child.start_byte <= byte < child.end_byte:
                break
            node = child
        return node


class TreeNode:
    """`role` is the field that it fills in its parent, and `nothing` stands for no node."""

    nothing: ClassVar[Self]

    __slots__ = ("_all", "_children", "_end", "_order", "_raw", "parent", "role", "source", "type")

    def __init__(
        self, raw: Any, role: str | None, parent: Self | None, source: Source[Any]
    ) -> None:
        self._raw = raw
        self.type: str = raw.type if raw else ""
        self.role = role
        self.source = source
        self.parent: Self = parent if parent is not None else self.nothing if raw else self
        self._all: list[Self] | None = None
        self._children: list[Self] = []
        self._order = self._end = -1

    def __bool__(self) -> bool:
        return self._raw is not None

    def _with_comments(self) -> list[Self]:
        if self._all is None:
            found = []
            if self._raw and self._raw.child_count:
                cursor = self._raw.walk()
                has_more = cursor.goto_first_child()
                while has_more:
                    raw, role = cursor.node, cursor.field_name
                    if role or raw.is_named:
                        found.append(type(self)(raw, role, self, self.source))
                    has_more = cursor.goto_next_sibling()
                self._children = [child for child in found if not child._raw.is_extra]
            self._all = found
        return self._all

    @property
    def children(self) -> list[Self]:
        """The children without comments, which only `find` reaches."""
        if self._all is None:
            self._with_comments()
        return self._children

    @property
    def parts(self) -> list[Self]:
        """The children without operators and keywords."""
        return [child for child in self.children if child._raw.is_named]

    def field(self, *roles: str) -> Self:
        """Return the child in the first of these fields that is filled."""
        for role in roles:
            for child in self.children:
                if child.role == role:
                    return child
        return self.nothing

    def child(self, *types: str) -> Self:
        """Return the first child of one of these types."""
        return next((child for child in self.children if child.type in types), self.nothing)

    def has_token(self, token: str) -> bool:
        """Return whether a keyword or sign such as `async` stands directly in this node."""
        return bool(self) and any(child.type == token for child in self._raw.children)

    def find(self, *types: str) -> list[Self]:
        """Find the nodes of these types within this one, itself included, from the top."""
        found: list[Self] = []
        for nodes in filter(None, map(self.source.by_type.get, types)):
            first = bisect_left(nodes, self._order, key=in_order)
            found += nodes[first : bisect_left(nodes, self._end, first, key=in_order)]
        return sorted(found, key=in_order) if len(types) > 1 else found

    def holds(self, other: Self) -> bool:
        """Return whether a node is this one or lies within it."""
        if self._order >= 0 or not (self and other):
            return self._order <= other._order < self._end
        is_within = self.start_byte <= other.start_byte and other.end_byte <= self.end_byte
        return is_within and other not in self.ancestors

    @property
    def ancestors(self) -> Iterator[Self]:
        """The nearest ancestors, from the parent up."""
        node = self
        for _ in range(MAX_ANCESTORS):
            if not (node := node.parent):
                return
            yield node

    def enclosing(self, *types: str) -> Self:
        """Return the nearest ancestor of one of these types."""
        # Remembered along the way, or each link of a long chain would climb all of it.
        known: dict[Self, Self] = self.source.enclosing[types]
        passed, node = [self], self.parent
        while node and node.type not in types and node not in known:
            passed.append(node)
            node = node.parent
        found = node if node.type in types else known.get(node, self.nothing)
        known.update(dict.fromkeys(passed, found))
        return found

    def nearest(self, types: re.Pattern[str]) -> Self:
        """Return the nearest ancestor whose type a pattern is found in, for several grammars."""
        return next((outer for outer in self.ancestors if types.search(outer.type)), self.nothing)

    def scope(self, *types: str) -> Self:
        """Return the nearest ancestor of one of these types, or else the root."""
        return self.enclosing(*types) or self.root

    @property
    def root(self) -> Self:
        root: Self = self.source.root
        return root

    def memo(self, compute: Callable[[Self], T]) -> T:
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
