"""The facts of an SQL file."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from kundun.api import Facts, Import, Reference, Symbol
from kundun_contracts.keywords import word_set
from kundun_lang_sql.definitions import ROUTINES, Definition, find_definitions
from kundun_lang_sql.lexer import BODY_START, Token
from kundun_lang_sql.references import find_mentions
from kundun_lang_sql.script import Script

BODY_LEADS = word_set("AS BEGIN DO RETURN ;") | {BODY_START}
COMMENT_MARKS = re.compile(r"^[ \t]*(?:--+|#+|/\*+|\*(?!/))|\*+/$", re.MULTILINE)
SIGNATURE_CHARACTERS = 200
DOC_CHARACTERS = 400


class SqlParser:
    """The parser for SQL. A symbol's `start_byte` and `end_byte` count characters."""

    def extract(self, path: str, text: str) -> Facts:
        script = Script(text)
        definitions = find_definitions(script)
        kept = _lasting(definitions)
        return Facts(
            symbols=[_symbol(script, definition) for definition in kept],
            imports=[
                Import(token.text, token.line) for token in script.tokens if token.kind == "include"
            ],
            references=list(_references(script, definitions, kept)),
        )

    def tokens(self, path: str, text: str, symbol: Symbol | None) -> Iterator[str]:
        """Return tokens, with keywords and unquoted names in one letter case."""
        start, end = (symbol.start_byte, symbol.end_byte) if symbol else (0, len(text))
        for token in Script(text).tokens:
            if start <= token.start < end:
                bare = token.text[1:-1] if token.kind == "quoted" else token.text
                yield bare if symbol and bare == symbol.name else token.key or bare


def _lasting(definitions: list[Definition]) -> list[Definition]:
    """Keep all definitions but the temporary tables that routines create."""
    kept, routine_end = [], -1
    for definition in definitions:
        if definition.start > routine_end or not definition.temporary:
            kept.append(definition)
        if definition.kind in ROUTINES:
            routine_end = max(routine_end, definition.end)
    return kept


def _symbol(script: Script, definition: Definition) -> Symbol:
    first, last = script.tokens[definition.start], script.tokens[definition.end]
    comments = _comments_above(script, definition.start)
    doc = COMMENT_MARKS.sub("", "\n".join(comment.text for comment in comments))
    return Symbol(
        name=definition.name.text,
        kind=definition.kind,
        start_line=script.tokens[definition.name.at].line,
        end_line=_last_line(last),
        first_line=comments[0].line if comments else first.line,
        start_byte=first.start,
        end_byte=last.end,
        signature=_signature(script, definition),
        parent=definition.name.schema,
        has_body=True,
        doc=" ".join(doc.split())[:DOC_CHARACTERS].strip("=- "),
    )


def _last_line(token: Token) -> int:
    return token.line + token.text.count("\n")


def _comments_above(script: Script, start: int) -> list[Token]:
    """Return the comments that end right above a statement, on lines of their own."""
    first = script.tokens[start]
    code_line = _last_line(script.tokens[start - 1]) if start else 0
    end = at = bisect_left(script.comments, first.start, key=lambda comment: comment.start)
    line = first.line
    while at and (above := script.comments[at - 1]).line > code_line:
        if _last_line(above) < line - 1:
            break
        at, line = at - 1, above.line
    return script.comments[at:end]


def _signature(script: Script, definition: Definition) -> str:
    """Return the statement up to its body or its list of columns, on one line."""
    ends = BODY_LEADS | {"("} if definition.kind == "table" else BODY_LEADS
    end = definition.name.at + 1
    while end <= definition.end and script.key(end) not in ends:
        end = script.after(end)
    tokens = script.tokens[definition.start : min(end, definition.start + SIGNATURE_CHARACTERS)]
    spaced = (
        f" {token.text}" if token.start > before.end else token.text
        for before, token in pairwise(tokens)
    )
    return (tokens[0].text + "".join(spaced))[:SIGNATURE_CHARACTERS]


def _references(
    script: Script, definitions: list[Definition], kept: list[Definition]
) -> Iterator[Reference]:
    holders: list[int] = []
    entered = 0
    for name, kind in find_mentions(script, definitions):
        while entered < len(kept) and kept[entered].start <= name.at:
            holders.append(entered)
            entered += 1
        while holders and kept[holders[-1]].end < name.at:
            holders.pop()
        owner = holders[-1] if holders else -1
        yield Reference(name.text, kind, script.tokens[name.at].line, owner, name.schema)
