"""Instruction files and decision records arrive with their code, and are checked against it."""

import json

import pytest

from kundun.api import Caller

FEES = "def card_fee(cents):\n    return max(cents // 40, MINIMUM) + surcharge(cents)\n\n\n"
FEES += "class Refund:\n    def amount(self):\n        return -self.cents\n"
CODE = {
    "billing/fees.py": FEES,
    "billing/rates.py": "RATE = 40\nMINIMUM = 30\n",
    "web/cart.tsx": "export const Cart = () => <p/>\n",
}


def arriving(project, target):
    reply = project.call("read_symbol", target=target)
    return [(found["relativePath"], found["line"]) for found in reply.get("documents", [])]


def drift(project, operation="check_documents", key="results"):
    return [(d["line"], d["name"], d.get("now")) for d in project.call(operation).get(key, [])]


def test_a_passage_arrives_with_what_it_names_the_closest_first(make_sandbox):
    text = "# Rules\n\n- Be brief.\n- See [fees](billing/fees.py).\n- Round with\n  `card_fee`.\n"
    text += "- The `amount` is in cents.\n\n<!-- kundun:start -->\ncard_fee\n<!-- kundun:end -->\n"
    project = make_sandbox(CODE | {"AGENTS.md": text, "README.md": "`card_fee`"})
    assert arriving(project, "card_fee") == [("AGENTS.md", 5), ("AGENTS.md", 4)]
    assert arriving(project, "Refund.amount") == [("AGENTS.md", 4)]
    assert arriving(project, "Cart") == []
    for reply in (
        project.call("get_file_context", path="fees.py"),
        project.call("context_for", task="card_fee"),
    ):
        assert "- Round with `card_fee`." in [found["text"] for found in reply["documents"]]
    project.write("billing/other.py", FEES)
    assert arriving(project, "fees.py::card_fee") == [("AGENTS.md", 4)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("path", "front"),
    [
        (".cursor/rules/web.mdc", "globs: *.css,*.{ts,tsx}\nalwaysApply: false"),
        (".claude/rules/web.md", 'paths:\n  - "docs/**"\n  - "web/**/*.tsx"'),
        (".github/instructions/web.instructions.md", "applyTo: 'web/**'"),
        ("web/.cursor/rules/web.mdc", 'globs: ["./cart.tsx"]'),
        ("web/CLAUDE.md", "about: the web"),
    ],
)
def test_a_scoped_rule_arrives_only_with_what_it_governs(make_sandbox, path, front, encoding):
    text = f"---\n{front}\n---\nKeep logic out.\n".replace("\n", "\r\n")
    project = make_sandbox(CODE | {path: text.encode(encoding)})
    assert arriving(project, "Cart") == [(path, text.count("\n"))]
    assert arriving(project, "card_fee") == []


@pytest.mark.parametrize(
    ("head", "later", "label"),
    [
        ("# Fees\n\nStatus: accepted", "", "[Fees / Decision]"),
        ("---\nstatus: proposed\n---\n# Fees", "", "[Fees / proposed / Decision]"),
        ("# Fees\n\n## Status\n\nSuperseded by [2](0002-b.md)", "", None),
        ("# Fees\n\n* **Status:** Deprecated", "", None),
        (
            "# Fees\n\nStatus: accepted",
            "Status: accepted\n\nSupersedes [ADR-0001](0001-a.md)",
            None,
        ),
        ("# Fees", "Status: rejected\n\nSupersedes ADR 1", "[Fees / Decision]"),
    ],
)
def test_only_a_record_in_force_arrives(make_sandbox, head, later, label):
    records = {"doc/adr/0001-a.md": f"{head}\n\n## Decision\n\nUse card_fee.\n"}
    project = make_sandbox(CODE | records | {"doc/adr/0002-b.md": f"# Later\n\n{later}\n"})
    found = project.call("read_symbol", target="card_fee").get("documents", [])
    assert [passage["text"] for passage in found] == ([f"{label} Use card_fee."] if label else [])


