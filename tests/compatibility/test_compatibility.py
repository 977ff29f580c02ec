"""What later versions must pass. The stores beside this file are never rewritten."""

import json
import runpy
from contextlib import closing
from pathlib import Path

import apsw
import pytest

HERE = Path(__file__).parent


def test_nothing_public_has_gone(tmp_path):
    module = runpy.run_path(str(HERE / "surface.py"))
    assert sorted(module["recorded"]() - module["surface"](tmp_path / "project")) == []


def holds(actual, expected):
    """A later version may add keys, and nothing else."""
    if isinstance(expected, dict):
        return all(key in actual and holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


@pytest.mark.parametrize("folder", sorted((HERE / "stores").iterdir()), ids=lambda path: path.name)
def test_a_store_of_an_earlier_version_opens_whole(make_sandbox, folder):
    saved = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    sandbox = make_sandbox(saved["files"])
    with closing(apsw.Connection(str(sandbox.project.data_path("kundun.sqlite")))) as db:
        db.execute((folder / "kundun.sql").read_text(encoding="utf-8")).fetchall()
    for name, arguments, expected in saved["calls"]:
        reply = sandbox.call(name, **arguments)
        assert holds(reply, expected), reply
    assert sandbox.call("add_memory", type="bug", title="New", content="Written later.")["id"] > 4
    assert sandbox.call("doctor")["healthy"]


def test_memories_and_tasks_of_release_0_1_are_indexed_again(make_sandbox):
    folder = HERE / "stores" / "0.1.0"
    sandbox = make_sandbox(json.loads((folder / "expected.json").read_bytes())["files"])
    with closing(apsw.Connection(str(sandbox.project.data_path("kundun.sqlite")))) as db:
        db.execute((folder / "kundun.sql").read_text(encoding="utf-8")).fetchall()
        db.execute("UPDATE memories SET content = 'In Łódź.'; UPDATE tasks SET title = 'Łódź'")

    assert sandbox.call("search_memory", query="lodz")["count"]
    assert sandbox.call("list_tasks", query="lodz")["count"]
