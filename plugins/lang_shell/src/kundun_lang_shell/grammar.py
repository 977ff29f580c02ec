"""How a shell script gives definitions and imports."""

import re
from collections.abc import Iterator, Sequence

import tree_sitter_bash
from msgspec.structs import replace
from tree_sitter import Language, Node

from kundun.api import Import, Symbol
from kundun_treesitter import Grammar, query_beside, text_of

SOURCING = ("source", ".", "load")
INTERPRETERS = ("sh", "bash")
# What is left of a path after its last expansion, as in `"$(dirname "$0")/../lib/log.sh"`
LITERAL_END = re.compile(r"(?:^|/)((?:[\w.+-]+/)*[\w.+-]+)$")
BATS_TEST = re.compile(rb"""(?m)^@test ["']([^\n]*)["'](?= *\{)""")


def read_import(command: Node) -> Iterator[Import]:
    name = command.child_by_field_name("name")
    arguments = command.children_by_field_name("argument")
    words = [word for word in arguments if not text_of(word).startswith("-")]
    is_sourced = text_of(name) in SOURCING
    path = next(iter(words), None) if is_sourced or text_of(name) in INTERPRETERS else name
    written = re.sub("[\"']", "", text_of(path))[-300:]
    if not written.startswith("/") and (literal := LITERAL_END.search(written)):
        yield Import(literal[1], command.start_point.row + 1, "*" if is_sourced else "")


def prepare(path: str, source: bytes) -> bytes:
    """Spell a Bats test as a function: `test_it_works` for `@test "it works"`."""

    def as_function(test: re.Match[bytes]) -> bytes:
        return (b"test_" + re.sub(rb"\W", b"_", test[1]) + b"()").ljust(len(test[0]))

    return BATS_TEST.sub(as_function, source)


def refine(symbol: Symbol, node: Node, decorators: Sequence[str]) -> Symbol:
    is_constant = re.match(r"readonly |declare -\w*r", symbol.signature)
    # A function is global wherever it is defined.
    return replace(symbol, parent="", kind="constant" if is_constant else symbol.kind)


GRAMMAR = Grammar(
    language=Language(tree_sitter_bash.language()),
    query=query_beside(__file__, "facts.scm"),
    locals_are_callable=False,
    splits_names=False,
    imports=read_import,
    prepare=prepare,
    refine=refine,
)
