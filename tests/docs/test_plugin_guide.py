"""The guide's examples, installed as plugins and used from the command line."""

import json
import re
from pathlib import Path

import pytest

GUIDE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")


@pytest.fixture
def with_example(make_sandbox, tmp_path, monkeypatch):
    def install(heading, files, edit=lambda source: source):
        source = re.search(rf"## {heading}\n.*?```python\n(.*?)```", GUIDE, re.DOTALL)[1]
        (tmp_path / "example.py").write_text(edit(source), encoding="utf-8")
        metadata = tmp_path / "example-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: example\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text("[kundun]\nexample = example\n")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        sandbox = make_sandbox(files, git=True)
        return lambda *arguments: json.loads(sandbox.run("--json", *arguments).stdout)

    return install


def test_the_operation(with_example):
    kundun = with_example("An operation", {"a.py": "x = 1\ny = 2\n", "b.py": "z = 3\n"})
    assert kundun("longest", "--limit", 1)["files"] == [{"relativePath": "a.py", "lines": 2}]


def test_the_sections(with_example):
    kundun = with_example("A section", {"billing/fees.py": "def fee():\n    return 1\n"})
    for question in (("context", "fee"), ("read", "fee"), ("file", "billing/fees.py")):
        assert kundun(*question)["owners"] == ["payments-team"]
    assert [violation["title"] for violation in kundun("check")["violations"]] == [
        "Billing is frozen"
    ]


def test_the_language_pack(with_example):
    files = {
        "a.star": "def build(name):\n    pass\n",
        "b.star": "def everything():\n    build(1)\n",
    }
    kundun = with_example("A language pack", files)
    assert kundun("plugins")["failed"] == []
    assert [symbol["name"] for symbol in kundun("facts", "a.star")["symbols"]] == ["build"]
    assert [use["symbol"] for use in kundun("references", "build")["results"]] == ["everything"]


def test_a_misspelt_capture_is_reported(with_example):
    kundun = with_example("A language pack", {}, lambda source: source.replace("@call", "@cal"))
    (failure,) = kundun("plugins")["failed"]
    assert failure["plugin"] == "example"
    assert "`@cal`. Did you mean `call`?" in failure["reason"]
