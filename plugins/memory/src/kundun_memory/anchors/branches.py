"""Telling code that has changed here from code that has not arrived from another branch yet.

Worktrees and branches share one knowledge store, so an anchor may be on a version of the code
that this checkout never had. Contents decide, since a squash or a rebase renames commits.
"""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kundun.api import KundunError, Project, inside, read_regular
from kundun_contracts.worktrees import other_worktrees
from kundun_memory.anchors.originals import code_in, commits_changing, contents_at
from kundun_memory.anchors.scopes import folder_of
from kundun_memory.model import Anchor, digest

SEARCHED_BRANCHES = 50  # the most recent ones
HAD_BY = "had by "


class Branch(NamedTuple):
    """Another line of work. `root` is the project in the worktree that has it checked out."""

    name: str
    tip: str
    root: Path | None = None


class Verdict(NamedTuple):
    """The branch that an anchor's code is on, if any. It holds while `basis` is the same.

    For code that this branch has had, `basis` is `HAD_BY` and a commit. That holds for all the
    commit's descendants, whatever happens on other branches.
    """

    basis: str
    branch: str | None = None


class Branches:
    """The branches and worktrees of a project, as they are during one call."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._git = project.git
        self._fork_point: Callable[[str], str | None] = cache(self._merge_base)

    @cached_property
    def head(self) -> str | None:
        return self._git.head()

    @cached_property
    def current(self) -> str | None:
        return self._git.branch() if self.head else None

    @cached_property
    def others(self) -> list[Branch]:
        if not self.head:
            return []
        listing = self._git.run(
            "for-each-ref",
            f"--count={SEARCHED_BRANCHES}",
            "--sort=-committerdate",
            "--format=%(refname:lstrip=2) %(objectname)",
            "refs/heads/",
        )
        tips = (line.partition(" ") for line in (listing or "").splitlines())
        branches = {name: Branch(name, tip) for name, _, tip in tips if name != self.current}
        for root, tip, name in other_worktrees(self._project):
            branches[name] = Branch(name, tip, root)
        return list(branches.values())

    def unmerged(self, is_missing: Mapping[Anchor, bool]) -> dict[Anchor, str]:
        """Return the branch of each anchor whose code is there, and was never here."""
        # On the branch where it was made, code that differs was changed.
        anchors = [
            anchor
            for anchor, missing in is_missing.items()
            if missing or not anchor.branch or anchor.branch != self.current
        ]
        if not anchors or not self.others:
            return {}
        stored = _load(self._project, [anchor.key for anchor in anchors])
        verdicts = {anchor: self._verdict(anchor, stored.get(anchor.key)) for anchor in anchors}
        _save(self._project, {a.key: v for a, v in verdicts.items() if v != stored.get(a.key)})
        return {anchor: verdict.branch for anchor, verdict in verdicts.items() if verdict.branch}

    def _verdict(self, anchor: Anchor, known: Verdict | None) -> Verdict:
        path = folder_of(anchor.path) if anchor.is_scope else anchor.path
        had_by = known.basis.partition(HAD_BY)[2] if known else None
        if known and self._descends_from(had_by):
            return known
        ours = Verdict(f"{HAD_BY}{self.head}")
        stamps = [branch.root and _stamp(branch.root / path) for branch in self.others]
        basis = digest(repr((self.head, self.current, self.others, stamps)))
        if known and known.basis == basis:
            return known
        is_descendant = self._descends_from(anchor.head)
        start, *committed = contents_at(
            self._project, [anchor.head or "HEAD", *(b.tip for b in self.others)], path
        )
        if is_descendant and self._holds(anchor, start):
            return ours
        if not is_descendant and anchor.branch and anchor.branch == self.current:
            return Verdict(basis)  # this branch was rewritten
        candidates = zip(self.others, committed, strict=True)
        for branch, at_tip in sorted(candidates, key=lambda pair: pair[0].name != anchor.branch):
            theirs = self._working_copy(branch.root, path) if branch.root else at_tip
            holds_it = self._holds(anchor, theirs)
            is_its_branch = branch.name == anchor.branch
            if not (holds_it or is_its_branch) or not (fork := self._fork_point(branch.tip)):
                continue
            since = commits_changing(self._project, path, f"{fork}..HEAD")
            at_fork, *later = contents_at(self._project, [fork, *since], path)
            if any(self._holds(anchor, content) for content in (at_fork, *later)):
                return ours
            # The code may have been edited again on its branch since the anchor was made.
            is_merged = fork == branch.tip or (at_tip is not None and at_tip in later)
            was_committed_there = bool(anchor.head) and not is_descendant and not is_merged
            was_begun_there = bool(branch.root) and fork == anchor.head and theirs != at_fork
            if holds_it or was_committed_there or (was_begun_there and theirs not in later):
                return Verdict(basis, branch.name)
        return Verdict(basis)

    def _descends_from(self, commit: str | None) -> bool:
        return commit == self.head or bool(commit and self._fork_point(commit) == commit)

    def _merge_base(self, commit: str) -> str | None:
        return self._git.run("merge-base", "HEAD", commit)

    def _holds(self, anchor: Anchor, content: bytes | None) -> bool:
        if anchor.is_scope:
            return content is not None
        return code_in(self._project, anchor, content) is not None

    def _working_copy(self, root: Path, path: str) -> bytes | None:
        with suppress(OSError, KundunError):
            place, largest = inside(root, path), self._project.config.core.max_file_bytes
            return b"" if place.is_dir() else read_regular(place, largest)[0]
        return None


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.lstat(path)
        return status.st_mtime_ns, status.st_size
    return None


def _load(project: Project, keys: list[str]) -> dict[str, Verdict]:
    rows: Any = project.activity.db.execute(
        """
        SELECT anchor, basis, branch FROM anchor_branches
         WHERE anchor IN (SELECT value FROM json_each(?))
        """,
        (json.dumps(keys),),
    )
    return {key: Verdict(basis, branch) for key, basis, branch in rows}


def _save(project: Project, verdicts: Mapping[str, Verdict]) -> None:
    if verdicts:
        project.activity.record(
            "REPLACE INTO anchor_branches SELECT key, value ->> 0, value ->> 1 FROM json_each(?)",
            (json.dumps(verdicts),),
        )
