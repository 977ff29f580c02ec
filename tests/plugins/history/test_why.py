"""A definition's story, and the files that change with it."""

from types import SimpleNamespace

import pytest

from kundun.api import Git
from kundun_history import tracing

FEE = "def fee(cents):\n    rate = rate_for(cents, 'card')\n    return max(cents // rate, 30)\n"
REFUND = "\n\ndef refund(cents):\n    return -cents\n"


@pytest.fixture
def project(make_sandbox):
    sandbox = make_sandbox({"fees.py": FEE + REFUND}, git=True)
    sandbox.commit("Add fees")
    return sandbox


def change(project, message, old, new, path="fees.py"):
    project.write(path, (project.root / path).read_text().replace(old, new))
    project.commit(message)
    return project.git("rev-parse", "HEAD").stdout.strip()


def reverted(project):
    commits = project.call("explain_history", target="fee")["commits"]
    return {commit["sha"] for commit in commits if commit["reverted"]}


def told(project, target, *keys, **options):
    commits = project.call("explain_history", target=target, **options)["commits"]
    return [(commit["subject"], *map(commit.get, keys)) for commit in commits]


def test_the_story_goes_through_renames_and_moves_and_past_formatting(project):
    change(project, "Raise the floor\n\nThe acquirer does.\n\nSigned-off-by: x", "30", "45")
    change(project, "Other code", "-cents", "0 - cents")
    change(project, "Log it", "45)\n", "45)\n    log()\n")
    change(project, "Format", "'card'", '("card")')
    change(project, "Rename", "def fee(cents)", "def card_fee(cents, extra)")
    project.git("mv", "fees.py", "charges.py")
    project.commit("Rename the file")
    body, _, rest = (project.root / "charges.py").read_text().partition("\n\n")
    project.write("cards.py", f"import rates\n\n\n{body}\n")
    project.write("charges.py", rest)
    project.commit("Split")
    project.write("cards.py", body.replace("card_fee", "uncommitted"))
    assert told(project, "uncommitted", "change", "was", "body") == [
        ("Split", "moved", "charges.py::card_fee", None),
        ("Rename the file", "moved", "fees.py::card_fee", None),
        ("Rename", "moved", "fees.py::fee", None),
        ("Log it", "changed", None, None),
        ("Raise the floor", "changed", None, "The acquirer does."),
        ("Add fees", "added", None, None),
    ]
    assert ("Format",) not in (of_file := told(project, "charges.py")) and len(of_file) == 7


def test_a_commit_is_reverted_until_its_revert_is(project):
    change(project, "Lower it", "30", "20")
    project.git("revert", "--no-edit", "HEAD")
    assert [flag for _, flag in told(project, "fee", "reverted")] == [False, True, False]
    project.git("revert", "--no-edit", "HEAD")
    assert [flag for _, flag in told(project, "fee", "reverted")] == [False, True, False, False]
    change(project, "Round up (#7)", "//", "/")
    change(project, 'Revert "Round up" (#8)', "/", "//")
    assert told(project, "fee", "reverted")[1] == ("Round up (#7)", True)


@pytest.mark.parametrize(
    ("message", "counts"),
    [
        ('Revert "Tune"\n\nThis reverts commit {sha}.', True),
        ('Revert "Tune"\n\nThis reverts commit 0123456789abcdef.', True),
        ('Revert "Tune" (#9)', True),
        ("Back to 30\n\nReverts 1234567, 89abcde and {sha:.7}.", True),
        ('Tidy (#9)\n\n* Spelling\n\n* Revert "Tune"\n\nThis reverts commit 1234567.', True),
        ("Back to 30\n\nThis partially reverts commit {sha}.", False),
    ],
)
def test_a_revert_marks_one_of_the_commits_with_its_subject(project, message, counts):
    change(project, "Tune", "'card'", "'visa'")
    undone = change(project, "Tune", "30", "45")
    change(project, "Tune", "//", "/")
    change(project, message.format(sha=undone), "45", "30")
    assert reverted(project) == ({undone[:10]} if counts else set())


@pytest.mark.parametrize("body", ["", "This reverts commit {sha}."])
def test_the_revert_of_a_namesake_in_other_code_marks_nothing(project, body):
    other = change(project, "Tune", "-cents", "0 - cents")
    change(project, "Tune", "30", "45")
    change(project, f'Revert "Tune"\n\n{body.format(sha=other)}', "0 - cents", "-cents")
    assert reverted(project) == set()


def test_a_squash_that_takes_its_own_revert_back_marks_nothing(project):
    sha = change(project, "Tune", "30", "45")
    items = f'* Revert "Tune"\n\nThis reverts commit {sha}.\n\n* Reapply "Tune"'
    change(project, f"Tidy (#9)\n\n{items}", "-cents", "0 - cents")
    assert reverted(project) == set()


@pytest.mark.parametrize("mainline", ["1", "2"])
def test_a_reverted_merge_marks_the_side_that_it_took_back(project, mainline):
    project.git("switch", "-c", "side")
    side = change(project, "Raise the floor", "30", "45")
    project.git("switch", "-")
    own = change(project, "Add a default", "fee(cents)", "fee(cents=0)")
    project.git("merge", "--no-edit", "side")
    project.git("revert", "--no-edit", "-m", mainline, "HEAD")
    assert reverted(project) == {(side if mainline == "1" else own)[:10]}
    revert = project.git("rev-parse", "HEAD").stdout[:10]
    project.git("revert", "--no-edit", "HEAD")
    assert reverted(project) == {revert}


