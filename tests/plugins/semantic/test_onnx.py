"""The default model, which is downloaded once."""

import os

import pytest

from kundun.api import KundunError
from kundun_semantic.models import find_model


@pytest.mark.parametrize("source", ["name", "folder"])
def test_the_model_understands_a_paraphrase(shop, found, source):
    try:
        files = find_model(shop.project, None, download=True)
    except KundunError as error:
        pytest.skip(f"The default model cannot be had here: {error.cause}")
    if source == "name":
        shop.configure(semantic={"enabled": True})
    else:
        shop.configure(semantic={"enabled": True, "model": str(files.tokenizer.parent)})
        shop.call("trust", key="semantic.model")

    assert found("phone a physician")[0] == "visit"
    assert found("clean an automobile")[0] == "wash_car"
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
