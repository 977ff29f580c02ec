"""Export, import, and the store of the TypeScript Kundun-Agent."""

import sqlite3

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kundun.api import KundunError
from kundun_contracts.tasks import TaskArchive

CODE = {"fee.py": "def fee(cents):\n    return cents // 40\n"}
BY_HAND = "---\nType: Domain Rule\ntitle: no\ntags: a, b\nexpiresAt: 31 March 2091\n---\nPreços.\n"


def everything(notes):
    return [notes.show(memory_id) for memory_id in sorted(notes.listed(state="all", limit=1000))]


def test_an_export_is_lossless_and_importing_twice_changes_nothing(make_notebook, tmp_path):
    source, target = make_notebook(CODE), make_notebook(CODE)
    source.call("delete_memory", id=source.add("Purged"), purge=True)
    old = source.add("Old", type="bug", outcome="failed", confidence=0.25, tags=["a,b", "null"])
    new = source.add(
        "New",
        about="modifies:fee",
        supersedes=[old],
        rejected=["x, y"],
        forbid=r"\d+: #",
        team=True,
    )
    source.update(new, content="Second\n---\nthoughts", rationale="One\n---\ntwo", key="k")
    source.found("thoughts")
    source.call("delete_memory", id=source.add("Deleted"))
    source.call("create_task", title="Do it", description="Soon.", related_memories=[new])
    source.call("export_knowledge", folder=str(tmp_path))
    for notes in (source, target):
        notes.write("fee.py", CODE["fee.py"].replace("40", "50"))
    first, second = (target.call("import_knowledge", folder=str(tmp_path)) for _ in range(2))
    assert (first["memories"]["created"], first["tasks"]["created"]) == (3, 1)
    assert (second["memories"]["unchanged"], second["tasks"]["unchanged"]) == (3, 1)
    assert everything(target) == everything(source)
    assert target.call("list_tasks") == source.call("list_tasks")


@settings(max_examples=25)
@given(text=st.text(min_size=1, max_size=30).map(lambda text: f"x{text}"))
@example(text="a\x85b\u2028c\n---\n\ufeff: #")
@example(text='<meta charset="latin-1"> é')
@example(text="a #1 ## b # c\n#d\N{NO-BREAK SPACE}:\N{NO-BREAK SPACE}e")
def test_any_text_survives_the_round_trip(make_notebook, tmp_path_factory, text):
    source, target = make_notebook(), make_notebook()
    source.add(text, text, rationale=text, tags=[text], rejected=[text])
    source.call("create_task", title=text, description=text)
    source.call("update_task", task_id=1, note=text)
    assert_round_trip(source, target, tmp_path_factory.mktemp("export"))


def assert_round_trip(source, target, folder):
    source.call("export_knowledge", folder=str(folder))
    assert target.call("import_knowledge", folder=str(folder))["skipped"] == []
    assert everything(target) == everything(source)
    tasks = [notes.project.service(TaskArchive).export() for notes in (source, target)]
    assert tasks[0] == tasks[1]
    source.close()
    target.close()


def test_what_was_stored_past_a_limit_survives_the_round_trip(make_notebook, tmp_path):
    source, title = make_notebook(CODE), "Rotate postgres://app:abc@db/shop ".ljust(500, "y")
    with pytest.raises(KundunError, match="once its secrets are masked"):
        source.add(title)
    source.add(about=["fee", "*.py"])
    source.call("create_task", title=title)
    with source.project.knowledge.writing() as db:  # as earlier releases allowed
        db.execute("UPDATE memories SET title = ?, content = ?", ("t" * 505, "c" * 70_000))
        db.execute("UPDATE tasks SET related_files = '[\"../elsewhere\"]'")
        notes = [(f"2026-01-01T00:00:{n / 100:06.3f}Z", f"Run {n}.") for n in range(1001)]
        db.executemany("INSERT INTO task_notes VALUES (1, ?, ?, NULL)", notes)
    assert_round_trip(source, make_notebook(CODE), tmp_path)


def test_an_old_export_does_not_bring_back_what_was_purged(notes, tmp_path):
    memory = notes.add()
    notes.call("export_knowledge", folder=str(tmp_path))
    notes.call("delete_memory", id=memory, purge=True)
    assert "purged" in notes.call("import_knowledge", folder=str(tmp_path))["notes"][0]
    assert everything(notes) == []
    notes.call("export_knowledge", folder=str(tmp_path))
    assert list(tmp_path.rglob("*.md")) == []


