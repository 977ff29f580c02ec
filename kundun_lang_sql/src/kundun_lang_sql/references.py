"""The routines that statements call, and the tables, types and sequences that they use."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import ReferenceKind
from kundun_contracts.keywords import word_set
from kundun_lang_sql.definitions import BEFORE_NAME, KINDS, Definition
from kundun_lang_sql.script import VERBS, WRITES, Name, Script

KEYWORDS = (VERBS | WRITES) | word_set("""
    ALL AND ANY ARRAY AS BETWEEN BY CASE CHECK CONFLICT CONSTRAINT CROSS CURSOR DEFAULT DISTINCT
    EXCEPT EXCLUDE EXISTS FILTER FOR FOREIGN FROM FULL GROUP HAVING IMMEDIATE IN INCLUDE INDEX
    INHERITS INNER INOUT INTERSECT INTO IS JOIN KEY LATERAL LEFT LIKE LIMIT LOOP NOT NULL OF ON ONLY
    OR ORDER OUT OUTPUT OVER PARTITION PRIMARY QUERY RETURNING RETURNS RIGHT ROW SETOF STRICT TABLE
    THEN TO TOP TRIGGER UNION UNIQUE USING VALUES VARIADIC WHEN WHERE WINDOW WITH
""")
BUILT_IN_TYPES = word_set("""
    BIGINT BIGSERIAL BINARY BIT BLOB BOOL BOOLEAN BYTEA CHAR CHARACTER DATE DATETIME DATETIME2
    DECIMAL DOUBLE ENUM FLOAT FLOAT4 FLOAT8 IDENTITY INT INT2 INT4 INT8 INTEGER INTERVAL JSON JSONB
    LONGTEXT MONEY NCHAR NUMERIC NVARCHAR REAL RECORD SERIAL SMALLINT TEXT TIME TIMESTAMP
    TIMESTAMPTZ TINYINT UNIQUEIDENTIFIER UUID VARBINARY VARCHAR VARYING VOID
""")
BUILT_IN_FUNCTIONS = word_set("AVG CAST COALESCE CONVERT COUNT EXTRACT MAX MIN NULLIF SUM")
NOT_NAMES = KEYWORDS | BUILT_IN_TYPES | BUILT_IN_FUNCTIONS
SOURCE_LEADS = word_set("APPLY FROM JOIN USING")  # a table follows, or a function that returns one
USE_LEADS = word_set("INTO REFERENCES RETURNS SETOF TRUNCATE ::") | frozenset(KINDS)
CALL_LEADS = word_set("CALL EXEC EXECUTE")
SEQUENCE_FUNCTIONS = word_set("CURRVAL NEXTVAL SETVAL")
FROM_FUNCTIONS = word_set("EXTRACT OVERLAY SUBSTRING TRIM")  # as in `EXTRACT(YEAR FROM placed)`
FILLERS = BEFORE_NAME | {"ONLY", "LATERAL"}


class Mention(NamedTuple):
    name: Name
    kind: ReferenceKind


def find_mentions(script: Script, definitions: Sequence[Definition]) -> list[Mention]:
    """Find the names that statements use, in source order. `INTO t (a)` is a use and no call."""
    found: dict[int, Mention] = {}
    readings = [
        *(mention for definition in definitions for mention in _in_heading(script, definition)),
        *(mention for at in range(len(script.tokens)) for mention in _after_keyword(script, at)),
        *_in_calls(script),
    ]
    for mention in readings:
        found.setdefault(mention.name.at, mention)
    defined = {definition.name.at for definition in definitions}
    local = script.query_names()
    return [
        mention
        for at, mention in sorted(found.items())
        if at not in defined
        and (mention.name.schema or mention.name.text.lower() not in local)
        and (mention.name.schema or script.key(at) not in NOT_NAMES)
    ]


def _at(script: Script, at: int, kind: ReferenceKind) -> Iterator[Mention]:
    if name := script.name(script.skip(at, FILLERS)):
        yield Mention(name, kind)


def _in_heading(script: Script, definition: Definition) -> Iterator[Mention]:
    """Yield the table that an index or a trigger is on, and the types of columns and parameters."""
    after_name = definition.name.at + 1
    if definition.kind in ("index", "trigger", "policy", "synonym"):
        lead = "FOR" if definition.kind == "synonym" else "ON"
        places = (at for at in range(after_name, definition.end) if script.key(at) == lead)
        yield from _at(script, next(places, definition.end) + 1, "use")
    elif script.key(after_name) == "(" and definition.kind != "view":
        for item in script.items(after_name):
            at = script.skip(item[0], ("IN", "OUT", "INOUT", "VARIADIC"))
            if script.key(at) == "LIKE" or script.key(at) not in KEYWORDS:
                yield from _at(script, at + 1, "use")


def _after_keyword(script: Script, at: int) -> Iterator[Mention]:
    key, before = script.key(at), script.key(at - 1)
    if not key or before == ".":
        return
    if key in SOURCE_LEADS:
        if before != "DISTINCT" and script.key(at - 3) not in FROM_FUNCTIONS:
            yield from _sources(script, at + 1)
    elif script.is_write(at):
        yield from _at(script, script.written(at), "use")
    elif key in CALL_LEADS:
        yield from _called(script, at)
    elif key == "INHERITS":
        for item in script.items(at + 1):
            yield from _at(script, item[0], "inherit")
    elif (before, key) == ("PARTITION", "OF"):
        yield from _at(script, at + 1, "inherit")
    elif (key in USE_LEADS and before != "EXECUTE") or (before, key) == ("VALUE", "FOR"):
        yield from _at(script, at + 1, "use")
    elif key == "%" and script.key(at + 1) == "ROWTYPE":
        yield from _at(script, at - 1, "use")
    elif key in SEQUENCE_FUNCTIONS and script.kind(at + 2) == "string":
        schema, _, name = script.tokens[at + 2].text.strip("'").replace('"', "").rpartition(".")
        yield Mention(Name(schema, name, at + 2), "use")


def _sources(script: Script, at: int) -> Iterator[Mention]:
    """Yield each table in `FROM a x, b AS y`."""
    while (name := script.name(script.skip(at, FILLERS))) and script.key(name.at) not in KEYWORDS:
        at = name.at + 1
        yield Mention(name, "call" if script.has_arguments(name) else "use")
        at = script.skip(script.after(at) if script.key(at) == "(" else at, ("AS",))
        if script.name(at) and script.key(at) not in KEYWORDS:
            at += 1
        if script.key(at) != ",":
            return
        at += 1


def _called(script: Script, at: int) -> Iterator[Mention]:
    if script.key(at + 1) in ("FUNCTION", "PROCEDURE"):
        at += 1
    elif script.kind(at + 1) == "variable" and script.key(at + 2) == "=":
        at += 2
    yield from _at(script, at + 1, "call")


def _in_calls(script: Script) -> Iterator[Mention]:
    for at in script.find(("(",)):
        start = at - 3 if script.key(at - 2) == "." else at - 1
        if script.key(start - 1) in ("AS", "KEY"):  # the columns of an alias or a key
            continue
        name = script.name(start)
        if name and name.at == at - 1:
            yield Mention(name, "call")
