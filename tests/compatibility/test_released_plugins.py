"""What a plugin written for release 0.1 may do."""

from types import SimpleNamespace
from typing import NamedTuple

import attrs

from kundun import api
from kundun.testing import installed_rules


def test_the_old_keywords_and_attributes_work():
    assert api.KundunError("Cause.", mend="Do this.").mend == "Do this."
    assert attrs.evolve(installed_rules()[0], mend="Do this.").fix == "Do this."
    assert api.Caller(patience=3).wait_limit == api.Caller(wait_limit=3).patience == 3
    assert api.Problem("area", "Problem.", mend="Do this.").fix == "Do this."


def test_deferred_imports_a_function_by_name():
    assert api.deferred("posixpath:basename")("a/b") == "b"


def test_row_ids_agree_with_the_index(make_sandbox):
    project = make_sandbox({"a.py": "def alpha(): pass\n"}).project
    with project.scope():
        file = project.index.file("a.py")
        assert api.id_range(file.id)[0] == project.index.chunk_id(file, 0)


def test_sections_return_mappings_and_are_gathered(make_sandbox):
    class Own(NamedTuple):
        pass

    sections = [
        api.Section(Own, lambda *_: {"names": ["a"]}),
        api.Section(Own, lambda *_: {"names": ["b"]}),
        api.Section(api.Health, lambda *_: {"components": {"mine": api.Component("ok", "Fine.")}}),
        api.Section(api.Doctor, lambda *_: {"problems": [api.Problem("mine", "Odd.", "Fix it.")]}),
        api.Section(api.Cleanup, lambda *_: {"removedThings": 2}),
    ]
    plugin = SimpleNamespace(kundun_sections=api.hookimpl(lambda: sections))
    sandbox = make_sandbox(plugins={"old": plugin})

    assert sandbox.project.gather(Own()) == {"names": ["a", "b"]}
    assert sandbox.call("get_health")["components"]["mine"] == {"status": "ok", "detail": "Fine."}
    assert sandbox.call("doctor")["problems"][-1]["mend"] == "Fix it."
    assert sandbox.call("cleanup")["removedThings"] == 2


def test_operations_that_only_plugins_can_call_remain(make_sandbox):
    project = make_sandbox({"a.py": "def alpha(): pass\n"}, git=True).project
    project.call(
        "add_memory", type="risk", title="T", content="C.", forbid="x", about="alpha", team=True
    )

    assert project.call("rank_chunks", query="alpha")["chunks"][0]["symbol"] == "alpha"
    assert project.call("dangling_references")["total"] == 0
    assert project.call("export_tasks")["tasks"] == []
    (rule,) = project.call("list_memory_rules")["memories"]
    assert rule["anchors"] == [{"relativePath": "a.py", "symbol": "alpha"}]
    (shared,) = project.call("list_team_memories")["memories"]
    assert project.call("read_team_memory", text=shared["text"])["uid"] == shared["uid"]
