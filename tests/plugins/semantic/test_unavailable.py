"""Without consent, the embedder or the store, search goes by words and says why."""

import pytest

from kundun.api import Health, KundunError


def reason_for_words_alone(shop):
    reply = shop.call("search_code", query="wash the car")
    assert reply["results"][0]["symbol"] == "wash_car"
    return " ".join(reply["notes"])


@pytest.mark.parametrize("key", ["ollamaUrl", "qdrantUrl", "model"])
def test_a_cloned_config_reaches_nothing_outside(shop, ollama, tmp_path, key):
    value = ollama.url if key == "ollamaUrl" else str(tmp_path)
    shop.configure(semantic={"enabled": True, key: value})

    assert f"kundun trust semantic.{key}" in reason_for_words_alone(shop)
    assert ollama.texts == list(tmp_path.iterdir()) == []


def test_a_model_by_another_name_is_not_fetched_unasked(shop):
    shop.configure(semantic={"enabled": True, "model": "someone/something"})

    assert "kundun trust semantic.model" in reason_for_words_alone(shop)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ((404, '{"error": "model not found"}'), "ollama pull all-minilm"),
        ((200, "<html>"), "holds no vector"),
        ((200, '{"embeddings": []}'), "holds no vector"),
    ],
)
def test_a_failing_ollama_is_named(shop, enable, ollama, fault, reason):
    enable()
    ollama.fault = fault

    assert reason in reason_for_words_alone(shop)
    component = shop.ask(Health())["components"]["semantic"]
    assert component["status"] == "warning"
    with pytest.raises(KundunError, match=reason):
        shop.call("embed")


def test_a_stopped_ollama_is_named(shop, enable, ollama):
    enable()
    ollama.shutdown()
    ollama.server_close()

    assert "ollama serve" in reason_for_words_alone(shop)


def test_a_server_that_is_no_qdrant_is_named(shop, enable, ollama):
    enable(qdrantUrl=ollama.url)

    assert f"Qdrant at {ollama.url} is not available" in reason_for_words_alone(shop)


def test_damaged_vectors_are_made_again(shop, enable, found):
    enable()
    shop.call("embed")
    shop.write(".kundun/cache/vectors.sqlite", b"no database " * 1000)

    assert "damaged" in reason_for_words_alone(shop)
    assert found("any physician?") == ["visit"]


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (["notes.txt"], "has no tokenizer.json"),
        (["tokenizer.json", "model.onnx"], "cannot be loaded"),
    ],
)
def test_a_bad_model_folder_is_named(shop, names, reason):
    for name in names:
        shop.write(f"model/{name}", "nonsense")
    shop.configure(semantic={"enabled": True, "model": "model"})
    assert "kundun trust semantic.model" in reason_for_words_alone(shop)
    shop.call("trust", key="semantic.model")

    assert reason in reason_for_words_alone(shop)
