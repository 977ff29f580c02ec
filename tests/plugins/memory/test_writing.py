"""Adding, updating and retiring memories."""

import os
import sys
from datetime import datetime, timedelta

import pytest

from kundun.api import MASK, Brief, Cleanup, KundunError
from kundun_contracts.memories import Memories

TOKEN = "ghp_" + "a1B2" * 9


def test_the_same_text_again_is_the_first_memory_with_what_was_added(notes):
    first = notes.add(tags=["a"])
    notes.call("delete_memory", id=first)
    assert notes.add(content="Some content.\r\n", tags=["b"], importance=70) == first
    assert notes.listed() == [first]
    assert (notes.show(first)["tags"], notes.show(first)["importance"]) == (["a", "b"], 70)


def test_a_key_replaces_its_fact_and_keeps_the_old_one_on_record(notes):
    first = notes.add("Stack", "Django 4", key="stack", rationale="The team knows it.")
    assert notes.add("Stack", "Django 5", key="Stack") == first
    shown = notes.show(first)
    assert shown["content"] == "Django 5" and "rationale" not in shown
    assert shown["history"][-1]["before"]["content"] == "Django 4"


def test_a_key_that_another_memory_has_is_refused(notes):
    first = notes.add("Stack", "Django 4", key="stack")
    with pytest.raises(KundunError, match=f"Memory {first} has the key"):
        notes.call("update_memory", id=notes.add("Other"), key="Stack")


@pytest.mark.parametrize(
    ("title", "content", "reason"),
    [
        ("Payment retries", "A failed payment gets retried 3 times by the worker.", "duplicate"),
        ("Retry payments", "The worker retries a failed payment 5 times.", "contradiction"),
        ("Don't retry payments", "The worker never retries failed payments.", "contradiction"),
        ("Logo", "The payment page shows the blue logo.", None),
    ],
)
def test_similar_memories_are_pointed_out(notes, title, content, reason):
    first = notes.add("Retry payments", "The worker retries a failed payment 3 times.")
    reply = notes.call("add_memory", type="decision", title=title, content=content)
    assert [(memory["id"], memory["reason"]) for memory in reply.get("similar", [])] == (
        [(first, reason)] if reason else []
    )


def test_secrets_are_masked_wherever_they_are_typed(notes):
    memory = notes.add(TOKEN, f"Use {TOKEN}", rationale=TOKEN, rejected=[TOKEN], tags=[TOKEN])
    notes.update(memory, source=TOKEN)
    assert TOKEN not in str(notes.show(memory))
    assert notes.show(memory)["content"] == f"Use {MASK}"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"content": " \n"}, "content is empty"),
        ({"title": ""}, "title is empty"),
        ({"content": "é" * 33_000}, "64 KB"),
        ({"forbid": "sleep("}, "not a regular expression"),
        ({"forbid_paths": ["src"]}, "there is none"),
        ({"expires": "01/02/2031"}, "2031-01-02 or 2031-02-01"),
        ({"expires": "March"}, "lacks a day"),
        ({"expires": "30"}, "lacks a day"),
        ({"expires": "soon"}, "not a date"),
        ({"supersedes": [7]}, "no memory 7"),
    ],
)
def test_a_bad_memory_is_refused_with_its_cause(notes, fields, cause):
    with pytest.raises(KundunError, match=cause):
        notes.add(**fields)
    assert notes.listed(state="all") == []


def test_expiry_takes_dates_and_spans_as_people_type_them(notes):
    memory = notes.add()
    for text in (
        "2091-03-31",
        "31/03/2091",
        "3/31/2091",
        "31.3.2091",
        "March 31st, 2091",
        "2091/3/31",
    ):
        notes.update(memory, expires=text)
        assert notes.show(memory)["expiresAt"] == "2091-03-31T23:59:59.999Z", text
    for text, days in (("30d", 30), ("in 2 Weeks", 14), ("48h", 2)):
        notes.update(memory, expires=text)
        ahead = datetime.fromisoformat(notes.show(memory)["expiresAt"]) - notes.clock()
        assert round(ahead / timedelta(days=1)) == days
    notes.clock.advance(days=3)
    assert (notes.listed(), notes.listed(state="expired")) == ([], [memory])