def test_many_passages_stay_within_the_budget_and_the_cut_is_named(make_sandbox):
    text = "".join(f"- Rule {n} about `card_fee`.{' More.' * 200}\n" for n in range(50))
    reply = make_sandbox(CODE | {"AGENTS.md": text}).call("read_symbol", target="card_fee")
    assert 900 < len(json.dumps(reply["documents"], ensure_ascii=False)) < 1600
    assert "47 passages" in reply["notes"][0]


def test_a_folders_long_instructions_give_an_outline_and_what_names_the_code(make_sandbox):
    text = f"# Billing\n\n## Commands\n\n{'Run the tests. ' * 70}\n\n## Fees\n\nUse `card_fee`.\n"
    files = {"billing/AGENTS.md": text, "billing/CLAUDE.md": "@AGENTS.md\n"}
    reply = make_sandbox(CODE | files).call("read_symbol", target="card_fee")
    assert [passage["text"] for passage in reply["documents"]] == [
        "Use `card_fee`.",
        "[Instructions for all of billing/, too long to give here] Billing; Commands; Fees",
    ]
    assert "notes" not in reply


def test_a_model_is_told_a_general_rule_once_and_then_only_where_it_is(make_sandbox):
    sandbox = make_sandbox(CODE | {"billing/AGENTS.md": "- Count in cents.\n- Use `card_fee`.\n"})

    def read(session):
        caller = Caller(transport="stdio", session_id=session, wants_text=True)
        return sandbox.project.dispatch("read_symbol", {"target": "card_fee"}, caller).reply["text"]

    assert "Count in cents" in read("first")
    again = read("first")
    assert "Count in cents" not in again and "billing/AGENTS.md applies here too" in again
    assert "Use `card_fee`" in again
    assert "Count in cents" in read("second")


NAMING = """\
- Round with `card_fee()`, and see `Refund.amount`.
- Rates are in [rates.py](billing/rates.py), pages in `web/`.
- Run `npm install`, call `json.dumps`, and never create `billing/misc.py`.
- `card_fee` was renamed, and the old `billing/rates.py` with it.
"""


def test_drift_says_what_is_gone_and_where_it_went_before_and_after_the_commit(make_sandbox):
    project = make_sandbox(CODE | {"AGENTS.md": NAMING}, git=True)
    project.commit("first")
    assert drift(project) == []
    (project.root / "billing/rates.py").rename(project.root / "billing/prices.py")
    project.git("mv", "web", "ui")
    fees = FEES.replace("card_fee", "fee_for_card").replace("40", "50")
    project.write("billing/fees.py", fees.partition("    def amount")[0] + "    pass\n")
    expected = [
        (1, "card_fee", "billing/fees.py::fee_for_card"),
        (1, "Refund.amount", None),
        (2, "billing/rates.py", "billing/prices.py"),
        (2, "web/", "ui/"),
    ]
    assert drift(project) == drift(project, "check_changes", "drift") == expected
    project.commit("second")
    assert (drift(project), drift(project, "check_changes", "drift")) == (expected, [])


def test_what_still_exists_in_another_form_is_no_drift(make_sandbox):
    text = "`card_fee` and `Refund.amount` use `billing/rates.py`.\n"
    project = make_sandbox(CODE | {"AGENTS.md": text}, git=True)
    project.commit("first")
    inherited = FEES.partition("class ")[2].replace("Refund", "class Base")
    project.write(
        "billing/fees.py", f"from x import card_fee\n{inherited}class Refund(Base): pass\n"
    )
    project.git("rm", "-q", "billing/rates.py")
    project.write(".gitignore", "rates.py\n")
    project.commit("second")
    assert drift(project) == []


