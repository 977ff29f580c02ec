import pytest

from kundun.api import KundunError

ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) "


@pytest.fixture
def query(sandbox):
    sandbox.call("create_task", title="Ship it")
    return lambda sql, **arguments: sandbox.tool("query", sql=sql, **arguments)


def test_rows_come_with_their_columns_and_as_json(query):
    reply = query("SELECT title, x'00ff' AS raw, 1e999 AS big FROM tasks; -- all of them")
    assert (reply["columns"], reply["rows"]) == (
        ["title", "raw", "big"],
        [["Ship it", "00ff", "inf"]],
    )


def test_without_sql_the_tables_are_listed(query):
    assert "title" in dict(query("")["rows"])["tasks"]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM tasks",
        "WITH x AS (SELECT 1) UPDATE tasks SET title = 'Gone' RETURNING id",
        "SELECT 1; DROP TABLE tasks",
        "SELECT 1; SELECT 2",
        "CREATE TEMP TABLE t (x)",
        "PRAGMA user_version = 3",
        "ATTACH '{other}' AS other",
        "VACUUM INTO '{other}'",
        "SELECT zeroblob(100000000)",
        "SELECT 'a' LIKE printf('%.*c', 40000, 'a')",
        "SELECT nothing_here",
        "SELECT ?",
    ],
)
def test_anything_but_one_reading_statement_is_refused(query, sql, tmp_path):
    with pytest.raises(KundunError) as refusal:
        query(sql.format(other=tmp_path / "other.sqlite"))

    assert refusal.value.code == "bad_query"
    assert query("SELECT title FROM tasks")["rows"] == [["Ship it"]]
    assert not list(tmp_path.iterdir())


def test_rows_and_time_are_limited(query, monkeypatch):
    reply = query(ENDLESS + "SELECT x FROM n", limit=3)
    assert reply["rows"] == [[1], [2], [3]]
    assert "more than these 3 rows" in reply["notes"][0]

    monkeypatch.setattr("kundun_briefing.sql.SECONDS", 0.05)
    with pytest.raises(KundunError, match="ran for more than"):
        query(ENDLESS + "SELECT count(*) FROM n")
