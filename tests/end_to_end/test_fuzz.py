"""Generated input for all that Kundun parses. `KUNDUN_FUZZ=50` runs 50 times more, unseeded."""

import io
import json
import os

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kundun.api import (
    Document,
    Extractor,
    Host,
    KundunError,
    Rule,
    fit,
    limits,
    parameters_of,
    to_json,
)
from kundun.cli.program import run
from kundun.testing import Sandbox

EFFORT = int(os.environ.get("KUNDUN_FUZZ", "1"))
HOST = Host()
FILES = {
    "shop/cart.py": "class Cart:\n    def total(self):\n        return tax(1)\n\ndef tax(n): ...\n",
    "web/cart.ts": "export class Cart { total() { return eval('1') } }\nnew Cart().total()\n",
    "README.md": "# Shop\n\nThe cart adds tax.\n",
    "empty.go": "",
}
PIECES = (
    *("Cart", "total", "tax", "shop", "cart.py", "shop/cart.py", "empty.go", "python", "1", "0"),
    *(".", "..", "/", "\\", "::", ":", "#L", "->", "$", "()", "`", " ", "\n", "\0", "\ud800"),
    *('"', "'", "*", "**", "(", ")", "[", "]", "{", "}", "|", "^", "%", "!", "-", ",", "?", "~"),
    *("AND", "NEAR", "SELECT ", "FROM tasks", "modifies:", "2030-01-01", "9999", "d", "9" * 30),
    *("é", "İ", "ß", "²", "注文", "\u2028", "x" * 300),
)
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join) | st.text(max_size=20)
NUMBERS = st.integers(-1, 4) | st.sampled_from([100, 10_000, 2**31, 2**63 - 1024, 2**63, 10**400])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=5,
)


def examples(count):
    return settings(max_examples=count * EFFORT, derandomize=EFFORT == 1)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("fuzz") / "shop", FILES, git=True)
    sandbox.commit("Start")
    sandbox.write("shop/new.py", "from shop.cart import tax\n\ntax(2)\n")
    for about in ("tax", "shop/cart.py::Cart.total"):
        sandbox.call("add_memory", type="risk", title=about, content="Rounds. " * 7000, about=about)
        sandbox.call("create_task", title=about, description="Tax the cart. " * 4000)
    yield sandbox
    sandbox.close()


def fitting(kind, parameter):
    if parameter.choices:
        return st.sampled_from(parameter.choices)
    if attrs.has(kind):
        return arguments_for(kind)
    longest = st.sampled_from(PIECES).map(
        lambda piece: (piece * 9000)[: parameter.options.max_length]
    )
    texts = st.one_of(TEXTS, TEXTS.map(str.strip), st.sampled_from(PIECES[:8]), longest)
    by_type = {bool: st.booleans(), int: NUMBERS, float: st.floats(0, 1), str: texts}
    return by_type.get(kind, ANY_JSON)


def arguments_for(cls):
    """Values of the declared types, which get past the conversion and into the operation."""
    required, optional = {}, {}
    for field in parameters_of(cls):
        values = fitting(field.item_type or field.type, field)
        if not field.options.local:
            group = required if field.required or field.options.positional else optional
            group[field.key] = st.lists(values, max_size=3) if field.item_type else values
    extras = st.lists(st.sampled_from(sorted(optional)), max_size=3) if optional else st.just([])
    return extras.flatmap(
        lambda keys: st.fixed_dictionaries(required | {key: optional[key] for key in keys})
    )


def check_reply(sandbox, name, arguments):
    try:
        reply = sandbox.tool(name, **arguments)
    except KundunError as error:
        if error.code == "internal_error":
            raise
        reply = error.reply()
    assert len(to_json(reply).encode().decode()) <= limits.REPLY_CHARACTERS
    assert not sandbox.project.plugins.failures


