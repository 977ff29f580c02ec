"""Parse within a deadline, and list a tree's tokens."""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic

from tree_sitter import Language, Node, Parser, Tree

from kundun.api import is_supervised

SECONDS = 10.0
READ_BYTES = 4_096
CLOSING = frozenset(")]}")


class ParseTimeout(TimeoutError):
    def __init__(self) -> None:
        super().__init__(f"Parsing took more than {SECONDS:g} seconds.")


def parse(language: Language, source: bytes) -> Tree:
    """Parse within a deadline, which costs a tenth more. A worker's parent keeps its deadline."""
    parser, deadline = Parser(language), monotonic() + SECONDS
    if is_supervised():
        return parser.parse(source)
    try:
        return parser.parse(
            lambda at, _: source[at : at + READ_BYTES],
            progress_callback=lambda at, failed: monotonic() > deadline,
        )
    except ValueError:
        raise ParseTimeout from None


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def in_prose(tree: Tree, text: str, offsets: Sequence[int]) -> set[int]:
    """Return those of some rising offsets that lie in a comment or a doc string."""
    found, byte, previous = set(), 0, 0
    for offset in offsets:
        byte, previous = byte + len(text[previous:offset].encode()), offset
        node = tree.root_node.descendant_for_byte_range(byte, byte + 1)
        while node and node.parent and "string" in node.parent.type:
            node = node.parent
        if node and ("comment" in node.type or _is_doc_string(node)):
            found.add(offset)
    return found


def _is_doc_string(node: Node) -> bool:
    statement = node.parent
    is_statement = statement is not None and statement.type == "expression_statement"
    return is_statement and node.type.endswith("string")


def tokens_between(
    tree: Tree, source: bytes, start: int, end: int, respell: Callable[[Node], str | None]
) -> list[str]:
    """Return the tokens in a byte range, without comments, trailing commas or kinds of quote."""
    tokens: list[str] = []
    for token in _leaves(tree, source, start, end, respell):
        if token in CLOSING and tokens[-1:] == [","]:
            tokens.pop()
        if token:
            tokens.append('"' if token == "'" else token)
    return tokens


def _leaves(
    tree: Tree, source: bytes, start: int, end: int, respell: Callable[[Node], str | None]
) -> Iterator[str]:
    position = start
    pending = [tree.root_node.descendant_for_byte_range(start, end) or tree.root_node]
    while pending:
        node = pending.pop()
        first, last = node.start_byte, node.end_byte
        if last <= start or first >= end:
            continue
        token = "" if "comment" in node.type else respell(node)
        if token is None and node.child_count:
            pending.extend(reversed(node.children))
            continue
        # Some text has no node: parts of strings, and whatever `Grammar.prepare` blanked.
        yield from source[position:first].decode(errors="replace").split()
        yield source[first:last].decode(errors="replace") if token is None else token
        position = last
    yield from source[position:end].decode(errors="replace").split()
