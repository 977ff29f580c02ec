"""Three clones take git's detours. Nothing goes unless somebody deleted it, and they converge."""

import itertools
import os

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from kundun.api import KundunError

THOROUGHNESS = int(os.environ.get("KUNDUN_FUZZ", 1))
who = st.integers(0, 2)


def memories(clone, state="live"):
    return clone.call("list_important_memories", state=state, sort="created")["memories"]


class Team(RuleBasedStateMachine):
    def __init__(self, make_clone):
        super().__init__()
        self.texts = (f"Text {number}." for number in itertools.count())
        self.owed = set()  # texts that nobody has knowingly replaced or deleted
        self.hub = make_clone()
        self.hub.git("init", "-q", "--bare", "-b", "main")
        self.clones = [make_clone(git=True) for _ in range(3)]
        for clone in self.clones:
            clone.git("remote", "add", "origin", str(self.hub.root))
        self.clones[0].git("commit", "-q", "--allow-empty", "-m", "Start")
        self.clones[0].git("push", "-q", "origin", "main")
        self.add(0, None)
        for number in range(3):
            self.exchange(number, "ours")

    def commit(self, clone):
        clone.git("add", "-A")
        clone.git("commit", "-q", "-m", "Work", check=False)

    def merge(self, clone, *command):
        """Run a command that may stop at a conflict, which goes to one side or the other."""
        if clone.git(*command, "--no-edit", check=False).returncode:
            self.commit(clone)

    def write(self, clone, memory_id=None, key=None):
        text = next(self.texts)
        before = {memory["content"] for memory in memories(clone, "all")}
        if memory_id:
            clone.call("update_memory", id=memory_id, content=text)
        else:
            clone.add(text, text, key=key)
        self.owed -= before - {memory["content"] for memory in memories(clone, "all")}
        self.owed.add(text)

    @rule(number=who, key=st.sampled_from([None, "db"]))
    def add(self, number, key):
        self.write(self.clones[number], key=key)

    @rule(number=who, choice=st.integers(0, 3), deletes=st.sampled_from([False, False, True]))
    def change(self, number, choice, deletes):
        clone = self.clones[number]
        if live := memories(clone):
            memory = live[choice % len(live)]
            if deletes:
                clone.call("delete_memory", id=memory["id"])
                self.owed.discard(memory["content"])
            else:
                self.write(clone, memory["id"])

    @rule(number=who)
    def share(self, number):
        self.clones[number].call("sync_push")
        self.commit(self.clones[number])

    @rule(number=who, side=st.sampled_from(["ours", "theirs"]))
    def exchange(self, number, side):
        clone = self.clones[number]
        self.merge(clone, "pull", "-q", "--no-rebase", f"-X{side}", "origin", "main")
        self.take(number)
        self.share(number)
        clone.git("push", "-q", "origin", "HEAD:main")

    @rule(number=who)
    def take(self, number):
        clone = self.clones[number]
        clone.call("sync_pull", apply=True)
        clone.call("sync_resolve", keep="both")

    @rule(number=who, back=st.integers(0, 2))
    def revert(self, number, back):
        clone = self.clones[number]
        if clone.git("revert", "--no-edit", "-m1", f"HEAD~{back}", check=False).returncode:
            clone.git("revert", "--abort", check=False)

    @rule(number=who, back=st.integers(0, 3))
    def branch_off(self, number, back):
        self.clones[number].git("switch", "-q", "-C", "side", f"HEAD~{back}", check=False)

    @rule(number=who, side=st.sampled_from(["ours", "theirs"]))
    def merge_the_branch(self, number, side):
        clone = self.clones[number]
        clone.git("switch", "-q", "main")
        self.merge(clone, "merge", f"-X{side}", "side")

    @rule(number=who)
    def look_sparsely(self, number):
        clone = self.clones[number]
        clone.git("sparse-checkout", "set", "src")
        try:
            clone.call("sync_pull", apply=True)
        except KundunError as error:
            assert error.code == "sparse_checkout"
        clone.git("sparse-checkout", "disable")

    def settle(self, number):
        """Finish as the manual says: a file that git's merge has garbled is written again."""
        clone = self.clones[number]
        for skipped in clone.call("sync_status")["skipped"]:
            uid = skipped["file"].partition("/")[2].partition(".")[0]
            try:
                clone.call("sync_resolve", id=uid, keep="local")
            except KundunError:  # only a teammate has it
                continue
        self.commit(clone)
        self.exchange(number, "theirs")

    def teardown(self):
        for number in [0, 1, 2] * 3:
            self.settle(number)
        views = [
            sorted((memory["content"], memory.get("key") or "") for memory in memories(clone))
            for clone in self.clones
        ]
        assert views[0] == views[1] == views[2]
        assert sum(bool(key) for _, key in views[0]) <= 1
        archived = [memory["content"] for memory in memories(self.clones[0], "archived")]
        assert self.owed <= {*archived, *(text for text, _ in views[0])}
        for clone in self.clones:
            status = clone.call("sync_status")
            assert not any(status[name] for name in ("outgoing", "incoming", "conflicts"))
            clone.close()


def test_three_clones_lose_nothing_and_converge(make_clone):
    options = settings(max_examples=4 * THOROUGHNESS, stateful_step_count=25)
    run_state_machine_as_test(lambda: Team(make_clone), settings=options)
