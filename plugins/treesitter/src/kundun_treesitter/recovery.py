"""Close the brackets that half-typed code leaves open, or they swallow the rest of the file."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Tree

from kundun_treesitter.blanking import blank

CLOSERS = {"(": ")", "[": "]", "{": "}"}
MAX_REPAIRS = 5


class Token(NamedTuple):
    """A token. `mark` is its bracket, if any. `indent` is that of its line, which it may lead."""

    start: int
    end: int
    mark: str
    indent: int
    leads: bool


def with_brackets_closed(source: bytes, tree: Tree) -> bytes | None:
    """Return a source of the same length and lines, or None where no bracket is missing."""
    counts = ((source.count(a.encode()), source.count(b.encode())) for a, b in CLOSERS.items())
    if not tree.root_node.has_error or all(opened <= closed for opened, closed in counts):
        return None
    tokens = list(_tokens(source, tree))
    repaired = bytearray(source)
    done = 0
    for position in _unclosed(tokens)[:MAX_REPAIRS]:
        if tokens[position].start >= done:
            done = _close(repaired, tokens[position], _contents(tokens, position))
    return bytes(repaired) if repaired != source else None


def _tokens(source: bytes, tree: Tree) -> Iterator[Token]:
    pending, position, indent = [tree.root_node], 0, 0
    while pending:
        node = pending.pop()
        start, end = node.start_byte, node.end_byte
        if "comment" in node.type or start == end:
            continue
        if node.child_count:
            pending.extend(reversed(node.children))
            continue
        line_start = source.rfind(b"\n", position, start) + 1
        indent = start - line_start if line_start else indent
        mark = node.type[-1] if not node.is_named and node.type[-1:] in tuple("([{)]}") else ""
        yield Token(start, end, mark, indent, bool(line_start))
        position = end


def _unclosed(tokens: list[Token]) -> list[int]:
    """Return the positions of unclosed brackets, using indentation to pair the others."""
    found: list[int] = []
    for opener, closer in CLOSERS.items():
        marks = [
            (number, token) for number, token in enumerate(tokens) if token.mark in (opener, closer)
        ]
        missing = sum(1 if token.mark == opener else -1 for _, token in marks)
        stack: list[int] = []
        for number, token in marks:
            if token.mark == opener:
                stack.append(number)
                continue
            while missing > 0 and stack and token.leads and token.indent < tokens[stack[-1]].indent:
                found.append(stack.pop())
                missing -= 1
            del stack[-1:]
        found += stack[: max(missing, 0)]
    return sorted(found)


def _contents(tokens: list[Token], position: int) -> list[Token]:
    """Return what follows an opener, up to the next line that is no deeper than its own."""
    indent, after = tokens[position].indent, tokens[position + 1 :]
    ends = (number for number, token in enumerate(after) if token.leads and token.indent <= indent)
    return after[: next(ends, len(after))]


def _close(source: bytearray, opener: Token, contents: list[Token]) -> int:
    """Write the closer, and return the byte up to which nothing more needs repair."""
    closer = CLOSERS[opener.mark].encode()
    end = contents[-1].end if contents else opener.end
    last_line = next((token.start for token in reversed(contents) if token.leads), None)
    if opener.mark == "{" and last_line:  # a block keeps its code: its last line moves left
        source[last_line - 1 : end] = source[last_line:end] + closer
        return opener.end
    spaces = blank(source[opener.end : end])
    if b" " in spaces:
        source[opener.end : end] = spaces.replace(b" ", closer, 1)
    else:
        source[opener.end - 1] = ord(" ")
    return end
