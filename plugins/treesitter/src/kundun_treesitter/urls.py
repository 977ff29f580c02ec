"""Find the calls and the strings of a file that may hold a URL."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from kundun.api import Document, forms
from kundun_treesitter.code import Code
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import STRING
from kundun_treesitter.values import expression

URL_START = r"""(["'`])(?:/|https?://|[\w-]+/|[$#]?\{[^{}\n]+\}/)"""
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
    code, wanted = Code(grammar, document), r"[\w$]+" if lines else names
    pattern = rf"""(?<![\w$])({wanted})(?:<[^()\n]{{1,200}}>)?(?:\(| (?=["'\w@]))"""
    calls = dict.fromkeys(code.calls(pattern))
    for token in () if lines else code.tokens(URL_START):
        string = token if STRING.search(token.type) else token.parent
        if not STRING.search(string.type) or "content" in token.type or "fragment" in token.type:
            continue
        while JOINING.search(string.parent.type) and string.parent.field("operator").text in "+.":
            string = string.parent
        yield string.line, expression(string)
        around = (outer for outer in islice(string.ancestors, ARGUMENT_LEVELS) if outer.is_call)
        calls |= dict.fromkeys(islice(around, 1))
    for call in calls:
        if (not lines or call.line in lines) and (entries := call.entries):
            yield entries[0][1].line, expression(call)
