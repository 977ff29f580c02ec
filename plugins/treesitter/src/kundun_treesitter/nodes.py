"""The one node type of rules and frameworks: no query to compile, and no None to test for.

`tree` and `calls` have its first layers. This one reads the values that a file shows by itself.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from kundun.api import Document, Reference
from kundun_treesitter.calls import LIST, CallNode
from kundun_treesitter.tree import Source

OWN_NAME_FIELDS = ("name", "method")
STRING = re.compile(r"string(?:_literal|_expression)?$|bare_symbol")
STRING_TEXT = re.compile(r"content$|fragment$|escape_sequence")
STRING_MARK = re.compile(r"_(?:start|end|brace|quote)$")
NAME = re.compile(r"identifier$|name$|constant")
BLOCK = re.compile(r"block$|body$|compound_statement|declaration_list|body_statement")
ASSIGNMENT = re.compile(
    r"assignment|declarator|short_var|(?:var|const)_(?:spec|element)|property_el"
)
ASSIGNED_NAME = re.compile(rb"(?<!\w)(\w++)(?:[ \t]*:[ \w.\[\]<>|]{1,60})?[ \t]*:?=(?![=>])")
MAX_DEPTH = 8
MAX_ASSIGNMENTS = 20
MAX_CHARACTERS = 1_000


class Node(CallNode):
    """A named node, or a token that fills a field. What is absent is `NOTHING`, which is false."""

    __slots__ = ()

    def __getitem__(self, key: str | int) -> Node:
        """Return the child in a field or at a position or, of a call, an argument.

        A call's arguments go by position and by keyword. Its own name is `name_token`.
        """
        if isinstance(key, int):
            return self._at(self.items if self.is_call else self.children, key)
        if not self.is_call:
            return self.field(key)
        return (key not in OWN_NAME_FIELDS and self.field(key)) or self.option(key)

    @property
    def options(self) -> dict[str, Node]:
        """A call's keyword arguments, or a dictionary's entries."""
        return {
            (key.string if key.parts else key.text.strip(":")) or "": value
            for key, value in self.entries
            if key
        }

    def option(self, key: str) -> Node:
        return self.options.get(key, NOTHING)

    # Variables

    @property
    def assignment(self) -> Node:
        """The nearest assignment or declaration around it."""
        return self.nearest(ASSIGNMENT)

    @property
    def variable(self) -> Node:
        """What an assignment assigns to."""
        return self.parts[0].unwrapped if self.parts else self

    @property
    def value(self) -> Node:
        """What a variable or constant was last given before this use, in a block around it."""
        if not NAME.search(self.type):
            return NOTHING
        name = self.name
        starts = self.root.memo(_assignment_starts).get(name, [])
        before = bisect_left(starts, self.start_byte)
        for start in [*starts[:before][::-1], *starts[before:]][:MAX_ASSIGNMENTS]:
            assignment: Node = self.source.at(start).assignment
            if assignment.variable.name == name and not assignment.holds(self):
                block = assignment.nearest(BLOCK)
                if not block or block.holds(self):
                    return assignment.parts[-1].unwrapped
        return NOTHING

    # Strings

    @property
    def string(self) -> str | None:
        """The text of a string, with `${name}` for each part that this file lacks."""
        return self._string(MAX_DEPTH)

    @property
    def path(self) -> str:
        """`string`, or `${name}` for an unknown value, or nothing for an absent one."""
        return self._piece(MAX_DEPTH) if self else ""

    @property
    def strings(self) -> list[str]:
        """The texts in a list, or of one string. Any other item gives its last name."""
        items = self.items if LIST.search(self.type) else [self] if self else []
        return [item.name if item.string is None else item.string for item in items]

    def _string(self, depth: int) -> str | None:
        if not self or not depth:
            return None
        if self.type.endswith("_symbol") and not self.parts:
            return self.text.strip(":")
        is_joined = self.type.startswith("binary_") and self.field("operator").text in "+."
        if is_joined or STRING.search(self.type):
            return "".join(part._piece(depth - 1) for part in self.parts)[:MAX_CHARACTERS]
        return self.value._string(depth - 3) if depth > 3 else None

    def _piece(self, depth: int) -> str:
        if STRING_TEXT.search(self.type):
            return self.text.replace("\\\\", "\\")
        if STRING_MARK.search(self.type):
            return ""
        inner = self
        if re.search("interpolation|substitution", self.type):
            inner = next((part for part in self.parts if not STRING_MARK.search(part.type)), self)
        string = inner._string(depth)
        return f"${{{inner.name}}}" if string is None else string

    # References

    @property
    def reference(self) -> Reference:
        """A reference to this name, for the call graph to resolve."""
        token = self.name_token
        return Reference(token.text, "use", token.line)

    @property
    def references(self) -> list[Reference]:
        """References to what a value may stand for: in `guard(show)`, `show` comes first."""
        return list(self._references(MAX_DEPTH // 2))

    def _references(self, depth: int) -> Iterator[Reference]:
        if not self or not depth or self.is_function or STRING.search(self.type):
            return
        for argument in self.items[::-1][:MAX_DEPTH] if self.is_call else ():
            yield from argument._references(depth - 1)
        yield self.reference
        yield from (self.receiver if self.is_call else self.value)._references(depth - 1)


def _assignment_starts(root: Node) -> dict[str, list[int]]:
    """Return where each name may be assigned to, which spares reading the whole tree."""
    starts: dict[str, list[int]] = {}
    for match in ASSIGNED_NAME.finditer(root.source.encoded):
        starts.setdefault(match[1].decode(), []).append(match.start())
    return starts


NOTHING: Node = Source(Document("", "", ""), None, Node).root
Node.nothing = NOTHING
