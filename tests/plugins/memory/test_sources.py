import json
import os
import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import KundunError, hookimpl
from kundun_contracts.sources import Issue, KnowledgeSource, Note
from kundun_memory.sources.parts import parts_of

FEES = "def card_fee(cents):\n    return max(cents // 40, 30)\n\n\ndef refund(cents):\n    pass\n"
FLOOR = "Keep the floor in `card_fee`."
TOKEN = "ghp_" + "x7Kq2" * 7 + "m"
SERENA = ".serena/memories/fees.md"
DAY = "2026-03-02T09:15:00.123456789-08:00"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    return tmp_path


@pytest.fixture
def shop(make_notebook):
    shop = make_notebook({"fees.py": FEES}, git=True)
    shop.commit("first")
    return shop


def put(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
    return file


def claude_folder(home, shop):
    return home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(shop.root)) / "memory"


def take(shop, source, **options):
    return shop.call("import_knowledge", source=source, **options)


def memories(shop):
    return sorted(shop.call("list_important_memories")["memories"], key=lambda m: m["id"])


def tasks(shop):
    found = shop.call("list_tasks", status="pending,in_progress,blocked,completed,archived")
    return {task["title"]: task for task in found["tasks"]}


def lines(*rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)


def issue(name, links=(), **fields):
    links = [{"depends_on_id": other, "type": kind} for kind, other in links]
    return {"id": name, "title": name, "updated_at": DAY, "dependencies": links, **fields}


def entity(name, *observations):
    return {"type": "entity", "name": name, "entityType": "rule", "observations": observations}


@pytest.mark.parametrize(
    "front",
    [
        "name: fee-floor\ndescription: Fees: why #1 stays\ntype: feedback",
        "Name: 'fee floor'\ndescription: >\n  Fees: why\n  #1 stays\nmetadata:\n  type: feedback",
    ],
)
def test_claudes_notes_are_tied_to_code_without_their_index(shop, home, front):
    folder = claude_folder(home, shop)
    put(folder / "MEMORY.md", "# Index\n\n- [Floor](floor.md) — why\n")
    put(folder / "floor.md", f"---\n{front}\n---\n\n{FLOOR} Use {TOKEN}.\n")
    assert take(shop, "claude", dry_run=True)["memories"]["created"] == 1 and not memories(shop)
    take(shop, "claude")
    [memory] = memories(shop)
    assert (memory["type"], memory["title"]) == ("convention", "fee floor")
    assert memory["content"].startswith(f"Fees: why #1 stays\n\n{FLOOR}")
    assert memory["source"] == "claude:floor.md" and not memory.get("provenance")
    assert TOKEN not in memory["content"]
    assert shop.anchors(memory["id"]) == [("fees.py", "card_fee", "current")]


def test_only_the_user_may_move_claudes_folder_out_of_the_project(shop, home):
    put(home / "diary/day.md", FLOOR)
    shop.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": "~/diary"}))
    assert shop.call("read_symbol", target="card_fee")["documents"]
    shop.commit("A setting that every clone gets")
    assert not shop.call("read_symbol", target="card_fee").get("documents")


def test_a_tracked_note_says_that_it_came_with_the_repository(shop):
    shop.write(SERENA, FLOOR)
    shop.commit("notes")
    shop.write(".serena/memories/own.md", "Mine.")
    shop.write(".serena/memories/memory_maintenance.md", "Boilerplate.")
    take(shop, "serena")
    assert [m.get("provenance") for m in memories(shop)] == ["from the repository", None]


def test_a_later_import_follows_edits_moves_and_removals(shop):
    file = shop.write(SERENA, "# Fees\n\nThirty.")
    take(shop, "serena")
    first = memories(shop)
    assert take(shop, "serena")["memories"]["unchanged"] == 1 and memories(shop) == first
    shop.write(SERENA, f"# Fees\n\n{FLOOR}")
    take(shop, "serena")
    file = file.rename(file.with_name("moved.md"))
    take(shop, "serena")
    assert shop.listed() == [1] and shop.anchors(1) == [("fees.py", "card_fee", "current")]
    file.unlink()
    assert take(shop, "serena")["memories"]["archived"] == 1 and not shop.listed()
    shop.write(SERENA, f"# Fees\n\n{FLOOR}")
    take(shop, "serena")
    assert shop.listed() == [1]


