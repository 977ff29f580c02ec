"""Have a model redo real changes and answer questions, with Kundun and with ripgrep alone.

    trial.py prepare CLONE FOLDER [--skip N] [--count N] [--question TEXT]...
    trial.py score FOLDER...

`prepare` makes FOLDER/grep and FOLDER/kundun. Give a fresh model the text of one's `brief.md`, and
a shell. It works through that folder's `tool`, which counts its calls and their replies.
KUNDUN names the command to try, by default the one beside this Python.
"""

import argparse
import json
import re
import shlex
import sys
from pathlib import Path

from omissions_cases import commits_of, git
from trial_tool import ARMS, Workplace

FEWEST_FILES = 4
MOST_LINES = 200  # changed in those files, so that a model can make the change in one go
NOT_ASKED_FOR = re.compile(
    r"(^|/)(vendor|e2e|tests?_\w+|api-docs|generated|api-client)/|\.stories\."
)
TRAILER = re.compile(r"(?m)^[\w-]+-by: .*$")
BRIEF = """\
Work through a list of tasks in a code base that you reach only through the command `{tool}`.
Do not touch its folder, its history or any other copy in another way, and run none of its code.
Work as you would for a user who wants the job whole and does not want calls wasted.

    tool next                      the next task; each starts from a clean checkout
    tool rg ARGUMENTS...           ripgrep, at the project's root
    tool read PATH [FIRST LAST]    a file, or some of its lines
    tool edit <<'END'              a JSON list of {{"path", "old", "new"}}; no "old" makes a file
    tool done 'YOUR ANSWER'        ends the task, unless it objects

Make each change in full, in every file that needs it, but write no tests, docs or translations.
Answer each question with the chain of functions and their files.
"""
KUNDUN_BRIEF = """
    tool call NAME 'JSON'          one of the MCP tools below

{instructions}

{tools}
"""


def changes_in(clone, skip, count):
    """Return the latest commits of a fair size, oldest first, so that none shows a later one."""
    found = []
    for commit in reversed(commits_of(clone, 0, 1_000)):
        files = [path for path in commit.sources if not NOT_ASKED_FOR.search(path)]
        if len(files) < FEWEST_FILES:
            continue
        rows = git(clone, "show", "--format=", "--numstat", commit.sha, "--", *files)
        if sum(map(int, re.findall(r"(\d+)\t", rows))) <= MOST_LINES:
            message = TRAILER.sub("", git(clone, "show", "-s", "--format=%B", commit.sha)).strip()
            found.append({"commit": commit.sha, "text": message, "files": files})
        if len(found) == skip + count:
            break
    return found[skip:][::-1]


def prepare(clone, folder, skip, count, question):
    changes = changes_in(clone, skip, count)
    questions = [{"commit": changes[0]["commit"], "text": text} for text in question]
    for arm in ARMS:
        place = Workplace(folder.resolve() / arm)
        place.create(clone, questions + changes)
        tool = place.home / "tool"
        command = [sys.executable, Path(__file__).with_name("trial_tool.py").resolve(), place.home]
        tool.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        tool.chmod(0o755)
        brief = BRIEF.format(tool=tool)
        if place.has_kundun:
            place.kundun("scan")
            tools = "\n".join(map(json.dumps, place.tools()))
            brief += KUNDUN_BRIEF.format(instructions=place.kundun("instructions"), tools=tools)
        (place.home / "brief.md").write_text(brief)


def score(folders):
    """Edits are not counted as calls, but what a hook adds to one is counted as characters."""
    print("Tasks\tArm\tDone\tReal files\tMissed\tCalls\tCharacters")
    for kind, is_change in (("changes", True), ("questions", False)):
        for arm in ARMS:
            tasks = [
                task
                for folder in folders
                for task in Workplace(folder / arm).tasks()
                if "answer" in task and ("files" in task) == is_change
            ]
            real = [path in task["changed"] for task in tasks for path in task.get("files", ())]
            calls = [call for task in tasks for call in task["calls"]]
            lookups = sum(call["command"] in ("rg", "read", "call") for call in calls)
            characters = sum(len(call["reply"]) for call in calls)
            print(
                kind, arm, len(tasks), len(real), real.count(False), lookups, characters, sep="\t"
            )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    preparing = commands.add_parser("prepare")
    preparing.add_argument("clone")
    preparing.add_argument("folder", type=Path)
    preparing.add_argument("--skip", type=int, default=0)
    preparing.add_argument("--count", type=int, default=4)
    preparing.add_argument("--question", action="append", default=[])
    preparing.set_defaults(run=prepare)
    scoring = commands.add_parser("score")
    scoring.add_argument("folders", type=Path, nargs="+")
    scoring.set_defaults(run=score)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
