"""What CREATE statements define, and how far each reaches."""

from typing import NamedTuple

from kundun_contracts.keywords import word_set
from kundun_lang_sql.lexer import BATCH_END, BODY_END, BODY_START
from kundun_lang_sql.script import TERMINATORS, VERBS, WRITES, Name, Script

KINDS = {
    "TABLE": "table",
    "VIEW": "view",
    "INDEX": "index",
    "TRIGGER": "trigger",
    "FUNCTION": "function",
    "AGGREGATE": "function",
    "PROCEDURE": "procedure",
    "PROC": "procedure",
    "EVENT": "event",
    "TYPE": "type",
    "DOMAIN": "type",
    "SEQUENCE": "sequence",
    "SCHEMA": "schema",
    "SYNONYM": "synonym",
    "POLICY": "policy",
}
ROUTINES = word_set("function procedure trigger event")
MODIFIERS = word_set("""
    ALGORITHM ALTER CLUSTERED COLUMNSTORE CONSTRAINT DEFINER EXTERNAL FOREIGN FULLTEXT GLOBAL
    INVOKER LOCAL MATERIALIZED NONCLUSTERED OR PRIMARY RECURSIVE REPLACE SECURITY SPATIAL SQL TEMP
    TEMPORARY UNIQUE UNLOGGED VIRTUAL XML
""")
BEFORE_NAME = word_set("IF NOT EXISTS CONCURRENTLY AUTHORIZATION")
NOT_NAMES = word_set("CREATE FROM ON TO")
BEFORE_NO_DEFINITION = word_set("DENY GRANT OR REVOKE SHOW")
TRANSACTION_WORDS = word_set("""
    DEFERRED DISTRIBUTED EXCLUSIVE IMMEDIATE ISOLATION READ TRAN TRANSACTION WORK ;
""")
OTHER_ENDS = word_set("CASE IF LOOP REPEAT WHILE")  # `END IF` closes no BEGIN
CLAUSE_LEADS = word_set("ALL AS CHARACTER EXCEPT FOR INTERSECT UNION )")
# After `AS`, these start a T-SQL body, which needs no BEGIN and runs to the end of its batch.
TSQL_BODY_STARTS = VERBS | WRITES | {"WITH"}


class Definition(NamedTuple):
    """A CREATE statement. `start` and `end` are the positions of its first and last tokens."""

    kind: str
    name: Name
    start: int
    end: int
    temporary: bool


class _Head(NamedTuple):
    kind: str
    name: Name
    temporary: bool


def find_definitions(script: Script) -> list[Definition]:
    """Find definitions in source order. One that a routine creates lies within that routine."""
    heads = {at: head for at in script.find(("CREATE", "ALTER")) if (head := _head(script, at))}
    found: list[Definition] = []
    routine_end = -1
    for start, head in heads.items():
        if head.kind in ROUTINES and start > routine_end:
            end = routine_end = _routine_end(script, head.name.at, heads)
        else:
            end = _plain_end(script, head.name)
        found.append(Definition(head.kind, head.name, start, end, head.temporary))
    return found


def begins_transaction(script: Script, at: int) -> bool:
    return script.key(at) in ("BEGIN", "START") and script.key(at + 1) in TRANSACTION_WORDS


def _head(script: Script, start: int) -> _Head | None:
    if script.key(start - 1) in BEFORE_NO_DEFINITION:
        return None
    at = _skip_modifiers(script, start + 1)
    if (script.key(at), script.key(at + 1)) in (("EVENT", "TRIGGER"), ("AGGREGATE", "FUNCTION")):
        at += 1
    kind = KINDS.get(script.key(at))
    name = script.name(script.skip(at + 1, BEFORE_NAME))
    if not (kind and name and name.text) or script.key(name.at) in NOT_NAMES:
        return None
    if script.key(start) == "ALTER" and not _gives_body(script, kind, name):
        return None
    options = {script.key(position) for position in range(start, at)}
    return _Head(kind, name, name.text.startswith("#") or bool(options & {"TEMP", "TEMPORARY"}))


def _skip_modifiers(script: Script, at: int) -> int:
    """Return the position after modifiers such as `OR REPLACE` and `DEFINER = 'user'@'host'`."""
    while script.key(at := script.skip(at, MODIFIERS)) == "=":
        at += 2
        while script.kind(at) != "word" and script.key(at) not in TERMINATORS:
            at += 1
    return at


def _gives_body(script: Script, kind: str, name: Name) -> bool:
    """Return whether an ALTER defines a routine or a view, as T-SQL scripts often do."""
    clauses = map(script.key, script.statement(name.at))
    return (kind in ROUTINES or kind == "view") and "AS" in clauses


def _plain_end(script: Script, name: Name) -> int:
    at = script.after_statement(name.at)
    while script.key(at) in ("SELECT", "SET") and script.key(at - 1) in CLAUSE_LEADS:
        at = script.after_statement(at)
    return at if script.key(at) == ";" and script.kind(at) == "mark" else at - 1


def _routine_end(script: Script, at: int, heads: dict[int, _Head]) -> int:
    """Return where a routine ends: with its batch, or at the first semicolon outside its blocks."""
    blocks = bodies = 0
    takes_batch = False
    while (key := script.key(at := script.after(at))) != BATCH_END:
        if key == BODY_START:
            bodies += 1
        elif key == BODY_END:
            bodies -= 1
        if bodies > 0:
            continue
        if at in heads and (heads[at].kind in ROUTINES or heads[at].kind == "view"):
            break
        if key == "AS" and not blocks and script.kind(at + 1) == "word":
            takes_batch = takes_batch or script.key(at + 1) in TSQL_BODY_STARTS
        blocks += _block_change(script, at)
        if blocks <= 0 and key == ";" and (not takes_batch or script.key(at - 1) == "END"):
            return at
    return at - 1


def _block_change(script: Script, at: int) -> int:
    """Return 1 where a BEGIN block opens, and -1 where one closes."""
    key = script.key(at)
    if key == "BEGIN" and not begins_transaction(script, at):
        return 1
    if key != "END":
        return 0
    tokens = script.tokens
    ends_other = script.key(at + 1) in OTHER_ENDS and tokens[at + 1].line == tokens[at].line
    return 0 if ends_other else -1
