import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kundun.api import KundunError

FOLDERS = ["", "a/", "a/b/", "a/b/a/", "b/", "b/c1/"]
FILES = {f"{folder}{name}": "x" for folder in FOLDERS for name in ("x.js", "c2", "y z.txt")}
segments = st.sampled_from(
    [
        "a",
        "b",
        "x.js",
        "*",
        "**",
        "*.js",
        "*.*s",
        "c?",
        "[ab]",
        "[!a]",
        "y\\ z.txt",
        "c[[:digit:]]",
        "[z-a]",
        "",
    ]
)
patterns = st.builds(
    lambda sign, lead, parts, tail: sign + lead + "/".join(parts) + tail,
    st.sampled_from(["", "", "!", "#"]),
    st.sampled_from(["", "", "/"]),
    st.lists(segments, min_size=1, max_size=3),
    st.sampled_from(["", "", "/", "  ", "\\", "[x"]),
)
ignore_files = st.lists(patterns, max_size=4).map("\n".join)


@pytest.fixture
def repository(make_sandbox):
    sandbox = make_sandbox(FILES, git=True)
    sandbox.git("add", "a/b/x.js")
    return sandbox


@settings(max_examples=110)
@given(top=ignore_files, nested=ignore_files, private=ignore_files)
def test_the_file_set_equals_gits(repository, indexed, top, nested, private):
    for name, text in {
        ".gitignore": top,
        "a/.gitignore": nested,
        ".git/info/exclude": private,
    }.items():
        repository.write(name, text)
    listed = repository.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
    assert set(indexed(repository)) == set(listed.split("\0")[:-1])
    for path in sorted(FILES.keys() - listed.split("\0"))[:1]:
        file, line, _ = repository.git("check-ignore", "-v", path).stdout.split(":", 2)
        verdict = repository.call("explain_indexing", path=path)
        assert (verdict["ruleFile"], verdict["ruleLine"]) == (file, int(line))


@pytest.fixture
def subproject(repository, make_sandbox):
    return make_sandbox(root=repository.root / "a" / "b")


@settings(max_examples=40)
@given(top=ignore_files, nested=ignore_files, private=ignore_files)
def test_a_project_inside_a_repository_obeys_the_rules_above_it(
    repository, subproject, indexed, top, nested, private
):
    repository.write(".gitignore", top)
    repository.write("a/.gitignore", nested)
    repository.write(".git/info/exclude", private)
    is_outside = repository.git("check-ignore", "--no-index", "a/b", check=False).stdout
    options = ["--exclude=.kundun"] if is_outside else ["--exclude-standard"]
    listed = subproject.git("ls-files", "-z", "--cached", "--others", *options).stdout
    assert set(indexed(subproject)) == set(listed.split("\0")[:-1])


def test_a_server_follows_the_repository_above_its_project(repository, subproject, indexed):
    with subproject.project.serving("test"):
        assert "c2" in indexed(subproject)
        file = repository.write(".gitignore", "# Keys\n/a/b/c2\n")
        assert "c2" not in indexed(subproject)
        verdict = subproject.call("explain_indexing", path="c2")
        assert (verdict["ruleFile"], verdict["ruleLine"]) == (file.as_posix(), 2)
        subproject.git("add", "-f", "c2")
        assert "c2" in indexed(subproject)
        repository.write(".gitignore", "*\n")
        assert "y z.txt" in indexed(subproject)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", [".gitignore", ".kundunignore"])
def test_an_ignore_file_is_read_as_people_save_it(make_sandbox, indexed, name, encoding):
    rules = "ação.txt\r\n\r\n!\r\nsecond.txt  \r\n".encode(encoding)
    sandbox = make_sandbox({name: rules, "ação.txt": "x", "second.txt": "x", "kept.txt": "x"})
    assert indexed(sandbox).keys() - {name} == {"kept.txt"}


