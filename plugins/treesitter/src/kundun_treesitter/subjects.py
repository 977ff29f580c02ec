"""Expressions for what events, abilities and mocks are joined by: mostly a value's type."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kundun.api import Document, forms
from kundun_treesitter import variables
from kundun_treesitter.code import Code
from kundun_treesitter.grammar import Grammar
from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.values import expression, named

TYPE_LISTS = ("union_type", "optional_type", "nullable_type", "type_annotation", "type")
Ends = Callable[[Document, str], Iterable[tuple[Any, ...]]]


def types_of(parameter: Node) -> list[forms.Expression]:
    """Return the types that a parameter is declared with."""
    written = parameter.field("type") or parameter.child("user_type", "nullable_type")
    pending, found = [written] if written else [], list[forms.Expression]()
    while pending:
        part = pending.pop()
        if part.type in TYPE_LISTS:
            pending += part.parts
        elif part.type not in ("primitive_type", "predefined_type"):
            found.append(expression(part.parts[0] if part.type == "named_type" else part))
    return found


def parameter_types(function: Node, position: int = 0) -> list[forms.Expression]:
    formals = variables.formals(function)[position:]
    return types_of(formals[0].node) if formals else []


def subject(node: Node) -> forms.Expression:
    """Return `expression(node)`, but the type itself for a typed parameter and for `Type.class`."""
    value = expression(node)
    if isinstance(value, forms.Member) and value.name == "class":
        return value.holder
    if isinstance(value, forms.Parameter):
        around = (
            variables.formals(outer) for outer in filter(variables.is_function, node.ancestors)
        )
        formal = next(
            (f.node for formals in around for f in formals if f.name == value.name), NOTHING
        )
        return next(iter(types_of(formal)), value)
    return value


def functions(code: Code, names: str) -> Iterator[Node]:
    """Yield the functions and methods whose name is the first group of a match."""
    for token in code.tokens(names):
        if token.role == "name" and re.search(variables.NAMED_FUNCTION, token.parent.type):
            yield token.parent


def annotated_listeners(
    code: Code, annotations: str
) -> Iterator[tuple[int, forms.Expression, str, forms.Expression]]:
    """Yield a `Listener`'s fields for each method that an annotation subscribes to a class."""
    for method, calls in code.annotations(annotations).items():
        stated = [subject(item) for call in calls for item in call.items]
        for event in parameter_types(method) or stated:
            yield method.name_token.line, named(method), "", event


def first_arguments(code: Code, calls: str) -> Iterator[tuple[int, str, forms.Expression]]:
    """Yield a `Dispatch`'s fields for each call that is handed an event."""
    return ((call.name_token.line, "", subject(call[0])) for call in code.calls(calls) if call[0])


def event_readers(grammar: Grammar) -> tuple[Ends, Ends]:
    """Return `annotated_listeners` and `first_arguments` for the documents of one grammar."""
    return (
        lambda document, pattern: annotated_listeners(Code(grammar, document), pattern),
        lambda document, pattern: first_arguments(Code(grammar, document), pattern),
    )
