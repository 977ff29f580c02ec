"""Instruction files and decision records arrive with their code, and are checked against it."""

import json

import pytest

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
