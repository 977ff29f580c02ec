"""A local hides a definition of its name, and only within its scope.

The lines that end in `HERE` are those that refer to the definition `k`.
"""

from textwrap import dedent

import pytest

SOURCES = {
    "a.ts": """
        let k
        function lazy() {
          k = new Map() // HERE
          return k // HERE
        }
        function own() { let k; k = new Map(); return k }
    """,
    "a.go": """
        package a
        var k = 1
        func f(x int) int {
          { k := 1; _ = k }
          switch k := x; k {}
          switch x { default: k := 1; _ = k }
          return k // HERE
        }
    """,
    "A.java": """
        class A { int k;
          int f(int x) {
            switch (x) { case 1: int k = 1; use(k); }
            return k; // HERE
          }
        }
    """,
    "A.cs": """
        class A { int k;
          int F(int[] all, object one) {
            Use(from a in all join k in all on a equals k select k);
            Use(from a in all group a by a into k select k);
            using (var k = Open()) Use(k);
            Use(one switch { int k => k });
            return k; // HERE
          }
        }
    """,
    "a.cpp": """
        int k;
        int f() {
          run([k = 1] { return k; });
          if (int k = 1; k) use(k);
          return k; // HERE
        }
    """,
    "a.rs": """
        fn k() {}
        fn f(one: u8) {
          match one { k @ 1..=2 => run(k) }
          k() // HERE
        }
    """,
    "a.swift": """
        func k() {}
        func f(one: Job) {
          run { [k = one] in k() }
          do { let k = 1 }
          k() // HERE
        }
    """,
    "a.rb": """
        def k; end
        def keyed(one) = (one in {x: k}) && k
        def found(one) = (one in [*, k, *]) && k
        def whole(one) = (one in k) && k
        def f = k # HERE
    """,
}


@pytest.mark.parametrize("path", SOURCES)
def test_a_local_hides_a_definition_only_in_its_scope(project, path):
    reply = project({path: SOURCES[path]}).call("find_references", target=f"{path}::k")
    lines = enumerate(dedent(SOURCES[path]).lstrip("\n").split("\n"), 1)
    expected = [number for number, text in lines if text.endswith("HERE")]
    assert [row["line"] for row in reply["results"]] == expected


def test_a_modules_variable_has_the_type_that_a_function_gives_it(project, callers):
    source = """
        class Oak { fell() {} }
        class Elm { fell() {} }
        let tree
        function plant() { tree = new Oak() }
        function cut() { tree.fell() }
    """
    assert callers(project({"a.js": source}), "Oak.fell") == {"cut": "exact"}
