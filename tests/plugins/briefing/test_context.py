import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import Caller

STEPS = "".join(f'    step_{n} = prepare("{n}")\n' for n in range(150))
FILES = {
    "billing/refunds.py": '''\
from billing.money import to_cents


def refund_payment(payment, amount):
    """Give money back to the customer."""
    cents = to_cents(amount)
    return payment.reverse(cents)
''',
    "billing/money.py": "def to_cents(value: float) -> int:\n    return round(value * 100)\n",
    "jobs/nightly.py": f'def run_all(day):\n{STEPS}    raise Late("ledger is not closed")\n{STEPS}',
    "web/labels.py": "".join(
        f'def refund_label_{n}():\n\treturn "退款 \\"{n}\\" payment"\n\n' for n in range(40)
    ),
}


@pytest.fixture
def shop(make_sandbox):
    sandbox = make_sandbox(FILES)
    sandbox.call(
        "add_memory",
        type="risk",
        title="Never twice",
        content="Banks pay both.",
        about="refund_payment",
    )
    sandbox.call("create_task", title="Add a limit", files="billing/refunds.py")
    return sandbox


def context(sandbox, task, **arguments):
    return sandbox.tool("context_for", task=task, **arguments)


def test_code_comes_with_its_neighbours_memories_and_tasks(shop):
    done = shop.call("create_task", title="Give money back to the customer")["id"]
    shop.call("complete_task", task_id=done)

    reply = context(shop, "refund_payment for a customer")

    assert reply["code"][0]["symbol"] == "refund_payment"
    assert reply["code"][0]["source"].endswith("reverse(cents)")
    assert "def to_cents(value: float) -> int" in json.dumps(reply)
    assert [memory["title"] for memory in reply["memories"]] == ["Never twice"]
    assert [task["title"] for task in reply["tasks"]] == ["Add a limit"]


def test_a_memory_whose_code_changed_is_marked(shop):
    shop.write("billing/refunds.py", FILES["billing/refunds.py"].replace("reverse", "undo"))
    assert context(shop, "refund_payment")["memories"][0]["stale"] is True


def test_a_long_definition_is_trimmed_to_what_matches_and_offered_whole(shop):
    reply = context(shop, "ledger is not closed", budget=300)

    (piece,) = reply["code"]
    assert 'raise Late("ledger is not closed")' in piece["source"]
    assert (piece["partial"], piece["signature"]) == (True, "def run_all(day)")
    assert reply["readNext"] == ["jobs/nightly.py::run_all"]


def test_a_class_is_found_by_a_comment_that_is_longer_than_a_chunk(sandbox):
    comment = "".join(f" * Ledger entries are settled nightly, case {n}.\n" for n in range(90))
    code = "class Books\n{\n    public function close() { return 1; }\n}\n"
    sandbox.write("Books.php", f"<?php\n/**\n{comment} */\n{code}")
    assert context(sandbox, "ledger entries settled", budget=300)["code"][0]["symbol"] == "Books"


@given(
    budget=st.integers(40, 3_000),
    task=st.sampled_from(["refund payment", "退款", "prepare step ledger", "zebra", "money"]),
)
def test_the_whole_reply_is_within_budget_true_to_the_files_and_repeats_nothing(shop, budget, task):
    shop.configure(**{f"unknownKey{budget}": 1})  # which brings a note

    reply = context(shop, task, budget=budget)

    assert len(json.dumps(reply, ensure_ascii=False)) <= 4 * budget
    shown = []
    for piece in reply["code"]:
        path, start, end = piece["relativePath"], piece["startLine"], piece["endLine"]
        is_place = reply["confidence"] == "low" and not piece["source"]
        assert is_place or piece["source"].split("\n") == FILES[path].split("\n")[start - 1 : end]
        shown += [(path, line) for line in range(start, end + 1)]
    assert len(shown) == len(set(shown))


def test_the_smallest_budget_has_room_for_an_unfinished_index(make_sandbox):
    caller = Caller(transport="stdio", wait_limit=0)
    arguments = {"task": "refund", "budget": 40}

    reply = make_sandbox(FILES).project.dispatch("context_for", arguments, caller).reply

    assert "indexing" in reply
    assert len(json.dumps(reply)) <= 160


