"""How a program builds text: literals, interpolation, operators, format strings and buffers."""

import re
from collections.abc import Callable, Iterator, Sequence

from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.rules.taint.syntax import (
    ASSIGNMENTS,
    BINARIES,
    CALLS,
    arguments_of,
    callee_of,
    unwrapped,
)

Piece = str | Node  # literal text, or an expression that is put there
STRINGS = (
    *("string", "template_string", "encapsed_string", "concatenated_string", "chained_string"),
    *("string_literal", "verbatim_string_literal", "raw_string_literal", "heredoc", "nowdoc"),
    *("interpreted_string_literal", "interpolated_string_expression", "heredoc_beginning"),
    *("subshell", "shell_command_expression"),
)
LITERAL_TEXT = re.compile(r"content$|fragment$|escape_sequence|nowdoc_string")
QUOTE = re.compile(r"_(?:start|end|brace|quote)$")
FORMATS = {"sprintf", "printf", "Sprintf", "Fprintf", "format", "Format", "formatted"}
APPENDS = {
    *("append", "Append", "AppendLine", "WriteString", "push", "unshift", "extend", "add", "Add"),
    "concat",
}
PERCENT_MARK = re.compile(r"%%|%(?:\((\w+)\)|(\d+)\$|\[(\d+)\])?[-+0-9.]*[a-zA-Z]")
BRACE_MARK = re.compile(r"\{\{|\{(\w*)[^{}]*\}")
NUMBER_MARK = re.compile(r"^%.*[dfiuxt]$|:\S*[df]}$")


def pieces_of(node: Node, value_of: Callable[[Node], Node]) -> Sequence[Piece] | None:
    """Return what a node joins, one level deep, or None if it builds no text.

    `value_of` gives the value of a variable, which may be a format string.
    """
    if node.type in STRINGS:
        return list(_string_pieces(node))
    if node.type in CALLS:
        return _call_pieces(node, value_of)
    if node.type not in BINARIES and node.type not in ASSIGNMENTS:
        return None
    left, right = node.field("left").unwrapped, node.field("right")
    operator = node.field("operator").type.removesuffix("=")
    if operator == "%":
        values = unwrapped(right)
        is_many = values.type in ("tuple", "array", "dictionary")
        entries = values.entries if is_many else [(NOTHING, values)]
        return _filled(value_of(left), PERCENT_MARK, entries)
    joiners = {"php": (".",), "ruby": ("+", "<<")}.get(node.source.document.language, ("+",))
    return [left, right.unwrapped] if operator in joiners else None


def _string_pieces(string: Node) -> Iterator[Piece]:
    if string.type == "heredoc_beginning":
        string = string.root.memo(_heredocs).get(string, NOTHING)
    for part in string.parts:
        if LITERAL_TEXT.search(part.type):
            yield part.text
        elif part.type in ("interpolation", "template_substitution"):
            yield next((inner for inner in part.parts if not QUOTE.search(inner.type)), "")
        elif part.type in ("heredoc_body", "nowdoc_body"):
            yield from _string_pieces(part)
        elif not QUOTE.search(part.type):
            yield part


def _heredocs(root: Node) -> dict[Node, Node]:
    """Pair Ruby's heredocs with their text, which the tree keeps apart."""
    return dict(zip(root.find("heredoc_beginning"), root.find("heredoc_body"), strict=False))


def _call_pieces(call: Node, value_of: Callable[[Node], Node]) -> Sequence[Piece] | None:
    receiver, name = callee_of(call)
    if name in APPENDS and receiver:
        return [receiver, *arguments_of(call)]
    if name not in FORMATS:
        return None
    template, entries = value_of(receiver), call.entries[name == "Fprintf" :]
    if template.type not in STRINGS:
        if not entries or "sql" in receiver.text[:30].lower():  # a driver's, which escapes
            return None
        template, entries = value_of(entries[0][1]), entries[1:]
    has_braces = name.lower() == "format" and BRACE_MARK.search(template.text)
    return _filled(template, BRACE_MARK if has_braces else PERCENT_MARK, entries)


def _filled(
    template: Node, marks: re.Pattern[str], entries: Sequence[tuple[Node, Node]]
) -> list[Piece] | None:
    """Put values in the places of a format string. A place such as `%d` takes only a number."""
    if template.type not in STRINGS:
        return None
    own = list(flattened(template, lambda node: pieces_of(node, lambda same: same)))
    text = "".join(piece for piece in own if isinstance(piece, str))
    first = 0 if marks is BRACE_MARK else 1
    values = {str(number): value for number, (_, value) in enumerate(entries, first)}
    values |= {key.text.strip("\"'"): value for key, value in entries if key}
    pieces: list[Piece] = []
    end, number = 0, first
    for mark in marks.finditer(text):
        if mark[0] not in ("%%", "{{"):
            key = next(filter(None, mark.groups()), str(number))
            value = values.get(key) or (entries[-1][1] if entries else NOTHING)
            pieces += [text[end : mark.start()], "0" if NUMBER_MARK.search(mark[0]) else value]
            end, number = mark.end(), number + 1
    return [*pieces, text[end:], *(piece for piece in own if isinstance(piece, Node))]


def flattened(
    node: Node, pieces: Callable[[Node], Sequence[Piece] | None], inner: set[Node] | None = None
) -> Iterator[Piece]:
    """Yield the pieces of a text at all depths. The nodes that join them are added to `inner`."""
    pending: list[Piece] = [node]
    while pending:
        piece = pending.pop()
        if isinstance(piece, Node) and (joined := pieces(piece := unwrapped(piece))) is not None:
            if inner is not None:
                inner.add(piece)
            pending += reversed(joined)
        else:
            yield piece


def outline(pieces: Sequence[Piece]) -> str:
    """Return a text with `?` in place of each expression."""
    return "".join(piece if isinstance(piece, str) else "?" for piece in pieces)
