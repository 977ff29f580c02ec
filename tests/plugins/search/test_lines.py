"""`--exact` and `--regex`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import InvalidArgument
from kundun_search import text

FILES = {
    "tests/test_a.py": "x.pop(0)\n",
    "z.py": "def drain(x):\n    x.pop(0); x.pop(0)\n    x.pop(0)\n    X.POP(0)\n    x.pop(0)\n",
}


def places(results):
    return [(item["relativePath"], item["startLine"]) for item in results]


def test_exact_lists_every_line_with_source_first(search):
    results = search("x.pop(0)", FILES, exact=True)

    assert places(results) == [("z.py", 2), ("z.py", 3), ("z.py", 5), ("tests/test_a.py", 1)]
    assert results[0]["symbol"] == "drain"


@given(data=st.data())
def test_exact_finds_any_piece_of_a_file(sandbox, search, data):
    content = "getUser(the_id, 'é库存')\n  -> a.b_c  of HTTPServer2\n"
    start = data.draw(st.integers(0, len(content) - 1))
    piece = content[start : data.draw(st.integers(start + 1, len(content)))]
    files = {} if (sandbox.root / "a.txt").exists() else {"a.txt": content}

    assert ("a.txt", content.count("\n", 0, start) + 1) in places(search(piece, files, exact=True))


@pytest.mark.parametrize(
    ("pattern", "lines"),
    [
        (r"^\s+X", [4]),
        (r"(?i)X\.pop\(\d\)$", [2, 3, 4, 5]),
        (r":\n\s+x", [1]),
        ("$", [1, 2, 3, 4, 5]),
    ],
)
def test_a_pattern_matches_by_line(search, pattern, lines):
    assert places(search(pattern, FILES, regex=True, path="z.py")) == [("z.py", n) for n in lines]


@pytest.mark.parametrize(
    "pattern",
    ["(", "a{999999999}", "((a{999}){999}){999}", "(" * 500, "0" * 8000, f"({'a|b' * 99}){{9000}}"],
)
def test_a_bad_pattern_is_refused_with_its_cause(search, pattern):
    with pytest.raises(InvalidArgument, match="The pattern"):
        search(pattern, FILES, regex=True)


def test_a_runaway_pattern_is_stopped(sandbox, monkeypatch):
    monkeypatch.setattr(text, "SECONDS", 0.2)
    sandbox.write("a.txt", "aa\n")
    sandbox.write("b.txt", "a" * 200 + "!\n")

    reply = sandbox.call("search_code", query="^(a|aa)+$", regex=True)

    assert places(reply["results"]) == [("a.txt", 1)]
    assert "stopped at b.txt" in reply["notes"][0]


def test_exact_and_regex_exclude_each_other(search):
    with pytest.raises(InvalidArgument, match="Choose one"):
        search("a", exact=True, regex=True)


def test_a_long_line_with_context_comes_whole(search):
    line = f"    limit = {' + '.join(['one_more'] * 30)}"
    (hit,) = search("limit", {"a.py": f"{line}\n"}, exact=True, context=1)
    assert hit["snippet"] == f"1: {line}"


def test_context_lines_keep_their_indentation_and_come_once(search):
    files = {"a.py": "def f():\n    x = 1\n    y = 2\n    x = 3\n\nz = 4\n"}
    assert [hit["snippet"] for hit in search("x =", files, exact=True, context=1)] == [
        "1- def f():\n2:     x = 1\n3-     y = 2",
        "4:     x = 3\n5-",
    ]


def test_an_empty_query_lists_the_files_of_a_glob_with_braces(make_sandbox):
    project = make_sandbox(dict.fromkeys(("db/2.sql", "db/1.py", "db/3.md", "app/4.py"), "x\n"))
    found = project.call("search_code", query="", path="db/*.{py,sql}", files=True)["results"]
    assert found == [{"relativePath": "db/1.py"}, {"relativePath": "db/2.sql"}]


def test_a_page_of_text_holds_more_lines_than_one_of_json(sandbox):
    sandbox.write("a.txt", "x\n" * 60)
    assert sandbox.call("search_code", query="x", exact=True)["nextOffset"] == 10
    assert "offset 50" in sandbox.run("search", "x", "--exact").stdout


@pytest.mark.parametrize(
    ("glob", "meant"), [("lib/**", "lib/a.py"), ("unit/*.py", "spec/unit/c.py")]
)
def test_a_glob_starts_at_the_root_if_it_can(paths, glob, meant):
    files = dict.fromkeys(("lib/a.py", "spec/lib/b.py", "spec/unit/c.py"), "x\n")
    assert paths("x", files, exact=True, path=glob) == [meant]


def test_braces_expand_in_full_or_are_refused(paths):
    digits = "{0,1,2,3,4,5,6,7,8,9}"
    assert paths("x", {"199.py": "x\n"}, exact=True, path=f"{{0,1}}{digits}{digits}.py") == [
        "199.py"
    ]
    with pytest.raises(InvalidArgument, match="more than 200 patterns"):
        paths("x", exact=True, path=f"{digits * 3}.py")
