"""Code, memories and tasks agree on what a word is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import words_of

SPELLINGS = [
    ("Łódź", "lodz"),
    ("Đường", "duong"),
    ("ışık", "isik"),
    ("İSTANBUL", "istanbul"),
    ("ОТЧЁТ", "отчет"),
    ("получитьОтчёт", "отчет"),
    ("ΟΔΌΣ", "οδος"),
    ("Søren", "soren"),
    ("Œuvre", "oeuvre"),
    ("Straße", "STRASSE"),
    ("שָׁלוֹם", "שלום"),
    ("كِتَاب", "كتاب"),
    ("ﾃﾞｰﾀ", "データ"),
    ("通知仓库", "仓库"),
    ("reserveBikeDock", "bike"),
]


@pytest.mark.parametrize(("written", "typed"), SPELLINGS)
@pytest.mark.parametrize("swapped", [False, True])
def test_each_search_folds_case_and_accents(sandbox, written, typed, swapped):
    text, query = (typed, written) if swapped else (written, typed)
    sandbox.write("notes.txt", f"see {text}\n")
    sandbox.call("add_memory", type="bug", title="Note", content=f"see {text}")
    sandbox.call("create_task", title=f"see {text}")

    found = sandbox.call("find", query=query)

    assert len(found["docs"]) == len(found["memories"]) == 1
    # A task must have half of the words, which a part of a longer name is not.
    assert len(found["tasks"]) == 1 or (swapped and len(words_of(written)) > 2)


def test_marks_that_change_a_word_are_kept():
    assert words_of("かき") != words_of("がき")
    assert words_of("सूची") == ["सूची"]


@given(st.text())
def test_a_word_is_never_empty_and_is_safe_to_quote(text):
    for word in words_of(text):
        assert word and not any(c.isascii() and not c.isalnum() for c in word)
