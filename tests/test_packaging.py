import json
import tomllib
from pathlib import Path

import pytest

from kundun import __version__

ROOT = Path(__file__).parents[1]
WORKSPACE = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["uv"]["workspace"]
FOLDERS = [
    ROOT,
    *(path.parent for glob in WORKSPACE["members"] for path in ROOT.glob(f"{glob}/pyproject.toml")),
]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.relative_to(ROOT).as_posix())
def test_a_distribution_has_the_one_version_and_the_licence(folder):
    """A wheel can only carry files from its own folder, so each has copies."""
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    siblings = [need for need in project.get("dependencies", ()) if need.startswith("kundun-")]
    assert {project["version"], *(need.partition("==")[2] for need in siblings)} == {__version__}
    assert project["license-files"] == ["LICENSE", "NOTICE"]
    for name in project["license-files"]:
        assert (folder / name).read_bytes() == (ROOT / name).read_bytes()


def test_the_claude_code_plugin_has_that_version():
    manifest = ROOT / "plugins/agents/claude-plugin/.claude-plugin/plugin.json"
    assert json.loads(manifest.read_bytes())["version"] == __version__
