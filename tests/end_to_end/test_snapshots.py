"""No run of `git clean -x`, restores and edits loses a record."""

import itertools
import shutil

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test


def held(sandbox):
    memories = sandbox.call("list_important_memories", limit=1000)["memories"]
    return {
        *(memory["content"] for memory in memories),
        *(task["title"] for task in sandbox.call("list_tasks", limit=1000)["tasks"]),
        *(handoff["summary"] for handoff in sandbox.call("list_handoffs", limit=1000)["handoffs"]),
    }


def remember(sandbox, text, **fields):
    return sandbox.call("add_memory", type="decision", title=text, content=text, **fields)["id"]


def clean(sandbox):
    sandbox.project.close()
    sandbox.git("clean", "-xfdq")


def test_a_restore_brings_back_everything_that_was_ever_kept(make_sandbox):
    class Project(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.sandbox = make_sandbox(git=True)
            self.texts = (f"Text {number}" for number in itertools.count())
            self.owed = set()
            self.write("memory")

        @rule(kind=st.sampled_from(["memory", "task", "handoff"]))
        def write(self, kind):
            self.owed.add(text := next(self.texts))
            if kind == "memory":
                remember(self.sandbox, text)
            elif kind == "task":
                self.sandbox.call("create_task", title=text)
            else:
                self.sandbox.call("end_session", summary=text)

        @rule(days=st.sampled_from([1, 16]))
        def edit_daily(self, days):
            for memory in self.sandbox.call("list_important_memories")["memories"][:1]:
                self.owed.discard(memory["content"])
                for text in itertools.islice(self.texts, days):
                    self.sandbox.clock.advance(days=1)
                    self.sandbox.call("update_memory", id=memory["id"], content=text)
                self.owed.add(text)

        @rule(times=st.sampled_from([1, 6]))
        def clean_and_go_on(self, times):
            for _ in range(times):
                clean(self.sandbox)
                self.write("task")

        @rule(after_a_clean=st.booleans())
        def restore(self, after_a_clean):
            if after_a_clean:
                clean(self.sandbox)
            assert self.sandbox.call("doctor", restore=True)["healthy"]
            assert held(self.sandbox) == self.owed

        def teardown(self):
            self.restore(False)
            self.sandbox.close()

    run_state_machine_as_test(Project, settings=settings(max_examples=6, stateful_step_count=7))


def test_the_fuller_store_keeps_its_ids_and_links_follow(make_sandbox):
    sandbox = make_sandbox(git=True)
    for number in range(3):
        remember(sandbox, f"Old {number}")
    clean(sandbox)
    sandbox.call("create_task", title="Follow", relatedMemories=[remember(sandbox, "New")])

    assert sandbox.call("doctor", restore=True)["broughtBack"] == ["3 memories"]

    [task] = sandbox.call("list_tasks")["tasks"]
    assert sandbox.call("show_memory", id=1)["memory"]["title"] == "Old 0"
    assert sandbox.call("show_memory", id=task["relatedMemories"][0])["memory"]["title"] == "New"


def test_a_store_that_goes_back_in_time_writes_over_no_snapshot(sandbox, tmp_path):
    remember(sandbox, "First")
    sandbox.project.close()
    backup = shutil.copytree(sandbox.root / ".kundun", tmp_path / "backup")
    remember(sandbox, "Second")
    sandbox.project.close()
    shutil.rmtree(sandbox.root / ".kundun")
    shutil.copytree(backup, sandbox.root / ".kundun")
    remember(sandbox, "Third")

    sandbox.call("doctor", restore=True)

    assert held(sandbox) == {"First", "Second", "Third"}


def test_only_a_named_snapshot_brings_back_what_was_purged(sandbox):
    purged, day = remember(sandbox, "Purged"), sandbox.project.timestamp()[:10]
    sandbox.clock.advance(days=1)
    sandbox.call("delete_memory", id=purged, purge=True)

    assert "Nothing was restored" in sandbox.call("doctor", restore=True)["notes"][0]
    assert sandbox.call("doctor", restore=True, snapshot=day)["broughtBack"] == ["1 memory"]


def test_what_a_killed_process_left_goes_with_the_next_snapshot(sandbox):
    remember(sandbox, "First")
    left = sandbox.project.user_folder / "snapshots" / ".0a0b.partial"
    left.write_bytes(b"half")
    remember(sandbox, "Second")
    sandbox.project.close()
    assert not left.exists()
