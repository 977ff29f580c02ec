"""A formatter changes no canonical token, and a change of meaning always does."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

FORMATTED = [
    ("py", "x = 'it\\'s' 'a' u'b'", 'x = (\n  "it\'sab"\n)'),
    ("py", "x = 'a{' f'{b}'", 'x = f"a{{{b}"'),
    ("py", "a, b = 1., 0XFF; c = ('d',)", '(a, b) = (1.0, 0xff)\nc = ("d",)'),
    ("py", "with a as b, c as d: pass", "with (\n  a as b,\n  c as d,\n):\n  pass"),
    ("py", "class A(): from b import (c,)", "class A:\n  from b import c"),
    ("js", "f((x) => { return new A; }, {'k': 1.50});", "f(x => { return new A() }, {k: 1.5,})"),
    ("js", "x = a && b || c && (d && e)", "x = (a && b) || (c && d && e);"),
    ("tsx", "x = <p>a b <i/></p>", "x = (\n<p>\n a\n b{' '}\n<i/></p>)"),
    ("ts", "type A = 1 | 2; type B = {a: 1, b: 2}", "type A =\n | 1\n | 2\ntype B = {a: 1; b: 2;}"),
    ("php", "<?php IF ($a) f('b', TRUE);", '<?php if ($a) { f("b", true,); }'),
    (
        "go",
        "package a\nfunc f() { a(); if (b) { c() } }",
        "package a\nfunc f() {\na()\nif b {\nc()\n}\n}",
    ),
    (
        "rs",
        "fn f() { match a { B => c(), } g(|x| x); }",
        "fn f() { match a { B => { c() } } g(|x| { x }); }",
    ),
    ("c", 'int f() { if (a) return ("b" "c"); }', 'int f() { if (a) { return "bc"; } }'),
    ("java", "class A { int b = c & d | e; }", "class A { int b = (c & d) | e; }"),
    ("cs", "class A { void F() { if (a) B(); } }", "class A { void F() { if (a) { B(); } } }"),
    ("rb", "x = ('a'); y = [1,]", 'x = "a"\ny = [1]'),
    ("json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}'),
]
DIFFERENT = [
    ("py", "x = (a,)", "x = (a)"),
    ("py", "f((a, b))", "f(a, b)"),
    ("py", "x = {'a': 1}", "x = {a: 1}"),
    ("py", "x = 1", "x = 1.0"),
    ("py", "x = b'a'", "x = 'a'"),
    ("py", "x = r'\\n'", "x = '\\n'"),
    ("py", "x = '{a}'", "x = f'{a}'"),
    ("py", "x = 'a b'", "x = 'a  b'"),
    ("py", "x = ['a', 'b']", "x = ['a' 'b']"),
    ("py", "if a:\n  b\n  c", "if a:\n  b\nc"),
    ("js", "(await a).b", "await a.b"),
    ("js", "if (a) { b; c }", "if (a) b; c"),
    ("js", "if (a) { if (b) c } else d", "if (a) if (b) c; else d"),
    ("js", "x = `a b`", "x = `ab`"),
    ("php", "<?php f('$a');", '<?php f("$a");'),
    ("rb", "x = '#{a}'", 'x = "#{a}"'),
    ("rs", "fn f() { a() }", "fn f() { a(); }"),
    ("c", "int f() { (*p)++; }", "int f() { *p++; }"),
    ("c", "int f() { if (a); b(); }", "int f() { if (a) b(); }"),
]


@pytest.fixture
def tokens(sandbox):
    return lambda kind, text: sandbox.project.languages.canonical_tokens(f"a.{kind}", f"{text}\n")


def test_formatting_changes_no_token(tokens):
    for kind, before, after in FORMATTED:
        assert tokens(kind, before) == tokens(kind, after)


def test_meaning_changes_some_token(tokens):
    for kind, before, after in DIFFERENT:
        assert tokens(kind, before) != tokens(kind, after)


@given(st.lists(st.sampled_from(["+", "-", "*", "**", "|"]), min_size=3, max_size=3), st.data())
def test_parentheses_count_exactly_where_they_change_the_tree(tokens, operators, data):
    shapes = st.sampled_from(
        [
            "a{}b{}c{}d",
            "(a{}b){}c{}d",
            "a{}(b{}c){}d",
            "a{}b{}(c{}d)",
            "(a{}(b{}c)){}d",
            "(a{}b{}c{}d)",
        ]
    )
    first, second = (data.draw(shapes).format(*operators) for _ in range(2))
    same_tree = ast.dump(ast.parse(first)) == ast.dump(ast.parse(second))
    assert (tokens("py", first) == tokens("py", second)) == same_tree
