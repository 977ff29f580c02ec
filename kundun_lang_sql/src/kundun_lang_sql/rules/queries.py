"""Queries that depend on the columns a table happens to have."""

from collections.abc import Iterator
from itertools import takewhile

from kundun.api import Rule
from kundun_lang_sql.rules.finding import in_script
from kundun_lang_sql.script import Script


def find_stars(script: Script) -> Iterator[int]:
    local = script.query_names()
    for start in script.find(("SELECT",)):
        if script.key(start - 1) == "(" and script.key(start - 2) == "EXISTS":
            continue
        columns = list(takewhile(lambda at: script.key(at) != "FROM", script.statement(start)))
        source = script.name(script.after(columns[-1]) + 1)
        if source and source.text.lower() not in local and not script.has_arguments(source):
            yield from (at for at in columns if _is_star(script, at))


def _is_star(script: Script, at: int) -> bool:
    is_of_a_value = script.key(at - 1) == "." and script.key(at - 2) == ")"
    is_column = script.key(at) == "*" and script.key(at + 1) in ("FROM", "INTO", ",")
    return is_column and not is_of_a_value


SELECT_STAR = Rule(
    code="sql/select-star",
    languages=("sql",),
    severity="info",
    message="Consider naming the columns instead of selecting *.",
    reason="The result changes with the table, and carries columns that nobody reads.",
    fix="List the columns that the caller needs.",
    find=in_script(find_stars),
    flags=(
        "select\n  *\nfrom orders;",
        "SELECT DISTINCT * FROM orders;",
        "SELECT TOP 10 * FROM dbo.Orders (NOLOCK)",
        "SELECT o.*, c.name FROM orders o JOIN customers c ON c.id = o.customer_id;",
        "SELECT id FROM (SELECT * FROM orders) AS o;",
        "CREATE VIEW recent AS SELECT /* all */ * FROM orders;",
    ),
    allows=(
        "SELECT count(*), count(o.*), price * 2 FROM orders o;",
        "SELECT id FROM orders o WHERE NOT EXISTS (SELECT * FROM refunds WHERE id = o.id);",
        "SELECT * FROM (SELECT id, total FROM orders) AS o;",
        "WITH big AS (SELECT id FROM orders) SELECT * FROM big;",
        "SELECT * FROM open_orders(7);",
        "SELECT id, (totals_of(id)).* FROM orders;",
        "-- SELECT * FROM orders\nSELECT 'SELECT * FROM orders';",
    ),
)
