"""What holds for every installed rule, whoever wrote it."""

import re

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import Document, Place
from kundun.testing import installed_rules, wrong_examples

RULES = installed_rules()
every_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.code)


def document_of(rule, example):
    path, text = ("example", example) if isinstance(example, str) else example
    return Document(path, rule.languages[0], text)


@every_rule
def test_a_rule_flags_and_allows_its_examples(rule):
    assert rule.flags and rule.allows
    assert wrong_examples(rule) == []


@every_rule
def test_a_rule_suggests_and_explains(rule):
    assert re.search(r"(?i)\b(?:consider|may)\b", rule.message)
    assert rule.reason.endswith(".") and rule.fix.endswith(".")


@every_rule
@given(data=st.data())
def test_a_rule_survives_half_typed_code(rule, data):
    document = document_of(rule, data.draw(st.sampled_from(rule.flags + rule.allows)))
    start = data.draw(st.integers(0, len(document.text)))
    end = start + data.draw(st.integers(1, 30))
    text = document.text[:start] + data.draw(st.sampled_from(["", "(", "}", '"', "é"]))
    text += document.text[end:]

    for place in rule.find(document._replace(text=text)):
        assert 1 <= place.line <= text.count("\n") + 1


def test_the_runner_names_what_a_rule_gets_wrong():
    blind = attrs.evolve(RULES[0], find=lambda document: [], flags=("bad",), allows=("good",))
    noisy = attrs.evolve(blind, find=lambda document: [Place(1)])

    assert wrong_examples(blind) == ["missed: bad"]
    assert wrong_examples(noisy) == ["false alarm: good"]
