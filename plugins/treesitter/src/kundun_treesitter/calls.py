"""The second layer of `Node`: calls, annotations and their arguments, alike in every language.

The grammars name these nodes differently but shape them much the same, so the patterns below hold
the node types of all of them.
"""

import re
from functools import cache
from itertools import dropwhile
from typing import Self

from kundun_treesitter.tree import MAX_ANCESTORS, TreeNode

CALL = re.compile(
    r"(?:call|invocation|new|object_creation)(?:_expression)?$|^(?:marker_)?annotation$|decorator"
)
ARGUMENT_LIST = re.compile(r"(?<!type_)(?:arguments|argument_list)$")
PAIR = re.compile("pair$|argument$|keyed_element|element_initializer")
LIST = re.compile(
    r"^(?:list|tuple|set|object|hash|dictionary|literal_value|collection_(?:literal|expression))$"
    r"|array|^initializer_expression"
)
FUNCTION = re.compile(r"lambda|arrow_function|func_literal|function_expression|anonymous_function")
CLASS = re.compile(r"(?:class|interface)_(?:declaration|definition)$")
WRAPPERS = (
    *("argument", "attribute_argument", "value_argument", "expression_list"),
    *("collection_element", "expression_element", "literal_element", "array_element_initializer"),
    *("parenthesized_expression", "as_expression"),
)
ANNOTATION_LISTS = ("decorator", "attribute_group", "attribute_list", "modifiers")
NAME_FIELDS = ("function", "method", "attribute", "property", "field", "name", "constructor")
ENDING_IN_A_NAME = ("qualified_name", "class_constant_access_expression", "navigation_expression")
MAX_DEPTH = 8


@cache
def _is_call_type(node_type: str) -> bool:
    return bool(CALL.search(node_type))


@cache
def _is_function_type(node_type: str) -> bool:
    return bool(FUNCTION.search(node_type))


class CallNode(TreeNode):
    __slots__ = ()

    @property
    def is_call(self) -> bool:
        """Whether it is a call, a construction, a decorator or an annotation."""
        if self.type == "attribute":  # as in C# and PHP. Python's is a member.
            return not self.field("object")
        return _is_call_type(self.type)

    @property
    def is_function(self) -> bool:
        """Whether it is an anonymous function."""
        return _is_function_type(self.type)

    @property
    def unwrapped(self) -> Self:
        """The value itself, without brackets or casts around it."""
        inner = self
        while inner.type in WRAPPERS and inner.parts:
            inner = inner.parts[0]
        return inner

    @property
    def name_token(self) -> Self:
        """The last name of a call, a member or a definition: `c` in `a.b.c(d)`."""
        inner = self
        for _ in range(MAX_DEPTH):
            if not (parts := inner.parts):
                return inner
            is_last = inner.type in ENDING_IN_A_NAME and parts[-1].text != "class"
            inner = inner.field(*NAME_FIELDS, "type") or parts[-1 if is_last else 0]
        return self.nothing

    @property
    def name(self) -> str:
        return self.name_token.text

    @property
    def receiver(self) -> Self:
        """What a call or a member is looked up on: `a.b` in `a.b.c(d)`."""
        callee = self.field("function") or (self.parts[0] if self.type == "decorator" else self)
        return callee.field("receiver", "object", "scope", "operand", "expression")

    @property
    def chain(self) -> list[Self]:
        """The calls of the fluent chain that this one is in, from the first to the last."""
        links = [self]
        for outer in self.ancestors:
            if outer.receiver is not links[-1]:
                break
            if outer.is_call:
                links.append(outer)
        while links[0].receiver.is_call and len(links) < MAX_ANCESTORS:
            links.insert(0, links[0].receiver)
        return links

    @property
    def enclosing_calls(self) -> list[Self]:
        """The calls whose arguments or block hold this node, the outermost first."""
        outer_calls = (outer for outer in self.ancestors if outer.is_call)
        return [call for call in outer_calls if not call.receiver.holds(self)][::-1]

    @property
    def enclosing_class(self) -> Self:
        return self.nearest(CLASS)

    @property
    def annotated(self) -> Self:
        """The definition that this decorator, attribute or annotation stands on."""
        outermost = self
        while outermost.parent.type in ANNOTATION_LISTS:
            outermost = outermost.parent
        holder = outermost.parent
        if outermost.type not in ANNOTATION_LISTS:
            return self.nothing
        if holder.type != "class_body":
            return holder.field("definition", "declaration") or holder
        # In TypeScript a member's decorators are its siblings.
        following = dropwhile(lambda member: member is not outermost, holder.children)
        return next((member for member in following if member.type != "decorator"), self.nothing)

    @property
    def entries(self) -> list[tuple[Self, Self]]:
        """The key, if any, and the value of each argument of a call, or each item of a literal."""
        return self.memo(type(self)._read_entries)

    def _read_entries(self) -> list[tuple[Self, Self]]:
        if self.is_call or self.type == "constructor_initializer":
            holders = [part for part in self.parts if ARGUMENT_LIST.search(part.type)]
        else:
            literal = self.field("body") if self.type == "composite_literal" else self
            literal = literal.child("initializer_expression", "array_initializer") or literal
            holders = [literal] if LIST.search(literal.type) else []
        return [entry._as_entry() for entry in holders[0].parts] if holders else []

    def _as_entry(self) -> tuple[Self, Self]:
        if PAIR.search(self.type) and len(parts := self.parts) == 2:
            return parts[0].unwrapped, parts[1].unwrapped
        return self.nothing, self.unwrapped

    @property
    def items(self) -> list[Self]:
        """A call's positional arguments, or a list's items."""
        return [value for key, value in self.entries if not key]

    def item(self, position: int) -> Self:
        return self._at(self.items, position)

    def _at(self, nodes: list[Self], position: int) -> Self:
        return nodes[position] if -len(nodes) <= position < len(nodes) else self.nothing
