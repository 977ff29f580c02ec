"""Search by meaning, in both stores."""

import threading

import pytest

from kundun.api import Cleanup, KundunError


@pytest.fixture(params=["sqlite-vec", "qdrant"])
def either_store(request, enable, tmp_path):
    enable(**({"qdrantUrl": str(tmp_path)} if request.param == "qdrant" else {}))


def test_it_is_off_until_enabled(shop, found):
    assert found("any physician?") == []
    assert not (shop.root / ".kundun/cache/vectors.sqlite").exists()
    with pytest.raises(KundunError, match="is off"):
        shop.call("embed")


def test_code_is_found_in_other_words(shop, either_store):
    (result,) = shop.call("search_code", query="any physician?", explain=True)["results"]

    assert result["symbol"] == "visit"
    assert result["snippet"] == "1: def visit():"
    assert set(result["signals"]) == {"semantic", "roleFactor"}


def test_filters_hold(found, either_store):
    assert found("physician or pastry?", path="lib") == ["visit"]


def test_deleted_code_does_not_come_back(shop, found, either_store):
    assert "bake_cake" in found("any pastry?")
    shop.write("src/a.py", "def wash_car():\n    pass\n")
    (shop.root / "lib/b.py").unlink()

    assert found("any pastry?") == found("any physician?") == []


def test_memories_are_found_in_other_words(shop, either_store):
    kept, gone, _ = (
        shop.call("add_memory", type="decision", title=title, content="So it is.")["id"]
        for title in ("Lease the car", "Sell one car", "Order cake")
    )
    shop.call("embed")
    shop.call("delete_memory", id=gone)

    memories = shop.call("search_memory", query="which automobile?")["memories"]
    assert [memory["id"] for memory in memories] == [kept]


def test_a_text_is_embedded_once(shop, ollama, either_store):
    shop.call("add_memory", type="decision", title="Lease the car", content="So it is.")
    assert shop.call("embed")["embedded"] == 6
    shop.write("lib/b.py", '# moved down\n\ndef visit():\n    """Call the doctor."""\n')
    shop.call("scan_project", force=True)

    assert shop.call("embed")["embedded"] == 0
    shop.call("search_memory", query="which automobile?")
    assert ollama.texts[6:] == ["which automobile?"]
    assert shop.call("embed", force=True)["embedded"] == 6


def test_pruning_removes_only_what_is_unused(shop, found, either_store):
    shop.call("embed")
    (shop.root / "lib/b.py").unlink()

    assert shop.call("embed", prune=True)["removed"] == 2
    assert "bake_cake" in found("any pastry?")


def test_cleanup_prunes_the_local_store(shop, enable):
    enable()
    shop.call("embed")
    (shop.root / "lib/b.py").unlink()
    shop.call("scan_project")

    runs = [shop.ask(Cleanup(dry)) for dry in (True, False, False)]
    assert [run["removedVectors"] for run in runs] == [2, 2, 0]


def test_another_model_embeds_everything_again(shop, enable):
    enable()
    shop.call("embed")
    enable(model="other")

    assert shop.call("embed")["embedded"] == 5


def test_vectors_move_to_qdrant_without_embedding(shop, enable, found, tmp_path):
    enable()
    shop.call("embed")
    enable(qdrantUrl=str(tmp_path))

    reply = shop.call("embed", move=True)

    assert (reply["moved"], reply["embedded"]) == (5, 0)
    assert found("any physician?") == ["visit"]


def test_a_server_embeds_a_backlog_that_a_search_only_reports(shop, enable, found, monkeypatch):
    enable()
    shop.write("many.py", "".join(f"def step{n}():\n    pass\n" for n in range(300)))
    assert "covers 0 of 306" in shop.call("search_code", query="any physician?")["notes"][0]
    finished = threading.Event()
    emit = shop.project.emit

    def listen(kind, **data):
        emit(kind, **data)
        if (kind, data) == ("semantic.progress", {"done": 306, "total": 306}):
            finished.set()

    monkeypatch.setattr(shop.project, "emit", listen)
    with shop.project.serving("mcp"):
        assert finished.wait(60)

    assert found("any physician?") == ["visit"]


def test_a_text_that_is_too_long_for_ollama_is_cut_and_stops_no_other(shop, enable, ollama, found):
    enable()
    ollama.longest = 100
    shop.write("long.py", f'def drive():\n    """The car {"goes on " * 40}"""\n')
    assert shop.call("embed")["summaries"] == 7
    assert set(found("any automobile?")) >= {"drive", "wash_car"}


def test_a_qdrant_server_gets_the_index_that_strict_mode_demands(
    shop, enable, found, monkeypatch, tmp_path
):
    from qdrant_client import QdrantClient

    indexed = {}

    class Strict(QdrantClient):
        def create_payload_index(self, collection, field, schema):
            indexed[field] = schema

        def get_collection(self, collection):
            return super().get_collection(collection).model_copy(update={"payload_schema": indexed})

        def query_points(self, *arguments, **options):
            assert indexed == {"corpus": "keyword"}
            return super().query_points(*arguments, **options)

    monkeypatch.setattr("kundun_semantic.qdrant._client", lambda *_: Strict(path=str(tmp_path)))
    enable(qdrantUrl="http://qdrant.invalid")
    assert found("any physician?") == ["visit"]
    indexed.clear()  # as release 0.1 left its collections
    assert found("any physician?") == ["visit"]
