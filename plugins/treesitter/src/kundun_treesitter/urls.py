"""Find the calls and the strings of a file that may hold a URL."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from kundun.api import Document, forms
from kundun_treesitter.code import CALL_LEVELS, Code
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import NOTHING, STRING, Node
from kundun_treesitter.revisiting import line_bytes, revisited_source
from kundun_treesitter.values import expression

URL_START = r"""(["'`])(?:/|https?://|[\w-]+/|[$#]?\{[^{}\n]+\}/)"""
CALL_START = r"""(?<![\w$])({})(?:<[^()\n]{{1,200}}>)?(?:\(| (?=["'\w@]))"""
ANY_CALL = re.compile(CALL_START.format(r"[\w$]+").encode())
JOINING = re.compile(r"^(?:binary|binary_\w+|concatenated_string)$")
ARGUMENT_LEVELS = 5  # from a string up to the call that has it, perhaps in an object of options

Found = tuple[int, forms.Expression]


def url_reader(
    grammar: Grammar | ByPath, names: str
) -> Callable[[Document, range | None], Iterator[Found]]:
    """Return the `read` of `Clients`. Calls of some names count whatever they are given."""
    return partial(_read, grammar, names)


def _read(
    grammar: Grammar | ByPath, names: str, document: Document, lines: range | None
) -> Iterator[Found]:
    if lines:
        calls = dict.fromkeys(_calls_in(revisited_source(grammar, document).root, lines))
    else:
        code = Code(grammar, document)
        calls = dict.fromkeys(code.calls(CALL_START.format(names)))
        for string in _urls(code):
            yield string.line, expression(string)
            if call := _call_around(string, ARGUMENT_LEVELS):
                calls[call] = None
    for call in calls:
        if call.entries:
            _, first_argument = call.entries[0]
            yield first_argument.line, expression(call)


def _urls(code: Code) -> Iterator[Node]:
    """Yield the strings that begin as a URL does, each with all that is joined to it."""
    for token in code.tokens(URL_START):
        string = token if STRING.search(token.type) else token.parent
        if not STRING.search(string.type) or "content" in token.type or "fragment" in token.type:
            continue
        while JOINING.search(string.parent.type) and string.parent.field("operator").text in "+.":
            string = string.parent
        yield string


def _calls_in(root: Node, lines: range) -> Iterator[Node]:
    for match in ANY_CALL.finditer(root.source.encoded, *line_bytes(root, lines)):
        name = root.source.at(match.start(1))
        call = _call_around(name, CALL_LEVELS)
        if call and call.name_token is name and call.line in lines:
            yield call


def _call_around(node: Node, levels: int) -> Node:
    return next((outer for outer in islice(node.ancestors, levels) if outer.is_call), NOTHING)
