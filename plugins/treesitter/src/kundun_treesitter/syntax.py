"""What a pack says about its language's syntax."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import attrs
from tree_sitter import Language, Node, Query, Tree

from kundun.api import Facts, FormalParameter, Import, Symbol
from kundun_treesitter.matching import Patterns
from kundun_treesitter.recovery import with_brackets_closed
from kundun_treesitter.shapes import Reader, Reading, Shapes, by_kind
from kundun_treesitter.types import Types


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Syntax:
    """A tree-sitter language, a query, and how to read what it captures.

    calls:    the query for what calls pass. Without it, `check` judges no call.
    parameters: reads a list of parameters, in a language that has kinds of its own.
    shapes:   how each type of node gives a value.
    places:   the receiver of the keys in a `@literal`, which is empty where nothing types it.
    assigning_defines: whether in a file, given its path, an `@attribute` defines a field.
    keywords: expressions for names that are no variables, such as `SELF` for `this`.
    locals_are_callable: false where `size()` is a method even beside a variable `size`.
    splits_names: false where `.` and `::` are letters of a name, and qualify nothing.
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
    calls: str = ""
    parameters: Callable[[Node], Iterable[FormalParameter]] | None = None
    shapes: Shapes = attrs.Factory(dict)
    places: Callable[[Reader, Node], str] = lambda reader, literal: ""
    assigning_defines: Callable[[str], bool] = lambda path: False
    keywords: Mapping[str, str] = {}
    types: Types = attrs.Factory(Types)
    locals_are_callable: bool = True
    splits_names: bool = True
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
    def calls_query(self) -> Query:
        return Query(self.language, self.calls)

    @cached_property
    def known_parameters(self) -> dict[bytes, tuple[FormalParameter, ...]]:
        """Lists of parameters by their text, since many are alike."""
        return {}

    @cached_property
    def shapes_by_kind(self) -> dict[int, Reading]:
        return by_kind(self.shapes, self.language)
