"""Questions that `context_for` answers with a chain or an overview."""

import json

import pytest

from kundun.api import Caller
from kundun_briefing.tour.questions import is_asked_for

FILES = {
    "AGENTS.md": "Run the tests with `uv run pytest -q`.\n",
    "docs/ARCHITECTURE.md": "# Design\n\n" + "Requests enter through the gateway.\n" * 300,
    "gateway/main.py": "from ledger.book import post\n\n\ndef serve():\n    post()\n",
    "ledger/book.py": "def post():\n    write_entry()\n\n\ndef write_entry():\n    pass\n",
}


@pytest.mark.parametrize(
    "task",
    [
        "How does `serve` reach `write_entry`?",
        "Trace the call path from serve() to write_entry.",
        "how does gateway/main.py::serve end up calling write_entry",
        "Is write_entry reachable from serve?",
    ],
)
def test_a_question_about_a_flow_gets_its_chain(make_sandbox, task):
    reply = make_sandbox(FILES).call("context_for", task=task)
    assert [step["symbol"] for step in reply["chain"]] == ["serve", "post", "write_entry"]
    assert [piece["symbol"] for piece in reply["code"]] == ["serve", "post", "write_entry"]


def test_a_flow_that_is_not_there_is_said_to_be_missing(make_sandbox):
    reply = make_sandbox(FILES).call("context_for", task="How does write_entry reach serve?")
    assert "chain" not in reply and reply["code"]
    assert "No chain" in reply["notes"][0]


def test_an_unsure_answer_about_a_flow_has_the_calls_around_its_places(make_sandbox):
    files = {
        f"till_{n}.py": f"def sell_{n}():\n    refund_voucher_{n}()\n\n\n"
        f"def refund_voucher_{n}():\n    pay_{n}()\n\n\ndef pay_{n}():\n    pass\n"
        for n in range(6)
    }
    sandbox = make_sandbox(files)
    task = "How does the refund of a voucher work?"
    reply = sandbox.call("context_for", task=task)
    first = reply["calls"][0]
    n = first["symbol"].removeprefix("refund_voucher_")
    assert (reply["confidence"], "chain" in reply) == ("low", False)
    assert (first["callers"], first["callees"]) == ([f"sell_{n}"], [f"pay_{n}"])
    assert "calls" not in sandbox.call("context_for", task="Fix the refund of a voucher")
    assert len(json.dumps(sandbox.call("context_for", task=task, budget=500))) <= 2_000
    caller = Caller(transport="stdio", wants_text=True)
    text = sandbox.project.dispatch("context_for", {"task": task}, caller).reply["text"]
    assert f"in till_{n}.py; called by sell_{n}; calls pay_{n}" in text


def test_an_overview_has_the_design_the_folders_the_ways_in_and_the_tests(make_sandbox):
    text = make_sandbox(FILES).run("context", "How is this project structured?").stdout
    wanted = ("docs/ARCHITECTURE.md", "ledger/ (1 file, python)", "gateway/main.py", "pytest -q")
    assert all(part in text for part in wanted)


@pytest.mark.parametrize("task", ["Give me an overview", "How does serve reach write_entry?"])
def test_these_answers_keep_to_their_budget(make_sandbox, task):
    sandbox = make_sandbox(FILES)
    for budget in (40, 200, 250, 1_000):
        assert len(json.dumps(sandbox.call("context_for", task=task, budget=budget))) <= budget * 4


@pytest.mark.parametrize(
    ("task", "is_whole"),
    [
        ("I am new here. What does this repo do?", True),
        ("Explain the architecture of Shop, and where requests enter", True),
        ("How do I run the tests?", True),
        ("What are the entry points?", True),
        ("How is the payment module structured?", False),
        ("Add a page with an overview of the project", False),
        ("Where is the layout of the app's settings page defined?", False),
        ("How does the app send mail?", False),
        ("Explain the code that retries a payment", False),
        ("The project overview is empty after login", False),
    ],
)
def test_only_a_question_about_the_whole_gets_an_overview(task, is_whole):
    assert is_asked_for(task, "shop") == is_whole
