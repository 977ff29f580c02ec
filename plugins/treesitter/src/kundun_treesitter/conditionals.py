"""`#if` for languages whose grammars cannot follow it into the middle of a declaration.

Text is blanked, never removed, so that every offset and line stays where it was. Throughout,
`code` is a file's source with its comments and the insides of its strings blanked.
"""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from kundun.api import Facts, Reference, Symbol
from kundun_treesitter.blanking import blank

Span = tuple[int, int]

DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*+(\w*+)((?:[^\\\n]++|\\[ \t]*+\n?)*+)", re.MULTILINE)
NEVER = (b"0", b"false")
PART_ENDS = b";{}],"  # after these, one more declaration, attribute or item may follow
CONTINUATION = re.compile(rb"[{}:=.,]|else\b")  # of something that began before the `#if`
BARE_MACRO = re.compile(rb"\s*[A-Z]+_[A-Z0-9_]+(?:\(.*\))?")  # needs no semicolon
MAX_NESTING = 50  # deeper conditionals keep every branch, so that the work stays linear


def code_reader(not_code: bytes) -> Callable[[bytes], bytes]:
    """Return a function from source to code, given a pattern for comments and strings."""
    return partial(re.compile(not_code, re.DOTALL).sub, _hidden)


def _hidden(match: re.Match[bytes]) -> bytes:
    text = match[0]
    hidden = blank(text)
    if b"\n" in text and _is_in_directive(match):  # which then goes on in the next line
        hidden = hidden.replace(b" \n", b"\\\n")
    if text.startswith(b"/") or len(text) < 2 or text.endswith(b"\n"):
        return hidden
    return b'"' + hidden[1:-1] + b'"'


def _is_in_directive(match: re.Match[bytes]) -> bool:
    source = match.string
    line_start = source.rfind(b"\n", 0, match.start()) + 1
    is_continued = source[line_start - 2 : line_start - 1] == b"\\"
    return is_continued or source[line_start : match.start()].lstrip().startswith(b"#")


class Preprocessed:
    """A file without its directives and its `#if 0` branches.

    The branches of an `#if` all stay where each is whole. Otherwise they are rivals, as two
    heads of one function are, and only the first stays, or with `last` the last.
    """

    def __init__(self, source: bytes, code: bytes, *, last: bool = False) -> None:
        self.source = bytearray(source)
        self.code = bytearray(code)
        self.directives: list[re.Match[bytes]] = []
        self.has_rivals = False
        self._last = last
        self._open: list[tuple[list[Span], re.Match[bytes]]] = []
        self._dead_levels = 0
        for directive in DIRECTIVE.finditer(code):
            self._follow(directive)

    def erase(self, start: int, end: int) -> None:
        self.source[start:end] = self.code[start:end] = blank(self.source[start:end])

    def _follow(self, directive: re.Match[bytes]) -> None:
        self.erase(*directive.span())
        word = directive[1]
        if word.startswith(b"if"):
            self._begin([], directive)
        elif word.startswith(b"el") and self._open:
            self._begin(self._end(directive), directive)
        elif word == b"endif" and self._open:
            self._choose(self._end(directive))
        elif not self._dead_levels:
            self.directives.append(directive)

    def _begin(self, earlier: list[Span], opener: re.Match[bytes]) -> None:
        self._open.append((earlier, opener))
        if opener[2].strip() in NEVER:
            self._dead_levels += 1

    def _end(self, closer: re.Match[bytes]) -> list[Span]:
        """Return the live branches of the innermost `#if` so far."""
        branches, opener = self._open.pop()
        if opener[2].strip() not in NEVER:
            branches.append((opener.end(), closer.start()))
        else:
            self._dead_levels -= 1
            if not self._dead_levels:
                self.erase(opener.end(), closer.start())
        return branches

    def _choose(self, branches: list[Span]) -> None:
        if len(branches) < 2 or len(self._open) > MAX_NESTING:
            return
        filled = {span: text for span in branches if (text := self.code[slice(*span)].strip())}
        if not all(map(_is_whole, filled.values())):
            for rival in list(filled)[:-1] if self._last else list(filled)[1:]:
                self.erase(*rival)
                self.has_rivals = True


def _is_whole(code: bytearray) -> bool:
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    is_ended = code[-1] in PART_ENDS or BARE_MACRO.fullmatch(code.rpartition(b"\n")[2])
    return is_balanced and bool(is_ended) and not CONTINUATION.match(code)


def extract_branches(
    extract: Callable[[str], Facts], source: bytes, code: bytes
) -> tuple[Facts, list[re.Match[bytes]]]:
    """Return a file's facts, with other branches from a second parse, and its directives."""
    first = Preprocessed(source, code)
    facts = extract(first.source.decode())
    if first.has_rivals:
        facts = merge(facts, extract(Preprocessed(source, code, last=True).source.decode()))
    return facts, first.directives


def merge(facts: Facts, more: Facts) -> Facts:
    """Merge two readings of one file. Where both have a definition, the first is kept."""
    places = {_place(symbol) for symbol in facts.symbols}
    symbols = facts.symbols + [symbol for symbol in more.symbols if _place(symbol) not in places]
    symbols.sort(key=lambda symbol: symbol.start_byte)
    positions = {_place(symbol): position for position, symbol in enumerate(symbols)}

    def moved(reading: Facts, reference: Reference) -> Reference:
        if reference.owner < 0:
            return reference
        return replace(reference, owner=positions[_place(reading.symbols[reference.owner])])

    known = {(reference.line, reference.name) for reference in facts.references}
    references = [moved(facts, reference) for reference in facts.references]
    references += [
        moved(more, reference)
        for reference in more.references
        if (reference.line, reference.name) not in known
    ]
    references.sort(key=lambda reference: reference.line)
    imports = list(dict.fromkeys(facts.imports + more.imports))
    return replace(facts, symbols=symbols, imports=imports, references=references)


def _place(symbol: Symbol) -> tuple[int, str, str]:
    return symbol.start_line, symbol.name, symbol.kind
