"""The rules of `docs/architecture.md` that import-linter cannot hold."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
PACKAGES = [*ROOT.glob("*/src/kundun*"), *ROOT.glob("plugins/*/src/kundun*")]
CORE_TABLES = "files|file_contents|file_chunks|symbols|mentions|skipped_files|removed_files|meta"


def test_no_imports_run_in_a_circle():
    graph = grimp.build_graph(*(package.name for package in PACKAGES), cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_plugin_reads_the_cores_tables():
    forbidden = re.compile(rf"\b(?:FROM|JOIN) (?:{CORE_TABLES})\b")
    sources = [
        file for package in PACKAGES if package.name != "kundun" for file in package.rglob("*.py")
    ]
    assert len(sources) > 100
    assert [file for file in sources if forbidden.search(file.read_text(encoding="utf-8"))] == []
