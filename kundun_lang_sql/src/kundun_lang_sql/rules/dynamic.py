"""Statements that are put together from text and then run."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import count, takewhile

from kundun.api import Rule
from kundun_contracts.keywords import word_set
from kundun_lang_sql.lexer import BATCH_END, BODY_END
from kundun_lang_sql.rules.finding import in_script
from kundun_lang_sql.script import Script

QUOTING = word_set("QUOTE QUOTENAME QUOTE_IDENT QUOTE_LITERAL QUOTE_NULLABLE")
JOINING = word_set("+ += || CONCAT CONCAT_WS FORMATMESSAGE REPLACE")
TEXT_MAKERS = JOINING | {"FORMAT", "IMMEDIATE"}
EXPRESSION_ENDS = word_set("FROM INTO LOOP THEN USING WHERE ,")
BEFORE_ASSIGNED = word_set("BEGIN DECLARE ELSE LOOP SELECT SET THEN ; ,")
NOT_VALUES = word_set("AS CHAR IMMEDIATE INT MAX NULL NVARCHAR TEXT VARCHAR")
PLACEHOLDER = re.compile(r"%(?:(\d{1,3})\$)?-?\d*([sIL%])")
MAX_NESTING = 20
MAX_DECLARATION_TOKENS = 7


class Text(IntEnum):
    """The kinds of text that a value may hold, from the safest to the most dangerous."""

    FIXED = 0  # literals, and values that were quoted
    OUTSIDE = 1  # one value from elsewhere, as it came
    SPLICED = 2  # such a value joined to other text


def find_spliced_statements(script: Script) -> Iterator[int]:
    values = _Values(script)
    for at, token in enumerate(script.tokens):
        if token.key in (BATCH_END, BODY_END):
            values = _Values(script)
        elif token.key in ("=", ":=", "+=", "DEFAULT"):
            values.assign(at)
        elif token.key == "SELECT":
            values.select_into(at)
        elif (start := _text_run_by(script, at)) and values.of_expression(start) is Text.SPLICED:
            yield at


def _text_run_by(script: Script, at: int) -> int | None:
    """Return the start of the expression that the token at `at` runs as SQL."""
    key = script.key(at)
    if key == "PREPARE" and script.key(at + 2) == "FROM":
        return at + 3
    if script.tokens[at].text.strip("[]").lower() == "sp_executesql":
        return at + 3 if script.key(at + 2) == "=" else at + 1
    if key not in ("EXEC", "EXECUTE"):
        return None
    name = script.name(at + 1)
    if name and script.key(name.at) not in TEXT_MAKERS:
        # `EXEC proc @text` and `EXECUTE plan(text)` pass arguments.
        passes = script.kind(name.at + 1) != "mark" or script.key(name.at + 1) == "("
        if passes and script.key(name.at + 1) not in EXPRESSION_ENDS:
            return None
    return at + 1


class _Values:
    """What the variables of one batch or body hold so far."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._held: dict[str, Text] = {}

    def assign(self, at: int) -> None:
        name = self._assigned(at)
        if not name:
            return
        value = self.of_expression(at + 1)
        if self._script.key(at) == "+=":
            value = _joined(max(value, self._held.get(name, Text.FIXED)))
        self._held[name] = value

    def select_into(self, start: int) -> None:
        script = self._script
        for at in script.statement(start):
            if script.key(at) == "INTO" and script.kind(at + 1) != "mark":
                self._held[script.tokens[at + 1].text.lower()] = self.of_expression(start + 1)

    def _assigned(self, at: int) -> str | None:
        """Return the variable in `SET @a =`, `a :=` or `DECLARE @a varchar(90) =`."""
        script = self._script
        for start in range(at - 1, max(at - MAX_DECLARATION_TOKENS, 0) - 1, -1):
            if script.key(start - 1) in BEFORE_ASSIGNED:
                is_declared = script.key(start - 1) in ("DECLARE", ";", ",")
                is_name = script.kind(start) in ("word", "variable")
                if is_name and (is_declared or start == at - 1):
                    return script.tokens[start].text.lower()
                return None
        return None

    def of_expression(self, start: int) -> Text:
        script = self._script
        parts = script.statement(start) if start < len(script.tokens) else []
        return self._of(list(takewhile(lambda at: script.key(at) not in EXPRESSION_ENDS, parts)), 0)

    def _of(self, parts: Sequence[int], depth: int) -> Text:
        worst = max((self._of_part(at, depth) for at in parts), default=Text.FIXED)
        return _joined(worst) if JOINING & set(map(self._script.key, parts)) else worst

    def _of_part(self, at: int, depth: int) -> Text:
        script = self._script
        key, before = script.key(at), script.key(at - 1)
        if key in ("(", "CASE"):
            return Text.OUTSIDE if depth > MAX_NESTING else self._of_group(at, depth + 1)
        if script.kind(at) not in ("word", "quoted", "variable") or key in NOT_VALUES:
            return Text.FIXED
        if script.key(at + 1) == "(" or before == "::":
            return Text.FIXED
        return self._held.get(script.tokens[at].text.lower(), Text.OUTSIDE)

    def _of_group(self, opener: int, depth: int) -> Text:
        script = self._script
        function = script.key(opener - 1) if script.key(opener) == "(" else ""
        if function in QUOTING:
            return Text.FIXED
        parts = script.items(opener)
        if script.key(opener) == "CASE":
            parts = [part for part in parts if script.key(part[0] - 1) in ("THEN", "ELSE")]
        elif function == "FORMAT" and script.kind(opener + 1) == "string":
            unquoted = _unquoted_arguments(script.tokens[opener + 1].text)
            parts = [part for number, part in enumerate(parts) if number in unquoted]
            return _joined(max((self._of(part, depth) for part in parts), default=Text.FIXED))
        return max((self._of(part, depth) for part in parts), default=Text.FIXED)


