"""Show the parser the items that stand inside a macro's braces, as in `cfg_if!`."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Tree

from kundun_treesitter import blank, without_unfinished_lines

ITEM = re.compile(
    rb"\{(?:\s|//[^\n]*|#\[[^\n]*\])*+"
    rb"(?:pub\b|(?:async |unsafe |const )*fn |struct "
    rb"|enum |impl\b|trait |mod |use |static |type |if #)"
)
MAX_NESTING = 8


def with_macros_opened(source: bytes, tree: Tree) -> bytes | None:
    """Repair half-typed code or else blank the braces of each macro that holds items."""
    if tree.root_node.has_error:
        return without_unfinished_lines(source, tree)
    opened = bytearray(source)
    for body in _bodies(tree.root_node, 0):
        _open(opened, body, 0)
    return bytes(opened) if opened != source else None


def _bodies(holder: Node, depth: int) -> Iterator[Node]:
    for item in holder.named_children:
        if item.type == "macro_invocation":
            yield item.children[-1]
        elif depth < MAX_NESTING and item.type in ("mod_item", "impl_item", "trait_item"):
            yield from _bodies(item.children[-1], depth + 1)


def _open(source: bytearray, body: Node, depth: int) -> None:
    start, end = body.start_byte, body.end_byte
    if depth > MAX_NESTING or not ITEM.match(source, start, end):
        return
    _blank(source, end - 1, end)
    if source[start - 2 : start] == b"! ":  # it stays a call of the macro
        source[start - 1 : start + 1] = b"{}"
    else:
        _blank(source, start, start + 1)
    tokens = body.children[1:-1]
    is_conditional = source.startswith(b"if #", next(iter(tokens), body).start_byte)
    for before, token in zip([body, *tokens], tokens, strict=False):
        is_block = source[token.start_byte] == ord("{")
        if is_block and (is_conditional or before.type == "!"):
            _open(source, token, depth + 1)
        elif is_conditional:
            _blank(source, token.start_byte, token.end_byte)
        elif before.type == "static" and source.startswith(b"ref ", token.start_byte):
            _blank(source, token.start_byte, token.end_byte)  # of `lazy_static!`


def _blank(source: bytearray, start: int, end: int) -> None:
    source[start:end] = blank(source[start:end])
