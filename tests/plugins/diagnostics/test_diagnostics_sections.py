"""Findings that diagnostics contributes to the answers of other plugins."""

from kundun.api import Check, CodeContext, Find, Metrics, Span, Summary, changes_since
from kundun_diagnostics.checker import SpareWorkers, start_spare_worker

TWO = "function a(x) {\n  return eval(x);\n}\nfunction b(x) {\n  return x;\n}\n"
INJECTION = "<?php\nunlink('files/' . $_GET['name']);\n"


def new_findings(sandbox, staged=False):
    with sandbox.project.scope():
        changes = changes_since(sandbox.project, staged=staged)
        return [finding["source"] for finding in sandbox.ask(Check(changes))["findings"]]


def test_code_context_checks_only_its_files_and_shows_only_its_lines(make_sandbox):
    sandbox = make_sandbox({"two.js": TWO, "other.php": INJECTION})

    def lines(span):
        return [finding["line"] for finding in sandbox.ask(CodeContext([span]))["diagnostics"]]

    assert lines(Span("two.js", "a", 1, 3)) == [2]
    assert lines(Span("two.js", "b", 4, 6)) == []
    sandbox.write("two.js", "\n" + TWO)
    assert lines(Span("two.js", None, 1, 7)) == [3]
    assert sandbox.call("run_diagnostics")["filesUpdated"] == 1


def test_the_summary_shows_grave_findings_and_says_when_it_is_partial(make_sandbox, monkeypatch):
    monkeypatch.setattr("kundun_diagnostics.sections.REFRESH_SECONDS", -1)
    sandbox = make_sandbox({"a.php": INJECTION, "b.php": INJECTION})

    with sandbox.project.scope() as call:
        partial = sandbox.ask(Summary())
    whole = sandbox.ask(Summary())

    assert len(partial["criticalDiagnostics"]) == 1
    assert any("partial: 1 file" in note for note in call.notes)
    assert [finding["code"] for finding in whole["criticalDiagnostics"]] == [
        "php/dangerous-call"
    ] * 2
    assert whole["counts"]["diagnostics"] == 4
    assert sandbox.ask(Metrics())["diagnosticsCount"] == 4


def test_find_matches_findings_by_their_words(make_sandbox, monkeypatch):
    # A worker that has to be spawned can take longer to start than a quick look allows.
    monkeypatch.setattr("kundun_diagnostics.query.LIST_SECONDS", 60)
    monkeypatch.setattr("kundun_diagnostics.sections.REFRESH_SECONDS", 60)
    project = make_sandbox({"two.js": TWO, "other.php": INJECTION}).project

    assert [finding.code for finding in project.ask(Find("eval", 5)).findings] == ["js/eval"]
    assert project.ask(Find("invoice rounding", 5)).findings == []


def test_check_reports_what_a_change_adds_and_not_what_it_moves(make_sandbox):
    sandbox = make_sandbox({"a.js": "eval(old);\neval(twice);\n"}, git=True)
    sandbox.commit("Start")

    sandbox.write("a.js", "eval(twice);\nif (on) {\n  eval(old);\n}\neval(fresh);\neval(twice);\n")
    sandbox.write("tests/b.js", "eval(tested);\n")

    assert sorted(new_findings(sandbox)) == ["eval(fresh);", "eval(twice);"]


def test_check_reads_what_is_staged(make_sandbox):
    sandbox = make_sandbox({"a.js": "eval(staged);\n"}, git=True)
    sandbox.git("add", "a.js")
    sandbox.write("a.js", "eval(later);\n")

    assert new_findings(sandbox, staged=True) == ["eval(staged);"]


def test_a_worker_that_was_started_ahead_serves_the_first_check(make_sandbox, monkeypatch):
    sandbox = make_sandbox({"a.js": "run();\n"}, git=True)
    sandbox.commit("First")
    sandbox.call("scan_project")
    with sandbox.project.scope():
        start_spare_worker(sandbox.project)
    monkeypatch.delattr("kundun_diagnostics.worker._serve")  # no other can start now
    sandbox.write("a.js", "eval(code);\n")
    findings = sandbox.call("check_changes")["findings"]
    assert [finding["code"] for finding in findings] == ["js/eval"]
    for spare in sandbox.project.state(SpareWorkers):
        spare.stop()


def test_no_worker_is_started_ahead_during_a_first_scan_or_in_a_large_project(sandbox, monkeypatch):
    sandbox.write("a.js", "run();\n")
    sandbox.call("index_status")
    monkeypatch.setattr("kundun_diagnostics.checker.MOST_FILES_FOR_A_SPARE", 0)
    with sandbox.project.scope():
        assert start_spare_worker(sandbox.project) > 0
    sandbox.call("scan_project")
    with sandbox.project.scope():
        assert start_spare_worker(sandbox.project) is None
    assert not sandbox.project.state(SpareWorkers)


def test_a_question_about_one_file_loads_only_its_own_packs_rules(make_sandbox):
    sandbox = make_sandbox({"a.js": TWO, "b.php": INJECTION}, git=True)
    assert sandbox.call("get_file_context", path="a.js")["diagnostics"]
    assert sandbox.host.plugins.asked("kundun_rules") == ["lang_ts"]
    findings = sandbox.call("check_changes")["findings"]
    assert {finding["relativePath"] for finding in findings} == {"a.js", "b.php"}
    assert sandbox.host.plugins.asked("kundun_rules") == ["lang_ts", "lang_php"]
