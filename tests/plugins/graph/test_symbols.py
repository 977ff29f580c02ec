import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kundun.api import KundunError

FILES = {
    "shop/cart.py": """
        class Cart:
            # Sums the lines.
            @cached
            def total(self, tax: int) -> int:
                return 1
        def total_of(cart): ...
    """,
    "tests/test_cart.py": "def total(): ...",
}


def places(reply):
    return [f"{row['relativePath']}:{row['startLine']}" for row in reply["results"]]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"name": "TOTAL"}, ["shop/cart.py:4", "tests/test_cart.py:1"]),
        ({"name": "Cart.total"}, ["shop/cart.py:4"]),
        ({"name": "cart.total_of"}, ["shop/cart.py:6"]),
        ({"name": "total", "path": "./tests/"}, ["tests/test_cart.py:1"]),
        ({"name": "total", "kind": "method", "language": "Python"}, ["shop/cart.py:4"]),
        ({"name": "total_", "prefix": True}, ["shop/cart.py:6"]),
    ],
)
def test_names_and_filters_select_definitions(project, arguments, expected):
    assert places(project(FILES).call("find_symbol", **arguments)) == expected


def test_no_match_offers_a_near_name_or_blames_the_filters(project):
    sandbox = project(FILES)
    assert "`Cart`" in sandbox.call("find_symbol", name="Cartt")["notes"][0]
    assert "filters" in sandbox.call("find_symbol", name="Cart", kind="enum")["notes"][0]


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(name=st.text("ab.:/\\%_$#()`é ", max_size=8))
def test_any_name_gets_an_answer_or_an_explanation(sandbox, name):
    try:
        reply = sandbox.call("find_symbol", name=name)
    except KundunError as error:
        reply = {"results": [], "notes": [error.cause]}
    assert reply["results"] == []
    assert reply["notes"]


def test_reading_gives_the_comment_and_decorators_too(project):
    reply = project(FILES).call("read_symbol", target="Cart.total")
    assert (reply["sourceStartLine"], reply["startLine"], reply["endLine"]) == (2, 4, 5)
    assert reply["source"].startswith("    # Sums the lines.\n    @cached\n")
    assert reply["relatedMemories"] == []


def test_reading_shows_the_memories_about_the_code(project):
    sandbox = project(FILES)
    sandbox.call(
        "add_memory", type="risk", title="Rounding", content="Cents.", about=["Cart.total"]
    )
    reply = sandbox.call("read_symbol", target="shop/cart.py:5")
    assert [memory["title"] for memory in reply["relatedMemories"]] == ["Rounding"]


def test_an_ambiguous_target_lists_its_candidates(project):
    with pytest.raises(KundunError, match=r"tests/test_cart\.py::total"):
        project(FILES).call("read_symbol", target="total")


def test_a_long_definition_is_paged_by_whole_lines(project):
    source = "def long():\n" + "\n".join(f'    step("{n}", "{"x" * 40}")' for n in range(1000))
    sandbox = project({"a.py": source})
    pages, offset = [], 0
    while offset is not None:
        reply = sandbox.tool("read_symbol", target="long", offset=offset)
        pages.append(reply["source"])
        offset = reply.get("nextOffset")
    assert len(pages) > 1
    assert "\n".join(pages) == source


def test_a_range_brings_only_its_own_findings(make_sandbox):
    project = make_sandbox({"app.js": "fetch(first);\nlet a = 1;\nfetch(second);\n"})
    found = project.call("read_symbol", target="app.js:2-3")["diagnostics"]
    assert [finding["line"] for finding in found] == [3]
