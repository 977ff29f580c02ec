"""Turn nodes into the expressions that the call graph evaluates, alike in every language."""

import re
from collections.abc import Iterator
from functools import partial

from kundun.api import Document, forms
from kundun_treesitter import variables
from kundun_treesitter.code import Code
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.value_definitions import read_definitions
from kundun_treesitter.value_forms import expression, final_value, named
from kundun_treesitter.variables import IDENTIFIER, function_around

__all__ = [
    "concrete_classes",
    "expression",
    "final_value",
    "named",
    "passed_handler",
    "place_of",
    "value_reader",
]


def passed_handler(handler: Node) -> forms.Expression | None:
    """Return a handler that a helper is passed or a loop goes over, for `Route.served_by`.

    An anonymous function stands for the helper's parameter that it calls.
    """
    if handler.is_function:
        names = [formal.name for formal in variables.formals(function_around(handler))]
        pattern = rb"(?<![\w.])(?:%s)\(" % "|".join(map(re.escape, names)).encode()
        handler = next(variables.tokens_in(handler, pattern), NOTHING) if names else NOTHING
    given = expression(handler)
    if isinstance(given, forms.Call):  # as in `guard(handler)`
        given = next((value for _, value in given.arguments[::-1] if _is_passed(value)), given)
    return given if _is_passed(given) else None


def _is_passed(value: forms.Expression) -> bool:
    while isinstance(value, forms.Member):
        value = value.holder
    return isinstance(value, forms.Parameter | forms.Each)


def place_of(node: Node) -> forms.Expression:
    """Return an expression with the identity of a list that is written out, without its items."""
    return forms.Collection(node.line, node.start_byte)


def concrete_classes(
    grammar: Grammar | ByPath, document: Document
) -> Iterator[forms.Named | forms.Unknown]:
    """Yield the names of a file's classes that are not abstract. One not parsed is `Unknown`."""
    for token in Code(grammar, document).tokens(r"(?<![\w:.])class[ \t]+(\w+)"):
        if not IDENTIFIER.search(token.type):  # in a comment or a string
            continue
        heading = token.source.encoded[max(0, token.start_byte - 80) : token.start_byte]
        if token.parent.type in ("ERROR", "infix_expression") or token.parent.child("ERROR"):
            yield forms.Unknown(token.line, token.start_byte, token.text)
        elif token.role == "name" and not re.search(rb"\babstract\s+(?:\w+\s+)+$", heading):
            yield forms.Named(token.line, token.start_byte, token.text)


def value_reader(grammar: Grammar | ByPath, files: str) -> forms.ValueReader:
    """Return what `Framework.readers` needs for the files of one grammar."""
    return forms.ValueReader(files, partial(read_definitions, grammar), partial(_calls, grammar))


def _calls(grammar: Grammar | ByPath, document: Document, name: str) -> Iterator[forms.Call]:
    calls = Code(grammar, document).calls(rf"(?<!\w)({re.escape(name)})(?!\w)")
    return (call for call in map(expression, calls) if isinstance(call, forms.Call))
