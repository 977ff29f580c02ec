"""A file's tokens, and the little grammar that every dialect shares."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from kundun_contracts.keywords import word_set
from kundun_lang_sql.lexer import BATCH_END, BODY_END, BODY_START, Token, tokenize

TERMINATORS = frozenset((";", BATCH_END, BODY_START, BODY_END))
WRITES = word_set("INSERT UPDATE DELETE MERGE REPLACE")
# T-SQL needs no semicolons: there, the next of these words ends a statement.
VERBS = word_set("""
    ALTER BEGIN CALL CLOSE COMMIT CREATE DEALLOCATE DECLARE DENY DROP ELSE ELSEIF ELSIF END EXEC
    EXECUTE GRANT IF OPEN PRINT RAISERROR RETURN REVOKE ROLLBACK SELECT SET THROW TRUNCATE USE WHILE
""")
# Beside these, a word such as UPDATE names an event, a privilege or a function.
BEFORE_NO_WRITE = word_set("AFTER BEFORE DENY DO FOR GRANT KEY OF OR REVOKE ,")
AFTER_NO_WRITE = word_set("""
    CASCADE CURRENT_TIMESTAMP DEFAULT LOCALTIMESTAMP NO NOW OF ON OUTPUT RESTRICT SET STATISTICS TO
    VALUES WHEN ( ) , ;
""")
WRITE_OPTIONS = word_set("""
    ABORT DELAYED FAIL FROM HIGH_PRIORITY IGNORE INTO LOW_PRIORITY ONLY OR PERCENT QUICK REPLACE
    ROLLBACK TOP
""")
MAX_SKIPPED = 12  # no statement has more options in a row
CLOSERS = {")": "(", "END": "CASE"}


class Name(NamedTuple):
    """A name such as `[sales].[Basket]`, without quotes. `at` is its last token."""

    schema: str
    text: str
    at: int


class Script:
    """A file's tokens without comments. A position is an index into `tokens`."""

    def __init__(self, text: str) -> None:
        found = tokenize(text)
        self.text = text
        self.tokens = [token for token in found if token.kind != "comment"]
        self.comments = [token for token in found if token.kind == "comment"]
        self._closers = _pair(self.tokens)

    def key(self, at: int) -> str:
        return self.tokens[at].key if 0 <= at < len(self.tokens) else BATCH_END

    def kind(self, at: int) -> str:
        return self.tokens[at].kind if 0 <= at < len(self.tokens) else "mark"

    def find(self, keys: Collection[str]) -> Iterator[int]:
        return (at for at, token in enumerate(self.tokens) if token.key in keys)

    def after(self, at: int) -> int:
        """Return the next position, past all that a parenthesis or a CASE expression holds."""
        return self._closers.get(at, at) + 1

    def items(self, opener: int) -> list[list[int]]:
        """Find the outermost positions of each item in a parenthesis, or each part of a CASE."""
        items: list[list[int]] = [[]]
        at, end = opener + 1, self.after(opener) - 1
        while at < end:
            if self.key(at) in (",", "WHEN", "THEN", "ELSE"):
                items.append([])
            else:
                items[-1].append(at)
            at = self.after(at)
        return [item for item in items if item]

    def has_arguments(self, name: Name) -> bool:
        """Return whether a name after FROM is a function's, and not a table's with a hint."""
        return self.key(name.at + 1) == "(" and self.key(name.at + 2) != "NOLOCK"

    def skip(self, at: int, keys: Collection[str]) -> int:
        limit = at + MAX_SKIPPED
        while self.key(at) in keys and at < limit:
            at += 1
        return at

    def name(self, at: int) -> Name | None:
        if self.kind(at) not in ("word", "quoted"):
            return None
        schema = ""
        while self.key(at + 1) == ".":
            part = self.skip(at + 1, (".",))
            if self.kind(part) not in ("word", "quoted"):
                break
            schema, at = _unquoted(self.tokens[at]), part
        return Name(schema, _unquoted(self.tokens[at]), at)

    def is_write(self, at: int) -> bool:
        """Return whether a statement that changes rows starts here."""
        return (
            self.key(at) in WRITES
            and self.key(at - 1) not in BEFORE_NO_WRITE
            and self.key(at - 1) != "."
            and self.key(at + 1) not in AFTER_NO_WRITE
            and self.kind(at + 1) != "mark"
        )

    def written(self, at: int) -> int:
        """Return the position of the table that the write at `at` changes."""
        at = self.skip(at + 1, WRITE_OPTIONS)
        return self.skip(self.after(at), WRITE_OPTIONS) if self.key(at) == "(" else at

    def statement(self, start: int) -> Iterator[int]:
        """Find the positions of a statement's outermost tokens, from `start` to its end."""
        yield start
        at = self.after(start)
        awaits_set = self.key(start) == "UPDATE"
        while (awaits_set and self.key(at) == "SET") or not self._ends_statement(at):
            awaits_set = awaits_set and self.key(at) != "SET"
            yield at
            at = self.after(at)

    def after_statement(self, start: int) -> int:
        return self.after(max(self.statement(start)))

    def _ends_statement(self, at: int) -> bool:
        key = self.key(at)
        if key in TERMINATORS or key == ")":
            return True
        if self.key(at - 1) == ".":
            return False
        if key == "IF" and self.key(at + 1) == "(":  # MySQL has a function of that name
            return self.key(self.after(at + 1)) in VERBS | WRITES
        return key in VERBS or self.is_write(at)

    def query_names(self) -> set[str]:
        """Return the names that WITH clauses give, in lower case."""
        names = set()
        for at in self.find(("AS",)):
            if self.key(self.skip(at + 1, ("NOT", "MATERIALIZED"))) == "(":
                start = self._openers.get(at - 1, at) - 1
                name = self.name(start)
                if name and self.key(start - 1) in ("WITH", "RECURSIVE", ","):
                    names.add(name.text.lower())
        return names

    @cached_property
    def _openers(self) -> dict[int, int]:
        return {closer: opener for opener, closer in self._closers.items()}


def _pair(tokens: list[Token]) -> dict[int, int]:
    """Find where each parenthesis and CASE expression closes. None reaches past a terminator."""
    closers: dict[int, int] = {}
    waiting: list[int] = []
    for at, token in enumerate(tokens):
        if token.key in ("(", "CASE"):
            waiting.append(at)
        elif token.key in TERMINATORS:
            waiting.clear()
        elif waiting and tokens[waiting[-1]].key == CLOSERS.get(token.key):
            closers[waiting.pop()] = at
    return closers


def _unquoted(token: Token) -> str:
    return token.text[1:-1] if token.kind == "quoted" else token.text