def test_a_copy_of_the_code_is_not_shown_again(shop):
    shop.write("backup/money.py", FILES["billing/money.py"])
    sources = [piece["source"] for piece in context(shop, "to_cents")["code"]]
    assert sources.count(FILES["billing/money.py"].strip()) == 1


def test_only_the_best_passages_bring_their_doc_comment(sandbox):
    bodies = (f"function refund{n}($sum)\n{{\n    return pay($sum, {n});\n}}\n" for n in range(4))
    sandbox.write(
        "r.php", "<?php\n" + "".join(f"/**\n * Refund a payment.\n */\n{b}" for b in bodies)
    )

    code = context(sandbox, "refund a payment")["code"]

    assert ["/**" in piece["source"] for piece in code] == [True, True, False, False]


def test_a_helper_that_is_used_everywhere_is_no_neighbour(shop):
    shop.write("billing/money.py", FILES["billing/money.py"].replace("to_cents", "minor"))
    shop.write("billing/refunds.py", FILES["billing/refunds.py"].replace("to_cents", "minor"))
    before = context(shop, "give back to the customer")["neighbours"]
    for n in range(30):
        shop.write(f"use{n}.py", f"from billing.money import minor\nminor({n})\n")

    assert [item["target"] for item in before] == ["billing/money.py::minor"]
    assert context(shop, "give back to the customer")["neighbours"] == []


def test_a_large_file_gives_a_sample_of_its_code(shop):
    reply = shop.tool("get_file_context", path="jobs/nightly.py")
    assert reply["chunks"][0]["content"].startswith("def run_all")
    assert len(json.dumps(reply)) < 3_500


def test_an_empty_answer_says_why(shop):
    assert "No code matches" in context(shop, "zebra")["notes"][0]


def test_a_small_file_comes_whole_with_what_is_known_about_it(shop):
    reply = shop.tool("get_file_context", path=".\\billing\\refunds.py")

    assert (reply["file"]["language"], reply["file"]["lineCount"]) == ("python", 7)
    assert [symbol["name"] for symbol in reply["symbols"]] == ["refund_payment"]
    assert "".join(chunk["content"] for chunk in reply["chunks"]).count("to_cents") == 2
    assert reply["relatedMemories"][0]["title"] == "Never twice"
    assert reply["relatedTasks"][0]["title"] == "Add a limit"


def test_a_large_file_pages_its_outline_and_shows_the_chunks_that_matter(sandbox):
    names = [f"step_{n}" for n in range(300)]
    sandbox.write("steps.py", "".join(f"def {name}(a, b):\n    return a\n\n" for name in names))
    sandbox.call("add_memory", type="bug", title="Slow", content="Very.", about="step_250")

    pages = [sandbox.tool("get_file_context", path="steps.py", query="step_270")]
    while offset := pages[-1].get("nextOffset"):
        pages.append(sandbox.tool("get_file_context", path="steps.py", offset=offset))

    assert len(pages) > 1
    assert [symbol["name"] for page in pages for symbol in page["symbols"]] == names
    assert {"step_250", "step_270"} <= {chunk["symbol"] for chunk in pages[0]["chunks"]}


def test_find_and_the_summary_join_every_plugin(shop):
    shop.write("docs/limits.md", "# Limits\n\nNever go over the limit twice.\n")

    found, summary = shop.tool("find", query="limit twice"), shop.tool("project_summary")

    assert found["docs"][0]["relativePath"] == "docs/limits.md"
    assert found["memories"][0]["title"] == summary["importantMemories"][0]["title"]
    assert found["tasks"] == summary["openTasks"] == [summary["nextTask"]]
    assert summary["languages"]["python"] == 4


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("context_for", {"task": "refund_payment"}, "#1 Never twice (risk): Banks pay both."),
        ("get_file_context", {"path": "billing/money.py"}, "1-2 def to_cents"),
        ("find", {"query": "refund_payment"}, "billing/refunds.py:4 refund_payment"),
        ("read_symbol", {"target": "refund_payment"}, "- #1 Add a limit (pending, medium)"),
        ("analyze_impact", {"target": "refund_payment"}, "- #1 Never twice (risk): Banks pay"),
        ("cleanup", {"dryRun": True}, "Nothing is due for cleanup."),
        ("index_status", {}, "Holds      4 files"),
        ("recent_changes", {}, "changed  billing/money.py"),
        ("project_summary", {}, "#1 Add a limit (pending, medium)"),
        ("get_session_brief", {}, "next: #1 Add a limit"),
        ("query", {"sql": "SELECT id, title FROM tasks"}, "id  title\n1   Add a limit"),
    ],
)
def test_answers_read_well_on_a_terminal(shop, name, arguments, expected):
    value = shop.project.dispatch(name, arguments, Caller(transport="cli")).value
    assert expected in shop.host.operation(name).render(value)


