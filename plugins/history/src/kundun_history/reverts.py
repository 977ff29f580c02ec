"""Which commits were reverted, as the messages of later ones say."""

import re
from collections.abc import Sequence
from datetime import datetime

from kundun.api import Git
from kundun_history.versions import Commit, read_log

REVERTED_SHA = re.compile(r"\breverts? (?:commit )?([0-9a-f]{7,64})\b", re.IGNORECASE)
# After a rebase or a squash, only the subject still tells which commit was meant.
REVERTED_SUBJECT = re.compile(r'Revert:? "(.+)"', re.IGNORECASE)
PULL_REQUEST = re.compile(r" \(#\d+\)$")
MOST_REVERTS = 1_000


def is_revert(commit: Commit) -> bool:
    return bool(REVERTED_SHA.search(commit.message) or REVERTED_SUBJECT.match(commit.subject))


def reverted_among(git: Git, commits: Sequence[Commit]) -> set[str]:
    """Return the SHAs of those commits, given newest first, whose revert still stands."""
    if not commits:
        return set()
    search = ("--no-patch", "-i", "--grep=revert", f"-{MOST_REVERTS}")
    reverts = read_log(git, *search, f"{commits[-1].sha}..HEAD", "--") or []
    standing: list[Commit] = []
    for revert in filter(is_revert, reverts):
        if not any(_undoes(later, revert) for later in standing):
            standing.append(revert)
    return {commit.sha for commit in commits if any(_undoes(r, commit) for r in standing)}


def _undoes(revert: Commit, commit: Commit) -> bool:
    if any(map(commit.sha.startswith, REVERTED_SHA.findall(revert.message))):
        return True
    named = REVERTED_SUBJECT.match(revert.subject)
    subjects = {PULL_REQUEST.sub("", text) for text in (commit.subject, named[1] if named else "")}
    is_earlier = datetime.fromisoformat(commit.date) <= datetime.fromisoformat(revert.date)
    return bool(named) and len(subjects) == 1 and is_earlier
