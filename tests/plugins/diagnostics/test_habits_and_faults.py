"""Folded `info` findings, the rules of a framework, and search by the name of a fault."""

import json

import pytest

from kundun.api import Find

IGNORE = "// @ts-ignore\nrun();\n"
PAGE = "export default function Page() { return useState(0); }"
FAULTS = {
    "a.js": "function f(req) {\n  db.query('SELECT a FROM t ORDER BY ' + req.query.a);\n"
    "  exec('sql ' + req.query.b);\n}",
    "b.php": "<?php echo $_GET['a'];",
}


def found(sandbox, **arguments):
    results = sandbox.call("run_diagnostics", **arguments)["results"]
    return [(row["relativePath"], row["line"], row.get("count")) for row in results]


def test_a_habit_of_a_file_is_one_finding_with_a_count(make_sandbox):
    sandbox = make_sandbox({"a.ts": IGNORE * 4, "b.ts": IGNORE, "c.js": "eval(a);\n" * 3})

    assert found(sandbox, severity="info") == [("a.ts", 1, 4), ("b.ts", 1, None)]
    assert len(found(sandbox, severity="warning")) == 3
    assert len(found(sandbox, code="ts/ts-ignore")) == 5


def test_a_habit_of_a_project_is_one_finding_and_each_file_keeps_its_own(make_sandbox):
    sandbox = make_sandbox({f"f{n:02}.ts": IGNORE for n in range(20)})

    reply = sandbox.call("run_diagnostics")

    (habit,) = reply["results"]
    assert (habit["count"], habit["files"], reply["bySeverity"]["info"]) == (20, 20, 1)
    assert "20 times in 20 files" in habit["message"]
    assert found(sandbox, path="f07.ts") == [("f07.ts", 1, None)]


def test_a_rule_of_a_framework_follows_the_manifests(make_sandbox):
    with_next, without = (json.dumps({"dependencies": {name: "1"}}) for name in ("next", "react"))
    pages = dict.fromkeys(("shop/app/page.tsx", "admin/app/page.tsx"), PAGE)
    sandbox = make_sandbox(pages | {"shop/package.json": with_next, "admin/package.json": without})
    assert found(sandbox) == [("shop/app/page.tsx", 1, None)]

    sandbox.write("admin/package.json", with_next)

    assert len(found(sandbox)) == 2


@pytest.mark.parametrize("parameter", ["query", "code"])
def test_the_usual_name_of_a_fault_finds_its_findings(make_sandbox, parameter):
    sandbox = make_sandbox(FAULTS)
    expected = {
        "SQL injection": ("a.js", 2, None),
        "sqli": ("a.js", 2, None),
        "shell injection": ("a.js", 3, None),
        "XSS": ("b.php", 1, None),
        "Cross-Site Scripting": ("b.php", 1, None),
    }

    for name, finding in expected.items():
        assert found(sandbox, **{parameter: name}) == [finding]


def test_a_question_and_the_list_of_rules_know_the_names_too(make_sandbox):
    sandbox = make_sandbox(FAULTS)
    sandbox.call("run_diagnostics")  # a question checks only as many files as a moment allows
    rules = sandbox.call("run_diagnostics", rules=True, query="xss", language="php")["rules"]
    findings = sandbox.ask(Find(query="is there any cross-site scripting here", limit=5))[
        "findings"
    ]

    assert [rule["code"] for rule in rules] == ["php/unescaped-output"]
    assert [finding["code"] for finding in findings] == ["php/unescaped-output"]