def test_a_narrow_question_stops_at_its_answer(shop):
    reply = context(shop, "What does refund_payment do?", budget=4_000)

    assert [piece["symbol"] for piece in reply["code"]] == ["refund_payment"]


def test_an_outline_as_text_has_code_only_when_asked(shop):
    printed = shop.run("file", "web/labels.py").stdout

    assert "118-119 refund_label_39" in printed and "return" not in printed
    assert "ledger is not closed" in shop.run("file", "jobs/nightly.py", "--query", "ledger").stdout


def test_lines_of_a_class_that_were_shown_do_not_suggest_the_whole_class(make_sandbox):
    methods = "".join(f"  def step_{n}\n    advance({n})\n  end\n\n" for n in range(60))
    model = f"class User\n{methods}  validates :nickname, uniqueness: true\n\n{methods}end\n"
    reply = make_sandbox({"user.rb": model}).call("context_for", task="nickname uniqueness")
    assert "validates :nickname" in reply["code"][0]["source"]
    assert "user.rb::User" not in reply["readNext"]


def test_a_budget_that_leaves_equally_likely_files_out_is_not_confident(make_sandbox):
    body = "".join(f"    total += refund_voucher(order, {n})\n" for n in range(8))
    files = {f"{n}.py": f"def refund_voucher_{n}(order):\n{body}" for n in "abc"}
    project = make_sandbox(files)
    replies = [project.call("context_for", task="refund voucher", budget=n) for n in (2000, 400)]
    assert [reply["confidence"] for reply in replies] == ["high", "low"]


def test_a_new_feature_needs_a_clear_lead_and_a_confident_reply_names_other_files(make_sandbox):
    steps = "".join(f"    total += refund(order.voucher, {n})\n" for n in range(12))
    files = {f"{n}.py": f"def refund_expired_voucher(order, {n}):\n{steps}" for n in "abc"}
    files["d.py"] = f"def refund_expired_voucher_again(order):\n{steps}"
    project = make_sandbox(files)
    subject = "the refund of an expired voucher in the order total, again"

    fix = project.call("context_for", task=f"Fix {subject}", budget=900)
    addition = project.call("context_for", task=f"Add {subject}", budget=900)

    assert (fix["confidence"], addition["confidence"]) == ("high", "low")
    assert "may need others" in fix["notes"][0]
    shown = {piece["relativePath"] for piece in fix["code"]}
    assert shown | {target.partition(":")[0] for target in fix["readNext"]} == set(files)


def test_among_many_equal_files_the_reply_is_a_short_list_of_places(make_sandbox):
    steps = "".join(f"    step({n})\n" for n in range(20))
    body = f"{steps}    refund(order.voucher)\n{steps}"
    project = make_sandbox({f"f{n}.py": f"def run_{n}(order):\n{body}" for n in range(20)})

    reply = context(project, "Fix the refund of a voucher")

    assert reply["confidence"] == "low" and "only places" in reply["notes"][0]
    lengths = [len(piece["source"].splitlines()) for piece in reply["code"]]
    assert lengths == [3] * 5 + [0] * 7
    assert "refund(order.voucher)" in reply["code"][0]["source"]
    last = reply["code"][-1]
    assert (last["startLine"], last["endLine"]) == (1, 42)
    assert (
        f"1-42 {last['symbol']}\n" in project.run("context", "Fix the refund of a voucher").stdout
    )
