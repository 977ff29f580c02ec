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