def test_cleanup_takes_only_the_long_expired_and_unimportant(notes):
    kept = [notes.add("low", importance=0), notes.add("vital", importance=80, expires="1d")]
    kept += [notes.add("recent", expires="30d"), notes.add("deleted")]
    notes.call("delete_memory", id=kept[-1])
    notes.add("over", expires="1d")
    notes.clock.advance(days=62)
    counts = [notes.ask(Cleanup(dry))["removedMemories"] for dry in (True, False, False)]
    assert counts == [1, 1, 0]
    assert sorted(notes.listed(state="all")) == kept


def test_superseding_archives_and_links_both_ways(notes):
    old, rival = notes.add("Old"), notes.add("Rival")
    new = notes.add("New", supersedes=[old], conflicts_with=[rival])
    assert notes.listed(state="archived") == [old]
    assert notes.show(old)["links"] == [{"kind": "supersededBy", "id": new, "title": "New"}]
    assert notes.show(rival)["links"][0]["kind"] == "conflictsWith"
    for memory, other in ((old, new), (new, new)):
        with pytest.raises(KundunError):
            notes.update(memory, supersedes=[other])
    assert new in notes.listed()


def test_only_a_purge_is_final_and_no_agent_can_ask_for_it(notes):
    memory = notes.add("Findable")
    notes.tool("update_memory", id=memory, action="delete")
    assert notes.found("findable") == []
    notes.call("restore_memory", id=memory)
    assert notes.found("findable") == [memory]
    with pytest.raises(KundunError, match="no argument"):
        notes.tool("delete_memory", id=memory, purge=True)
    notes.call("delete_memory", id=memory, purge=True)
    assert notes.listed(state="all") == []


def test_rules_are_listed_for_a_guard(notes):
    notes.add("Plain")
    rule = notes.add("No sleeps", forbid=r"time\.sleep", forbid_paths=["./src\\jobs"])
    memories = notes.project.service(Memories)
    (listed,) = memories.rules()
    assert (listed.id, listed.forbid, listed.forbid_paths) == (rule, r"time\.sleep", ("src/jobs",))
    notes.update(rule, forbid="")
    assert memories.rules() == []


def test_the_brief_has_what_is_new_and_what_is_stale_but_no_commit_records(make_notebook):
    notes = make_notebook({"a.txt": "one"})
    stale = notes.add("Old", about="a.txt")
    since = notes.project.timestamp()
    notes.clock.advance(minutes=1)
    new = notes.add("New")
    notes.add("A commit", about="a.txt", source="git-commit")
    notes.write("a.txt", "two")
    brief = notes.ask(Brief(since))
    assert [
        [memory["id"] for memory in brief[key]] for key in ("newMemories", "staleMemories")
    ] == [
        [new],
        [stale],
    ]


def test_content_can_come_from_standard_input(notes):
    done = notes.run(
        "memory", "add", "--type", "bug", "--title", "t", "--content", "-", stdin="a\nb\n"
    )
    assert (done.stdout, notes.show(1)["content"]) == ("Saved memory 1.\n", "a\nb")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets up an editor that makes one replacement and saves as Notepad does."""

    def replacing(old, new):
        script = tmp_path / "editor.py"
        script.write_text(
            "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
            f"text = file.read_text('utf-8').replace({old!r}, {new!r})\n"
            "file.write_text(text, 'utf-8-sig', newline='\\r\\n')\n"
        )
        monkeypatch.setitem(os.environ, "VISUAL", f'"{sys.executable}" "{script}"')

    return replacing


def test_an_edit_changes_only_what_was_edited(notes, editor):
    memory = notes.add(tags=["a,b"], rejected=["x, y"], expires="30d")
    editor("Some content.", "Other content.")
    notes.call("edit_memory", id=memory)
    assert notes.show(memory)["history"][-1]["before"] == {"content": "Some content."}


@pytest.mark.parametrize("mistake", ["type: [", "type: opinion", "kind: decision"])
def test_a_bad_edit_changes_nothing_and_keeps_the_text(notes, editor, mistake):
    memory = notes.add()
    before = notes.show(memory)
    editor("type: decision", mistake)
    with pytest.raises(KundunError, match="Nothing was changed"):
        notes.call("edit_memory", id=memory)
    (draft,) = (notes.root / ".kundun/drafts").iterdir()
    assert notes.show(memory) == before and mistake in draft.read_text("utf-8")
