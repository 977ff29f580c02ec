"""Recognise SQL that a program builds from pieces of text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from kundun_treesitter.nodes import Node
from kundun_treesitter.rules.flow import Flow, Parts

Piece = str | Node  # literal text, or an expression that is put there
HEAD_CHARACTERS = 2_000
TAIL_CHARACTERS = 40
TRACED_NODES = 50
NAME = r"""[\w.?`"\[\]]++"""
COLUMN = rf"(?:[\w.?*`\"]++(?:\([^()]*+\))?(?:\s++as\s++{NAME})?)"
CLAUSE = r"(?:\s*+(?:$|[;,)?])|\s++(?:\w++\s++)?(?:where|join|left|inner|order|group|limit)\b)"
# Capitals are enough. In lower case the shape has to fit, or "select a file from" would be SQL.
STATEMENT = rf"""(?sx) [\s(]*+ (?:
      SELECT\s.*?\bFROM\b | SELECT\s++\w++\( | DELETE\s++FROM\b | UPDATE\s.*?\bSET\b
    | WITH\s.*?\bAS\s*+\( | (?:CALL|EXEC)\s++{NAME}\s*+[('?@]
    | (?:DROP|ALTER|TRUNCATE|CREATE)\s++(?:TABLE|DATABASE)\b
    | (?:drop|alter|truncate|create)\s++table\s++(?:if\s++exists\s++)?\?
    | (?:select\s++{COLUMN}(?:\s*+,\s*+{COLUMN})*+|delete)\s++from\s++{NAME}{CLAUSE}
    | (?i: (?:insert|replace)\s++(?:ignore\s++)?into\s++{NAME}\s*+(?:\(|values|set|select)
         | update\s++{NAME}\s++set\s++{NAME}\s*+(?:=|$|where)
         | (?:select\s.*?|delete)\sfrom\s++{NAME}\s++(?:\w++\s++)?where\s++{NAME}
           \s*+(?:[=<>!]|in\b|like) ) )"""
FRAGMENT = rf"[\s?]*+(?:(?:WHERE|AND|OR|HAVING)\s++{NAME}\s*+(?:[=<>!]|LIKE\b|IN\b)|ORDER BY\s)"
UNBINDABLE = r"(?i)f?\W*(?:alter|create|drop|pragma)\s"
BEFORE_A_VALUE = r"""(?i)(?:[=<>]\s*["']?%?|'%?|\b(?:like|in|values|limit|offset)\b[\s("%]*)$"""


class Hole(NamedTuple):
    """An expression inside SQL. Where a value belongs, a bound parameter could replace it."""

    builder: Node
    expression: Node
    is_value: bool


class Strings(NamedTuple):
    """How a language builds text.

    builders: the types of node that may join pieces, and of the literals.
    pieces:   what a node joins, one level deep. None for a node that is no text.
    parts:    how values flow.
    """

    builders: tuple[str, ...]
    pieces: Callable[[Node], Sequence[Piece] | None]
    parts: Parts


def sql_holes(root: Node, flow: Flow, strings: Strings, queries: Iterable[Node]) -> Iterator[Hole]:
    """Find the expressions inside text that reads as SQL, continues SQL, or reaches `queries`."""
    sql: set[Node] = set()
    unbindable: set[Node] = set()
    for query in queries:
        traced = {node for node, _ in flow.trace(query, strings.parts)}
        sql |= traced
        unbindable |= traced if re.match(UNBINDABLE, query.text) else set()
    inner: set[Node] = set()
    for builder in root.find(*strings.builders):
        if builder in inner or strings.pieces(builder) is None:
            continue
        pieces = list(_flatten(builder, strings, inner))
        text = "".join(piece if isinstance(piece, str) else "?" for piece in pieces)
        if (
            builder in sql
            or re.match(STATEMENT, text[:HEAD_CHARACTERS])
            or re.match(FRAGMENT, text)
            or (sql and pieces and _continues(pieces[0], flow, strings, sql))
        ):
            sql.add(builder)
            can_bind = builder not in unbindable and not re.match(UNBINDABLE, text)
            yield from _holes(builder, pieces, can_bind=can_bind)


def _flatten(builder: Node, strings: Strings, inner: set[Node]) -> Iterator[Piece]:
    pending: list[Piece] = [builder]
    while pending:
        piece = pending.pop()
        if isinstance(piece, Node) and (pieces := strings.pieces(piece)) is not None:
            inner.add(piece)
            pending += reversed(pieces)
        else:
            yield piece


def _continues(first: Piece, flow: Flow, strings: Strings, sql: set[Node]) -> bool:
    if isinstance(first, str):
        return False
    return any(node in sql for node, _ in islice(flow.trace(first, strings.parts), TRACED_NODES))


def _holes(builder: Node, pieces: Sequence[Piece], *, can_bind: bool) -> Iterator[Hole]:
    before = ""
    for piece in pieces:
        if isinstance(piece, Node):
            yield Hole(builder, piece, can_bind and bool(re.search(BEFORE_A_VALUE, before)))
        before = (before + (piece if isinstance(piece, str) else "?"))[-TAIL_CHARACTERS:]


def filled(template: str, placeholder: str, values: Sequence[Node]) -> list[Piece]:
    """Split a format string into pieces. A placeholder that ends like `%d` takes only a number."""
    texts, placeholders = re.split(placeholder, template), re.findall(placeholder, template)
    pieces: list[Piece] = [texts[0]]
    for position, (mark, text) in enumerate(zip(placeholders, texts[1:], strict=True)):
        is_number = re.search(r"^%.*[dfiux]$|:\S*[df]}$", mark) or not values
        pieces += ["0" if is_number else values[min(position, len(values) - 1)], text]
    return pieces
