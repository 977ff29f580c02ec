"""Memories are found as people ask for them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kundun.api import Doctor, Hit, SearchProvider, hookimpl

MEMORIES = {
    "Invoices": "Numbering restarts each year, as the auditors require.",
    "Login": "Authentication goes through parseHTTPHeader and refresh_token.",
    "Operações": "As transações são idempotentes.",
    "配送": "倉庫から三日以内に発送する。",
    "결제": "환불은 관리자가 처리한다.",
    "Кэш": "Сбрасывается ночью.",
}
QUESTIONS = {
    "why does the invoice number restart?": "Invoices",
    "audtiors": "Invoices",
    "onvoices": "Invoices",
    "authenticaton": "Login",
    "auth": "Login",
    "http header": "Login",
    "refreshToken": "Login",
    "TRANSACOES": "Operações",
    "倉庫": "配送",
    "倉": "配送",
    "환불": "결제",
    "НОЧЬЮ": "Кэш",
}


def test_questions_typos_accents_and_scripts(notes):
    ids = {title: notes.add(title, content) for title, content in MEMORIES.items()}
    assert {query: notes.found(query) for query in QUESTIONS} == {
        query: [ids[title]] for query, title in QUESTIONS.items()
    }
    assert "No memory has" in notes.call("search_memory", query="what is the zebra")["notes"][0]


@settings(max_examples=100)
@given(query=st.text(max_size=40) | st.text(alphabet='"*^:(){}-+_ ORANDéー', max_size=20))
def test_no_query_raises(notes, query):
    memory = notes.add()
    assert notes.found(query, count_use=False) in ([], [memory])


def test_relevance_leads_and_importance_breaks_ties(notes):
    for n in range(4):
        notes.add(f"Filler {n}")
    relevant = notes.add("Cache eviction", "Entries leave the cache by age.", importance=0)
    passing = notes.add("Deploys", "They take long, and warm the cache.", importance=100)
    tied = notes.add("Backups", "They take long, and warm the cache.", importance=20)
    assert notes.found("cache eviction") == [relevant, passing, tied]


def test_the_end_of_a_long_query_counts(notes):
    memory = notes.add("Zeppelin")
    assert notes.found(" ".join(f"w{n}x" for n in range(300)) + " zeppelin") == [memory]


def explained(notes, query):
    found = notes.call("search_memory", query=query, explain=True)["memories"]
    return {memory["id"]: memory["explain"] for memory in found}


def test_bugs_fade_decisions_do_not_and_staleness_counts_as_configured(make_notebook):
    notes = make_notebook({"a.txt": "one"})
    notes.configure(memory={"staleWeight": 0.5})
    bug, decision = notes.add("Queue", type="bug"), notes.add("Queue", about="a.txt")
    notes.clock.advance(days=90)
    notes.write("a.txt", "two")
    parts = explained(notes, "queue")
    assert (parts[bug]["recency"], parts[bug]["staleness"]) == (0.85, 1)
    assert (parts[decision]["recency"], parts[decision]["staleness"]) == (1, 0.5)


def test_use_promotes_slowly_never_to_high_and_never_when_stale(make_notebook):
    notes = make_notebook({"a.txt": "one"})
    middling, nearly_high = notes.add("Queue a"), notes.add("Queue b", importance=78)
    stale = notes.add("Queue c", about="a.txt")
    notes.write("a.txt", "two")
    notes.found("queue", count_use=False)
    assert len(notes.listed(never_used=True)) == 3
    for _ in range(9):
        notes.found("queue")
    assert [notes.show(memory)["importance"] for memory in (middling, nearly_high, stale)] == [
        53,
        79,
        50,
    ]
    assert notes.show(stale)["useCount"] == 9


def test_filters_and_pages(make_notebook):
    notes = make_notebook({"web/a.py": "A = 1\n", "webs/b.go": "package b\n"})
    python = notes.add("Limit a", about="web/a.py", tags=["API", "slow"], importance=70)
    go = notes.add("Limit b", about="webs/b.go", tags=["api"], type="risk")
    for filters, expected in [
        ({"tags": ["api", "slow"]}, python),
        ({"type": "risk"}, go),
        ({"path": "./web"}, python),
        ({"language": "Go"}, go),
    ]:
        assert notes.found("limit", **filters) == notes.listed(**filters) == [expected]
    page = notes.call("list_important_memories", limit=1)
    assert (page["total"], notes.listed(offset=page["nextOffset"])) == (2, [go])
    assert notes.found("limit", offset=1) == [go]
    assert notes.call("memory_stats")["byType"] == {"decision": 1, "risk": 1}


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("#Kiln", "kiln"),
        ("Façade", "#FAÇADE"),
        ("отчёт", "ОТЧЁТ"),
        ("ışık", "IŞIK"),
        ("Straße", "STRASSE"),
    ],
)
def test_tags_ignore_letter_case_and_a_hash(notes, stored, typed):
    notes.add("Other", tags=["c#"])
    memory = notes.add(tags=[stored])
    assert notes.listed(tags=[typed]) == [memory]
    notes.add("Respelt", tags=[typed])
    assert sorted(notes.call("memory_stats")["tags"].values()) == [1, 2]


@pytest.mark.parametrize("works", [True, False])
def test_another_plugins_search_is_fused_or_named_when_it_fails(make_notebook, works):
    def by_meaning(project, query):
        if not works:
            raise OSError("no model")
        return [
            Hit(id=id, score=3) for id, text in query.documents().items() if "automobile" in text
        ]

    provider = SearchProvider(name="meaning", corpus="memories", search=by_meaning, weight=0.5)

    class Plugin:
        @hookimpl
        def kundun_search_providers(self):
            return [provider]

    notes = make_notebook(plugins={"meaning": Plugin()})
    by_word, by_sense = notes.add("A car"), notes.add("An automobile")
    reply = notes.call("search_memory", query="car")
    assert [memory["id"] for memory in reply["memories"]] == (
        [by_word, by_sense] if works else [by_word]
    )
    assert ("no model" in str(reply.get("notes"))) != works


def test_doctor_fixes_a_search_table_that_lost_rows(notes):
    memory = notes.add("Findable")
    notes.project.knowledge.db.execute("DELETE FROM memories_fts WHERE rowid = ?", (memory,))
    (problem,) = notes.ask(Doctor(fix=True))["problems"]
    assert problem["fixed"] and notes.found("findable") == [memory]
