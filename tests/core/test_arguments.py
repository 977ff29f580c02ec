from typing import Literal

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun.api import InvalidArgument, KundunError, Operation, fit, param, to_json


@attrs.frozen(kw_only=True)
class Parameters:
    title: str = param("", max_length=20)
    dry_run: bool = param(False)
    importance_score: int = param(50, flag="importance", minimum=0, maximum=100)
    status: Literal["in_progress", "done"] | None = param(None)
    tags: tuple[str, ...] = param(())
    ids: tuple[int, ...] = param(())
    file: str | None = param(None, local=True)


ECHO = Operation(name="echo", summary="Echo.", parameters=Parameters, run=lambda _, given: given)


@pytest.fixture
def echo(make_sandbox, plugin):
    sandbox = make_sandbox(plugins={"echo": plugin(operations=[ECHO])})
    return lambda arguments: sandbox.tool("echo", **arguments)


@pytest.mark.parametrize(
    ("sent", "understood"),
    [
        ({"dryRun": "false", "title": None, "status": ""}, {}),
        ({"dry_run": "True"}, {"dryRun": True}),
        ({"importance": "5"}, {"importanceScore": 5}),
        ({"importanceScore": 5.0}, {"importanceScore": 5}),
        ({"status": "In Progress"}, {"status": "in_progress"}),
        ({"tags": "auth"}, {"tags": ["auth"]}),
        ({"tags": "a, b,"}, {"tags": ["a", "b"]}),
        ({"tags": '["a,b", "c"]'}, {"tags": ["a,b", "c"]}),
        ({"ids": 7}, {"ids": [7]}),
        ({"ids": ["#7", 8]}, {"ids": [7, 8]}),
        ({"title": ["a", "b"]}, {"title": "a\nb"}),
        ({"title": 404}, {"title": "404"}),
    ],
)
def test_arguments_are_taken_as_models_send_them(echo, sent, understood):
    assert echo(sent) == {"ok": True, **understood}


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"dryrnu": True}, "Did you mean `dryRun`"),
        ({"dryRun": "maybe"}, "`dryRun` must be true or false"),
        ({"importance": 101}, "`importanceScore` must be at most 100"),
        ({"importance": 1.5}, "whole number"),
        ({"importance": True}, "a number"),
        ({"status": "open"}, "one of in_progress, done"),
        ({"title": "x" * 21}, "shorten it to 20"),
        ({"tags": ["x"] * 1001}, "at most 1,000"),
        ({"file": "/etc/passwd"}, "no argument `file`"),
    ],
)
def test_a_wrong_argument_is_named(echo, sent, message):
    with pytest.raises(InvalidArgument, match=message):
        echo(sent)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@given(st.sampled_from([field.name for field in attrs.fields(Parameters)]), json_values)
def test_any_value_is_taken_or_refused_with_a_reason(echo, name, value):
    try:
        assert to_json(echo({name: value})).encode()
    except KundunError as error:
        assert error.code == "invalid_argument"


texts = st.builds(lambda unit, count: unit * count, st.text(max_size=3), st.integers(0, 900))
items = st.builds(lambda text, count: [{"text": text}] * count, texts, st.integers(0, 60))


@given(results=items, other=items, source=texts, offset=st.integers(0, 9))
def test_a_cut_reply_fits_and_says_what_was_cut(results, other, source, offset):
    whole = {
        "count": len(results),
        "results": results,
        "nested": {"other": other},
        "source": source,
    }
    reply = fit(whole, 1000, paged="results", offset=offset)
    assert len(to_json(reply)) <= 1000
    assert reply["count"] == len(reply["results"]) >= min(1, len(results))
    if len(reply["results"]) < len(results):
        assert (reply["total"], reply["nextOffset"]) == (
            offset + len(results),
            offset + reply["count"],
        )
    if reply["source"] != source:
        assert reply["truncated"]["source"] == len(source)