def test_our_own_rules_overrule_git_both_ways(make_sandbox, indexed):
    files = {
        ".gitignore": "out/\n",
        ".kundunignore": "!out/\nold.txt\n",
        "out/a.txt": "x",
        "old.txt": "x",
    }
    sandbox = make_sandbox(files, git=True)
    sandbox.commit("first")
    assert list(indexed(sandbox)) == [".gitignore", "out/a.txt"]


def test_a_nested_repository_has_its_own_rules(make_sandbox, indexed):
    outer = make_sandbox({".gitignore": "*.log\n", "a.log": "x"}, git=True)
    make_sandbox(
        {".gitignore": "*.tmp\n", "b.log": "x", "c.tmp": "x"}, git=True, root=outer.root / "lib"
    )
    assert list(indexed(outer)) == [".gitignore", "lib/.gitignore", "lib/b.log"]


def test_a_submodule_is_indexed_and_a_linked_worktree_is_not(make_sandbox, indexed):
    library, sandbox = (
        make_sandbox({"l.txt": "x"}, git=True),
        make_sandbox({"a.txt": "x"}, git=True),
    )
    library.commit("first")
    sandbox.git(
        "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "lib"
    )
    sandbox.commit("first")
    sandbox.write(".gitignore", "lib\n")
    sandbox.git("worktree", "add", "-q", "trees/one")
    assert list(indexed(sandbox)) == [".gitignore", ".gitmodules", "a.txt", "lib/l.txt"]


def test_a_git_file_counts_only_if_git_points_back(make_sandbox):
    victim = make_sandbox({"a.txt": "x"}, git=True)
    victim.commit("first")
    victim.call("add_memory", type="bug", title="Private", content="Ours alone.")
    linked = make_sandbox()
    victim.git("worktree", "add", "-q", str(linked.root))
    impostor = make_sandbox()
    shutil.copy(linked.root / ".git", impostor.root / ".git")
    assert linked.call("list_important_memories")["count"] == 1
    assert impostor.call("list_important_memories")["count"] == 0
    assert impostor.project.git.head() is None


def test_a_pattern_made_to_backtrack_does_not_hang(make_sandbox, indexed):
    name = "a" * 120
    rules = "".join("*a" * stars + "*b\n" for stars in (3, 5, 30))
    assert name in indexed(make_sandbox({".gitignore": rules, name: "x"}))


def test_an_oversized_ignore_file_is_refused_rather_than_passed_over(make_sandbox):
    with pytest.raises(KundunError, match="gitignore is larger"):
        make_sandbox({".gitignore": "a\n" * 200_000}).call("scan_project")


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("src/a.py", "is indexed as python"),
        ("src", "Indexed files in it: 1."),
        ("src/gen/b.py", "`exclude` names `src/gen`. See kundun.config.json:5: `src/gen`."),
        ("lib/c.py", "nothing in `include` matches `lib`. See kundun.config.json:2."),
        ("src/big.txt", "`maxFileSizeKb`. See kundun.config.json:7: `maxFileSizeKb: 1`."),
        ("src/.env", "may hold secrets"),
        ("src/logo.png", "is binary"),
        ("src/env/d.py", "`src/env` is a virtual environment"),
        ("src/gone.py", "no such file"),
        (".kundun", "Kundun's own"),
    ],
)
def test_why_a_path_is_or_is_not_indexed(make_sandbox, path, words):
    config = '{\n"include": ["src"],\n"exclude": [\n"tmp",\n"src/gen"\n],\n"maxFileSizeKb": 1}'
    names = [
        "src/a.py",
        "src/gen/b.py",
        "lib/c.py",
        "src/.env",
        "src/env/d.py",
        "src/env/pyvenv.cfg",
    ]
    others = {"src/big.txt": "x" * 2000, "src/logo.png": b"\0", "kundun.config.json": config}
    sandbox = make_sandbox(dict.fromkeys(names, "x = 1") | others)
    assert words in sandbox.call("explain_indexing", path=path)["message"]
