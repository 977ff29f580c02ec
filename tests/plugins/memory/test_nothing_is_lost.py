"""No sequence of operations loses a memory."""

from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    invariant,
    rule,
    run_state_machine_as_test,
)

from kundun.api import KundunError

WORDS = st.sampled_from(["alpha", "bravo", "charlie", "delta", "echo"])
VERSIONS = [
    "def fee(cents):\n    return cents // 40\n",
    "def fee(cents):\n    return cents // 50\n",
    "def charge(cents):\n    return cents // 40\n",
    "",
]


def test_no_sequence_of_operations_loses_a_memory(make_notebook, tmp_path_factory):
    class Memories(RuleBasedStateMachine):
        ids = Bundle("ids")

        def __init__(self):
            super().__init__()
            self.notes = make_notebook({"fee.py": VERSIONS[0]})
            self.texts = {}  # every content that each memory was given, oldest first
            self.expiring = set()
            self.export = None

        @rule(
            target=ids,
            content=WORDS,
            key=st.none() | st.just("fact"),
            about=st.sampled_from([(), ("fee",), ("fee.py",)]),
            expires=st.none() | st.just("1d"),
            importance=st.sampled_from([0, 90]),
        )
        def add(self, content, expires, **fields):
            memory = self.notes.add("Note", content, expires=expires, skip_unknown=True, **fields)
            assert memory in self.notes.found(content)
            self.texts.setdefault(memory, []).append(content)
            self.expiring |= {memory} if expires else set()
            return memory

        @rule(memory=ids, content=WORDS)
        def rewrite(self, memory, content):
            with suppress(KundunError):
                self.notes.update(memory, content=content)
                self.texts[memory].append(content)

        @rule(memory=ids, action=st.sampled_from(["archive", "delete", "promote", "demote"]))
        def act(self, memory, action):
            if memory in self.texts:
                self.notes.update(memory, action=action)

        @rule(memory=ids)
        def restore(self, memory):
            if memory in self.texts:
                self.notes.update(memory, action="restore")
                assert memory in self.notes.found(self.texts[memory][-1])

        @rule(memory=ids, other=ids)
        def supersede_and_confirm(self, memory, other):
            with suppress(KundunError):
                self.notes.update(memory, supersedes=[other], confirm=True)

        @rule(code=st.sampled_from(VERSIONS))
        def edit_code(self, code):
            self.notes.write("fee.py", code)

        @rule()
        def export_or_import_the_last_export(self):
            self.notes.clock.advance(seconds=1)
            if self.export:
                self.notes.call("import_knowledge", folder=self.export)
            self.export = str(tmp_path_factory.mktemp("export")) if self.texts else None
            if self.export:
                self.notes.call("export_knowledge", folder=self.export)

        @rule(days=st.sampled_from([2, 100]))
        def wait_and_clean_up(self, days):
            self.notes.clock.advance(days=days)
            low = {memory for memory in self.expiring if self.notes.show(memory)["importance"] < 80}
            self.notes.call("cleanup")
            for memory in low - set(self.notes.listed(state="all")):
                del self.texts[memory]
                self.expiring.remove(memory)
                self.export = None

        @invariant()
        def every_text_is_there_or_in_the_history(self):
            assert set(self.notes.listed(state="all")) == set(self.texts)
            for memory, texts in self.texts.items():
                shown = self.notes.show(memory)
                former = {step.get("before", {}).get("content") for step in shown["history"]}
                assert shown["content"] == texts[-1]
                assert set(texts) <= former | {shown["content"]}

        def teardown(self):
            self.notes.close()

    run_state_machine_as_test(Memories, settings=settings(max_examples=20, stateful_step_count=18))
