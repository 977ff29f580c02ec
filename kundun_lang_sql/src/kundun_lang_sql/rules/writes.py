"""Writes that reach every row, or that can stop halfway."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from kundun.api import Rule
from kundun_contracts.keywords import word_set
from kundun_lang_sql.definitions import ROUTINES, begins_transaction, find_definitions
from kundun_lang_sql.lexer import BODY_END, BODY_START
from kundun_lang_sql.rules.finding import in_script
from kundun_lang_sql.script import WRITES, Script

NARROWING = word_set("JOIN LIMIT TOP WHERE")
ALTERING = word_set("TABLE ADD")
BEFORE_A_NAME = word_set("COLUMN IF NOT EXISTS ONLY")
OTHER_BRANCH = word_set("ELSE ELSEIF ELSIF")


def _lasting_writes(script: Script) -> dict[int, str]:
    """Return the table of each write, by position. Scratch tables and WITH queries are left out."""
    scratch = {
        definition.name.text.lower()
        for definition in find_definitions(script)
        if definition.temporary
    }
    scratch |= script.query_names()
    writes = filter(script.is_write, script.find(WRITES))
    tables = {at: name.text.lower() for at in writes if (name := script.name(script.written(at)))}
    return {at: name for at, name in tables.items() if name not in scratch and name[:1] != "#"}


def find_unbounded_writes(script: Script) -> Iterator[int]:
    for start, table in _lasting_writes(script).items():
        if script.key(start) in ("UPDATE", "DELETE"):
            clauses = set(map(script.key, script.statement(start)))
            is_complete = script.key(start) == "DELETE" or "SET" in clauses
            if (
                is_complete
                and not clauses & NARROWING
                and not _fills_new_columns(script, start, table)
            ):
                yield start


def _fills_new_columns(script: Script, update: int, table: str) -> bool:
    """Return whether an UPDATE sets only columns that this script has just added."""
    added = {
        column
        for (altered, column), at in _added_columns(script).items()
        if altered == table and at < update
    }
    names = (script.name(at - 1) for at in script.statement(update) if script.key(at) == "=")
    assigned = {name.text.lower() for name in names if name}
    return bool(assigned) and assigned <= added


@lru_cache(maxsize=1)
def _added_columns(script: Script) -> dict[tuple[str, str], int]:
    """Return where each column is added to a table."""
    added: dict[tuple[str, str], int] = {}
    table = None
    for at in script.find(ALTERING):
        name = script.name(script.skip(at + 1, BEFORE_A_NAME))
        if script.key(at) == "TABLE":
            table = name
        elif table and name:
            added[table.text.lower(), name.text.lower()] = at
    return added


def find_unguarded_writes(script: Script) -> Iterator[int]:
    """Flag the first of several writes outside a transaction, once a script or a procedure."""
    writes = _lasting_writes(script)
    for unit in _units(script):
        loose = _outside_transactions(script, unit, writes)
        steps = {(script.key(at), writes[at]) for at in loose}
        fills_one_table = len(steps) == 1 and script.key(loose[0]) == "INSERT"
        if len(loose) > 1 and not fills_one_table:
            yield loose[0]


def _units(script: Script) -> Iterator[Iterable[int]]:
    """Split a script into its procedures and the rest. Functions and triggers are atomic anyway."""
    outside = set(range(len(script.tokens)))
    for definition in find_definitions(script):
        if definition.kind in ROUTINES:
            inside = range(definition.start, definition.end + 1)
            outside.difference_update(inside)
            if definition.kind in ("procedure", "event"):
                yield inside
    yield sorted(outside)


def _outside_transactions(script: Script, unit: Iterable[int], writes: dict[int, str]) -> list[int]:
    loose: list[int] = []
    guards = resume = 0
    ever_begun = False
    for at in unit:
        if at < resume:
            continue
        key, resume = script.key(at), script.after(at)
        if key == BODY_START or begins_transaction(script, at) or _stops_autocommit(script, at):
            guards, ever_begun = guards + 1, True
        elif key == "COMMIT" and not ever_begun:  # the client began one
            loose.clear()
        elif key in ("COMMIT", BODY_END):
            guards = max(guards - 1, 0)
        elif key in OTHER_BRANCH and loose:
            loose.pop()
        elif at in writes and not guards:
            loose.append(at)
    return loose


def _stops_autocommit(script: Script, at: int) -> bool:
    if script.key(at) == "IMPLICIT_TRANSACTIONS":
        return script.key(at + 1) == "ON"
    value = "".join(token.text.upper() for token in script.tokens[at + 1 : at + 3])
    return script.key(at) == "AUTOCOMMIT" and value in ("=0", "=OFF")


MISSING_WHERE = Rule(
    code="sql/missing-where",
    languages=("sql",),
    severity="warning",
    message="This statement has no WHERE clause, so it may change every row.",
    reason="One UPDATE or DELETE without a condition rewrites or empties the whole table.",
    fix="Add a WHERE clause. To mean every row, say so with TRUNCATE or `WHERE true`.",
    find=in_script(find_unbounded_writes),
    flags=(
        "delete from sessions",
        "ALTER TABLE items ADD code TEXT; UPDATE items SET code = id, price = 0;",
        "DELETE FROM sessions; SELECT id FROM sessions WHERE id = 1;",
        "UPDATE items SET price = (SELECT price FROM offers WHERE id = 1);",
        "UPDATE items SET note = 'where needed' -- WHERE id = 1\n;",
        "SET NOCOUNT ON\nDELETE [dbo].[Log]\nSELECT 1 FROM Log WHERE id = 2\nGO",
        "UPDATE OR IGNORE items SET price = CASE WHEN id = 1 THEN 2 ELSE 3 END;",
        "CREATE FUNCTION wipe() RETURNS void AS $$ DELETE FROM log; $$ LANGUAGE sql;",
    ),
    allows=(
        "DELETE FROM sessions\n WHERE expired;",
        "UPDATE items SET price = CASE WHEN id = 1 THEN 2 ELSE 3 END WHERE id < 3;",
        "UPDATE items SET price = IF(id = 1, 2, 3), note = REPLACE(note, ';', '') WHERE id < 3;",
        "UPDATE i SET i.price = o.price FROM items i JOIN offers o ON o.id = i.id;",
        "CREATE TABLE a (b INT REFERENCES b ON DELETE CASCADE ON UPDATE SET NULL);",
        "CREATE TRIGGER t AFTER UPDATE OR DELETE ON items EXECUTE FUNCTION audit();",
        "GRANT UPDATE, DELETE ON items TO clerk;",
        "SELECT id FROM items FOR UPDATE SKIP LOCKED;",
        "INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 1;",
        "INSERT INTO a VALUES (1) ON DUPLICATE KEY UPDATE b = 1;",
        "MERGE a USING b ON a.id = b.id WHEN MATCHED THEN UPDATE SET c = 1"
        " WHEN NOT MATCHED BY SOURCE THEN DELETE;",
        "ALTER TABLE items ADD COLUMN IF NOT EXISTS code TEXT; UPDATE items SET code = id;",
        "DELETE FROM #scratch; UPDATE @rows SET done = 1;",
        "CREATE TEMP TABLE scratch (id INT); DELETE FROM scratch;",
    ),
)

MISSING_TRANSACTION = Rule(
    code="sql/missing-transaction",
    languages=("sql",),
    severity="info",
    message="Several writes follow one another here. Consider one transaction for them.",
    reason="If a later write fails, the earlier ones stay and the data is left half changed.",
    fix="Put them between BEGIN and COMMIT, unless the tool that runs this file does so.",
    find=in_script(find_unguarded_writes),
    flags=(
        "INSERT INTO archive SELECT id FROM orders; DELETE FROM orders WHERE id > 0;",
        "BEGIN; DELETE FROM a WHERE id = 1; COMMIT;\n"
        "DELETE FROM b WHERE id = 1; DELETE FROM c WHERE id = 1;",
        "CREATE PROCEDURE Move AS BEGIN\nINSERT INTO a VALUES (1)\nDELETE b WHERE id = 1\nEND",
    ),
    allows=(
        "UPDATE a SET b = 1 WHERE id = 1; SELECT b FROM a;",
        "START TRANSACTION; DELETE FROM a WHERE id = 1; DELETE FROM b WHERE id = 1; COMMIT;",
        "BEGIN TRY BEGIN TRAN\nDELETE a WHERE id = 1\nDELETE b WHERE id = 1\nCOMMIT END TRY",
        "SET autocommit = 0; DELETE FROM a WHERE id = 1; DELETE FROM b WHERE id = 1; COMMIT;",
        "INSERT INTO colours VALUES ('red'); INSERT INTO colours VALUES ('blue');",
        "IF @known = 1 UPDATE a SET b = 1 WHERE id = 1 ELSE INSERT INTO a VALUES (1)",
        "WITH gone AS (DELETE FROM a WHERE old RETURNING id) INSERT INTO b SELECT id FROM gone;",
        "DO $$ BEGIN DELETE FROM a WHERE old; DELETE FROM b WHERE old; END $$;",
        "CREATE TRIGGER t AFTER DELETE ON a BEGIN\n"
        "DELETE FROM b WHERE id = old.id; DELETE FROM c WHERE id = old.id; END;",
    ),
)
