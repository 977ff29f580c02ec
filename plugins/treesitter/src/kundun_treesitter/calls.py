"""Calls, annotations and their arguments, read alike in every language, for frameworks.

The grammars name these nodes differently but shape them much the same, so the sets below hold
the node types of all of them. Nothing is parsed until a pattern has matched the text.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import attrs
from tree_sitter import Node

from kundun.api import Document, Reference
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.parsing import text_of

CALL = re.compile(r"(?:call|invocation|new|object_creation)(?:_expression)?$|annotation$|decorator")
ARGUMENT_LIST = re.compile(r"arguments$|argument_list$")
LIST = re.compile(r"^(?:list|tuple|set|object|hash|dictionary|literal_value)$|array")
STRING = re.compile(r"string(?:_literal|_expression)?$|bare_symbol")
STRING_TEXT = re.compile(r"content$|fragment$|escape_sequence")
STRING_MARK = re.compile(r"_(?:start|end|brace|quote)$")
FUNCTION = re.compile(r"lambda|arrow_function|func_literal|function_expression|anonymous_function")
BLOCK = re.compile(r"block$|body$|compound_statement|declaration_list|body_statement")
ASSIGNMENT = re.compile(
    r"assignment|declarator|short_var|(?:var|const)_(?:spec|element)|property_el"
)
WRAPPERS = (
    *("argument", "attribute_argument", "literal_element", "expression_list"),
    *("array_element_initializer", "parenthesized_expression", "as_expression"),
)
ANNOTATION_LISTS = ("decorator", "attribute_group", "attribute_list", "modifiers")
NAME_FIELDS = ("function", "method", "attribute", "property", "field", "name", "constructor")
ASSIGNED_NAME = re.compile(rb"(?<!\w)(\w++)(?:[ \t]*:[ \w.\[\]<>|]{1,60})?[ \t]*:?=(?![=>])")
MAX_DEPTH = 8
MAX_ANCESTORS = 60
MAX_ASSIGNMENTS = 20


class Code:
    """A source file, in which calls are found by a pattern."""

    def __init__(self, grammar: Grammar | ByPath, document: Document) -> None:
        self._grammar = grammar
        self.document = document
        self._source = document.text.encode()
        self._assignments: dict[str, list[int]] = {}

    @cached_property
    def _root(self) -> Node:
        return self._grammar.tree(self.document.path, self.document.text).root_node

    def _at(self, start: int) -> Expression:
        return Expression(self, self._root.descendant_for_byte_range(start, start + 1))

    def tokens(self, pattern: str) -> Iterator[Expression]:
        """Yield the token at the start of each match's first group."""
        for match in re.finditer(pattern.encode(), self._source, re.MULTILINE):
            yield self._at(match.start(1))

    def calls(self, pattern: str) -> Iterator[Expression]:
        """Yield the calls and annotations whose name is the first group of a match."""
        for token in self.tokens(pattern):
            around = (outer for outer in islice(token.ancestors, 4) if outer.is_call)
            if (call := next(around, None)) and call.name_token == token:
                yield call

    def annotations(self, pattern: str) -> dict[Expression, list[Expression]]:
        """Return the decorators, attributes or annotations of some names, by their definition."""
        found: dict[Expression, list[Expression]] = {}
        for call in self.calls(pattern):
            if definition := call.annotated:
                found.setdefault(definition, []).append(call)
        return found

    def assigned_value(self, name: str, use: Node) -> Expression:
        """Return what a name was last given before a use, in a block that holds the use."""
        if not self._assignments:
            for match in ASSIGNED_NAME.finditer(self._source):
                self._assignments.setdefault(match[1].decode(), []).append(match.start())
        starts = self._assignments.get(name, [])
        before = bisect_left(starts, use.start_byte)
        for start in [*starts[:before][::-1], *starts[before:]][:MAX_ASSIGNMENTS]:
            assignment = self._at(start).assignment
            if assignment.variable.name == name and not assignment.holds(use):
                block = assignment.nearest(BLOCK)
                if not block or block.holds(use):
                    return assignment.parts[-1].unwrapped
        return Expression(self, None)


