"""What the log says about files follows the repository."""

import pytest

from kundun.api import Caller
from kundun_contracts.history import History


@pytest.fixture
def repository(make_sandbox):
    sandbox = make_sandbox({"a b.py": "x = 1\n"}, git=True)
    sandbox.commit("Round the herons down")
    sandbox.write("é.py", "y = 1\n")
    sandbox.commit("Count egrets\n\nOn Sundays too.")
    assert changed(sandbox, "heron") == set(), "a first answer does not wait for the log"
    return sandbox


def changed(sandbox, text, caller=None):
    with sandbox.project.scope(caller):
        return set(sandbox.project.service(History).changed_with_words(text))


def test_files_are_found_by_the_words_of_their_commits(repository):
    assert changed(repository, "a heron") == {"a b.py"}
    assert changed(repository, "sunday") == {"é.py"}
    assert changed(repository, '"*') == set()


def test_new_commits_are_added_and_rewritten_ones_forgotten(repository):
    assert changed(repository, "egret") == {"é.py"}
    repository.write("c.py", "z = 1\n")
    repository.commit("More egrets")
    assert changed(repository, "egret") == {"é.py", "c.py"}
    repository.git("commit", "--amend", "-m", "Storks")
    assert changed(repository, "egret") == {"é.py"}


def test_the_depth_is_kept(repository):
    repository.configure(history={"depth": 2})
    assert changed(repository, "heron") == {"a b.py"}
    repository.write("c.py", "z = 1\n")
    repository.commit("Storks")
    assert changed(repository, "heron stork") == {"c.py", "kundun.config.json"}


def test_a_hook_never_reads_the_log(repository):
    assert changed(repository, "heron", Caller(wait_limit=0)) == set()


def test_a_project_in_a_subfolder_gets_its_own_paths(repository, make_sandbox):
    repository.write("app/d.py", "d = 1\n")
    repository.commit("Herons again")
    inner = make_sandbox(root=repository.root / "app")
    assert [changed(inner, "heron") for _ in range(2)] == [set(), {"d.py"}]


def test_without_a_repository_there_is_just_nothing(make_sandbox):
    sandbox = make_sandbox({"a.py": "x = 1\n"})
    assert [changed(sandbox, "x") for _ in range(2)] == [set(), set()]


@pytest.mark.parametrize("option", ["--unshallow", "--deepen=1"])
def test_older_commits_are_read_once_they_are_fetched(repository, make_sandbox, option):
    repository.write("c.py", "z = 1\n")
    repository.commit("Storks")
    clone = make_sandbox()
    clone.git("clone", "-q", "--depth=1", repository.root.as_uri(), ".")
    assert [changed(clone, "egret") for _ in range(2)] == [set(), set()]
    clone.git("fetch", "-q", option)
    assert "é.py" in changed(clone, "egret")


def test_replace_refs_and_grafts_are_noticed(repository):
    head = repository.git("rev-parse", "HEAD").stdout.strip()
    assert changed(repository, "heron") == {"a b.py"}
    repository.git("replace", "--graft", head)
    assert changed(repository, "heron") == set()
    repository.git("replace", "--delete", head)
    assert changed(repository, "heron") == {"a b.py"}
    (repository.root / ".git/info").mkdir(exist_ok=True)
    (repository.root / ".git/info/grafts").write_text(f"{head}\n")
    assert changed(repository, "heron") == set()
