"""Two clones converge, with no edit lost, under any order of edits, pushes and pulls."""

import itertools
import shutil

from hypothesis import given, settings
from hypothesis import strategies as st

VERBS = ["edit", "edit", "push", "push", "pull", "pull", "add", "delete", "restore", "resolve"]
STEPS = st.lists(
    st.tuples(st.integers(0, 1), st.sampled_from(VERBS), st.integers(0, 2)), min_size=8, max_size=24
)


class Team:
    """Two clones that see one team folder, as they do when git is fast-forwarded before a sync."""

    def __init__(self, clones):
        self.clones = clones
        self.holder = clones[0]
        self.texts = (f"Text {n}." for n in itertools.count())
        self.owed = set()  # texts that nobody has knowingly replaced or deleted

    def sync(self, clone, operation, **arguments):
        folder = self.holder.root / ".kundun-team"
        if clone is not self.holder and folder.exists():
            shutil.move(folder, clone.root / folder.name)
        self.holder = clone
        return clone.call(operation, **arguments)

    def step(self, clone, verb, choice):
        state = "deleted" if verb == "restore" else "live"
        memories = clone.call("list_important_memories", state=state, sort="created")["memories"]
        if verb == "push":
            self.sync(clone, "sync_push")
        elif verb == "pull":
            self.sync(clone, "sync_pull", apply=True)
        elif verb == "resolve":
            self.sync(clone, "sync_resolve", keep="both")
        elif verb == "add":
            self.owed.add(text := next(self.texts))
            clone.add(text, text)
        elif memories:
            self.change(clone, verb, memories[choice % len(memories)])

    def change(self, clone, verb, memory):
        if verb == "edit":
            self.owed.add(text := next(self.texts))
            clone.call("update_memory", id=memory["id"], content=text)
        else:
            clone.call("update_memory", id=memory["id"], action=verb)
        if verb != "restore":
            self.owed.discard(memory["content"])

    def settle(self):
        for clone, verb in itertools.product(self.clones * 2, ("resolve", "pull", "push")):
            self.step(clone, verb, 0)


def contents(clone):
    listed = clone.call("list_important_memories", limit=100)["memories"]
    return sorted(memory["content"] for memory in listed)


@settings(max_examples=30)
@given(steps=STEPS)
def test_two_clones_converge_and_lose_no_edit(make_clone, steps):
    team = Team([make_clone(), make_clone()])
    for who, verb, choice in [(0, "add", 0), (0, "push", 0), (1, "pull", 0), *steps]:
        team.step(team.clones[who], verb, choice)
    team.settle()
    ours, theirs = map(contents, team.clones)
    assert ours == theirs
    assert team.owed <= set(ours)
    for clone in team.clones:
        status = team.sync(clone, "sync_status")
        assert (
            status["outgoing"] + status["incoming"] + status["conflicts"] + status["skipped"] == []
        )
        clone.close()
