"""SQL's definitions and references, in each dialect."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun_lang_sql import load_parser

POSTGRES = """\
\\set ON_ERROR_STOP on
CREATE TYPE mood AS ENUM ('glad', 'CREATE TABLE ghost (');
CREATE SEQUENCE IF NOT EXISTS ticket_numbers;
-- Who buys.
CREATE UNLOGGED TABLE public."Customers" (
  id int DEFAULT nextval('public.ticket_numbers'),
  state mood
);
CREATE TABLE members () INHERITS ("Customers");
CREATE UNIQUE INDEX CONCURRENTLY by_state ON ONLY "Customers" (state);
CREATE INDEX ON members (id);
/* outer /* inner */ CREATE TABLE hidden (id int); */
CREATE OR REPLACE FUNCTION audit() RETURNS trigger AS $body$
BEGIN
  CREATE TEMP TABLE scratch (id int);
  PERFORM tally($$CREATE TABLE quoted ()$$);
END $body$ LANGUAGE plpgsql;
CREATE FUNCTION tally(note text) RETURNS int LANGUAGE plpython3u AS $$
  # it's no SQL; CREATE TABLE python ()
$$;
CREATE MATERIALIZED VIEW glad AS
  SELECT id FROM members UNION ALL SELECT TALLY('') FROM "Customers";
CREATE TRIGGER watch AFTER INSERT OR UPDATE ON members EXECUTE FUNCTION audit();
COPY members FROM stdin;
CREATE TABLE data's
\\.
GRANT CREATE TABLE TO clerk;
"""
MYSQL = """\
# The shop's tables
CREATE TABLE `order items` (note varchar(9) DEFAULT 'it\\'s', at timestamp ON UPDATE now())
  ENGINE=InnoDB DEFAULT CHARACTER SET utf8mb4;
DELIMITER $$
CREATE DEFINER=`root`@`localhost` PROCEDURE `restock`(IN n INT)
BEGIN
  IF n > 0 THEN CALL recount(); END IF;
  CASE n WHEN 1 THEN DELETE FROM `order items`; END CASE;
END$$
/*!50003 CREATE*/ /*!50003 TRIGGER stamp BEFORE INSERT ON stock FOR EACH ROW SET NEW.n = 1 */$$
DELIMITER ;
CREATE ALGORITHM=MERGE SQL SECURITY INVOKER VIEW low AS SELECT 1;
CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY DO CALL restock(1);
"""
SQLITE = """\
CREATE VIRTUAL TABLE notes USING fts5(body);
CREATE TRIGGER IF NOT EXISTS tidy AFTER DELETE ON notes BEGIN
  UPDATE totals SET n = CASE WHEN n > 0 THEN n - 1 END;
  DELETE FROM tags;
END;
create table tags (name text);
"""
TSQL = """\
CREATE TABLE [dbo].[Order Lines] ([Path] nvarchar(9) DEFAULT N'C:\\')
CREATE NONCLUSTERED INDEX ByPath ON dbo.[Order Lines] ([Path])
GO
CREATE PROC dbo.Purge @Days int AS
SET NOCOUNT ON;
CREATE TABLE #Gone (Id int);
DELETE FROM [Order Lines] WHERE dbo.Age(Path) > @Days;
GO
ALTER FUNCTION dbo.Age (@Path nvarchar(9)) RETURNS int AS
BEGIN
  RETURN 1;
END
GO
CREATE OR ALTER PROCEDURE Nightly AS BEGIN
  BEGIN TRANSACTION; EXEC @Code = purge 30; COMMIT;
END;
"""


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (
            POSTGRES,
            "type mood 2-2, sequence ticket_numbers 3-3, table public.Customers 5-8, "
            "table members 9-9, index by_state 10-10, function audit 13-17, function tally 18-20, "
            "view glad 21-22, trigger watch 23-23",
        ),
        (
            MYSQL,
            "table order items 2-3, procedure restock 5-9, trigger stamp 10-10, view low 12-12, "
            "event nightly 13-13",
        ),
        (SQLITE, "table notes 1-1, trigger tidy 2-5, table tags 6-6"),
        (
            TSQL,
            "table dbo.Order Lines 1-1, index ByPath 2-2, procedure dbo.Purge 4-7, "
            "function dbo.Age 9-12, procedure Nightly 14-16",
        ),
        (
            "CREATE TABLE a (b text DEFAULT 'half,\nCREATE TABLE b (\nCREATE VIEW c AS SELECT 1;",
            "table a 1-1, table b 2-2, view c 3-3",
        ),
    ],
    ids=["postgres", "mysql", "sqlite", "tsql", "half-typed"],
)
def test_each_dialect_gives_its_objects_and_no_others(script, expected):
    symbols = load_parser().extract("a.sql", script).symbols
    found = (f"{s.kind} {s.qualified_name} {s.start_line}-{s.end_line}" for s in symbols)
    assert ", ".join(found) == expected


def test_reading_a_table_gives_its_comment(make_sandbox):
    read = make_sandbox({"a.sql": POSTGRES}).call("read_symbol", target="Customers")
    assert read["source"].startswith("-- Who buys.\nCREATE UNLOGGED TABLE")


def test_references_ignore_letter_case_and_a_missing_schema(make_sandbox):
    files = {"a.sql": POSTGRES, "b.sql": MYSQL, "c.sql": TSQL, "all.sql": "\\ir a.sql\n"}
    expected = {
        "mood": {("public.Customers", "use")},
        "ticket_numbers": {("public.Customers", "use")},
        "Customers": {("members", "inherit"), ("by_state", "use"), ("glad", "use")},
        "tally": {("audit", "call"), ("glad", "call")},
        "audit": {("watch", "call")},
        "restock": {("nightly", "call")},
        "order items": {("restock", "use")},
        "Order Lines": {("ByPath", "use"), ("dbo.Purge", "use")},
        "dbo.Age": {("dbo.Purge", "call")},
        "Purge": {("Nightly", "call")},
    }
    sandbox = make_sandbox(files)
    for target, sites in expected.items():
        found = sandbox.call("find_references", target=target)["results"]
        assert {(row["symbol"], row["kind"]) for row in found} == sites, target
    readers = sandbox.call("find_references", target="a.sql", kind="import")["results"]
    assert [row["relativePath"] for row in readers] == ["all.sql"]


def test_layout_comments_and_letter_case_are_no_change():
    def tokens(text):
        parser = load_parser()
        return list(parser.tokens("a.sql", text, parser.extract("a.sql", text).symbols[0]))

    plain = tokens("CREATE VIEW v AS SELECT id FROM a;")
    assert tokens("create view v as\n  select ID -- the key\n  from a;") == plain
    assert tokens("CREATE VIEW v AS SELECT id FROM b;") != plain


@given(st.sampled_from([POSTGRES, MYSQL, SQLITE, TSQL]), st.data())
def test_a_script_with_a_piece_missing_gives_sound_places(script, data):
    start, end = sorted(data.draw(st.integers(0, len(script))) for _ in range(2))
    text = script[:start] + script[end:]
    for symbol in load_parser().extract("a.sql", text).symbols:
        assert symbol.first_line <= symbol.start_line <= symbol.end_line <= text.count("\n") + 1
