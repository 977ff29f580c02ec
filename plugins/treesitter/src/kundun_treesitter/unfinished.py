"""A `Grammar.repair` for languages whose statements end in a semicolon or a brace.

There, closing a bracket is often not enough: `int total =` swallows the next definition.
"""

from collections.abc import Iterator

from tree_sitter import Node, Tree

from kundun_treesitter.parsing import parse
from kundun_treesitter.recovery import with_brackets_closed

MAX_GUESSES = 3
NEAR_LINES = 3
LINE_ENDS = b";{}:>)],"


def without_unfinished_lines(source: bytes, tree: Tree) -> bytes | None:
    """Close the open brackets or, if errors remain, blank the lines that were being typed."""
    if not tree.root_node.has_error:
        return None
    closed = with_brackets_closed(source, tree)
    if closed and _is_sound(closed, tree):
        return closed
    lines = source.split(b"\n")
    error = _first_error(tree.root_node)
    first, last = error.start_point.row, error.end_point.row
    guesses = sorted(_unfinished(lines), key=lambda rows: abs(rows.start - first))
    for rows in guesses[:MAX_GUESSES]:
        if closed or first - NEAR_LINES <= rows.start <= last + NEAR_LINES:
            blanked = (b" " * len(line) if row in rows else line for row, line in enumerate(lines))
            if _is_sound(attempt := b"\n".join(blanked), tree):
                return attempt
    return closed


def _is_sound(source: bytes, like: Tree) -> bool:
    return not parse(like.language, source).root_node.has_error


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _unfinished(lines: list[bytes]) -> Iterator[range]:
    """Yield runs of lines that promise more, yet are followed by a line that is no deeper."""
    following, end = b"", None
    for row in range(len(lines) - 1, -1, -1):
        line = lines[row].partition(b"//")[0].rstrip()
        if not line or line.lstrip().startswith((b"/*", b"*")):
            continue
        if _breaks_off(line, following):
            end = end or row + 1
            yield range(row, end)
        else:
            following, end = line, None


def _breaks_off(line: bytes, following: bytes) -> bool:
    if line.count(b'"') % 2:
        return True
    if _indent(following) > _indent(line) or following.lstrip().startswith((b"{", b")")):
        return False
    if line.endswith(b"{"):
        return not following.lstrip().startswith(b"}")
    return line.count(b"(") > line.count(b")") or line[-1] not in LINE_ENDS


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