@attrs.frozen
class Expression:
    """A node. One that is absent is false, and so are all its parts."""

    code: Code
    node: Node | None

    def __bool__(self) -> bool:
        return self.node is not None

    def __getitem__(self, key: int | str) -> Expression:
        """Return a call's or a list's item by its position, or its keyword argument by name."""
        if isinstance(key, str):
            return self.options.get(key, self._wrap(None))
        items = self.items
        return items[key] if -len(items) <= key < len(items) else self._wrap(None)

    def _wrap(self, node: Node | None) -> Expression:
        return Expression(self.code, node)

    def _field(self, *names: str) -> Expression:
        children = map(self.node.child_by_field_name, names) if self.node else ()
        return self._wrap(next(filter(None, children), None))

    # The tree

    @property
    def type(self) -> str:
        return self.node.type if self.node else ""

    @property
    def text(self) -> str:
        return text_of(self.node)

    @property
    def line(self) -> int:
        return self.node.start_point.row + 1 if self.node else 0

    @property
    def end_line(self) -> int:
        return self.node.end_point.row + 1 if self.node else 0

    @property
    def parts(self) -> list[Expression]:
        children = self.node.named_children if self.node else []
        return [self._wrap(child) for child in children if not child.is_extra]

    @property
    def ancestors(self) -> Iterator[Expression]:
        node = self.node
        for _ in range(MAX_ANCESTORS):
            if not (node := node and node.parent):
                return
            yield self._wrap(node)

    def nearest(self, types: re.Pattern[str]) -> Expression:
        return next((up for up in self.ancestors if types.search(up.type)), self._wrap(None))

    def holds(self, other: Node | None) -> bool:
        node = self.node
        return bool(node and other and node.start_byte <= other.start_byte < node.end_byte)

    @property
    def unwrapped(self) -> Expression:
        inner = self
        while inner.type in WRAPPERS and inner.parts:
            inner = inner.parts[0]
        return inner

    # Calls

    @property
    def is_call(self) -> bool:
        is_annotation = self.type == "attribute" and not self._field("object")
        return is_annotation or bool(CALL.search(self.type))

    @property
    def is_function(self) -> bool:
        return bool(FUNCTION.search(self.type))

    @property
    def name_token(self) -> Expression:
        """Return the last name of a call, a member or a definition: `c` in `a.b.c(d)`."""
        inner = self
        for _ in range(MAX_DEPTH):
            if not (parts := inner.parts):
                return inner
            is_last = inner.type in ("qualified_name", "class_constant_access_expression")
            is_last = is_last and parts[-1].text != "class"
            inner = inner._field(*NAME_FIELDS, "type") or parts[-1 if is_last else 0]
        return self._wrap(None)

    @property
    def name(self) -> str:
        return self.name_token.text

    @property
    def receiver(self) -> Expression:
        callee = self._field("function") or (self.parts[0] if self.type == "decorator" else self)
        return callee._field("receiver", "object", "scope", "operand", "expression")

    @property
    def chain(self) -> list[Expression]:
        """Return the calls of the fluent chain that this one is in, from the first to the last."""
        calls = [self]
        for outer in self.ancestors:
            if outer.receiver != calls[-1]:
                break
            calls += [outer] if outer.is_call else []
        while calls[0].receiver.is_call and len(calls) < MAX_ANCESTORS:
            calls.insert(0, calls[0].receiver)
        return calls

    @property
    def enclosing_calls(self) -> list[Expression]:
        """Return the calls whose arguments or block hold this one, the outermost first."""
        outer_calls = (outer for outer in self.ancestors if outer.is_call)
        return [call for call in outer_calls if not call.receiver.holds(self.node)][::-1]

    @property
    def _entries(self) -> Iterator[tuple[Expression, Expression]]:
        """Yield the key, if any, and the value of each argument or item."""
        holder = self._field("body") if self.type == "composite_literal" else self
        if self.is_call:
            lists = (part for part in self.parts if ARGUMENT_LIST.search(part.type))
            holder = next(lists, self._wrap(None))
        for entry in holder.parts if self.is_call or LIST.search(holder.type) else ():
            is_pair = re.search("pair$|argument$|keyed_element|element_initializer", entry.type)
            if is_pair and len(parts := entry.parts) == 2:
                yield parts[0].unwrapped, parts[1].unwrapped
            else:
                yield self._wrap(None), entry.unwrapped

    @property
    def items(self) -> list[Expression]:
        """Return a call's positional arguments, or a list's items."""
        return [value for key, value in self._entries if not key]

    @property
    def options(self) -> dict[str, Expression]:
        """Return a call's keyword arguments, or a dictionary's entries."""
        return {
            (key.string if key.parts else key.text.strip(":")) or "": value
            for key, value in self._entries
            if key
        }

    # Values

    @property
    def assignment(self) -> Expression:
        return self.nearest(ASSIGNMENT)

    @property
    def variable(self) -> Expression:
        """Return what an assignment assigns to."""
        return self.parts[0].unwrapped if self.parts else self

    @property
    def value(self) -> Expression:
        """Return what a variable or constant of this file holds here."""
        is_name = re.search(r"identifier$|name$|constant", self.type)
        if self.node is None or not is_name:
            return self._wrap(None)
        return self.code.assigned_value(self.name, self.node)

    @property
    def string(self) -> str | None:
        """Return the text of a string, with `${name}` for each part that this file lacks."""
        return self._string(MAX_DEPTH)

    @property
    def path(self) -> str:
        """Return `string`, or `${name}` for an unknown value, or nothing for an absent one."""
        return self._piece(MAX_DEPTH) if self else ""

    @property
    def strings(self) -> list[str]:
        """Return the texts in a list, or of one string. Any other item gives its last name."""
        items = self.items if LIST.search(self.type) else [self] if self else []
        return [item.name if item.string is None else item.string for item in items]

    def _string(self, depth: int) -> str | None:
        if not self or not depth:
            return None
        if self.type.endswith("_symbol") and not self.parts:
            return self.text.strip(":")
        is_joined = self.type.startswith("binary_") and self._field("operator").text in "+."
        if is_joined or STRING.search(self.type):
            return "".join(part._piece(depth - 1) for part in self.parts)[:1000]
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

    # Definitions

    @property
    def reference(self) -> Reference:
        """Return a reference to this name, for the call graph to resolve."""
        token = self.name_token
        return Reference(token.text, "use", token.line)

    @property
    def references(self) -> list[Reference]:
        """Return references to what a value may stand for: in `guard(show)`, `show` comes first."""
        return list(self._references(MAX_DEPTH // 2))

    def _references(self, depth: int) -> Iterator[Reference]:
        if not self or not depth or self.is_function or STRING.search(self.type):
            return
        for argument in self.items[::-1][:MAX_DEPTH] if self.is_call else ():
            yield from argument._references(depth - 1)
        yield self.reference
        yield from (self.receiver if self.is_call else self.value)._references(depth - 1)

    @property
    def annotated(self) -> Expression:
        """Return the definition that this decorator, attribute or annotation stands on."""
        inner = self
        for outer in self.ancestors:
            if outer.type not in ANNOTATION_LISTS:
                break
            inner = outer
        if inner.type not in ANNOTATION_LISTS or inner.node is None:
            return self._wrap(None)
        if outer.type != "class_body":
            return outer._field("definition", "declaration") or outer
        node: Node | None = inner.node
        while node and node.type in ("decorator", "comment"):
            node = node.next_named_sibling
        return self._wrap(node)

    @property
    def enclosing_class(self) -> Expression:
        return self.nearest(re.compile(r"(?:class|interface)_(?:declaration|definition)$"))