@pytest.mark.parametrize(
    "operation",
    [operation for operation in HOST.operations() if not operation.local],
    ids=lambda operation: operation.name,
)
def test_every_operation_answers_or_explains(shop, operation):
    keys = st.sampled_from(
        [field.key for field in parameters_of(operation.parameters)] or ["limit"]
    )

    @examples(10 if parameters_of(operation.parameters) else 1)
    @given(arguments_for(operation.parameters))
    def with_fitting_values(arguments):
        check_reply(shop, operation.name, arguments)

    @examples(2)
    @given(st.dictionaries(keys | TEXTS, ANY_JSON, max_size=2))
    def with_any_values(arguments):
        check_reply(shop, operation.name, arguments)

    with_fitting_values()
    with_any_values()
    shop.call("resume_indexing")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("context_for", {"task": "empty"}),
        ("search_memory", {"query": "tax", "offset": 2**63 - 1024}),
    ],
)
def test_rare_arguments_are_answered_or_explained(shop, name, arguments):
    check_reply(shop, name, arguments)


@examples(150)
@given(TEXTS)
def test_a_target_is_found_or_explained(shop, target):
    check_reply(shop, "read_symbol", {"target": target})


@examples(25)
@given(TEXTS, st.integers(1, 100), st.integers(400, 3000))
def test_a_reply_is_cut_to_size(text, repeats, limit):
    reply = {"text": text * repeats, "rest": [{"text": text, "more": [text] * 3}] * repeats}
    assert len(to_json(fit(reply, limit, paged="rest"))) <= limit


def test_cutting_ends_where_only_keys_are_left():
    assert fit({"k" * 200: "text"}, 100) == {"k" * 200: "text"}


HOOK_EVENTS = st.fixed_dictionaries(
    {
        "hook_event_name": st.sampled_from(["SessionStart", "PreToolUse", "postToolUse"]),
        "tool_name": st.just("Edit") | ANY_JSON,
        "tool_input": st.fixed_dictionaries({"file_path": TEXTS}) | ANY_JSON,
    },
    optional=dict.fromkeys(("session_id", "cwd", "source", "workspace_roots"), ANY_JSON),
)


@examples(30)
@given(HOOK_EVENTS.map(lambda event: json.dumps(event).encode()) | st.binary())
def test_a_hook_never_blocks_an_edit(shop, capsys, monkeypatch, event):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(event)))
    assert run(["hook"], Host(named_root=shop.root)) == 0
    assert isinstance(json.loads(capsys.readouterr().out or "{}"), dict)