@pytest.mark.parametrize(
    ("front", "governed"),
    [
        ('paths:\n  - "web/**"  # not billing\n  # - "billing/**"', ["Cart"]),
        ('paths:\n\n  # the shop\n  - "web/**"', ["Cart"]),
        ('paths: ["old billing/**", "web/**"]', ["Cart"]),
        ('applyTo: "web/**, billing/**"', ["Cart", "card_fee"]),
        ("globs: web\\**", ["Cart"]),
        ("globs: [Ww]eb/**", ["Cart"]),
        ("globs: [web/**, *.css]", ["Cart"]),
        ("globs: web/**\nalwaysApply: True", []),
    ],
)
def test_a_rules_globs_are_read_as_they_were_meant(make_sandbox, front, governed):
    project = make_sandbox(CODE | {".cursor/rules/a.mdc": f"---\n{front}\n---\nBe brief.\n"})
    assert [target for target in ("Cart", "card_fee") if arriving(project, target)] == governed


@pytest.mark.parametrize(
    ("path", "before"),
    [("AGENTS.md", "```make``` builds it.\n"), ("adr/1-fees.rst", "Decision\n~~~~~~~~\n")],
)
def test_what_only_resembles_a_code_fence_hides_nothing(make_sandbox, path, before):
    text = f"{before}\nUse card_fee.\n"
    assert arriving(make_sandbox(CODE | {path: text}), "card_fee") == [(path, text.count("\n"))]


@pytest.mark.parametrize(
    ("head", "in_force"),
    [
        ("Supersedes:\n\nSuperseded by:", ["0001-a", "0002-b", "0003-c"]),
        ("Superseded by: N/A\n\nSupersedes: -\n\n1. First", ["0001-a", "0002-b", "0003-c"]),
        ("## Superseded by\n\n[A later one](later.md)", ["0001-a", "0002-b"]),
        ("Supersedes: ADR-0001, ADR-0002", ["0003-c"]),
        ("Supersedes [1. Use 2 rates](0001-a.md) since 2 May", ["0002-b", "0003-c"]),
        ("## Supersedes\n\nADR 2", ["0001-a", "0003-c"]),
    ],
)
def test_a_record_is_superseded_only_where_another_is_named(make_sandbox, head, in_force):
    heads = {"0001-a": "", "0002-b": "", "0003-c": head}
    records = {f"adr/{n}.md": f"# {n}\n\n{h}\n\n## Why\n\ncard_fee\n" for n, h in heads.items()}
    found = arriving(make_sandbox(CODE | records), "card_fee")
    assert [path for path, _ in found] == [f"adr/{name}.md" for name in in_force]


def test_records_that_are_named_by_date_are_superseded_one_by_one(make_sandbox):
    heads = {"2024-01-05-a": "", "2024-01-05-b": "", "2024-06-01-c": "Supersedes 2024-01-05-a"}
    records = {f"adr/{n}.md": f"# {n}\n\n{h}\n\ncard_fee\n" for n, h in heads.items()}
    found = arriving(make_sandbox(CODE | records), "card_fee")
    assert [path for path, _ in found] == ["adr/2024-01-05-b.md", "adr/2024-06-01-c.md"]


def test_a_file_name_is_not_taken_for_the_end_of_another(make_sandbox):
    project = make_sandbox({"old_fees.py": FEES, "AGENTS.md": "See `fees.py::card_fee`.\n"})
    assert arriving(project, "card_fee") == []


@pytest.mark.parametrize("setting", ["color.ui=always", "blame.ignoreRevsFile=absent"])
def test_drift_does_not_depend_on_the_users_git_settings(make_sandbox, setting):
    project = make_sandbox(CODE | {"AGENTS.md": "Call `card_fee`.\n"}, git=True)
    project.commit("first")
    project.write("billing/fees.py", "")
    project.commit("second")
    project.git("config", *setting.split("="))
    assert drift(project) == [(1, "card_fee", None)]


def test_a_passage_is_one_line_of_a_read(make_sandbox):
    project = make_sandbox(CODE | {"AGENTS.md": "Never round in `card_fee`.\n"})
    assert "- AGENTS.md:1 Never round in `card_fee`." in project.run("read", "card_fee").stdout
