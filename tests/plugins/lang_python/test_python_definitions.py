from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kundun_lang_python.grammar import GRAMMAR

SOURCE = dedent('''\
    LIMIT = 3
    first, second = 1, 2
    type Pair[T] = tuple[T, T]
    class Café(Base):  # a remark
        """Serves drinks.

        def ghost(): ...
        """
        seats: int = 4
        @property
        def is_open(self) -> bool: ...
        async def serve(
            self,
            drink: str,
        ) -> None:
            cups = 1
            def pour(): ...
''')


def fingerprint(sandbox, text):
    languages = sandbox.project.languages
    return languages.fingerprint("a.py", text, languages.extract("a.py", text).symbols[0])


def test_definitions_have_a_kind_a_parent_and_the_line_of_their_name():
    found = [
        (s.qualified_name, s.kind, s.start_line) for s in GRAMMAR.extract("a.py", SOURCE).symbols
    ]
    assert found == [
        ("LIMIT", "constant", 1),
        ("first", "variable", 2),
        ("second", "variable", 2),
        ("Pair", "type", 3),
        ("Café", "class", 4),
        ("Café.seats", "field", 9),
        ("Café.is_open", "property", 11),
        ("Café.serve", "method", 12),
        ("Café.serve.pour", "function", 17),
    ]


def test_signatures_are_one_line_without_comments_and_docs_are_plain():
    symbols = {symbol.name: symbol for symbol in GRAMMAR.extract("a.py", SOURCE).symbols}
    assert symbols["serve"].signature == "async def serve(self, drink: str) -> None"
    assert symbols["Café"].signature == "class Café(Base)"
    assert symbols["Café"].doc.startswith("Serves drinks.")


@pytest.mark.parametrize("line", ["x = call(1,", "x = [", "x = {'a': (", "x =", "if x", "x."])
def test_a_half_typed_line_keeps_the_rest_of_the_file(line):
    source = f"def before():\n    {line}\n\nclass After:\n    def method(self):\n        before()\n"
    facts = GRAMMAR.extract("a.py", source)
    assert {"before", "After", "After.method"} <= {
        symbol.qualified_name for symbol in facts.symbols
    }


def test_deep_nesting_keeps_its_neighbours():
    source = f"def before(): ...\ndeep = {'[(' * 1500}{')]' * 1500}\ndef after(): ...\n"
    facts = GRAMMAR.extract("a.py", source)
    assert [symbol.name for symbol in facts.symbols] == ["before", "deep", "after"]
    assert len(GRAMMAR.tokens("a.py", source, facts.symbols[1])) == 6002


def test_comments_doc_strings_and_formatting_are_no_change(sandbox):
    plain = "def f(a, b):\n    return g('x', a)\n"
    formatted = 'def f(\n    a,\n    b,\n):\n    """Doc."""\n    return g("x", a)  # why\n'
    assert fingerprint(sandbox, plain) == fingerprint(sandbox, formatted)


@pytest.mark.parametrize(
    "changed",
    [
        "def f(a):\n    if a:\n        g('x y')\n    h((1,))\n",
        "def f(a):\n    if a:\n        g('x  y')\n        h((1,))\n",
        "def f(a):\n    if a:\n        g('x y')\n        h((1))\n",
        "@cache\ndef f(a):\n    if a:\n        g('x y')\n        h((1,))\n",
    ],
)
def test_indentation_strings_tuples_and_decorators_are_changes(sandbox, changed):
    source = "def f(a):\n    if a:\n        g('x y')\n        h((1,))\n"
    assert fingerprint(sandbox, source) != fingerprint(sandbox, changed)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    start=st.integers(0, len(SOURCE)),
    cut=st.integers(0, 40),
    typed=st.text("([{}]):.@'\"\n é=", max_size=5),
)
def test_any_edit_gives_places_within_the_file(start, cut, typed):
    text = SOURCE[:start] + typed + SOURCE[start + cut :]
    facts = GRAMMAR.extract("a.py", text)
    for symbol in facts.symbols:
        assert (
            1 <= symbol.first_line <= symbol.start_line <= symbol.end_line <= text.count("\n") + 1
        )
    assert all(reference.owner < len(facts.symbols) for reference in facts.references)
