"""Team memories travel with the project's branch, or through a repository of their own."""

import os

import pytest

from kundun.api import KundunError
from kundun_sync.revisions import from_file, to_file

LISTS = ("outgoing", "incoming", "conflicts", "skipped")


def pending(clone):
    status = clone.call("sync_status")
    return {name: len(status[name]) for name in LISTS if status[name]}


def test_a_memory_arrives_with_its_author_and_a_working_anchor(first, second):
    memory = second.memories()["Shared"]
    assert (memory["author"], memory["anchors"][0]["status"]) == ("test", "current")
    second.write("fee.py", "def fee(cents):\n    return cents // 50\n")
    (stale,) = second.call("review_memories")["memories"]
    assert "-    return cents // 40" in stale["anchors"][0]["diff"]
    assert pending(first) == pending(second) == {}


def test_a_pull_is_a_dry_run_until_applied_and_names_the_editor(first, second, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_NAME", "another")
    first.update(content="Second.")
    first.share()
    second.git("pull", "-q")
    (item,) = second.call("sync_pull")["incoming"]
    assert (item["change"], item["author"], second.texts()) == (
        "edited",
        "another",
        {"Shared": "First."},
    )
    second.call("sync_pull", apply=True)
    assert second.texts() == {"Shared": "Second."}


def test_use_is_no_edit(first):
    for _ in range(3):
        first.call("search_memory", query="shared")
    assert first.memories()["Shared"]["importance"] == 51 and pending(first) == {}


def test_nothing_private_or_secret_leaves(first):
    token = "ghp_" + "a1B2" * 9
    first.add("Diary", "Only mine.", team=False)
    first.add("Masked", f"Use {token}.")
    first.add("Rule", forbid=token)
    assert "secret" in first.call("sync_push")["skipped"][0]["reason"]
    shared = "".join(file.read_text("utf-8") for file in first.team_files())
    assert "Masked" in shared and token not in shared and "Diary" not in shared


@pytest.mark.parametrize("how", ["delete", "private"])
def test_deletions_travel_and_are_recoverable(first, second, how):
    first.update(**{"action": "delete"} if how == "delete" else {"team": False})
    first.share()
    assert not list(first.root.glob(".kundun-team/*.md"))
    second.fetch()
    assert second.texts() == {}
    second.call("restore_memory", id=1)
    assert pending(second) == {"outgoing": 1}


def test_a_missing_file_deletes_nothing_and_is_written_again(first, second):
    first.git("rm", "-qr", ".kundun-team")
    first.commit("As a revert would")
    second.fetch()
    assert second.texts() == {"Shared": "First."}
    assert "kundun memory delete" in second.call("sync_push")["notes"][0]
    assert [file.suffix for file in second.team_files()] == [".md"]


def test_a_sparse_checkout_is_named_and_changes_nothing(first, second):
    second.git("sparse-checkout", "set", "src")
    for operation, arguments in (("sync_pull", {"apply": True}), ("sync_push", {})):
        with pytest.raises(KundunError, match="sparse-checkout add"):
            second.call(operation, **arguments)
    second.git("sparse-checkout", "add", ".kundun-team")
    assert second.texts() == {"Shared": "First."} and pending(second) == {}


@pytest.mark.parametrize("is_shared", [True, False])
def test_a_key_keeps_one_value(first, second, is_shared):
    first.add("Older", key="db")
    second.clock.advance(seconds=1)
    second.add("Newer", key="db", team=is_shared)
    first.share()

    assert "`db`" in second.fetch()["notes"][0]

    keys = {title: memory.get("key") for title, memory in second.memories().items()}
    assert keys == {"Shared": None} | (
        {"Newer": "db"} if is_shared else {"Older": "db", "Newer": None}
    )


def diverge(first, second):
    first.update(content="Theirs.")
    first.share()
    second.update(content="Mine.")
    return second.fetch()


@pytest.mark.parametrize(
    ("keep", "texts"), [("local", ["Mine."]), ("team", ["Theirs."]), ("both", ["Mine.", "Theirs."])]
)
def test_a_conflict_keeps_both_until_it_is_resolved(first, second, keep, texts):
    (conflict,) = diverge(first, second)["conflicts"]
    assert "Mine." in conflict["local"] and "Theirs." in conflict["team"]
    assert second.call("sync_push")["outgoing"] == []
    second.call("sync_resolve", id=conflict["id"], keep=keep)
    second.call("sync_push")
    listed = second.call("list_important_memories")["memories"]
    assert sorted(memory["content"] for memory in listed) == texts
    assert pending(second) == {}


def test_the_config_can_settle_conflicts(first, second):
    second.configure(sync={"onConflict": "team"})
    assert diverge(first, second)["conflicts"] == []
    history = second.call("show_memory", id=1)["memory"]["history"]
    assert (second.texts(), history[-1]["before"]["content"]) == ({"Shared": "Theirs."}, "Mine.")


def test_an_edit_is_not_undone_by_the_teams_deletion(first, second):
    first.update(action="delete")
    first.share()
    second.update(content="Still needed.")
    assert len(second.fetch()["conflicts"]) == 1
    assert second.texts() == {"Shared": "Still needed."}


def test_an_older_branch_neither_reverts_nor_deletes(first):
    first.git("branch", "old")
    first.update(content="Second.")
    first.add("Newer")
    first.share()
    first.git("switch", "-q", "old")
    first.call("sync_pull", apply=True)
    assert first.texts() == {"Shared": "Second.", "Newer": "First."}


def test_an_edit_that_lost_a_git_merge_is_a_conflict(first, second):
    for clone, text in ((first, "Theirs."), (second, "Mine.")):
        clone.update(content=text)
        clone.share()
    second.git("pull", "-q", "--no-rebase", check=False)
    assert "merge markers" in second.call("sync_pull", apply=True)["skipped"][0]["reason"]
    second.git("checkout", "--theirs", ".kundun-team")
    assert len(second.call("sync_pull", apply=True)["conflicts"]) == 1
    assert second.texts() == {"Shared": "Mine."}


@pytest.mark.parametrize(("keep", "text"), [("team", "By hand."), ("local", "First.")])
def test_a_file_edited_by_hand_is_skipped_until_it_is_resolved(first, second, keep, text):
    (file,) = first.team_files()
    file.write_text(file.read_text("utf-8").replace("First.", "By hand."), "utf-8")
    for operation, arguments in (("sync_pull", {"apply": True}), ("sync_push", {})):
        (skipped,) = first.call(operation, **arguments)["skipped"]
        assert file.name in skipped["file"] and "by hand" in skipped["reason"]
    assert first.texts() == {"Shared": "First."}
    first.call("sync_resolve", id=file.stem, keep=keep)
    first.git("commit", "-qam", "fix")
    second.fetch()
    assert first.texts() == second.texts() == {"Shared": text}
    assert pending(first) == pending(second) == {}


def test_line_ends_and_encoding_are_no_edit(first, make_clone):
    (file,) = first.team_files()
    saved = (file.read_text("utf-8") + "\n").replace("\n", "\r\n").encode("utf-16")
    other = make_clone({f".kundun-team/{file.name}": saved, ".kundun-team/Notes.md": "hello"})
    (stray,) = other.call("sync_pull", apply=True)["skipped"]
    assert other.texts() == {"Shared": "First."} and stray["file"].endswith("Notes.md")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_linked_team_folder_is_refused(make_clone, tmp_path):
    clone = make_clone()
    (clone.root / ".kundun-team").symlink_to(tmp_path)
    clone.add()
    with pytest.raises(KundunError, match="link"):
        clone.call("sync_push")
    assert list(tmp_path.iterdir()) == []


def test_config_limits_the_types_and_can_push_after_each_change(make_clone):
    clone = make_clone()
    clone.configure(sync={"types": ["risk"], "autoPush": True})
    clone.add("A decision")
    clone.add("A risk", type="risk")
    (file,) = clone.team_files()
    assert "A risk" in file.read_text("utf-8")
    clone.configure(sync={"types": ["bug"]})
    assert pending(clone) == {}


def test_a_separate_repository_needs_each_users_consent(make_clone, tmp_path, monkeypatch):
    owner, other = make_clone(git=True), make_clone()
    owner.git("init", "-q", "--bare", str(tmp_path))
    owner.call("sync_init", repository=str(tmp_path))
    owner.add()
    monkeypatch.setenv("GIT_INDEX_FILE", str(owner.root / ".git/index"))  # as inside a git hook
    owner.call("sync_push")
    assert owner.team_files() == [] and owner.git("ls-files").stdout == ""
    other.write("kundun.config.json", (owner.root / "kundun.config.json").read_bytes())
    with pytest.raises(KundunError, match="kundun trust"):
        other.call("sync_pull", apply=True)
    other.call("trust", key="sync.repository")
    other.call("sync_pull", apply=True)
    other.update(content="Second.")
    other.call("sync_push")
    owner.call("sync_pull", apply=True)
    assert owner.texts() == {"Shared": "Second."}


def test_a_repository_that_is_not_there_is_not_recorded(make_clone, tmp_path):
    clone = make_clone(git=True)
    with pytest.raises(KundunError, match="does not appear to be a git repository"):
        clone.call("sync_init", repository=str(tmp_path / "absent"))
    assert not (clone.root / "kundun.config.json").exists()


def test_the_project_s_git_config_has_no_say_in_reaching_a_repository(make_clone, tmp_path):
    clone = make_clone(git=True)
    clone.git("init", "-q", "--bare", str(tmp_path))
    clone.git("config", f"url.{tmp_path.as_posix()}/absent.insteadOf", str(tmp_path))
    assert clone.call("sync_init", repository=str(tmp_path))["place"] == str(tmp_path)
    with pytest.raises(KundunError, match="without its repository"):
        clone.call("sync_init", branch="other")


def test_a_deletion_that_is_still_to_push_has_its_title(first):
    first.update(action="delete")
    (item,) = first.call("sync_status")["outgoing"]
    assert (item["change"], item["title"]) == ("deleted", "Shared")


@pytest.mark.parametrize("is_rival", [False, True])
def test_only_a_rival_edit_is_a_conflict_after_many_revisions(first, second, is_rival):
    if is_rival:
        second.update(content="Never.")
    (file,) = first.team_files()
    revision = from_file(file.read_text())
    for number in range(209):  # as that many pushes would, and quicker
        revision = revision.followed_by(revision.text.replace("First.", f"First. {number}", 1))
    file.write_text(to_file(revision))
    first.call("sync_pull", apply=True)
    first.update(content="Version 209.")
    first.call("sync_push")
    first.commit("Many edits")
    assert len(second.fetch()["conflicts"]) == is_rival
    assert second.texts() == {"Shared": "Never." if is_rival else "Version 209."}
    first.git("checkout", "HEAD^", "--", ".kundun-team")
    status = first.call("sync_status")
    assert (len(status["outgoing"]), status["conflicts"]) == (1, [])


WORD = "notarealsecretjustafakeone"


def share_a_secret(clone):
    clone.write("bank.py", f'def login():\n    return ["shop", "{WORD}"]\n')
    clone.add("Bank", "It is slow.", about="login")
    clone.share()
    assert any(WORD in file.read_text() for file in clone.team_files())


def test_a_push_leaves_no_word_of_an_ignored_file(first, make_clone):
    share_a_secret(first)
    hub = make_clone()
    hub.git("init", "-q", "--bare", "-b", "main")
    first.call("sync_init", repository=str(hub.root))
    first.call("sync_push")
    first.write(".kundunignore", "bank.py\n")
    first.call("sync_push")
    assert hub.git("grep", WORD, "main", check=False).returncode == 1
    assert WORD not in str(first.call("query", sql="SELECT text FROM sync_bases"))
    first.call("sync_init")
    assert [item["title"] for item in first.call("sync_push")["outgoing"]] == ["Bank"]
    assert not any(WORD in file.read_text() for file in first.team_files())


@pytest.mark.parametrize("is_rival", [False, True])
def test_ignoring_a_file_is_no_rival_edit(first, second, is_rival):
    share_a_secret(first)
    second.fetch()
    if is_rival:
        second.update("Bank", content="It is quick.")
    first.write(".kundunignore", "bank.py\n")
    first.update("Bank", content="It is very slow.")
    first.share()
    assert len(second.fetch()["conflicts"]) == is_rival
    assert second.texts()["Bank"] == ("It is quick." if is_rival else "It is very slow.")
