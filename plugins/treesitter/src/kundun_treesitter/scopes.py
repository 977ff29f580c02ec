"""The scopes that are open at one place in a file, and the locals in them."""

from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from kundun_treesitter.expressions import UNKNOWN, either
from kundun_treesitter.shapes import Reader


class Scope(Struct, gc=False):
    """A scope between two bytes.

    holds:  `members` directly in a type, `code` in a function, else `names`.
    owner:  the position of the nearest definition.
    parent: the qualified name that definitions here are members of.
    type:   the qualified name of the nearest type.
    body:   where a definition's body starts. Zero in any other scope.
    bases:  those of an anonymous class.
    implied: an expression for what bare names may also be members of.
    """

    start: int
    end: int
    holds: str
    locals: dict[str, str]
    owner: int = -1
    parent: str = ""
    type: str = ""
    namespace: str = ""
    body: int = 0
    bases: tuple[str, ...] = ()
    implied: str = ""


class Narrowing(NamedTuple):
    """A local of `among`, with what it held before a block and what it holds in it."""

    among: dict[str, str]
    name: str
    before: str
    held: str


class Scopes:
    def __init__(self, reader: Reader) -> None:
        self.current = Scope(-1, len(reader.source) + 1, "names", reader.locals)
        self._reader = reader
        self._outer: list[Scope] = []
        self._declared_in: dict[str, int] = {}
        self._assigned_at: dict[str, int] = {}
        self._narrowed: dict[int, list[Narrowing]] = {}

    def open(self, node: Node, holds: str) -> Scope:
        """Open a scope. Code gets locals of its own, which start as those around it."""
        outer = self.current
        self._outer.append(outer)
        inner = self._reader.locals = outer.locals.copy() if holds == "code" else outer.locals
        self.current = Scope(
            node.start_byte,
            node.end_byte,
            holds,
            inner,
            outer.owner,
            outer.parent,
            outer.type,
            outer.namespace,
            implied=outer.implied,
        )
        return self.current

    def close(self) -> Scope:
        self.current = self._outer.pop()
        self._reader.locals = self.current.locals
        return self.current

    def narrow(self, block: Node, name: str, held: str) -> None:
        """Give a local another value for a block that is no scope, until `widen`."""
        known = self.current.locals
        self._narrowed.setdefault(block.id, []).append(Narrowing(known, name, known[name], held))
        known[name] = held

    def widen(self, block: Node) -> None:
        for known, name, before, held in reversed(self._narrowed.pop(block.id, ())):
            if name in known:
                known[name] = before if known[name] == held else either(before, known[name])

    def assign(self, node: Node, name: str, held: str, *, declared: bool, again: bool) -> None:
        """Record a local's value.

        A declared type outlasts values that are assigned `again` later.
        """
        scope = self.current
        if not held or held == UNKNOWN:
            held = UNKNOWN + name
        if declared and held[0] != UNKNOWN:
            self._declared_in[name] = scope.start
        elif again and name in scope.locals:
            if self._declared_in.get(name) == scope.start:
                return
            earlier = scope.locals[name]
            if earlier != held and _in_branch(node, self._assigned_at.get(name, 0)):
                held = either(earlier, held)
        scope.locals[name] = held
        self._assigned_at[name] = node.start_byte


def _in_branch(name: Node, earlier: int) -> bool:
    """Return whether an assignment's block began after an earlier one, so either may hold."""
    assignment = name.parent
    statement = assignment and assignment.parent
    block = statement and statement.parent
    return bool(block and block.start_byte > earlier)
