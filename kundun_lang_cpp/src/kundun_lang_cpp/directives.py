"""The facts in `#include` and `#define` lines, which the grammar never sees."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import Facts, Import, Reference, Symbol
from kundun_lang_cpp.macros import KEYWORDS
from kundun_treesitter import UNKNOWN, Headings, Note

INCLUDED = re.compile(rb'\s*["<]([^">\n]+)')
DEFINED = re.compile(rb"\s*+(\w++)(?:\(([^()]*+)\))?")
CALLED = re.compile(rb"(\.|->|##|>::|\b(?:\w++::){1,8}+)?\s?\b([A-Za-z_]\w*+)\s*+\(")
WORD = re.compile(rb"\w+")
COMMENT = re.compile(rb"//.*|/\*(?s:.*?)\*/")
OPENING_TEST = re.compile(rb"\s*+(?:#\s*pragma.*+\s*+)?#\s*if.*+\s*+")


def read_directives(source: bytes, directives: Sequence[re.Match[bytes]]) -> Facts:
    """Return the facts in directives. Each match holds a directive's word and the rest."""
    facts = Facts([], [], [])
    line, counted, previous_end = 1, 0, 0
    for directive in directives:
        line += source.count(b"\n", counted, directive.start())
        counted = directive.start()
        if directive[1] in (b"include", b"include_next", b"import"):
            if path := INCLUDED.match(source, directive.end(1)):
                facts.imports.append(Import(path[1].decode(), line))
        elif directive[1] == b"define":
            head = DEFINED.match(directive.string, *directive.span(2))
            if head and not _is_guard(directive, head):
                headings = Headings(source, _comments_above(source, previous_end, directive))
                facts.references.extend(_calls(directive, head, line, len(facts.symbols)))
                facts.symbols.append(_macro(directive, head, line, headings))
        previous_end = directive.end()
    return facts


def _is_guard(directive: re.Match[bytes], head: re.Match[bytes]) -> bool:
    """Return whether it is the empty macro that keeps a header from being read twice."""
    code = directive.string
    is_empty = not code[head.end(1) : directive.end()].strip()
    return is_empty and bool(OPENING_TEST.fullmatch(code, 0, directive.start()))


def _comments_above(source: bytes, earliest: int, directive: re.Match[bytes]) -> Iterator[Note]:
    """Yield the comments above a directive: the blanked text after the last code."""
    code_end = earliest + len(directive.string[earliest : directive.start()].rstrip())
    for comment in COMMENT.finditer(source, code_end, directive.start()):
        yield Note(*comment.span(), is_decorator=False)


def _macro(
    directive: re.Match[bytes], head: re.Match[bytes], line: int, headings: Headings
) -> Symbol:
    code, start = directive.string, directive.start() + directive[0].index(b"#")
    end = directive.start() + len(directive[0].rstrip())
    heading = headings.of(start, head.start(1))
    return Symbol(
        name=head[1].decode(),
        kind="macro",
        start_line=line,
        end_line=line + code.count(b"\n", start, end),
        first_line=line - code.count(b"\n", heading.first, start),
        start_byte=start,
        end_byte=end,
        signature=headings.signature(start, end, has_body=False).rstrip(" \\;"),
        doc=heading.comment,
        has_body=True,
    )


def _calls(
    directive: re.Match[bytes], head: re.Match[bytes], line: int, owner: int
) -> Iterator[Reference]:
    code, counted = directive.string, directive.start()
    parameters = WORD.findall(head[2] or b"")
    for call in CALLED.finditer(code, head.end(), directive.end()):
        if call[1] != b"##" and call[2] not in KEYWORDS and call[2] not in parameters:
            line += code.count(b"\n", counted, call.start(2))
            counted = call.start(2)
            yield Reference(call[2].decode(), "call", line, owner, _receiver(call[1] or b""))


def _receiver(lead: bytes) -> str:
    """Return the receiver of a called name: nothing, a namespace, or an unknown value."""
    if lead in (b".", b"->", b">::"):
        return UNKNOWN
    return lead.decode().removesuffix("::").replace("::", ".")