@pytest.mark.parametrize(
    ("operation", "arguments", "left"),
    [
        ("update_memory", {"content": "Mine."}, ["Mine."]),
        ("archive_memory", {}, []),
        ("delete_memory", {}, []),
        ("delete_memory", {"purge": True}, []),
    ],
)
def test_what_was_done_here_outlasts_an_import(shop, operation, arguments, left):
    shop.write(SERENA, "First.")
    take(shop, "serena")
    shop.call(operation, id=1, **arguments)
    for text in ("First.", "Second.", ""):
        shop.write(SERENA, text)
        take(shop, "serena")
        assert [memory["content"] for memory in memories(shop)] == left


def test_a_long_note_is_divided_at_its_headings(shop):
    code = "```sh\n# no heading\n```"
    shop.write(SERENA, f"# Money\n\n## Fees\n{FLOOR}\n{code}\n## Refunds\n" + "`refund()`. " * 200)
    take(shop, "serena")
    assert [m["title"] for m in memories(shop)] == ["Money: Fees", "Money: Refunds"]
    assert [shop.anchors(number)[0][1] for number in (1, 2)] == ["card_fee", "refund"]


@given(st.lists(st.sampled_from(["## A\n", "# B\n", "```\n", "\n", "word\n", "word " * 1700])))
def test_no_word_of_a_note_is_lost_and_no_key_is_repeated(pieces):
    text = "".join(pieces).replace("word #", "word\n#")
    parts = list(parts_of(Note("key", "Title", text), spans_lines=True))
    assert "".join(part.text for part in parts).count("w") == text.count("w")
    assert len({part.key for part in parts}) == len(parts)


