"""The parsers that a pack returns from its extractor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import attrs
from tree_sitter import Parser, Tree

from kundun.api import Facts, Invocation, Symbol, did_you_mean
from kundun_treesitter.canonical import canonical_tokens
from kundun_treesitter.extraction import Extraction
from kundun_treesitter.invocations import invocations_in
from kundun_treesitter.matching import CAPTURES, unknown_captures
from kundun_treesitter.parsing import in_prose, parse, tokens_between
from kundun_treesitter.syntax import Syntax

CACHED_TREES = 4


def query_beside(module_file: str, *names: str) -> str:
    """Return the text of query files in the folder of a module's `__file__`."""
    return "\n".join(Path(module_file).with_name(name).read_text("utf-8") for name in names)


class Grammar(Syntax):
    """A `kundun.api.Parser` for a `Syntax`, whose fields it is constructed with."""

    def tree(self, path: str, text: str) -> Tree:
        """Return a file's tree, kept for the next few callers. Raises `ParseTimeout`."""
        return _cached_tree(self, path, text)

    def extract(self, path: str, text: str) -> Facts:
        original = text.encode()
        source = self.prepare(path, original)
        tree = parse(self.language, source)
        facts = Extraction(self, path, tree, source, original).run()
        if repaired := self.repair(source, tree):
            other_tree = parse(self.language, repaired)
            other = Extraction(self, path, other_tree, repaired, original).run()
            if not other_tree.root_node.has_error or len(other.symbols) >= len(facts.symbols):
                facts, tree = other, other_tree
        return self.finish(facts, tree)

    def tokens(self, path: str, text: str, symbol: Symbol | None) -> list[str]:
        source = text.encode()
        start, end = (symbol.start_byte, symbol.end_byte) if symbol else (0, len(source))
        return tokens_between(self.tree(path, text), source, start, end, self.respell)

    def canonical_tokens(self, path: str, text: str, symbol: Symbol | None) -> list[str]:
        source = text.encode()
        start, end = (symbol.start_byte, symbol.end_byte) if symbol else (0, len(source))
        return canonical_tokens(self.tree(path, text), source, start, end, self.respell)

    def invocations(self, path: str, text: str) -> Iterable[Invocation]:
        return invocations_in(self.calls_query, self.tree(path, text)) if self.calls else ()

    def in_prose(self, path: str, text: str, offsets: Sequence[int]) -> set[int]:
        return in_prose(self.tree(path, text), text, offsets)

    def mistakes(self, path: str) -> list[str]:
        """Return the query's unknown captures. A query that does not compile raises."""
        self.extract(path, "")
        list(self.invocations(path, ""))
        known = [*CAPTURES, "definition.function"]
        return [
            f"The query has the unknown capture `@{name}`. "
            + (did_you_mean(name, known) or "A capture of the pack's own starts with `_`.")
            for name in unknown_captures(self.query)
        ]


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

    def canonical_tokens(self, path: str, text: str, symbol: Symbol | None) -> list[str]:
        return self.choose(path, text).canonical_tokens(path, text, symbol)

    def invocations(self, path: str, text: str) -> Iterable[Invocation]:
        return self.choose(path, text).invocations(path, text)

    def in_prose(self, path: str, text: str, offsets: Sequence[int]) -> set[int]:
        return self.choose(path, text).in_prose(path, text, offsets)

    def mistakes(self, path: str) -> list[str]:
        return self.choose(path, "").mistakes(path)
