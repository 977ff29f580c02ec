"""Worktrees and branches share their memories, and each judges them by its own code."""

import pytest

FEE = "def fee(cents):\n    return max(cents // 40, 30)\n"
WIRE = "def wire(country):\n    return 500 if country else 900\n"
HOME = ("fee.py", "fee")


@pytest.fixture
def main(make_notebook):
    notes = make_notebook({"fee.py": FEE}, git=True)
    notes.commit("first")
    return notes


@pytest.fixture
def side(main, make_notebook, tmp_path):
    main.git("worktree", "add", "-qb", "side", str(tmp_path / "side"))
    return make_notebook(root=tmp_path / "side")


def statuses(notes, memory):
    return [status for _, _, status in notes.anchors(memory)]


@pytest.mark.parametrize("committed", [True, False])
def test_another_worktrees_code_is_not_stale_whatever_happens_to_it_there(main, side, committed):
    side.write("wires/wire.py", WIRE)
    if committed:
        side.commit("wires")
    memory = side.add(about=["wire", "wires/"])
    assert statuses(main, memory) == ["unmerged", "unmerged"]
    assert main.show(memory)["anchors"][0]["branch"] == "side"
    main.update(memory, confirm=True)
    assert statuses(side, memory) == ["current", "current"]
    side.write("wires/wire.py", WIRE.replace("500", "6000"))
    assert statuses(side, memory) == ["changed", "current"]
    assert main.listed(stale=True) == []


@pytest.mark.parametrize("merge", ["--no-ff", "--squash"])
def test_code_that_was_merged_and_then_removed_is_stale(main, side, merge):
    side.write("wire.py", WIRE)
    side.commit("wires")
    memory = side.add(about="wire")
    assert statuses(main, memory) == ["unmerged"]
    main.git("merge", merge, "--no-commit", "side")
    main.commit("merge")
    main.git("rm", "-q", "wire.py")
    assert statuses(main, memory) == ["missing"]


def test_code_from_before_the_fork_is_stale_where_it_is_removed(main, side):
    side.write("wire.py", WIRE)
    side.commit("wires")
    memory = side.add(about="fee")
    main.git("rm", "-q", "fee.py")
    assert (statuses(main, memory), statuses(side, memory)) == (["missing"], ["current"])


def test_code_of_an_unmerged_branch_is_stale_once_that_is_deleted(main):
    main.write("wire.py", WIRE)
    memory = main.add(about="wire")
    main.git("switch", "-qc", "later")
    main.commit("wires")
    main.git("switch", "-q", "main")
    assert statuses(main, memory) == ["unmerged"]
    main.git("branch", "-qD", "later")
    assert statuses(main, memory) == ["missing"]


@pytest.mark.parametrize(
    ("code", "anchors"),
    [
        (FEE.replace("30", "45"), [(*HOME, "current")]),
        (FEE.replace("fee", "charge"), [("fee.py", "charge", "current")]),
        ("RATE = 1\n", []),
    ],
)
def test_confirming_in_one_worktree_leaves_the_other_as_it_was(main, side, code, anchors):
    memory = main.add(about="fee")
    side.write("fee.py", code)
    side.update(memory, confirm=True)
    assert (side.anchors(memory), main.anchors(memory)) == (anchors, [(*HOME, "current")])
    side.commit("edit")
    main.write("fee.py", FEE.replace("40", "500"))
    assert main.show(memory)["anchors"][0]["before"] == FEE.strip()
    main.update(memory, confirm=True)
    assert (side.anchors(memory), main.anchors(memory)) == (anchors, [(*HOME, "current")])


def test_going_back_to_the_code_from_before_a_correction_is_stale(main, side):
    memory = main.add(about="fee")
    main.write("fee.py", FEE.replace("30", "45"))
    main.update(memory, content="It is 45 now.")
    assert statuses(side, memory) == ["current"]
    main.write("fee.py", FEE)
    assert statuses(main, memory) == statuses(side, memory) == ["changed"]


def test_a_confirmation_that_is_abandoned_stales_nothing(main, side):
    memory = main.add(about="fee")
    side.write("fee.py", FEE.replace("30", "45"))
    side.update(memory, confirm=True)
    side.git("restore", ".")
    assert statuses(main, memory) == ["current"]


def test_a_file_that_is_renamed_on_its_branch_stays_unmerged(main, side):
    side.write("wire.py", WIRE)
    side.commit("wires")
    memory = side.add(about="wire")
    side.git("mv", "wire.py", "transfer.py")
    side.commit("rename")
    assert (statuses(main, memory), statuses(side, memory)) == (["unmerged"], ["moved"])


def test_a_file_of_no_known_language_is_masked_on_another_branch_as_in_the_index(main, side):
    main.write("mail.rules", "relay = off\n")
    main.commit("rules")
    side.write("mail.rules", "relay = on\npassword = opensesame\n")
    side.commit("relay")
    memory = side.add(about="mail.rules")
    main.git("branch", "later", "side")
    side.git("reset", "-q", "--hard", "HEAD~1")

    assert statuses(main, memory) == ["unmerged"]
