import pytest


@pytest.mark.parametrize(
    ("importer", "statement", "module"),
    [
        ("app/main.py", "from . import util", "app/util.py"),
        ("app/web/main.py", "from .. import util", "app/util/__init__.py"),
        ("tests/test_it.py", "from app import util", "src/app/util.py"),
        ("tests/test_it.py", "from app import util", "services/api/app/util.py"),
        ("scripts/run.py", "import util", "scripts/util.py"),
    ],
)
def test_an_import_finds_its_file(make_sandbox, importer, statement, module):
    sandbox = make_sandbox({importer: f"{statement}\nutil.work()", module: "def work(): ..."})
    reply = sandbox.call("find_references", target="work", kind="call")
    assert [row["relativePath"] for row in reply["results"]] == [importer]


def test_a_module_in_a_package_does_not_stand_in_for_a_library(make_sandbox):
    sandbox = make_sandbox(
        {
            "app/__init__.py": "",
            "app/json.py": "def dumps(): ...",
            "app/yaml.py": "def dumps(): ...",
            "app/main.py": "import json, yaml\njson.dumps()\nyaml.dumps()",
        }
    )
    assert sandbox.call("find_references", target="dumps", possible=True)["results"] == []