def _joined(worst: Text) -> Text:
    return Text.FIXED if worst is Text.FIXED else Text.SPLICED


def _unquoted_arguments(template: str) -> set[int]:
    """Return the arguments that PostgreSQL's format() puts in as they are, counted from 1."""
    numbers = count(1)
    slots = [(given, style) for given, style in PLACEHOLDER.findall(template) if style != "%"]
    styles = [(int(given) if given else next(numbers), style) for given, style in slots]
    return {number for number, style in styles if style == "s"}


DYNAMIC_CONCAT = Rule(
    code="sql/dynamic-concat",
    languages=("sql",),
    severity="warning",
    message="This runs SQL that was joined from text and values. Consider parameters.",
    reason="A value that holds a quote can change the statement: SQL injection.",
    fix="Pass values with sp_executesql or USING, and quote names with QUOTENAME or format('%I').",
    faults=("SQL injection",),
    find=in_script(find_spliced_statements),
    flags=(
        "EXECUTE ('DROP TABLE ' + @name)",
        "DECLARE @q nvarchar(max) = N'SELECT 1 FROM ' + @t; EXEC sys.sp_executesql @q;",
        "SET @q = 'SELECT 1 FROM a'\nSET @q += ' ORDER BY ' + @column\nEXEC (@q)",
        "SELECT @q = 'SELECT ' + @c\nEXEC sp_executesql @stmt = @q",
        "SET @q = CONCAT('SELECT 1 FROM ', wanted); PREPARE s FROM @q; EXECUTE s;",
        "SELECT CONCAT('DROP TABLE ', wanted) INTO @q; PREPARE s FROM @q;",
        "DO $$ BEGIN EXECUTE 'DELETE FROM a WHERE b = ''' || wanted || ''''; END $$;",
        "DO $$ DECLARE q text := 'DROP TABLE ' || wanted; BEGIN EXECUTE q; END $$;",
        "DO $$ BEGIN RETURN QUERY EXECUTE format('SELECT %I FROM %s', a, b); END $$;",
        "EXECUTE IMMEDIATE 'DROP TABLE ' || wanted;",
    ),
    allows=(
        "EXEC sp_executesql N'SELECT 1 FROM a WHERE id = @id', N'@id int', @id = @id + 1;",
        "SET @q = N'SELECT 1 FROM ' + QUOTENAME(@t) + CHAR(10); EXEC (@q);",
        "SET @q = 'SELECT 1 ' + 'FROM a'; SET @q = @q + ' WHERE b = @b'; EXEC sp_executesql @q;",
        "SET @q = 'SELECT 1 ORDER BY ' + CASE WHEN @new = 1 THEN 'a' ELSE 'b' END; EXEC (@q);",
        "SET @note = 'Hello ' + @name; EXEC dbo.Greet @note;",
        "DO $$ BEGIN EXECUTE format('SELECT 1 FROM %I WHERE a = %L', t, a || b); END $$;",
        "DO $$ BEGIN EXECUTE 'SELECT $1 FROM ' || quote_ident(t) INTO n USING a || b; END $$;",
        "PREPARE s FROM 'SELECT 1 FROM a WHERE id = ?'; EXECUTE s USING @id;",
        "PREPARE s (int) AS SELECT $1; EXECUTE s(total + 1);",
    ),
)
