"""The other worktrees of a project's repository, where other agents may be at work."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kundun.api import Project

MOST_WORKTREES = 30


class Worktree(NamedTuple):
    """`root` is the project's folder in it. Without a branch, its folder's name stands for one."""

    root: Path
    head: str
    branch: str


def other_worktrees(project: Project) -> list[Worktree]:
    root = project.root
    top = next((up for up in (root, *root.parents) if os.path.lexists(up / ".git")), None)
    if top is None or not ((top / ".git").is_file() or (top / ".git/worktrees").is_dir()):
        return []  # most repositories have none, and an edit need not wait for git to say so
    others = [
        Worktree(folder / root.relative_to(top), head, branch)
        for folder, head, branch in _listed(project)
        if folder != top
    ]
    if len(others) > MOST_WORKTREES:
        project.note(f"Of {len(others)} other worktrees, {MOST_WORKTREES} were compared.")
    return others[:MOST_WORKTREES]


def _listed(project: Project) -> Iterator[Worktree]:
    for block in (project.git.run("worktree", "list", "--porcelain") or "").split("\n\n"):
        lines = (line.partition(" ") for line in block.split("\n"))
        fields = {label: value for label, _, value in lines}
        if "HEAD" in fields and "prunable" not in fields:
            folder = Path(os.path.realpath(fields["worktree"]))
            branch = fields.get("branch", folder.name).removeprefix("refs/heads/")
            yield Worktree(folder, fields["HEAD"], branch)
