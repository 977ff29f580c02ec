"""A modifier counts wherever it stands among the others, and only as a whole word."""

import pytest

LIBRARY = {"composer.json": '{"name": "a/b"}'}


@pytest.mark.parametrize(
    ("path", "text", "unused"),
    [
        ("A.java", "public class A {\n static public void pay() {}\n}", []),
        ("A.java", "public class A {\n publicKey pay() {}\n}", ["A.pay"]),
        ("A.cs", "public class A {\n static public void Pay() {}\n}", []),
        ("A.cs", "public class A {\n private protected void Pay() {}\n}", ["A.Pay"]),
        ("a.swift", "final public class Till {}", []),
        ("a.swift", "public class A {\n static private func pay() {}\n}", ["A.pay"]),
        ("a.kt", "inline private fun pay() {}", ["pay"]),
        ("a.php", "<?php\nclass A {\n final private function pay() {}\n}", ["A.pay"]),
        ("a.cpp", "inline static int pay() { return 1; }", ["pay"]),
        ("a.cpp", "static_string pay() { return {}; }", []),
    ],
)
def test_unused_leaves_out_only_what_is_public(make_sandbox, path, text, unused):
    reply = make_sandbox({path: text, **LIBRARY}).call("find_unused")
    assert [row["symbol"] for row in reply["results"]] == unused


@pytest.mark.parametrize(
    ("ending", "definition", "call", "is_seen"),
    [
        ("cpp", "inline static int pay() { return 1; }", "void use() { pay(); }", False),
        ("cpp", "static_string pay() { return {}; }", "void use() { pay(); }", True),
        ("kt", "inline private fun pay() {}", "fun use() { pay() }", False),
        ("swift", "final private class pay {}", "func use() { pay() }", False),
    ],
)
def test_another_file_cannot_call_what_is_private(
    make_sandbox, callers, ending, definition, call, is_seen
):
    sandbox = make_sandbox({f"a.{ending}": definition, f"b.{ending}": call})
    assert callers(sandbox, "pay") == ({"use": "exact"} if is_seen else {})
