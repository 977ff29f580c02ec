"""Filters, pages, snippets and notes."""

import re

import pytest

from kundun.api import Find

BIRDS = dict.fromkeys(["src/a.py", "src/deep/b.go", "src2/c.py", "docs/d.md"], "heron\n")


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"path": "src"}, {"src/a.py", "src/deep/b.go"}),
        ({"path": "./src/"}, {"src/a.py", "src/deep/b.go"}),
        ({"path": "src\\a.py"}, {"src/a.py"}),
        ({"path": "."}, set(BIRDS)),
        ({"path": "deep"}, {"src/deep/b.go"}),
        ({"path": "**/*.py"}, {"src/a.py", "src2/c.py"}),
        ({"language": "Python", "path": "src"}, {"src/a.py"}),
        ({"language": "md"}, {"docs/d.md"}),
    ],
)
def test_filters_narrow_a_search(paths, filters, expected, exact):
    assert set(paths("heron", BIRDS, exact=exact, **filters)) == expected


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"query": "  "}, "The query is empty"),
        ({"query": "egret"}, "No word of the query"),
        ({"query": "HERON", "exact": True}, "Letter case counts"),
        ({"query": "heron", "language": "pythn"}, "Did you mean `python`?"),
        ({"query": "heron", "path": "lib"}, "No indexed file is in `lib`"),
        ({"query": "heron", "path": "docs", "language": "go"}, "No go file is in `docs`"),
        ({"query": "heron", "offset": 9}, "past offset 9"),
    ],
)
def test_an_empty_result_says_why(make_sandbox, arguments, reason):
    reply = make_sandbox(BIRDS).call("search_code", **arguments)

    assert reply["results"] == []
    assert reason in reply["notes"][0]


@pytest.mark.parametrize("exact", [False, True])
def test_pages_join_up_to_the_whole_list(search, sandbox, exact):
    files = {f"{'tests/' * (n % 3 == 0)}f{n}.py": "heron " * (1 + n % 7) for n in range(70)}
    whole = search("heron", files, limit=1000, exact=exact)
    joined, offset = [], 0
    while offset is not None:
        reply = sandbox.call("search_code", query="heron", limit=9, offset=offset, exact=exact)
        joined += reply["results"]
        offset = reply.get("nextOffset")

    assert len(whole) == 70
    assert joined == whole


@pytest.mark.parametrize(
    ("query", "mode"), [("herons", {}), ("heron", {"exact": True}), ("her.n", {"regex": True})]
)
def test_a_huge_line_is_cut_to_the_match(search, query, mode):
    (result,) = search(
        query, {"a.txt": "filler " * 20_000 + "héron heron " + "end " * 9_000}, **mode
    )

    assert "heron" in result["snippet"]
    assert len(result["snippet"]) < 200


def test_a_snippet_covers_the_question_rather_than_repeat_one_word(search):
    (result,) = search("heron egret", {"a.txt": "heron\n" * 9 + "other\negret\n"})

    assert result["snippet"] == "1: heron\n2: heron\n11: egret"


def test_find_gets_code_and_docs_apart(make_sandbox):
    found = make_sandbox(BIRDS).ask(Find("heron", 2))

    assert len(found["code"]) == 2
    assert [item["relativePath"] for item in found["docs"]] == ["docs/d.md"]


def test_the_command_prints_places_lines_and_signals(make_sandbox):
    sandbox = make_sandbox({"a.py": "def wade():\n    return heron\n"})

    printed = sandbox.run("search", "-", "--explain", stdin="heron").stdout.splitlines()

    assert printed[:3] == ["a.py", "1-2 wade", "  2: return heron"]
    assert re.fullmatch(r"  score [\d.]+ = \(text [\d.]+ \+ .*\) \* roleFactor 1.0", printed[3])
