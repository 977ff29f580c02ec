"""How often the prompt hook speaks, and how often rightly.

Usage: prompts.py [--show] CLONE CLONE...

Each clone gets a store of 200 memories, made from commits that have a body. Its 200 latest commit
subjects are the prompts that may have a memory, and the other clones' those that have none.
A memory counts as related to a prompt if their commits share a file that few commits change.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from kundun.testing import Sandbox
from kundun_contracts.memories import Memories

COUNT = 200
BUSY_FILE = 0.05  # the share of commits from which sharing a file says nothing


class Commit(NamedTuple):
    subject: str
    body: str
    paths: set[str]


def commits_of(clone):
    """Return the commits that people wrote, newest first."""
    command = [
        "git",
        "log",
        "-4000",
        "--no-merges",
        "--no-renames",
        "--name-only",
        "--format=%x01%an%x02%s%x02%b%x02",
    ]
    log = subprocess.check_output(command, cwd=clone, text=True, errors="replace")
    entries = (entry.split("\2") for entry in log.split("\1")[1:])
    return [
        Commit(subject, body.strip(), set(paths.split()))
        for author, subject, body, paths in entries
        if "bot" not in author.lower() and "translat" not in subject.lower()
    ]


def measure(commits, foreign, show):
    known = [commit for commit in commits[COUNT:] if len(commit.body) > 40][:COUNT]
    changes = Counter(path for commit in commits for path in commit.paths)
    busy = {path for path, count in changes.items() if count > BUSY_FILE * len(commits)}
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder) / "project")
        by_id = {}
        for commit in known:
            text = {"title": commit.subject[:200], "content": commit.body[:1000]}
            by_id[sandbox.call("add_memory", type="decision", **text)["id"]] = commit

        def answers(prompts):
            with sandbox.project.scope():
                memories = sandbox.project.service(Memories)
                found = [(prompt, memories.bearing_on(prompt.subject, 3)) for prompt in prompts]
            return [(prompt, [by_id[m.id] for m in told]) for prompt, told in found if told]

        own, off_topic = answers(commits[:COUNT]), answers(foreign)
        sandbox.close()
    related = sum(any(prompt.paths & m.paths - busy for m in told) for prompt, told in own)
    for prompt, told in own if show else ():
        print(f"  {prompt.subject}\n      {told[0].subject}")
    return (
        f"{len(by_id)} memories; speaks on {len(own)} of {COUNT} own prompts, {related} related; "
        f"on {len(off_topic)} of {len(foreign)} foreign prompts"
    )


def main(arguments):
    logs = {clone: commits_of(clone) for clone in arguments if clone != "--show"}
    for clone, commits in logs.items():
        foreign = [commit for other in logs if other != clone for commit in logs[other][:COUNT]]
        print(f"{Path(clone).name}: {measure(commits, foreign, '--show' in arguments)}")


if __name__ == "__main__":
    main(sys.argv[1:])