SOURCES = {
    "a.c": """\
#include <a.h>
#if X
#define M(a) a
#endif
struct s { int n; };
/* d */
static int (*f(struct s *p))[2] { return g(p->n); }
""",
    "a.cpp": """\
namespace n {
template <class T> class API A : public B<T> {
  A();
  int operator+(T t) const { return t.f(); }
};
}
void n::A::g() { auto l = [&]{ h(); }; }
""",
    "a.cs": """\
using A.B;
namespace N;
#if X
/// <summary>d</summary>
[T] record R(int N);
#endif
partial class C : I { int P { get; } static void F(this C c) => new C().G(); }
""",
    "a.go": """\
package p

import f "fmt"

// d
type T[K any] struct{ B; n []*B }

func (t *T[K]) M() (int, error) { for _, b := range t.n { f.P(b.N()) } }
""",
    "a.java": """\
package p;
import static a.B.*;
/** d */
@T class C<K extends J> implements I {
  enum E { A }
  record R(K k) {}
  void f(R r) { var x = r.k(); x.g(C::new); }
}
""",
    "a.kt": """\
package p
import q.B as C
data class A<T>(val n: T) : B() { companion object { fun of() = A(1) } }
fun A<Int>.f(g: (Int) -> Unit = {}) = listOf(n).forEach { g(it) }
""",
    "a.swift": """\
protocol P { func f(at n: Int) -> [A] }
extension A: P { init(_ n: Int) { self.init() } }
func g() { if let a = A(1) { a.f(at: 2).forEach { $0.h() } } }
""",
    "a.sh": '. "$(dirname "$0")/b.sh"\nN=1\nf() { local a=$N; trap g EXIT; }\nf\n',
    "a.php": """\
<?php
namespace A\\B;
use C\\{D as E};
/** @var E[] */
class F extends E {
  use T;
  function __construct(private E $e) { $this->e?->g(static::H); }
}
""",
    "a.py": """\
from . import a as b

@d
class C(b.B):
    'd'
    n: 'list[C]' = []
    async def f(self, *c: C | None):
        with g() as h:
            self.x = h.i()
""",
    "a.rb": """\
require_relative 'a'
module M
  # d
  class C < B
    include N
    attr_reader :x
    def self.f(a) = new.g
    def g
      @x = C.new { |y| y.h }
    end
  end
end
""",
    "a.rs": """\
use crate::a::{b as c, *};
/// d
#[t]
pub struct S<T>(T);
mod m { pub fn f() {} }
impl<T: U> V for S<T> { fn g(&self) -> Option<Self> { p!(m::f()); self.0.h()? } }
""",
    "a.sql": """\
-- d
CREATE TABLE s."t" (id int REFERENCES u (id));
CREATE FUNCTION f() RETURNS int AS $$ BEGIN SELECT g(id) FROM [t] JOIN v; END $$ LANGUAGE plpgsql;
GO
CREATE VIEW v AS x;
""",
    "a.tsx": """\
import a, {b as c} from './d'
export * from 'e'
/** d */
@t export default class C<T> extends a.B { #n: T[] = []; f = () => <c.G x={`${this.h()}`} /> }
enum E { A }
""",
    "a.js": """\
const {a} = require('b')
function F() {}
F.prototype.g = function () { this.h() }
module.exports = { F, async *i() { await import('c') } }
""",
    "a.vue": """\
<template><B @click="f"/></template>
<script setup lang="ts">
import B from './B.vue'
function f() { g() }
</script>
""",
    "a.svelte": """\
<script>
  export let n
  function f() { g(n) }
</script>
<b on:click={f}/>
""",
    "a.astro": "---\nimport B from './B.astro'\nfunction f() { g() }\n---\n<B a={f()}/>\n",
    "A.razor": '@inject B B\n<a @onclick="F">@B.N</a>\n@code {\n  void F() { B.G(); }\n}\n',
    "a.ipynb": '{"cells": [{"cell_type": "code", "source": [\n"def f():\\n",\n"    g()"\n]}]}\n',
}
INSERTIONS = st.sampled_from([*"{}()[]<>\"'`\\#@$;:,.=*/\n\t é注\0\u2028", "/*", "$$", "end", ""])
EDITS = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 12), INSERTIONS, st.sampled_from([1, 1, 2, 300])),
    max_size=4,
)


def languages_of(sandbox, paths):
    return {sandbox.project.languages.detect(path, SOURCES[path]).name for path in paths}


def test_every_extractor_has_a_source_to_mutate(shop):
    installed = {
        extractor.language for extractor in HOST.plugins.collect("kundun_extractors", Extractor)
    }
    assert installed <= languages_of(shop, SOURCES)


@pytest.mark.parametrize("path", SOURCES)
@examples(25)
@given(edits=EDITS)
def test_extractors_and_rules_survive_mangled_source(shop, path, edits):
    text = SOURCES[path]
    for at, removed, inserted, times in edits:
        at %= len(text) + 1
        text = text[:at] + inserted * times + text[at + removed :]
    languages, last_line = shop.project.languages, len(text.removesuffix("\n").split("\n"))

    facts = languages.extract(path, text)

    for symbol in facts.symbols:
        assert 1 <= symbol.first_line <= symbol.start_line <= symbol.end_line <= last_line
        assert 0 <= symbol.start_byte <= symbol.end_byte <= len(text.encode())
        assert languages.fingerprint(path, text, symbol)
    assert all(1 <= fact.line <= last_line for fact in (*facts.references, *facts.imports))
    assert all(-1 <= reference.owner < len(facts.symbols) for reference in facts.references)
    (language,) = languages_of(shop, [path])
    for rule in HOST.plugins.collect("kundun_rules", Rule):
        places = rule.find(Document(path, language, text)) if language in rule.languages else ()
        assert all(1 <= place.line <= last_line for place in places)
