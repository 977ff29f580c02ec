import os
import shutil
import sys
import time
from contextlib import nullcontext, suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kundun.api import Caller, Extractor, Facts, KundunError, Language, Symbol
from kundun.index.analysing import workers
from kundun.index.writing import reindexing
from kundun.store.lock import exclusive
from kundun.values import limits

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file types")


def test_a_scan_tells_new_changed_and_removed_apart(make_sandbox):
    sandbox = make_sandbox(
        {"same.txt": "1", "edited.txt": "1", "gone.txt": "1", "touched.txt": "1"}
    )
    assert sandbox.call("scan_project")["new"] == 4
    for name, text in {
        "edited.txt": "2",
        "touched.txt": "1",
        "added.txt": "1",
        ".env": "A=1",
    }.items():
        sandbox.write(name, text)
    (sandbox.root / "gone.txt").unlink()
    reply = sandbox.call("scan_project", details=True)
    assert [reply[f"{kind}Files"] for kind in ("new", "changed", "removed", "skipped")] == [
        ["added.txt"],
        ["edited.txt"],
        ["gone.txt"],
        [{"path": ".env", "reason": "sensitive_file"}],
    ]
    assert (reply["scanId"], reply["filesScanned"], reply["filesIndexed"]) == (2, 5, 2)
    assert sandbox.call("recent_changes")["removedFiles"][0]["relativePath"] == "gone.txt"
    assert sandbox.call("scan_project", force=True)["changed"] == 4


