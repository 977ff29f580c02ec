"""Count the proofs that `check` finds in working applications, with every line taken as new.

    python tests/benchmarks/false_proofs.py --files 150 FOLDER...

Each proof is false unless reading the code confirms it, so all of them are printed.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

from kundun.api import Host
from kundun_changes.broken_calls import new_broken_calls
from kundun_changes.check import problems_across, problems_in
from kundun_changes.new_code import SAMPLES, NewCode
from kundun_changes.precedents import Precedents
from kundun_graph.cache import graph_of

LONGEST_FILE = 1500


class NoPrecedents(Precedents):
    """Each use is judged as if it were the first."""

    def is_old(self, unit, line):
        return False


def as_new(graph, file):
    unit = graph.unit(file)
    types = [(found.symbol, "added") for found in unit.definitions if found.is_type]
    change = SimpleNamespace(path=file.path, old_path=file.path, old_text="", symbols=types)
    lines = set(range(1, file.line_count + 1))
    return NewCode(change, unit, None, lines, list(unit.facts.references))


def sample(graph, count):
    files = [
        file
        for file in sorted(graph.index.files(), key=lambda file: file.path)
        if file.role in ("source", "test") and not SAMPLES.search(file.path)
        if graph.rules(file.language).family in graph.families or graph.frameworks.template_of(file)
        if file.language not in ("sql", "shell") and file.line_count <= LONGEST_FILE
    ]
    random.Random(1).shuffle(files)
    return files[:count]


def proofs_in(graph, file):
    graph.begin_call(graph.index, lambda: None)
    code, precedents = as_new(graph, file), NoPrecedents(graph, [])
    for call in new_broken_calls(graph, code, precedents):
        yield "broken_call", call.relative_path, call.line, f"{call.target}: {call.reason}"
    for problem in (*problems_across(graph, [code]), *problems_in(graph, code, precedents)):
        yield problem.kind, problem.relative_path, problem.line, problem.message


def measure(folder, count):
    project = Host(named_root=folder).project()
    with project.scope(), graph_of(project) as graph:
        files = sample(graph, count)
        found = sorted({proof for file in files for proof in proofs_in(graph, file)})
    lines, kinds = sum(file.line_count for file in files), Counter(kind for kind, *_ in found)
    print(f"{folder.name}: {len(found)} in {lines:,} lines of {len(files)} files", dict(kinds))
    for _, path, line, message in found:
        print(f"  {path}:{line} {message}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=150, help="how many to draw from each")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        measure(folder.resolve(), arguments.files)
