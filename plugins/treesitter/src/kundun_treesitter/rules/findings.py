"""A syntax tree that is convenient to ask: no query to compile, and no None to test for."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import tree_sitter

from kundun.api import Document, Place
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.parsing import text_of

T = TypeVar("T")
in_order = attrgetter("order")


class Source:
    """What the nodes of one file have in common."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.by_type: defaultdict[str, list[Node]] = defaultdict(list)
        self.enclosing: defaultdict[tuple[str, ...], dict[Node, Node]] = defaultdict(dict)
        self.memos: dict[object, Any] = {}

    @cached_property
    def encoded(self) -> bytes:
        return self.document.text.encode()


class Node:
    """A named node, or a token that fills a field. What is absent is `NOTHING`, which is false.

    role:     the field that it fills in its parent.
    children: without comments, which only `find` reaches.
    order:    its number when the file is read from the top. Its descendants end before `end`.
    """

    __slots__ = ("_raw", "children", "end", "order", "parent", "role", "source", "type")

    def __init__(self, raw: Any, role: str | None, order: int, source: Source) -> None:
        self._raw = raw
        self.type: str = raw.type if raw else ""
        self.role = role
        self.order = self.end = order
        self.source = source
        self.parent = self
        self.children: list[Node] = []

    def __bool__(self) -> bool:
        return self._raw is not None

    def __getitem__(self, key: str | int) -> Node:
        """Return the child in a field, or at a position."""
        if isinstance(key, int):
            return (
                self.children[key] if -len(self.children) <= key < len(self.children) else NOTHING
            )
        for child in self.children:
            if child.role == key:
                return child
        return NOTHING

    @property
    def text(self) -> str:
        return text_of(self._raw)

    @property
    def place(self) -> Place:
        start, (row, column) = self._raw.start_byte, self._raw.start_point
        before = self.source.encoded[start - column : start]
        return Place(row + 1, len(before.decode(errors="replace")) + 1)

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
            first = bisect_left(nodes, self.order, key=in_order)
            found += nodes[first : bisect_left(nodes, self.end, first, key=in_order)]
        return sorted(found, key=in_order) if len(types) > 1 else found

    def holds(self, other: Node) -> bool:
        return self.order <= other.order < self.end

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

    def scope(self, *types: str) -> Node:
        """Return the nearest ancestor of one of these types, or else the root."""
        return self.enclosing(*types) or self.root

    @property
    def root(self) -> Node:
        root: Node = self.source.memos.get(Node, self)
        return root

    def memo(self, compute: Callable[[Node], T]) -> T:
        """Return `compute(self)`, cached for all rules."""
        if (compute, self) not in self.source.memos:
            self.source.memos[compute, self] = compute(self)
        value: T = self.source.memos[compute, self]
        return value


NOTHING = Node(None, None, -1, Source(Document("", "", "")))


class Doubt(NamedTuple):
    """A doubtful finding, which depends on code out of sight. It is reported as `info`."""

    node: Node


Flagged = Iterator[Node | Doubt]


def flag(node: Node, *, certain: bool) -> Node | Doubt:
    return node if certain else Doubt(node)


def finder(
    grammar: Grammar | ByPath, rule: Callable[[Node], Iterable[Node | Doubt]]
) -> Callable[[Document], Iterable[Place]]:
    return partial(_places, grammar, rule)


def words_of(name: str) -> set[str]:
    """Return the lower-case words of an identifier or expression, however it joins them."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def _places(
    grammar: Grammar | ByPath, rule: Callable[[Node], Iterable[Node | Doubt]], document: Document
) -> Iterator[Place]:
    for found in rule(_root_of(grammar, document)):
        yield found.node.place._replace(doubtful=True) if isinstance(found, Doubt) else found.place


@lru_cache(maxsize=1)
def _root_of(grammar: Grammar | ByPath, document: Document) -> Node:
    source = Source(document)
    cursor = grammar.tree(document.path, document.text).walk()
    root = source.memos[Node] = Node(cursor.node, None, 0, source)
    root.parent, root.end = NOTHING, 1
    if cursor.goto_first_child():
        _read_descendants(cursor, root)
    return root


def _read_descendants(cursor: tree_sitter.TreeCursor, parent: Node) -> None:
    """Wrap all descendants, without recursion: a long chain of operators nests thousands deep."""
    source, order = parent.source, 1
    while True:
        raw, role = cursor.node, cursor.field_name
        if raw and (role or raw.is_named):
            node = Node(raw, role, order, source)
            node.parent = parent
            node.end = order = order + 1
            source.by_type[node.type].append(node)
            if node.type != "comment":
                parent.children.append(node)
            if cursor.goto_first_child():
                parent = node
                continue
        while not cursor.goto_next_sibling():
            parent.end = order
            parent = parent.parent
            if not (parent and cursor.goto_parent()):
                return
