"""What a plugin contributes is checked, and can only add."""

import pytest

from kundun.api import (
    Check,
    CheckResult,
    CodeContext,
    Health,
    Result,
    Section,
    Summary,
    SummaryResult,
    Violation,
)


@pytest.fixture
def with_section(make_sandbox, plugin):
    def make(request, result):
        stranger = plugin(sections=[Section(request, lambda *_: result)])
        sandbox = make_sandbox({"a.py": "eval(x)\n"}, git=True, plugins={"stranger": stranger})
        sandbox.call("add_memory", type="risk", title="No eval", content="Unsafe.", forbid="eval")
        return sandbox

    return make


@pytest.mark.parametrize(
    "result", [{"violations": []}, CheckResult(), CheckResult(extra={"violations": []})]
)
def test_a_contribution_cannot_hide_a_violation(with_section, result):
    reply = with_section(Check, result).call("check_changes")
    assert [violation["title"] for violation in reply["violations"]] == ["No eval"]
    assert "notes" not in reply


@pytest.mark.parametrize(
    "result",
    [
        None,
        SummaryResult(),
        {"violations": [{"why": "mine"}]},
        {"violations": "none"},
        CheckResult(violations=[{"why": "mine"}]),
        CheckResult(extra={"handle": object()}),
        CheckResult(
            violations=[
                Violation(title="T", kind="k", relative_path="a", line="1", source="", reason="")
            ]
        ),
    ],
)
def test_a_result_of_the_wrong_shape_is_left_out_and_named(with_section, result):
    sandbox = with_section(Check, result)
    reply = sandbox.call("check_changes")
    assert len(reply["violations"]) == 1
    assert any("stranger plugin" in note for note in reply["notes"])
    assert "stranger" in sandbox.call("get_health")["components"]["plugins"]["detail"]


def test_a_component_needs_a_known_status(with_section):
    sandbox = with_section(Health, {"components": {"mine": {"status": "fine", "detail": ""}}})
    assert "mine" not in sandbox.call("get_health")["components"]


def test_a_contribution_replaces_no_value(with_section):
    sandbox = with_section(Summary, {"projectName": "other", "counts": {"files": 9}, "mine": 1})
    reply = sandbox.call("project_summary")
    assert (reply["projectName"], reply["counts"]["files"], reply["mine"]) == ("project", 1, 1)


def test_extra_keys_stay_within_the_budget_of_a_context(with_section):
    sandbox = with_section(CodeContext, {"owners": ["a"], "essay": "word " * 9_000, "code": []})
    reply = sandbox.call("context_for", task="eval", budget=500)
    assert reply["owners"] == ["a"] and reply["code"]
    assert "essay" not in reply and "essay" in reply["truncated"]


def test_a_plugin_can_define_a_request_of_its_own(make_sandbox, plugin):
    class Names(Result, frozen=True):
        names: list[str] = []  # noqa: RUF012

    class Roll:
        result_type = Names

    def answering(name):
        return plugin(sections=[Section(Roll, lambda *_: Names(names=[name]))])

    project = make_sandbox(plugins={"a": answering("first"), "b": answering("second")}).project
    assert [name for name, _ in project.contributions(Roll())] == ["a", "b"]
    assert project.ask(Roll()).names == ["first", "second"]
