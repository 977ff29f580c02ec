import re
import runpy
from pathlib import Path

import pytest

from kundun import hookspecs
from kundun.api import Host

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def test_generated_pages_are_current():
    for path, text in runpy.run_path(str(Path(__file__).with_name("generate.py")))["pages"]():
        assert path.read_text(encoding="utf-8") == text, "run tests/docs/generate.py"


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_commands_exist(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
    commands = {
        declared.command.split()[0] for declared in Host().declarations() if declared.command
    }
    assert set(re.findall(r"(?:^|`|\$ )kundun ([a-z][a-z-]*)", text, re.MULTILINE)) <= commands


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [
        page.name for page in (ROOT / "docs").glob("*.md") if f"docs/{page.name}" not in readme
    ] == []


def test_every_hook_is_in_the_plugin_guide():
    modules = [hookspecs, *Host().plugins.collect("kundun_hookspecs", object)]
    hooks = {name for module in modules for name in vars(module) if name.startswith("kundun_")}
    guide = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    assert {hook for hook in hooks if f"`{hook}`" not in guide} == set()