def test_an_edit_that_keeps_size_and_mtime_is_seen(make_sandbox, indexed):
    sandbox = make_sandbox({"a.txt": "one"})
    time.sleep(0.1)  # or it counts as written while it was indexed, and is read again anyway
    indexed(sandbox)
    before = (sandbox.root / "a.txt").stat()
    os.utime(sandbox.write("a.txt", "two"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert indexed(sandbox) == {"a.txt": "two"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_source_is_read_as_people_save_it(make_sandbox, indexed, encoding, line_end):
    text = "# comissão\n\ndef fee(): ...\n"
    sandbox = make_sandbox({"a.py": text.replace("\n", line_end).encode(encoding)})
    assert indexed(sandbox) == {"a.py": text}


@posix_only
def test_odd_files_are_skipped_with_a_reason(make_sandbox, tmp_path):
    sandbox = make_sandbox(
        {"a.png": b"\x89\0", "big.txt": "x" * 600_000, "env/pyvenv.cfg": "", "-[ok]*.txt": "x"}
    )
    (tmp_path / "outside.txt").write_text("private")
    (sandbox.root / "link").symlink_to(tmp_path)
    os.mkfifo(sandbox.root / "pipe.php")
    sandbox.write(os.fsdecode(b"caf\xe9.txt"), "x")
    reply = sandbox.call("scan_project", details=True)
    assert reply["newFiles"] == ["-[ok]*.txt"]
    assert [file["reason"] for file in reply["skippedFiles"]] == [
        *("binary_file", "too_large", "undecodable_name"),
        *("virtual_environment", "symlink", "special_file"),
    ]


def test_config_changes_take_effect_without_an_edit(make_sandbox, indexed):
    sandbox = make_sandbox({"a.png": b"\0pixels", "b.py": "def f(): ...\n" + "#" * 2000})
    assert (sandbox.call("scan_project")["new"], sandbox.call("index_status")["symbols"]) == (1, 1)
    sandbox.configure(languages={"python": False}, scanBinaryFiles=True)
    assert indexed(sandbox)["a.png"] == ""
    assert sandbox.call("index_status")["symbols"] == 0
    sandbox.configure(maxFileSizeKb=1)
    assert indexed(sandbox) == {}


@pytest.mark.parametrize("typed", ["caf\u00e9", "cafe\u0301"])
@pytest.mark.parametrize("on_disk", ["caf\u00e9", "cafe\u0301"])
def test_the_config_finds_a_folder_however_its_accent_is_encoded(
    make_sandbox, indexed, typed, on_disk
):
    sandbox = make_sandbox({f"{on_disk}/a.txt": "x", "b.txt": "x"})
    sandbox.configure(exclude=[typed])
    assert list(indexed(sandbox)) == ["b.txt"]


def test_an_empty_scan_says_why(make_sandbox):
    sandbox = make_sandbox({"lib/a.txt": "x"})
    sandbox.configure(include=["src"])
    assert "`include` allows only src" in sandbox.call("scan_project")["notes"][0]


def test_a_language_without_a_pack_names_its_extra(make_sandbox, plugin):
    stand_in = plugin(languages=[Language(name="toy", patterns=("*.toy",), extra="toys")])
    sandbox = make_sandbox({"a.toy": "x"}, plugins={"stand_in": stand_in})
    assert "kundun-agent[toys]" in sandbox.call("scan_project")["notes"][0]


def test_importance_goes_by_whole_words(make_sandbox):
    names = [
        "app/AuthController.php",
        "app/author.php",
        "app/logger.go",
        "public/app.js",
        "yarn.lock",
    ]
    sandbox = make_sandbox(dict.fromkeys(names, "x"))
    with sandbox.project.scope():
        controller, author, logger, asset, lock = (
            sandbox.project.index.file(n).importance for n in names
        )
    assert controller > author == logger > asset > lock


class ToyParser:
    def extract(self, path, text):
        if text == "crash":
            os._exit(1)
        if text == "hang":
            time.sleep(600)
        return Facts([Symbol(text, "function", 1, 1, 1)] * (1 // (text != "raise")))


def toy_pack(plugin, version=1):
    return plugin(
        languages=[Language(name="toy", patterns=("*.toy",))],
        extractors=[Extractor(language="toy", version=version, load=ToyParser)],
    )


def test_a_new_pack_or_version_indexes_its_files_again(make_sandbox, plugin):
    root = make_sandbox({"a.toy": "alpha", "b.txt": "x"}).root
    packs = [{}, {"toy": toy_pack(plugin)}, {"toy": toy_pack(plugin)}, {"toy": toy_pack(plugin, 2)}]
    scans = [make_sandbox(root=root, plugins=pack).call("scan_project") for pack in packs]
    assert [reply["filesIndexed"] for reply in scans] == [2, 1, 0, 1]


@posix_only
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_parser_that_fails_costs_only_that_files_symbols(
    make_sandbox, plugin, indexed, monkeypatch
):
    monkeypatch.setattr(reindexing, "WORKER_BYTES", 0)
    monkeypatch.setattr(limits, "SECONDS_PER_FILE", 2)
    monkeypatch.setattr("threading.active_count", lambda: 1)  # a spawned worker lacks this module
    files = {f"{word}.toy": word for word in ("alpha", "crash", "hang", "omega", "raise")}
    sandbox = make_sandbox(files, plugins={"toy": toy_pack(plugin)})
    errors = sandbox.call("scan_project")["errors"]
    assert sorted(error["path"] for error in errors) == ["crash.toy", "hang.toy", "raise.toy"]
    assert indexed(sandbox) == files
    assert sandbox.call("index_status")["symbols"] == 2


def test_spawned_workers_give_the_same_index(make_sandbox, whole_index, monkeypatch):
    files = {f"m{n}.py": f"def f{n}():\n    return g({n})\n" for n in range(60)}
    in_process = whole_index(make_sandbox(files))
    monkeypatch.setattr(reindexing, "WORKER_BYTES", 0)
    monkeypatch.setattr("threading.active_count", lambda: 2)
    assert whole_index(make_sandbox(files)) == in_process


def test_workers_index_source_before_the_rest(make_sandbox, monkeypatch):
    sandbox = make_sandbox(dict.fromkeys(("docs/a.txt", "shop/b.txt", "tests/c.txt", "z.txt"), "x"))
    monkeypatch.setattr(reindexing, "WORKER_BYTES", 0)
    monkeypatch.setattr(workers, "MAX_WORKERS", 1)
    with sandbox.project.scope():
        order = [path for _, path in sorted(sandbox.project.index.paths().items())]
    assert [path for path in order if path.endswith(".txt")] == [
        *("shop/b.txt", "z.txt", "docs/a.txt", "tests/c.txt")
    ]


def test_a_call_does_not_wait_for_ever_for_a_first_index(make_sandbox):
    sandbox = make_sandbox({"a.txt": "x"})
    sandbox.call("index_status")
    ask = partial(sandbox.project.dispatch, "recent_changes", {})
    with exclusive(sandbox.project.data_path("cache", "index.lock"), lambda: False):
        assert ask(Caller(wait_limit=0.1)).reply["indexing"] == {"done": 0, "total": 0}
    reply = ask(Caller(wait_limit=60)).reply
    assert reply["changedFiles"] and "indexing" not in reply


def test_a_paused_index_says_that_it_may_be_stale(make_sandbox):
    sandbox = make_sandbox()
    sandbox.call("pause_indexing")
    sandbox.write("a.txt", "x")
    reply = sandbox.call("recent_changes")
    assert reply["changedFiles"] == [] and "may be stale" in reply["notes"][0]
    sandbox.call("resume_indexing")
    assert sandbox.call("recent_changes")["changedFiles"]


def test_a_new_worktree_starts_from_the_main_index(make_sandbox, whole_index):
    main, linked = make_sandbox({"a.py": "x = 1\n", "b.py": "y = 1\n"}, git=True), make_sandbox()
    main.commit("first")
    main.write("b.py", "y = 2\n")
    main.write("only_here.py", "z = 1\n")
    main.call("scan_project")
    main.git("worktree", "add", "-q", str(linked.root))
    assert linked.call("scan_project")["filesIndexed"] == 1
    assert whole_index(linked) == whole_index(make_sandbox({"a.py": "x = 1\n", "b.py": "y = 1\n"}))


places = st.sampled_from(
    ["a.py", "d", "d/a.py", "d/e", "d/e/b.go", "f/a.py", "f/.env", "f/pyvenv.cfg"]
)
contents = st.sampled_from(
    ["", "def f():\n    g()\n", "class C: ...\n", "package p\nfunc F() {}\n", "\0"]
)
edits = st.one_of(
    st.tuples(st.just("write"), places, contents),
    st.tuples(
        st.just("write"),
        st.sampled_from([".gitignore", "d/.gitignore"]),
        st.sampled_from(["", "a.py", "e/", "d"]),
    ),
    st.tuples(st.sampled_from(["move", "remove", "track"]), places, places),
    st.just(("ask", "", "")),
)


def apply(sandbox, action, place, other):
    path = sandbox.root / place
    with suppress(OSError):
        if action == "write":
            sandbox.write(place, other)
        elif action == "move":
            os.renames(path, sandbox.root / other)
        elif action == "remove":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        elif action == "track":
            sandbox.git("add", "-f", place, check=False)
        else:
            sandbox.call("recent_changes")


@pytest.mark.parametrize("watcher", [None, "inotify", "portable"], indirect=True)
@settings(max_examples=17)
@given(steps=st.lists(edits, min_size=4, max_size=14))
def test_after_any_edits_the_index_equals_a_fresh_one(make_sandbox, whole_index, watcher, steps):
    sandbox = make_sandbox(
        {"a.py": "x = 1\n", "d/a.py": "y = 1\n", "d/e/b.go": "package b\n"}, git=True
    )
    with sandbox.project.serving("test") if watcher else nullcontext():
        whole_index(sandbox)
        for step in steps:
            apply(sandbox, *step)
        incremental = whole_index(sandbox)
    sandbox.close()
    shutil.rmtree(sandbox.root / ".kundun")
    fresh = make_sandbox(root=sandbox.root)
    assert incremental == whole_index(fresh)
    fresh.close()


def test_an_include_entry_that_matches_nothing_is_named(make_sandbox):
    sandbox = make_sandbox({"src/app/a.py": "x", "docs/a.md": "x"})
    sandbox.configure(include=["./src/", "docs/*.md", "s*", "scr", "*.rst"])
    (note,) = sandbox.call("scan_project")["notes"]
    assert "matches `scr`, `*.rst`." in note
    assert sandbox.call("get_health")["components"]["config"] == {
        "status": "warning",
        "detail": note,
    }


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("in_workers", [False, pytest.param(True, marks=posix_only)])
def test_a_broken_library_is_named_and_blames_no_file(
    make_sandbox, indexed, monkeypatch, in_workers
):
    sandbox = make_sandbox({"a.py": "x = 1\n"})
    with monkeypatch.context() as patch:
        patch.setattr(reindexing, "WORKER_BYTES", 0 if in_workers else 10**9)
        patch.setattr("threading.active_count", lambda: 1)
        patch.setitem(sys.modules, "bs4", None)
        with pytest.raises(KundunError, match=r"library fails to load.*bs4"):
            sandbox.call("scan_project")
    assert indexed(sandbox) == {"a.py": "x = 1\n"}


def test_files_get_their_symbols_once_their_parser_loads_again(make_sandbox, plugin):
    def load():
        import toy_grammar  # noqa: F401

        return ToyParser()

    toy = plugin(
        languages=[Language(name="toy", patterns=("*.toy",))],
        extractors=[Extractor(language="toy", version=1, load=load)],
    )
    sandbox = make_sandbox({"a.toy": "alpha"}, plugins={"toy": toy})
    assert "toy_grammar" in sandbox.call("scan_project")["errors"][0]["message"]
    assert sandbox.call("scan_project")["filesIndexed"] == 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "toy_grammar", sys)
        assert sandbox.call("find_symbol", name="alpha")["count"] == 1
