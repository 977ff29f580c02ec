import gc
import weakref

from kundun_graph.cache import GraphCache


def test_a_name_in_too_many_files_is_answered_from_the_nearest_and_says_so(
    make_sandbox, monkeypatch
):
    caller = "from near.fee import fee\n\n\ndef pay():\n    return fee()\n"
    files = {f"far/m{n}.py": caller for n in range(20)}
    sandbox = make_sandbox(files | {"near/fee.py": "def fee(): ...\n", "near/z.py": caller})
    with monkeypatch.context() as patch:
        patch.setattr("kundun_graph.resolution.graph.MAX_FACTS_PER_CALL", 6)
        cut = sandbox.call("find_references", target="fee", kind="call")
    assert "near/z.py" in {row["relativePath"] for row in cut["results"]}
    assert cut["total"] < 21 and "too common" in cut["notes"][0]
    assert sandbox.call("find_references", target="fee", kind="call")["total"] == 21


def test_a_listed_handler_has_its_route_when_no_further_caller_is_read(make_sandbox, monkeypatch):
    app = "from flask import Flask\n\napp = Flask('a')\n\n\ndef fee(): ...\n\n\n"
    sandbox = make_sandbox({"app.py": app + "@app.get('/pay')\ndef pay():\n    return fee()\n"})
    monkeypatch.setattr("kundun_graph.reach.MAX_FOLLOWED", 1)
    assert [r["path"] for r in sandbox.call("analyze_impact", target="fee")["routes"]] == ["/pay"]


def test_a_graph_that_outgrows_its_room_keeps_its_results(make_sandbox, monkeypatch):
    noise = "".join(f"    other{n}()\n" for n in range(500))
    caller = f"from fees import fee, tax\n\n\ndef pay():\n    fee()\n    tax()\n{noise}"
    sandbox = make_sandbox({"fees.py": "def fee(): ...\ndef tax(): ...\n", "pay.py": caller})
    monkeypatch.setattr("kundun_graph.resolution.graph.MAX_WEIGHT", 300)
    monkeypatch.setattr("kundun_graph.cache.MAX_WEIGHT", 300)
    first = sandbox.call("find_references", target="fee")
    graph = sandbox.project.state(GraphCache).graph
    assert sandbox.call("find_references", target="tax")["total"] == first["total"] == 2
    assert sandbox.call("find_references", target="fee") == first
    assert sandbox.project.state(GraphCache).graph is graph and graph.weight <= 300


def test_the_graph_of_an_earlier_version_is_freed(make_sandbox):
    sandbox = make_sandbox({"fees.py": "def fee(): ...\ndef pay():\n    fee()\n"})
    sandbox.call("find_references", target="fee")
    earlier = weakref.ref(sandbox.project.state(GraphCache).graph)
    sandbox.write("tax.py", "def tax(): ...\n")
    sandbox.call("find_references", target="fee")
    gc.collect()
    assert earlier() is None