def test_the_import_names_the_notes_whose_code_is_gone(shop):
    shop.write(SERENA, FLOOR)
    shop.write(".serena/memories/other.md", "`refund()` needs `never_ours`.")
    shop.write("fees.py", "def refund(cents):\n    pass\n")
    shop.git("commit", "-qam", "Drop the fee")
    reply = take(shop, "serena")
    assert reply["goneCode"] == [{"file": SERENA, "line": 1, "names": ["card_fee"]}]
    assert reply["isGoneCodeComplete"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_broken_line_is_named_and_costs_nothing_else(shop, encoding):
    server = {"env": {"MEMORY_FILE_PATH": "${workspaceFolder}/graph.jsonl"}}
    shop.write(".vscode/mcp.json", json.dumps({"servers": {"memory": server}}))
    relation = {"type": "relation", "from": "Fees", "to": "Bank", "relationType": "are_set_by"}
    rows = [entity("Fees", FLOOR, "Cut \ud83d"), entity("Bank", "Slow."), relation]
    shop.write("graph.jsonl", lines(*rows))
    take(shop, "memory-server")
    rows[1:2] = [json.dumps(rows[1])[:30], "", entity("Tax", "Açaí."), {"type": "entity"}, "[]"]
    shop.write("graph.jsonl", lines(*rows).replace("\n", "\r\n").encode(encoding))
    assert [skip["line"] for skip in take(shop, "memory-server")["skipped"]] == [2, 5, 6]
    assert [memory["content"] for memory in memories(shop)] == [
        f"- {FLOOR}\n- Cut ?\n- Fees are set by Bank",
        "- Slow.",
        "- Açaí.",
    ]


def test_issues_become_linked_tasks(shop):
    comment = {"author": "ana", "text": f"Use {TOKEN}", "created_at": DAY}
    rows = [
        issue("api", [("parent-child", "epic"), ("blocks", "db")], priority=1, design=FLOOR),
        issue("epic", [("related", "db"), ("blocks", "elsewhere")], comments=[comment]),
        issue("db", status="closed", priority=4, labels=None),
        issue("db", title="An older version", updated_at="2020-01-01T00:00:00Z"),
        issue("later", status="deferred", priority=2),
        issue("mistake", status="tombstone"),
        issue("huge", description="word " * 20_000),
        issue("undated", updated_at="soon"),
    ]
    shop.write(".beads/issues.jsonl", lines(*rows))
    assert {skip["line"] for skip in take(shop, "beads")["skipped"]} == {7, 8}
    found = tasks(shop)
    assert {title: (task["status"], task["priority"]) for title, task in found.items()} == {
        "api": ("pending", "high"),
        "epic": ("pending", "critical"),
        "db": ("completed", "low"),
        "later": ("blocked", "medium"),
    }
    api, epic = found["api"], shop.call("show_task", task_id=found["epic"]["id"])["task"]
    assert (api["parentId"], api["blockedBy"]) == (epic["id"], [found["db"]["id"]])
    assert api["relatedFiles"] == ["fees.py"]
    assert epic["notes"][0]["by"] == "ana" and TOKEN not in json.dumps(epic)


def test_a_later_import_of_issues_keeps_the_work_done_here(shop):
    rows = [issue("a"), issue("b", [("blocks", "d")]), issue("c")]
    shop.write(".beads/issues.jsonl", lines(*rows))
    take(shop, "beads")
    shop.call("update_task", task_id=tasks(shop)["a"]["id"], status="completed")
    rows = [issue("a", notes="More."), rows[1], issue("c", status="tombstone"), issue("d")]
    shop.write(".beads/issues.jsonl", lines(*rows))
    assert take(shop, "beads")["tasks"] == {"created": 1, "updated": 2, "unchanged": 1}
    found = tasks(shop)
    assert (found["a"]["status"], found["c"]["status"]) == ("completed", "archived")
    assert found["b"]["blockedBy"] == [found["d"]["id"]]


@pytest.mark.parametrize("kind", ["blocks", "parent-child"])
def test_a_cycle_costs_one_link(shop, kind):
    rows = [issue(name, [(kind, other)]) for name, other in ("ab", "bc", "ca", "dd")]
    shop.write(".beads/issues.jsonl", lines(*rows))
    assert "cycle" in take(shop, "beads")["notes"][0]
    linked = [bool(task.get("blockedBy") or task.get("parentId")) for task in tasks(shop).values()]
    assert sorted(linked) == [False, False, True, True]


def test_counts_of_what_can_be_imported_hold_no_text(shop):
    shop.write(SERENA, FLOOR)
    [source] = shop.tool("list_import_sources")["sources"]
    assert (source["name"], source["notes"], source["pending"]) == ("serena", 1, 1)
    assert "floor" not in json.dumps(source)
    assert "--from serena" in shop.call("doctor")["notes"][0]
    take(shop, "serena")
    assert shop.tool("list_import_sources")["sources"][0]["pending"] == 0
    assert not shop.call("doctor").get("notes")


def test_notes_are_documents_until_they_are_imported(shop, home):
    def passages():
        found = shop.call("read_symbol", target="card_fee").get("documents", [])
        return [passage["relativePath"].rpartition("/")[2] for passage in found]

    shop.write(".gitignore", ".serena/\n")
    file = shop.write(SERENA, f"Serena: {FLOOR}")
    shop.write("memory-bank/patterns.md", f"Cline: {FLOOR}")
    shop.write("memory-bank/private.md", f"Not for Kundun: {FLOOR}")
    shop.write(".kundunignore", "private.md\n")
    put(claude_folder(home, shop) / "floor.md", f"Claude: {FLOOR}")
    assert passages() == ["floor.md", "fees.md", "patterns.md"]
    take(shop, "serena")
    assert passages() == ["floor.md", "patterns.md"]
    os.utime(file, (1e9, 1e9))
    assert "fees.md" in passages()
    shop.write("fees.py", "")
    for _ in ("before the commit", "after it"):
        assert [drift["name"] for drift in shop.call("check_documents")["results"]] == [
            "card_fee"
        ] * 3
        shop.git("commit", "-qam", "Drop the fee", check=False)


def test_a_plugin_adds_a_source(make_notebook):
    def read(file):
        return [Note("only", "A note", file.text), Issue("1", "An issue")]

    source = KnowledgeSource("own", "Own", lambda project: [project.root / "own"], "*.txt", read)
    plugin = SimpleNamespace(kundun_knowledge_sources=hookimpl(lambda: [source]))
    shop = make_notebook({"fees.py": FEES, "own/a.TXT": FLOOR}, plugins={"own": plugin})
    take(shop, "own")
    assert shop.anchors(1) == [("fees.py", "card_fee", "current")]
    assert list(tasks(shop)) == ["An issue"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"source": "bead"}, "beads"),
        ({"source": "beads"}, "bd export"),
        ({"source": "serena", "scope": "user"}, "Name the folder"),
        ({"dry_run": True}, "--from"),
    ],
)
def test_a_wrong_request_names_its_fix(notes, arguments, words):
    with pytest.raises(KundunError, match=words):
        notes.call("import_knowledge", **arguments)
