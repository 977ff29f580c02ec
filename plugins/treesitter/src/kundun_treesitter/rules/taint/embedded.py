"""Recognise SQL and HTML in text that a program builds. `?` stands for each expression."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kundun_treesitter.nodes import Node
from kundun_treesitter.rules.taint.text import Piece, outline

HEAD_CHARACTERS = 2_000
TAIL_CHARACTERS = 40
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
# A condition or a call with a quoted value. It is SQL in a file that has some.
CONDITION = r"""(?i)[\s(]*+[\w.]++(?:\s*+(?:[=<>!]++|I?LIKE\b)\s*+|\([\w\s,.(]*+)'%?\?%?'"""
UNBINDABLE = r"(?i)f?\W*(?:alter|create|drop|pragma)\s"
BEFORE_A_VALUE = r"""(?i)(?:[=<>]\s*["']?%?|'%?|\b(?:like|in|values|limit|offset)\b[\s("%]*)$"""
# Without one of these, a file builds no SQL that could be recognised by its text.
SQL_MARK = (
    r"SELECT|UPDATE|INSERT|DELETE|WHERE|ORDER BY|TABLE"
    r"""|["'`]\s*(?:select|update|insert|delete|AND|OR|CALL|EXEC) """
)
MARKUP = (
    r"</?(?:a|b|i|p|br|em|h[1-6]|hr|li|[ou]l|t[dhr]|div|img|pre|body|code|form|html|span|input"
    r"|label|small|table|button|iframe|option|script|select|strong|textarea)(?:[\s>]|/>)"
)
# A string that starts or ends with a tag, or a heredoc. JSX and templates hold neither.
MARKUP_MARK = r"""["'`]\s*+</?[a-z]|</[a-z]\w*+>\s*+["'`]|<<[<~-]"""


def is_sql(text: str) -> bool:
    return bool(re.match(STATEMENT, text[:HEAD_CHARACTERS]) or re.match(FRAGMENT, text))


def holes_in(pieces: Sequence[Piece]) -> Iterator[tuple[Node, bool]]:
    """Yield each expression in SQL, and whether it stands where a parameter could be bound."""
    before = ""
    for piece, following in pairwise([*pieces, ""]):
        if isinstance(piece, Node):
            starts_a_name = before[-1:] in " =" and re.match(r"[\w.]", outline([following]))
            yield piece, bool(re.search(BEFORE_A_VALUE, before)) and not starts_a_name
        before = (before + outline([piece]))[-TAIL_CHARACTERS:]
