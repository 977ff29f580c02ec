"""Real commits, replayed whole and with one file left out."""

import random
import re
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kundun.api import Host, changes_since
from kundun_changes.omissions.lookup import Lookup
from kundun_changes.omissions.ranking import edits_of, omissions
from kundun_changes.omissions.signals import candidates

CODE = re.compile(r"\.(php|go|[jt]sx?|mjs|vue|svelte|cs|razor|cshtml|java|kt|py|rb|erb|html|sql)$")
NOT_SOURCE = re.compile(
    r"(?i)(^|/)(tests?|specs?|__tests__|lang|locales?|i18n|public|dist|gen|migrat\w+)/"
    r"|[._](test|spec|pb)\.|tests?\.\w+$"
)
CHORE = re.compile(
    r"(?i)\b(merge|bump|release|revert|typos?|lint\w*|format\w*|style\w*|deps|docs?|chore|wip"
    r"|clean ?up|translat\w+)\b"
)
SOURCES_LEFT_OUT = 4
FEWEST_SOURCES = 3
SMALL_SHARE = 0.12  # of the commits with fewer, so that small changes get no more hints than is due


class Commit(NamedTuple):
    sha: str
    sources: list
    others: list


class Case(NamedTuple):
    """The signals of each candidate, by path. `left_out` is None for a whole commit."""

    sha: str
    left_out: str | None
    is_source: bool
    is_small: bool
    signals: dict
    hints: list = ()


def git(folder, *arguments):
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, errors="replace").stdout


def commits_of(clone, skip, count):
    """Return commits that edit three to ten source files, and some smaller ones, oldest first."""
    options = ("-3000", "--no-merges", "--no-renames", "--name-status", "--format=%x00%H %s")
    found = []
    for entry in git(clone, "log", *options).split("\0")[1:]:
        head, *rows = entry.strip().split("\n")
        edited = [row[2:] for row in rows if row.startswith("M\t")]
        sources = [path for path in edited if CODE.search(path) and not NOT_SOURCE.search(path)]
        is_drawn = len(sources) >= FEWEST_SOURCES or random.Random(head).random() < SMALL_SHARE
        if 1 <= len(sources) <= 10 and len(rows) <= 40 and is_drawn and not CHORE.search(head):
            found.append(Commit(head[:40], sources, [p for p in edited if p not in sources]))
    large = [n for n, commit in enumerate(found) if len(commit.sources) >= FEWEST_SOURCES]
    wanted = large[skip : skip + count]
    return found[wanted[0] : wanted[-1] + 1][::-1] if wanted else []


def cases_of(clone, skip, count):
    """Yield the cases of a clone's commits.

    The files stay at the parent and the commit is only staged, so one index serves all its cases.
    """
    with tempfile.TemporaryDirectory() as folder, closing(Host()) as host:
        git(folder, "init", "-q")
        objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        Path(folder, ".git/objects/info/alternates").write_text(objects)
        Path(folder, ".git/info/exclude").write_text("kundun.config.json")
        Path(folder, "kundun.config.json").write_text('{"disabledPlugins": ["diagnostics"]}')
        project = host.project(Path(folder))
        for commit in commits_of(clone, skip, count):
            try:
                git(folder, "reset", "-q", "--hard", f"{commit.sha}^")
                git(folder, "reset", "-q", commit.sha, "--", ".")
            except subprocess.CalledProcessError:  # the first commit, or a partial clone
                continue
            with project.scope():
                yield from _cases(project, commit)


def _cases(project, commit):
    changes = changes_since(project, staged=True)
    edits = edits_of(project, changes)
    lookup, chance = Lookup(project, edits), random.Random(commit.sha)
    sources = chance.sample(commit.sources, min(SOURCES_LEFT_OUT, len(commit.sources)))
    for left_out in (None, *sources, *chance.sample(commit.others, min(1, len(commit.others)))):
        touched = lookup.layout.ids_of(change for change in changes if change.path != left_out)
        if kept := [edit for edit in edits if edit.path != left_out]:
            found = candidates(lookup, kept, touched)
            yield Case(
                commit.sha,
                left_out,
                is_source=left_out in sources,
                is_small=len(commit.sources) < FEWEST_SOURCES,
                signals={candidate.file.path: candidate.signals for candidate in found},
                hints=[hint.relative_path for hint in omissions(lookup, kept, found)],
            )
