"""Findings over the life of a project."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kundun.api import Caller, Job, KundunError

EVAL = "function total(formula) {\n  return eval(formula);\n}\n"
INJECTION = "<?php\nunlink('files/' . $_GET['name']);\n"
MIXED = {"web/total.js": EVAL, "api/remove.php": INJECTION, "web/old.ts": "// @ts-ignore\nf();\n"}


def found(sandbox, **arguments):
    results = sandbox.call("run_diagnostics", **arguments)["results"]
    return [(row["relativePath"], row["line"], row["code"]) for row in results]


def test_findings_come_worst_first_with_their_line_and_mend(make_sandbox):
    reply = make_sandbox(MIXED).tool("run_diagnostics")

    assert reply["filesAnalyzed"] == 3
    assert reply["bySeverity"] == {"info": 1, "warning": 2, "error": 0, "critical": 1}
    assert [row["severity"] for row in reply["results"]] == [
        "critical",
        "warning",
        "warning",
        "info",
    ]
    (evaluated,) = (row for row in reply["results"] if row["code"] == "js/eval")
    assert (evaluated["line"], evaluated["column"], evaluated["symbol"]) == (2, 10, "total")
    assert evaluated["source"] == "return eval(formula);"
    assert "JSON.parse" in reply["mends"]["js/eval"]


@pytest.mark.parametrize(
    ("arguments", "codes"),
    [
        ({"path": "web"}, {"js/eval", "ts/ts-ignore"}),
        ({"path": ["web", "!*.ts"]}, {"js/eval"}),
        ({"path": ".\\web\\total.js"}, {"js/eval"}),
        ({"language": "PHP"}, {"php/dangerous-call", "php/raw-input"}),
        ({"severity": "info,critical"}, {"php/dangerous-call", "ts/ts-ignore"}),
        ({"code": "js/eval"}, {"js/eval"}),
        ({"query": "Formula total"}, {"js/eval"}),
    ],
)
def test_filters(make_sandbox, arguments, codes):
    sandbox = make_sandbox(MIXED | {"web0.php": INJECTION} if "path" in arguments else MIXED)
    assert {code for *_, code in found(sandbox, **arguments)} == codes


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [({"language": "pyton"}, "python"), ({"code": "js/evl"}, "js/eval"), ({"path": "wob"}, "wob")],
)
def test_a_misspelt_filter_is_an_error_and_no_clean_result(make_sandbox, arguments, hint):
    with pytest.raises(KundunError, match=hint):
        found(make_sandbox(MIXED), **arguments)


def test_pages_cover_every_finding_once(make_sandbox):
    sandbox = make_sandbox({"many.js": "".join(f"eval(text{n});\n" for n in range(300))})
    lines, offset = [], 0
    while offset is not None:
        reply = sandbox.tool("list_findings", limit=200, offset=offset)
        lines += [row["line"] for row in reply["results"]]
        offset = reply.get("nextOffset")

    assert lines == list(range(1, 301))
    assert reply["total"] == 300


def test_only_a_run_is_on_record(make_sandbox):
    sandbox = make_sandbox(MIXED)
    assert "latestRun" not in sandbox.call("list_findings")

    run = sandbox.call("run_diagnostics")["latestRun"]

    assert run["findings"] == 4
    assert sandbox.call("list_findings", language="php")["latestRun"] == run


def test_a_scan_checks_nothing_and_a_run_only_what_changed(make_sandbox):
    sandbox = make_sandbox(MIXED)
    sandbox.call("scan_project")
    assert sandbox.call("run_diagnostics")["filesUpdated"] == 3
    sandbox.call("scan_project", force=True)
    assert sandbox.call("run_diagnostics")["filesUpdated"] == 0

    sandbox.write("web/total.js", EVAL + "\n")

    assert sandbox.call("run_diagnostics")["filesUpdated"] == 1


def test_a_finding_keeps_its_id_when_lines_shift_or_a_twin_is_fixed(make_sandbox):
    twin = EVAL.replace("total", "subtotal")
    sandbox = make_sandbox({"a.js": twin + EVAL})
    _, before = sandbox.call("run_diagnostics")["results"]

    sandbox.write("a.js", "// Sums.\n" * 9 + EVAL.replace("  ", "\t"))

    (after,) = sandbox.call("run_diagnostics")["results"]
    assert (after["id"], after["line"]) == (before["id"], 11)


@pytest.mark.parametrize("fix", ["edit", "delete"])
def test_a_fixed_finding_is_resolved_and_later_cleaned_up(make_sandbox, fix):
    sandbox = make_sandbox({"a.js": EVAL})
    found(sandbox)
    sandbox.write("a.js", "") if fix == "edit" else (sandbox.root / "a.js").unlink()

    assert found(sandbox) == []
    (resolved,) = sandbox.call("run_diagnostics", resolved=True)["results"]
    assert resolved["resolvedAt"]
    assert sandbox.call("cleanup")["removedDiagnostics"] == 0
    sandbox.clock.advance(days=31)
    assert sandbox.call("cleanup", dry_run=True)["removedDiagnostics"] == 1
    assert sandbox.call("cleanup")["removedDiagnostics"] == 1
    assert found(sandbox, resolved=True) == []


VERSIONS = st.none() | st.lists(st.sampled_from(["eval(a);\n", "eval(b);\n", "f();\n"]), max_size=4)


@settings(max_examples=8)
@given(st.lists(st.tuples(st.sampled_from(["a.js", "b.js"]), VERSIONS), max_size=5))
def test_after_any_edits_the_findings_are_those_of_the_files_now(make_sandbox, edits):
    sandbox, files = make_sandbox(), {}
    for name, lines in edits:
        files[name] = lines or []
        sandbox.write(name, "".join(files[name]))
        if lines is None:
            (sandbox.root / name).unlink()

        assert found(sandbox) == [
            (path, number, "js/eval")
            for path in sorted(files)
            for number, line in enumerate(files[path], 1)
            if "eval" in line
        ]


def test_tests_and_generated_and_vendored_code_are_left_out(make_sandbox):
    sandbox = make_sandbox(dict.fromkeys(["tests/a.js", "a.min.js", "third_party/a.js"], EVAL))

    assert "--all-files" in sandbox.call("run_diagnostics")["notes"][0]
    assert len(found(sandbox, all_files=True)) == 3
    assert found(sandbox) == []
    sandbox.configure(diagnostics={"skipRoles": ["generated", "vendored"]})
    assert found(sandbox) == [("tests/a.js", 2, "js/eval")]


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.js", "eval(a); // kundun-ignore: js/eval\neval(b);", [2]),
        ("a.js", "// kundun-ignore: ts/ts-ignore, js/eval\n// Trusted.\neval(a);\neval(b);", [4]),
        ("a.js", "/*\n * kundun-ignore: js/eval.\n */\neval(a);", []),
        ("a.js", "eval(a);\neval(b);\n/* kundun-ignore-file: js/eval */", []),
        ("a.js", "eval(a); // kundun-ignore: js/unsafe-handler", [1]),
        ("a.js", "eval(a + '// kundun-ignore: js/eval');", [1]),
        ("a.py", "eval(a)  # kundun-ignore: py/eval", []),
        ("a.sql", "-- kundun-ignore: sql/missing-where\nDELETE FROM carts;", []),
    ],
)
def test_ignore_comments(make_sandbox, name, text, lines):
    assert [line for _, line, _ in found(make_sandbox({name: text}))] == lines


def test_the_config_switches_rules_and_changes_severities(make_sandbox):
    sandbox = make_sandbox(MIXED)
    found(sandbox)

    rules = {"php/raw-input": False, "js/evil": False}
    sandbox.configure(diagnostics={"rules": rules, "severities": {"js/eval": "error"}})

    reply = sandbox.call("run_diagnostics")
    assert reply["bySeverity"] == {"info": 1, "warning": 0, "error": 1, "critical": 1}
    assert "Did you mean `js/eval`?" in reply["notes"][0]
    assert found(sandbox, resolved=True) == []


def test_switched_off_diagnostics_say_so(make_sandbox):
    sandbox = make_sandbox(MIXED)
    found(sandbox)
    sandbox.configure(enableDiagnostics=False)

    reply = sandbox.call("run_diagnostics")

    assert (reply["findings"], reply["results"]) == (0, [])
    assert "enableDiagnostics" in reply["notes"][0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_columns_count_characters_however_a_file_was_saved(make_sandbox, encoding):
    sandbox = make_sandbox({"a.js": 'f();\r\nf("été"); eval(a);\r\n'.encode(encoding)})
    (finding,) = sandbox.call("run_diagnostics")["results"]
    assert (finding["line"], finding["column"]) == (2, 11)


def test_rules_are_listed_and_one_is_explained_with_examples(sandbox):
    listed = sandbox.call("run_diagnostics", rules=True, language="go")["rules"]
    (explained,) = sandbox.call("run_diagnostics", rules=True, code="js/eval")["rules"]

    assert {rule["code"].partition("/")[0] for rule in listed} == {"go"}
    assert explained["reason"] and explained["flags"] and explained["allows"]


def test_the_command_shows_source_lines_and_fails_on_request(make_sandbox):
    sandbox = make_sandbox({"a.js": EVAL})

    failed = sandbox.run("diagnostics", "--fail-on", "warning")
    passed = sandbox.run("diagnostics", "--fail-on", "error", "--format", "json")

    assert failed.returncode == 1
    assert "a.js:2:10: warning js/eval" in failed.stdout and "| return eval" in failed.stdout
    assert (passed.returncode, json.loads(passed.stdout)["findings"]) == (0, 1)


def test_sarif_holds_every_finding_under_a_fingerprint_of_its_own(make_sandbox):
    sandbox = make_sandbox({"my app.js": "eval(text);\n" * 60})

    log = json.loads(sandbox.run("diagnostics", "--format", "sarif").stdout)

    (run,) = log["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert log["version"] == "2.1.0" and run["invocations"][0]["executionSuccessful"]
    assert place["artifactLocation"]["uri"] == "my%20app.js"
    assert len({row["partialFingerprints"]["kundun/v1"] for row in run["results"]}) == 60
    assert "js/eval" in {rule["id"] for rule in run["tool"]["driver"]["rules"]}


@pytest.mark.parametrize(
    ("language", "cause"), [("go", "There is no go file"), ("markdown", "No rule for markdown")]
)
def test_a_language_filter_that_checks_nothing_says_why(make_sandbox, language, cause):
    sandbox = make_sandbox({"a.js": EVAL, "README.md": "Hello.\n"})
    (note,) = sandbox.call("run_diagnostics", language=language)["notes"]
    assert cause in note


def test_a_finding_where_a_field_is_first_assigned_is_in_its_method(make_sandbox):
    code = "class Sheet:\n    def load(self, formula):\n        self.total = eval(formula)\n"
    (finding,) = make_sandbox({"sheet.py": code}).call("run_diagnostics")["results"]

    assert finding["symbol"] == "Sheet.load"


@pytest.fixture
def daemon_project(make_sandbox):
    project = make_sandbox({f"total{n}.js": EVAL for n in range(25)}).project
    project.role = "daemon"
    return project


def live_page(project):
    """Return how many files are pending, and how many findings there are."""
    report = project.dispatch("list_findings", {}, Caller(transport="http", scan_limit=60)).value
    return report.files_pending, report.findings


def run_job(project):
    (job,) = (j for j in project.plugins.collect("kundun_jobs", Job) if j.name == "diagnostics")
    with project.scope():
        while not job.run(project):
            pass


def test_a_live_page_leaves_many_files_to_the_daemon_s_job(daemon_project):
    run_job(daemon_project)  # nobody has asked yet
    assert live_page(daemon_project) == (25, 0)
    run_job(daemon_project)
    assert live_page(daemon_project) == (0, 25)


def test_a_live_page_does_not_wait_for_a_job_that_failed(daemon_project, monkeypatch):
    def fail(*_, **__):
        raise OSError("no process can be started")

    monkeypatch.setattr("kundun_diagnostics.backlog.refresh", fail)
    assert live_page(daemon_project) == (25, 0)
    with pytest.raises(OSError, match="no process"):
        run_job(daemon_project)

    assert live_page(daemon_project) != (25, 0)
