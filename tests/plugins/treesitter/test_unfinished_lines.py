"""In languages with braces, the line being typed costs no other definition."""

import textwrap

import pytest

UNFINISHED = (
    "void broken( {",
    "void broken(int a,",
    "void broken() {",
    "void broken() {\n    if (ready) {\n}",
    "void broken() {\n    send(a,",
    'void broken() {\n    note = "abc\n}',
    "void bro",
    "int total =",
)


def in_class(members):
    return "class Holder {\n" + textwrap.indent(members, "    ") + "}\n"


def in_rust(items):
    return items.replace("void ", "fn ").replace("int a", "a: u8").replace("int ", "static ")


@pytest.mark.parametrize(
    ("ending", "spell"),
    [("c", str), ("cpp", str), ("cs", in_class), ("java", in_class), ("rs", in_rust)],
)
def test_the_next_definition_keeps_its_place_and_its_calls(make_sandbox, ending, spell):
    texts = (
        f"void before() {{\n}}\n{line}\nvoid after() {{\n    before();\n}}\n" for line in UNFINISHED
    )
    sandbox = make_sandbox({f"f{n}.{ending}": spell(text) for n, text in enumerate(texts)})
    calls = sandbox.call("find_references", target="before", kind="call")["results"]
    assert [row["symbol"].removeprefix("Holder.") for row in calls] == ["after"] * len(UNFINISHED)