def test_the_user_s_memories_are_moved_only_on_request(notes, tmp_path, monkeypatch):
    monkeypatch.setenv("KUNDUN_HOME", str(tmp_path / "old"))
    notes.add("Tabs", scope="user")
    folder = str(tmp_path / "export")
    assert notes.call("export_knowledge", folder=folder)["memories"] == 0
    assert notes.call("export_knowledge", folder=folder, scope="user")["memories"] == 1
    monkeypatch.setenv("KUNDUN_HOME", str(tmp_path / "new"))
    assert notes.call("import_knowledge", folder=folder, scope="user")["memories"]["created"] == 1
    assert len(notes.found("tabs")) == 1


def test_front_matter_takes_the_flags_and_keeps_a_hash(make_notebook, tmp_path):
    notes = make_notebook(CODE)
    old, keyed = notes.add("Old"), notes.add("Keyed", key="fee")
    notes.call("create_task", title="First")
    (tmp_path / "a.md").write_text(
        "---\n#a comment\ntype: bug # another\ntitle: Fix #12 in C#\ntags: [#kiln, #C#]\n"
        "expires: 2099-01-01\nimportance-score: 70\nabout: fee\nsupersedes: #1\nkey: fee\n"
        "outcome: none\n---\nBody.\n"
    )
    (tmp_path / "b.md").write_text(
        "---\nkind: task\ntitle: Close #3\nfiles: fee.py\nmemories: 2\nblocked-by: 1\n---\n"
    )
    notes.clock.advance(seconds=1)

    first, second = (notes.call("import_knowledge", folder=str(tmp_path)) for _ in range(2))

    assert (first["skipped"], second["memories"]["unchanged"]) == ([], 1)
    assert (notes.listed(), sorted(notes.listed(state="archived"))) == ([3], [old, keyed])
    assert [notes.show(3)[key] for key in ("title", "tags", "importance", "expiresAt")] == [
        *("Fix #12 in C#", ["kiln", "C#"], 70, "2099-01-01T23:59:59.999Z")
    ]
    assert notes.anchors(3) == [("fee.py", "fee", "current")]
    task = notes.call("show_task", id=2)["task"]
    assert [task[key] for key in ("title", "relatedFiles", "relatedMemories", "blockedBy")] == [
        *("Close #3", ["fee.py"], [2], [1])
    ]


def test_importing_a_handwritten_file_again_keeps_what_it_leaves_out(make_notebook, tmp_path):
    notes, file = make_notebook(CODE), tmp_path / "a.md"
    text = "---\ntype: bug\ntitle: Slow `fee`\nforbid: sleep\n---\nBody.\n"
    file.write_text(text)
    notes.call("import_knowledge", folder=str(file))
    notes.update(1, team=True, tags=["mine"], importance=90, confirm=True, action="archive")
    before, other = notes.show(1), notes.add()

    assert notes.call("import_knowledge", folder=str(file))["memories"]["unchanged"] == 1
    assert notes.show(1) == before

    file.write_text(text.replace("forbid: sleep", "forbid:\nimportance: 50\nsupersedes: 2"))
    notes.call("import_knowledge", folder=str(file))
    after = notes.show(1)
    assert (after.get("forbid"), after["importance"], after["tags"]) == (None, 50, ["mine"])
    assert other in notes.listed(state="archived")


def test_a_handwritten_task_loses_nothing_that_it_says(notes, tmp_path):
    for priority in ("high", "medium"):
        front = f"Kind: Task\ntitle: Do it\nmemories: #2\npriority: {priority}"
        (tmp_path / "a.md").write_text(f"---\n{front}\n---\n")
        notes.call("import_knowledge", folder=str(tmp_path))
        (task,) = notes.call("list_tasks")["tasks"]
        assert (task["priority"], task["relatedMemories"]) == (priority, [2])


def test_pasted_colours_are_dropped_and_hide_no_secret(notes):
    pasted = (
        "\x1b[1;31mFAILED\x1b[0m \x1b]8;;file:///a\x1b\\a\x1b]8;;\x1b\\ ghp_\x1b[2m" + "a1" * 18
    )
    memory = notes.show(notes.add(pasted, pasted))
    notes.call("create_task", title=pasted, description=pasted)
    task = notes.call("show_task", id=1)["task"]
    texts = {memory["title"], memory["content"], task["title"], task["description"]}
    assert texts == {"FAILED a [masked]"}


def test_a_taken_id_is_replaced_and_tasks_follow(make_notebook, tmp_path):
    source, target = make_notebook(), make_notebook()
    source.call("create_task", title="Do it", related_memories=[source.add("Theirs")])
    source.call("export_knowledge", folder=str(tmp_path))
    target.add("Mine")
    target.call("import_knowledge", folder=str(tmp_path))
    (related,) = target.call("list_tasks")["tasks"][0]["relatedMemories"]
    assert (target.show(1)["title"], target.show(related)["title"]) == ("Mine", "Theirs")