def test_a_pull_request_is_reverted_by_its_title(project):
    project.git("switch", "-c", "side")
    project.write("deps.lock", "".join(f"package{number}\n" for number in range(50)))
    side = change(project, "Try 45", "30", "45")
    project.git("switch", "-")
    project.git("merge", "--no-ff", "-m", "Merge pull request #3 from side\n\nNew floor", "side")
    change(project, 'Revert "New floor"', "45", "30")
    assert reverted(project) == {side[:10]}


@pytest.mark.parametrize("branches", [("side", "renamed"), ("renamed", "side")])
def test_edits_that_were_merged_across_renames_are_listed(project, branches):
    project.git("branch", "renamed")
    project.git("switch", "-c", "side")
    change(project, "Raise the floor", "30", "45")
    change(project, "Add tips", "-cents\n", "-cents\n\n\ndef tip():\n    return 5\n")
    project.git("switch", "renamed")
    for old, new in (("fees.py", "costs.py"), ("costs.py", "charges.py")):
        project.git("mv", old, new)
        project.commit(f"To {new}")
    project.git("switch", branches[0])
    project.git("merge", "--no-edit", branches[1])
    subjects = [subject for (subject,) in told(project, "fee")]
    assert subjects == ["To charges.py", "To costs.py", "Raise the floor", "Add fees"]
    assert told(project, "tip", "change") == [("Add tips", "added")]


def test_a_story_that_is_cut_or_absent_says_so(project, make_sandbox, monkeypatch):
    change(project, "Lower it", "30", "20")
    project.write("new.py", "def fresh():\n    pass\n")
    assert "older" in project.call("explain_history", target="fee", limit=1)["notes"][0]
    assert "No commit" in project.call("explain_history", target="fresh")["notes"][0]
    no_git = make_sandbox({"fees.py": FEE})
    assert "git init" in no_git.call("explain_history", target="fee")["notes"][0]
    monkeypatch.setattr(tracing, "SECONDS", -1)
    assert "stopped" in project.call("explain_history", target="fee")["notes"][0]


def test_a_file_that_nearly_always_changes_too_is_named_until_it_does(project):
    for number in range(31, 37):
        project.write("docs/fees.md", f"At least {number}.\n")
        project.write("NEWS", f"{number // 3}\n")
        change(project, "Raise it", str(number - 1), str(number))
    companions = project.call("explain_history", target="fee")["changesWith"]
    assert [file["relativePath"] for file in companions] == ["docs/fees.md", "NEWS"]
    project.write("fees.py", FEE)
    (forgotten,) = project.call("check_changes")["usuallyChangedToo"]
    assert (forgotten["relativePath"], "in 6 of" in forgotten["reason"]) == ("docs/fees.md", True)
    project.write("docs/fees.md", "At least 30.\n")
    assert project.call("check_changes")["usuallyChangedToo"] == []


@pytest.mark.parametrize("setting", ["log.follow=true", "log.showRoot=false", "color.ui=always"])
def test_the_commits_do_not_depend_on_the_users_git_settings(project, setting):
    project.git("mv", "fees.py", "charges.py")
    project.commit("Rename the file")
    project.git("config", *setting.split("="))
    assert told(project, "fee", "change") == [("Rename the file", "moved"), ("Add fees", "added")]


def test_a_story_is_read_once_for_each_head(project, monkeypatch):
    raised = change(project, "Raise the floor", "30", "45")
    first = project.call("explain_history", target="fee")
    with monkeypatch.context() as patch:
        patch.setattr(tracing.Tracer, "steps", None)
        assert project.call("explain_history", target="fee") == first
    project.git("revert", "--no-edit", raised)
    assert reverted(project) == {raised[:10]}


def test_a_story_outlasts_the_commits_that_leave_its_file_alone(project, monkeypatch):
    told(project, "fee")
    project.write("other.py", "SIZE = 1\n")
    project.commit("Add another file")
    with monkeypatch.context() as patch:
        patch.setattr(tracing.Tracer, "steps", None)
        assert told(project, "fee") == [("Add fees",)]
    first = project.git("rev-parse", "HEAD~1").stdout.strip()
    project.git("commit", "--allow-empty", "-m", f"This reverts commit {first}.")
    assert reverted(project) == {first[:10]}


def test_a_search_goes_on_where_the_last_one_stopped(project, monkeypatch):
    for floor in range(31, 35):
        change(project, f"Make it {floor}", str(floor - 1), str(floor))
    judged, kind = [], tracing.Tracer._kind
    monkeypatch.setattr(tracing.Tracer, "_kind", lambda *given: judged.append(1) or kind(*given))
    with monkeypatch.context() as patch:
        clock = SimpleNamespace(monotonic=lambda: len(judged) * tracing.SECONDS)
        patch.setattr(tracing, "time", clock)
        assert len(told(project, "fee")) == 2
    assert len(told(project, "fee")) == len(judged) == 5


def test_what_follows_from_a_failure_of_git_is_not_kept(project, monkeypatch):
    run_bytes = Git.run_bytes

    def failing(git, command, *arguments, **options):
        return None if command == "log" else run_bytes(git, command, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Git, "run_bytes", failing)
        assert told(project, "fee") == []
    assert told(project, "fee") == [("Add fees",)]
