"""Find calls and annotations in a file. Nothing is parsed until a pattern has matched the text."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from kundun.api import Document
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import Node
from kundun_treesitter.tree import Source

CALL_LEVELS = 4  # from a call's name up to the call


@lru_cache(maxsize=1)
def source_of(grammar: Grammar | ByPath, document: Document) -> Source[Node]:
    """Return a file's nodes, shared by the rules or the providers that read it in turn."""
    return Source(document, grammar.tree(document.path, document.text), Node)


class Code:
    """A source file. A pattern only picks the places whose nodes are worth reading."""

    def __init__(self, grammar: Grammar | ByPath, document: Document) -> None:
        self._grammar = grammar
        self.document = document
        self._encoded = document.text.encode()

    @cached_property
    def _source(self) -> Source[Node]:
        return source_of(self._grammar, self.document)

    def tokens(self, pattern: str) -> Iterator[Node]:
        """Yield the node at the start of each match's first group."""
        for match in re.finditer(pattern.encode(), self._encoded, re.MULTILINE):
            yield self._source.at(match.start(1))

    def calls(self, pattern: str) -> Iterator[Node]:
        """Yield the calls and annotations whose name is the first group of a match."""
        for token in self.tokens(pattern):
            around = (outer for outer in islice(token.ancestors, CALL_LEVELS) if outer.is_call)
            if (call := next(around, None)) and call.name_token is token:
                yield call

    def annotations(self, pattern: str) -> dict[Node, list[Node]]:
        """Return the decorators, attributes or annotations of some names, by their definition."""
        found: dict[Node, list[Node]] = {}
        for call in self.calls(pattern):
            if definition := call.annotated:
                found.setdefault(definition, []).append(call)
        return found
