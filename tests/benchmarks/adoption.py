"""Time imports and the Read hook: `uv run python tests/benchmarks/adoption.py FOLDER`.

The notes name definitions of the folder's code, which is copied first. With `--subjects CLONE...`
it counts the commit subjects that the prompt hook would take for a rule to record.
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from prompts import commits_of
from speed import Bench, Server, show, timed

from kundun.api import FUNCTION_KINDS, Host
from kundun_agents.hooks.corrections import stated_rule

NOTES = 5_000
IN_PLACE_NOTES = 100
HOOK_RUNS = 11


def functions_of(bench):
    """Return the path, name and first line of each function of the source files."""
    host = Host(named_root=bench.root)
    project = host.project()
    with project.scope():
        index = project.index
        found = [
            (file.path, symbol.qualified_name, index.lines(file)[symbol.start_line - 1])
            for file in index.files()
            if file.role == "source"
            for symbol in index.symbols(file)
            if symbol.kind in FUNCTION_KINDS
        ]
    host.close()
    return found


def texts_about(functions, count):
    return [
        f"Check the callers before changing `{name}`: incident {number} started there."
        for number, (_, name, _) in enumerate(islice(cycle(functions), count))
    ]


def write_notes(folder, texts):
    folder.mkdir(parents=True)
    for number, text in enumerate(texts):
        front = f"---\nname: Incident {number}\ntype: project\n---\n\n"
        (folder / f"note_{number}.md").write_text(front + text, "utf-8")


def hooks(bench, functions, label):
    """Each run is a conversation's first event, and so has notes to tell."""
    path, _, line = functions[0]
    read = {"file_path": str(bench.root / path)}
    edit = {**read, "old_string": line, "new_string": f"{line} "}

    def hook(name, tool, arguments):
        event = {"hook_event_name": name, "tool_name": tool, "tool_input": arguments}
        return bench.kundun("hook", stdin=json.dumps(event | {"session_id": str(time.time_ns())}))

    show(f"Read hook, {label}", timed(lambda: hook("PostToolUse", "Read", read), HOOK_RUNS))
    show(f"Edit hook, {label}", timed(lambda: hook("PreToolUse", "Edit", edit), HOOK_RUNS))


def imports(bench, functions):
    texts = texts_about(functions, NOTES)
    write_notes(folder := bench.root.with_name("notes"), texts)
    rows = (
        {"id": f"b-{number}", "title": f"Incident {number}", "description": text}
        for number, text in enumerate(texts)
    )
    (issues := bench.root.with_name("issues.jsonl")).write_text("\n".join(map(json.dumps, rows)))
    print(f"  {NOTES:,} notes that name {min(NOTES, len(functions)):,} functions")
    for what, arguments in {"notes": ("claude", folder), "issues": ("beads", issues)}.items():
        for run in ("Import", "Second import"):
            seconds = timed(lambda given=arguments: bench.kundun("import", "--from", *given))
            show(f"{run} of {NOTES:,} {what}", seconds)


def measure(folder):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KUNDUN_HOME"] = os.path.join(scratch, "home")
        bench = Bench(Path(scratch) / "project")
        ignored = shutil.ignore_patterns(".git", ".kundun")
        shutil.copytree(folder, bench.root, symlinks=True, ignore=ignored)
        for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "all"]):
            bench.git(*arguments)
        functions = functions_of(bench)
        write_notes(bench.root / "memory-bank", texts_about(functions, IN_PLACE_NOTES))
        bench.git("add", "-A")
        bench.git("commit", "-qm", "notes")
        hooks(bench, functions, f"{IN_PLACE_NOTES} notes in place")
        imports(bench, functions)
        hooks(bench, functions, f"{NOTES:,} memories")
        server = Server(bench)
        server.greet()
        hooks(bench, functions, "the same through the server")
        server.process.communicate()


def subjects(clones):
    for clone in clones:
        found = [commit.subject for commit in commits_of(clone)]
        answered = [subject for subject in found if stated_rule(subject)]
        print(f"{clone}: {len(answered)} of {len(found):,}", *answered, sep="\n  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--subjects", nargs="+", default=(), metavar="CLONE")
    given = parser.parse_args()
    if given.folder:
        measure(given.folder)
    subjects(given.subjects)


if __name__ == "__main__":
    main()