def test_an_edited_file_is_taken_but_an_outdated_one_is_not(notes, tmp_path):
    memory = notes.add(content="First.")
    notes.call("export_knowledge", folder=str(tmp_path))
    (file,) = (tmp_path / "memories").iterdir()
    file.write_text(file.read_text("utf-8").replace("First.", "By hand."), "utf-8")
    notes.call("import_knowledge", folder=str(tmp_path))
    assert notes.show(memory)["content"] == "By hand."
    notes.clock.advance(seconds=1)
    notes.update(memory, content="Later.")
    notes.call("import_knowledge", folder=str(tmp_path))
    assert notes.show(memory)["content"] == "Later."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_write_and_save_it(notes, tmp_path, encoding):
    pasted = BY_HAND.replace("title: no", "title:\N{NO-BREAK SPACE}\x1b[1mno\x1b[0m")
    (tmp_path / "RULE.MD").write_text("\n" + pasted, encoding, newline="\r\n")
    for _ in range(2):
        notes.call("import_knowledge", folder=str(tmp_path))
    (memory,) = everything(notes)
    assert [memory[key] for key in ("type", "title", "tags", "content", "expiresAt")] == [
        *("domain_rule", "no", ["a", "b"], "Preços.", "2091-03-31T23:59:59.999Z")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just prose.", "no front matter"),
        (BY_HAND.replace("title: no", "title: a: b"), "line 3"),
        (BY_HAND.replace("title: no", "title: Ticket # 12"), "line 3: a `#` would cut"),
        (BY_HAND.replace("tags: a, b", "expires: 30d"), "twice"),
        (BY_HAND.replace("title: no", "title: " + "x" * 501), "500"),
        (BY_HAND.replace("a, b", "a\0"), "U+0000"),
        (BY_HAND.replace("tags", "tgas"), "Did you mean `tags`"),
        (BY_HAND.replace("tags", "title"), "twice"),
        (BY_HAND.replace("a, b", "[&a x, *a]"), "aliases"),
        (BY_HAND.replace("a, b", "[" * 2000), "nested"),
        (BY_HAND.replace("tags: a, b", "uid: ../../x"), "uid"),
        (BY_HAND.replace("tags: a, b", "content: Other."), "both a `content`"),
        ("---\nkind: task\ntitle: A\ndescription: B\n---\nC\n", "both a `description`"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_named_and_the_rest_imported(notes, tmp_path, text, cause):
    (tmp_path / "bad.md").write_text(text, "utf-8")
    (tmp_path / "good.md").write_text(BY_HAND, "utf-8")
    (skipped,) = notes.call("import_knowledge", folder=str(tmp_path))["skipped"]
    assert skipped["file"] == "bad.md" and cause in skipped["reason"]
    assert len(notes.listed()) == 1


TYPESCRIPT_STORE = """
CREATE TABLE _migrations (version INTEGER);
CREATE TABLE memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT, type TEXT NOT NULL, title TEXT NOT NULL,
  content TEXT NOT NULL, tags TEXT, source TEXT, confidence REAL NOT NULL DEFAULT 1,
  importance_score REAL NOT NULL DEFAULT 0, created_at TEXT NOT NULL, updated_at TEXT NOT NULL,
  last_used_at TEXT, expires_at TEXT, archived_at TEXT
);
CREATE VIRTUAL TABLE memories_fts USING fts5 (title, content, tags, memory_id UNINDEXED);
INSERT INTO memories VALUES
  (3, 'bug', 'Slow export', 'It joins twice.', '["a,b"]', NULL, 85, 12.4, :t, :t, NULL, NULL, NULL),
  (5, 'risk', 'Empty', '', NULL, NULL, -1, 0, :t, :t, NULL, 'next friday', NULL),
  (8, 'task', 'Put away', 'Done.', 'broken', NULL, 1, 0, :t, :t, NULL, NULL, :t);
UPDATE sqlite_sequence SET seq = 20;
""".replace(":t", "'2025-05-01T10:00:00.000Z'")


def test_a_typescript_store_opens_whole(make_notebook, tmp_path):
    (tmp_path / ".kundun").mkdir()
    old = sqlite3.connect(tmp_path / ".kundun/kundun.sqlite")
    old.executescript(TYPESCRIPT_STORE)
    old.close()
    notes = make_notebook(root=tmp_path)
    assert (notes.listed(), notes.listed(state="archived")) == ([3, 5], [8])
    assert [notes.show(3)[key] for key in ("tags", "confidence", "importance")] == [["a,b"], 1, 12]
    assert notes.found("exports") == [3]
    assert notes.call("archive_memory", id=5)["id"] == 5
    assert notes.add() == 21
    assert_round_trip(notes, make_notebook(), tmp_path / "export")
