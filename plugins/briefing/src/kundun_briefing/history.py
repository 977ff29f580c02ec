"""What git has to say about the time since a marker. Nothing here fails without a repository."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import FileChange, Git, Project, Reply, changes_since, limits
from kundun_briefing.markers import Marker

FIRST_COMMITS = 5
SUBJECT_CHARACTERS = 100
SHA_CHARACTERS = 10
# Comparing definitions parses both versions of a file.
PARSED_FILES = 25
PARSE_SECONDS = 1.5


class Commit(NamedTuple):
    sha: str
    parents: list[str]
    subject: str


class ChangedSymbol(NamedTuple):
    relative_path: str
    symbol: str
    status: str


class History(NamedTuple):
    git: Reply
    changes: Sequence[FileChange] = ()


def history_since(project: Project, marker: Marker | None) -> History:
    git = project.git
    status = git.run("status", "--porcelain=v2", "--branch", "--show-stash", "--", ".")
    if status is None:
        if (failure := git.failure()).code != "no_repository":
            project.note(str(failure))
        empty: Reply = {"branch": None, "commits": [], "filesChanged": [], "dirty": False}
        return History({"available": False, **empty})
    lines = status.splitlines()
    headers = dict(line.split(" ", 2)[1:] for line in lines if line.startswith("# "))
    branch = None if headers["branch.head"] == "(detached)" else headers["branch.head"]
    commits, base = _commits(project, marker, headers["branch.oid"])
    is_dirty = len(lines) > len(headers)
    # `git status` does not look inside submodules.
    may_differ = (
        is_dirty
        or base not in ("HEAD", headers["branch.oid"])
        or (project.root / ".gitmodules").exists()
    )
    changes = (may_differ and changes_since(project, base)) or []
    reply: Reply = {
        "available": True,
        "branch": branch,
        "commits": [
            {"sha": commit.sha[:SHA_CHARACTERS], "subject": commit.subject[:SUBJECT_CHARACTERS]}
            for commit in commits
        ],
        "filesChanged": [change.path for change in changes],
        "dirty": is_dirty,
    }
    if marker and marker.branch and marker.branch != branch:
        reply["previousBranch"] = marker.branch
    if "stash" in headers:
        reply["stashes"] = int(headers["stash"])
    return History(reply, changes)


def subjects_since(project: Project, marker: Marker) -> list[str]:
    """Return the subjects of the commits since a marker, without a look at any file."""
    head = project.git.head()
    commits = _commits(project, marker, head)[0] if head else []
    return [commit.subject[:SUBJECT_CHARACTERS] for commit in commits]


def _commits(project: Project, marker: Marker | None, head: str) -> tuple[list[Commit], str]:
    """Return the commits since the marker, newest first, and the one to compare the files with."""
    git = project.git
    if marker is None:
        return _log(git, FIRST_COMMITS, "HEAD"), "HEAD"
    if marker.commit == head:
        return [], head
    if marker.commit and _is_behind_head(git, marker.commit):
        return _log(git, limits.RESULTS, f"{marker.commit}..HEAD"), marker.commit
    if marker.commit:
        project.note(
            f"Commit {marker.commit[:SHA_CHARACTERS]} is no longer in this history (a rebase, or "
            "another branch), so commits and changes are counted by time."
        )
    commits = _log(git, limits.RESULTS, f"--since={marker.at}", "--topo-order", "HEAD")
    if not commits:
        return [], "HEAD"
    oldest = commits[-1]
    return commits, oldest.parents[0] if oldest.parents else oldest.sha


def _is_behind_head(git: Git, commit: str) -> bool:
    # The store may have come with a cloned project, so its text is not taken for an option.
    return commit.isalnum() and git.run("merge-base", "--is-ancestor", commit, "HEAD") is not None


def _log(git: Git, limit: int, *revisions: str) -> list[Commit]:
    output = git.run("log", f"-{limit}", "--format=%H%x00%P%x00%s", *revisions, "--")
    fields = (line.split("\0", 2) for line in (output or "").split("\n") if line)
    return [Commit(sha, parents.split(), subject) for sha, parents, subject in fields]


def changed_symbols(project: Project, changes: Sequence[FileChange]) -> Iterator[ChangedSymbol]:
    """Yield changed definitions, those of source files first. With no time to wait, none."""
    if not changes or project.caller.wait_limit == 0:
        return
    index = project.index
    source: list[FileChange] = []
    others: list[FileChange] = []
    for change in changes:
        file = index.file(change.path)
        if file and index.symbols(file):
            (source if file.role == "source" else others).append(change)
        elif not file and change.status == "removed":
            others.append(change)
    code = source + others
    deadline = time.monotonic() + PARSE_SECONDS
    for done, change in enumerate(code):
        left = deadline - time.monotonic()
        symbols = change.symbols_within(left) if done < PARSED_FILES and left > 0 else None
        if symbols is None:
            project.note(f"Changed symbols are from {done} of {len(code):,} code files.")
            return
        whole = {symbol.qualified_name for symbol, status in symbols if status != "modified"}
        for symbol, status in symbols:
            if symbol.parent not in whole:  # an added class says it all for its members
                yield ChangedSymbol(change.path, symbol.qualified_name, status)
