"""Tell a conversation's own commits from the work that git brought into a checkout."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from kundun.api import Checkout, FileChange, decode, read_regular

MOST_COMMITS = 500
MOST_STASHES = 20
APPLIED_STASHES = 2  # one that is applied and not dropped leaves no trace, so the newest are tried
MOST_FOREIGN_COMMITS = 20
MESSAGE_BYTES = 10_000_000
IDENTITY = "%ae %at %s"  # unlike its id, this stays when a commit is rebased
OWN_ACTIONS = ("commit:", "commit (amend):", "commit (initial):", "revert:")
# How git words the message of a squashed merge. The first commit that it lists is the tip.
SQUASHED_TIP = re.compile(r"^Squashed commit of the following:\s+commit (\w+)", re.MULTILINE)


class Origin(NamedTuple):
    """How a checkout stood when a conversation began. `reflog` is the start of its last entry."""

    commit: str | None
    reflog: str | None
    stashes: Sequence[str]


class Move(NamedTuple):
    """An entry in the reflog of HEAD. `name` tells it from the others, and starts with `commit`."""

    name: str
    commit: str
    action: str
    identity: str


class Commit(NamedTuple):
    id: str
    parents: list[str]
    identity: str


def origin_of(checkout: Checkout) -> Origin:
    latest = next((move.name for move in _reflog(checkout, 1)), None)
    return Origin(checkout.commit("HEAD"), latest, _stashes(checkout))


class Authorship:
    """Who made what in a checkout since a conversation began.

    `base` is the latest commit that has none of the conversation's work.
    """

    def __init__(self, checkout: Checkout, origin: Origin) -> None:
        self._checkout = checkout
        self._origin = origin
        moves = _reflog(checkout, MOST_COMMITS)
        if mark := origin.reflog:
            moves = takewhile(lambda move: not move.name.startswith(mark), moves)
        made = [move for move in moves if move.action.startswith(OWN_ACTIONS)]
        self._own_ids = {move.commit for move in made}
        self._own_identities = {move.identity for move in made}
        history = self._log("--first-parent", f"-{MOST_COMMITS}", "HEAD") if made else []
        while history and not self._is_own(history[-1]):
            history.pop()
        self._between = [commit for commit in history if not self._is_own(commit)]
        base = next(iter(history[-1].parents), None) if history else checkout.commit("HEAD")
        self.base = base or checkout.empty_tree()

    def _is_own(self, commit: Commit) -> bool:
        if len(commit.parents) > 1:
            return commit.parents[1] in self._own_ids
        return commit.identity in self._own_identities

    def _log(self, *arguments: str) -> list[Commit]:
        log = self._checkout.git.run("log", f"--format=%H%x00%P%x00{IDENTITY}", *arguments, "--")
        rows = (line.split("\0", 2) for line in log.split("\n")) if log else ()
        return [Commit(id, parents.split(), identity) for id, parents, identity in rows]

    def since_origin(self) -> list[FileChange]:
        """Return how `base` differs from the commit at which the conversation began."""
        started = self._origin.commit
        if not (started and self.base) or started == self.base:
            return []
        return self._checkout.changes(started, self.base) or []

    def foreign_changes(self) -> Iterator[FileChange]:
        """Yield the changes of others that may be on the disk though `base` lacks them."""
        for base, tip in self._foreign_ranges():
            if base:
                yield from self._checkout.changes(base, tip) or ()

    def _foreign_ranges(self) -> Iterator[tuple[str | None, str]]:
        checkout, git = self._checkout, self._checkout.git
        # Earlier commits that were amended, squashed or reset.
        if (started := self._origin.commit) and self.base and started != self.base:
            yield git.run("merge-base", self.base, started) or checkout.empty_tree(), started
        for commit in self._between[:MOST_FOREIGN_COMMITS]:
            yield commit.parents[0], commit.id
        if (merged := checkout.commit("MERGE_HEAD")) and merged not in self._own_ids:
            yield git.run("merge-base", "HEAD", merged) or checkout.empty_tree(), merged
        for tip in self._squashed_tips():
            if self.base and tip not in self._own_ids:
                yield git.run("merge-base", self.base, tip), tip
        for name in ("CHERRY_PICK_HEAD", "REBASE_HEAD"):
            if (picked := checkout.commit(name)) and picked not in self._own_ids:
                yield f"{picked}^", picked
        stashes = self._origin.stashes
        kept = _stashes(checkout) if stashes[APPLIED_STASHES:] else ()
        for position, stash in enumerate(stashes):
            if position < APPLIED_STASHES or stash not in kept:
                yield f"{stash}^", stash
                if untracked := checkout.commit(f"{stash}^3"):
                    yield checkout.empty_tree(), untracked

    def _squashed_tips(self) -> list[str]:
        """Return what `merge --squash` brought in. Its only trace is the message that git wrote."""
        git, messages = self._checkout.git, []
        if pending := git.run("rev-parse", "--git-path", "SQUASH_MSG"):
            with suppress(OSError):
                messages.append(decode(read_regular(git.folder / pending, MESSAGE_BYTES)[0]))
        if self._own_ids:
            messages.append(git.run("log", "--no-walk", "--format=%B", *self._own_ids, "--") or "")
        return SQUASHED_TIP.findall("\n".join(messages))[:MOST_FOREIGN_COMMITS]


def _reflog(checkout: Checkout, count: int) -> Iterator[Move]:
    """Yield the latest moves of HEAD, the last first."""
    form = f"--format=%H%x00%gd%x00%gs%x00{IDENTITY}"
    log = checkout.git.run("log", "-g", f"-{count}", "--date=unix", form, "HEAD", "--")
    for line in log.split("\n") if log else ():
        commit, when, action, identity = line.split("\0", 3)
        yield Move(f"{commit} {when} {action.partition(':')[0]}", commit, action, identity)


def _stashes(checkout: Checkout) -> list[str]:
    if not checkout.commit("refs/stash"):
        return []
    listed = checkout.git.run("rev-list", "-g", f"-{MOST_STASHES}", "refs/stash", "--")
    return listed.split() if listed else []
