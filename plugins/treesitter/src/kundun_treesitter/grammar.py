"""What a pack declares."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import attrs
from tree_sitter import Language, Node, Parser, Tree

from kundun.api import Facts, Import, Symbol
from kundun_treesitter.extraction import Extraction
from kundun_treesitter.matching import Patterns
from kundun_treesitter.parsing import parse, tokens_between
from kundun_treesitter.recovery import with_brackets_closed
from kundun_treesitter.shapes import Reading, Shapes, by_kind
from kundun_treesitter.types import Types

CACHED_TREES = 4


def query_beside(module_file: str, *names: str) -> str:
    """The text of query files in the folder of a module's `__file__`."""
    return "\n".join(Path(module_file).with_name(name).read_text("utf-8") for name in names)


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Grammar:
    """A `kundun.api.Parser` made of a tree-sitter language and a query.

    shapes:   how each type of node gives a value.
    keywords: expressions for names that are no variables, such as `SELF` for `this`.
    locals_are_callable: false where `size()` is a method even beside a variable `size`.
    imports:  reads a node captured as `@import`.
    prepare:  rewrites a file's source, given its path, and moves no byte or line. It may blank
              macros, or all that surrounds an embedded script.
    repair:   given a source and its tree, a likewise rewritten source that may parse better.
    refine:   amends a definition, given its node and the text of its decorators. None drops it.
    finish:   amends a file's facts.
    respell:  the token that stands for a whole node in a fingerprint, empty to leave the node
              out, or None for its own tokens.
    """

    language: Language
    query: str
    shapes: Shapes = attrs.Factory(dict)
    keywords: Mapping[str, str] = {}
    types: Types = attrs.Factory(Types)
    locals_are_callable: bool = True
    imports: Callable[[Node], Iterable[Import]] = lambda node: ()
    prepare: Callable[[str, bytes], bytes] = lambda path, source: source
    repair: Callable[[bytes, Tree], bytes | None] = with_brackets_closed
    refine: Callable[[Symbol, Node, Sequence[str]], Symbol | None] | None = None
    finish: Callable[[Facts, Tree], Facts] = lambda facts, tree: facts
    respell: Callable[[Node], str | None] = lambda node: None

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(self.language, self.query)

    @cached_property
    def shapes_by_kind(self) -> dict[int, Reading]:
        return by_kind(self.shapes, self.language)

    def tree(self, path: str, text: str) -> Tree:
        """A file's tree, kept for the next few callers. Raises `ParseTimeout`."""
        return _cached_tree(self, path, text)

    def extract(self, path: str, text: str) -> Facts:
        original = text.encode()
        source = self.prepare(path, original)
        tree = parse(self.language, source)
        facts = Extraction(self, tree, source, original).run()
        if repaired := self.repair(source, tree):
            other_tree = parse(self.language, repaired)
            other = Extraction(self, other_tree, repaired, original).run()
            if not other_tree.root_node.has_error or len(other.symbols) >= len(facts.symbols):
                facts, tree = other, other_tree
        return self.finish(facts, tree)

    def tokens(self, path: str, text: str, symbol: Symbol | None) -> list[str]:
        source = text.encode()
        start, end = (symbol.start_byte, symbol.end_byte) if symbol else (0, len(source))
        return tokens_between(self.tree(path, text), source, start, end, self.respell)


@lru_cache(maxsize=CACHED_TREES)
def _cached_tree(grammar: Grammar, path: str, text: str) -> Tree:
    source = grammar.prepare(path, text.encode())
    # A tree that was parsed from bytes has quicker `Node.text`. This reuses the first one's nodes.
    return Parser(grammar.language).parse(source, parse(grammar.language, source))


@attrs.frozen
class ByPath:
    """A `kundun.api.Parser` that chooses a grammar by a file's path and text."""

    choose: Callable[[str, str], Grammar]

    def tree(self, path: str, text: str) -> Tree:
        return self.choose(path, text).tree(path, text)

    def extract(self, path: str, text: str) -> Facts:
        return self.choose(path, text).extract(path, text)

    def tokens(self, path: str, text: str, symbol: Symbol | None) -> list[str]:
        return self.choose(path, text).tokens(path, text, symbol)
