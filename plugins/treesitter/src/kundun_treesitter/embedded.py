"""Code inside a file of another kind: a template, a component or a notebook."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import attrs
from msgspec.structs import replace

from kundun.api import Document, Facts, Invocation, Reference, Symbol
from kundun_treesitter.expressions import UNKNOWN
from kundun_treesitter.grammar import ByPath, Grammar

BRACKET_OR_STRING = re.compile(
    r"""[][(){}]|"(?:[^"\\\n]|\\.){0,500}+"|(?<!\w)'(?:[^'\\\n]|\\.){0,500}+'""",
)
WRAPPER = "_"
MAX_UNCLOSED = 20  # each costs a pass over the rest of the file
MEMBER_OR_STRING = re.compile(
    r""""[^"\n]*+"|'[^'\n]*+'|(?<!\w)(?P<holder>\w*+)(?=\.(?P<member>[A-Za-z_]\w*+)(?P<call>\()?)"""
)


class Region(NamedTuple):
    """Code in the host language, and the offset in the file's text at which it begins."""

    start: int
    code: str


class Lines:
    """Turns offsets into line numbers. It is quickest when they rise."""

    def __init__(self, text: str) -> None:
        self._text, self._offset, self._line = text, 0, 1

    def at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._line -= self._text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line


def bracketed(text: str, opener: str) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each match of a pattern that ends in an opening bracket, with what the bracket holds.

    One that is never closed is left out.
    """
    position = unclosed = 0
    pattern = re.compile(opener)
    while unclosed < MAX_UNCLOSED and (match := pattern.search(text, position)):
        position = match.end()
        if (end := closing_bracket(text, position)) is None:
            unclosed += 1
        else:
            yield match, text[position:end]
            position = end


def closing_bracket(text: str, start: int) -> int | None:
    """Return the offset of the bracket that closes the one before `start`, if it is closed."""
    expected = [text[start - 1]]
    for token in BRACKET_OR_STRING.finditer(text, start):
        if token[0] in "([{":
            expected.append(token[0])
        elif token[0] in ")]}" and expected.pop() + token[0] not in ("()", "[]", "{}"):
            return None
        if not expected:
            return token.start()
    return None


def is_whole(expression: str) -> bool:
    """Return whether an expression's brackets pair up, so that it cannot swallow the next."""
    return closing_bracket(f"({expression})", 1) == len(expression) + 1


def member_references(text: str, tags: str) -> Iterator[Reference]:
    """Yield the `.member`s inside the tags of a template language that has no types.

    Each has an unknown receiver, under the name that stands before its dot.
    """
    lines = Lines(text)
    for tag in re.finditer(tags, text, re.DOTALL):
        for match in MEMBER_OR_STRING.finditer(text, *tag.span()):
            if match["member"]:
                line, receiver = lines.at(match.start()), UNKNOWN + match["holder"]
                yield Reference(
                    match["member"], "call" if match["call"] else "use", line, -1, receiver
                )


@attrs.frozen
class Embedded:
    """A `kundun.api.Parser` that gives a file's regions to a grammar, and keeps their lines.

    A region may need a wrapper to parse. Name that `_`, and it is no definition.
    """

    host: Grammar | ByPath
    regions: Callable[[str, str], Iterable[Region]]

    def joined(self, path: str, text: str) -> tuple[str, list[int]]:
        """Return the regions as one source, and the file's line for each of its lines."""
        regions, lines = list(self.regions(path, text)), Lines(text)
        numbers = [1]
        for start, code in regions:
            first = lines.at(start)
            numbers += range(first, first + code.count("\n") + 1)
        last = text.count("\n", 0, len(text) - 1) + 1
        source = "".join(f"{region.code}\n" for region in regions)
        return source, [min(number, last) for number in (*numbers, last)]

    def extract(self, path: str, text: str) -> Facts:
        reading = _reading(self, path, text)
        facts, line_of = reading.facts, reading.line_of
        named = {n: symbol for n, symbol in enumerate(reading.placed) if symbol.name != WRAPPER}
        symbols = list(named.values())
        by_name = {symbol.qualified_name: position for position, symbol in enumerate(symbols)}
        # What a wrapper owned goes to the definition around it.
        owners = {n: by_name.get(symbol.parent, -1) for n, symbol in enumerate(facts.symbols)}
        owners |= {n: position for position, n in enumerate(named)} | {-1: -1}
        return replace(
            facts,
            symbols=symbols,
            imports=[replace(taken, line=line_of[taken.line]) for taken in facts.imports],
            references=[
                replace(reference, line=line_of[reference.line], owner=owners[reference.owner])
                for reference in facts.references
            ],
        )

    def references(self, document: Document, facts: Facts | None = None) -> list[Reference]:
        """Return the regions' references alone, as the `read` of a framework's `Template`."""
        found = self.extract(document.path, document.text).references
        return [replace(reference, owner=-1) for reference in found]

    def invocations(self, path: str, text: str) -> Iterator[Invocation]:
        source, line_of = self.joined(path, text)
        for call in self.host.invocations("", source):
            yield replace(call, line=line_of[call.line])

    def in_prose(self, path: str, text: str, offsets: Sequence[int]) -> set[int]:
        return set()  # the markup's own comments are its `Template`'s to blank

    def tokens(self, path: str, text: str, symbol: Symbol | None) -> list[str]:
        if symbol is None:  # the markup counts too
            return text.split()
        reading = _reading(self, path, text)
        return self.host.tokens("", reading.source, reading.in_source(symbol))

    def canonical_tokens(self, path: str, text: str, symbol: Symbol | None) -> list[str]:
        if symbol is None:
            return re.findall(r"\w+|\S", text.replace("'", '"'))
        reading = _reading(self, path, text)
        return self.host.canonical_tokens("", reading.source, reading.in_source(symbol))


class Reading(NamedTuple):
    """The regions as one source, its facts, and its symbols as they are placed in the file."""

    source: str
    line_of: list[int]
    facts: Facts
    placed: list[Symbol]

    def in_source(self, symbol: Symbol) -> Symbol:
        return self.facts.symbols[self.placed.index(symbol)] if symbol in self.placed else symbol


@lru_cache(maxsize=2)
def _reading(parser: Embedded, path: str, text: str) -> Reading:
    source, line_of = parser.joined(path, text)
    facts = parser.host.extract("", source)  # given the path, it might look for scripts again
    encoded = text.encode()
    starts = [0, 0, *accumulate(len(line) + 1 for line in encoded.split(b"\n"))]

    def placed(symbol: Symbol) -> Symbol:
        start = line_of[symbol.start_line]
        first, end = min(start, line_of[symbol.first_line]), max(start, line_of[symbol.end_line])
        return replace(
            symbol,
            start_line=start,
            first_line=first,
            end_line=end,
            start_byte=starts[start],
            end_byte=starts[end + 1] - 1,
        )

    return Reading(source, line_of, facts, list(map(placed, facts.symbols)))
