"""Where a project's knowledge and the user's data about it live. Linked worktrees share both."""

import os
from pathlib import Path

from kundun.system.paths import user_folder
from kundun.system.repository import repository_at


def main_root_of(root: Path) -> Path:
    """Return the main worktree of a linked one, and any other root as it is."""
    repository = repository_at(root)
    if repository is None or not repository.is_linked_worktree:
        return root
    common = repository.common_folder
    return common.parent if common.name == ".git" else common


def folder_for(root: Path) -> Path:
    """Return a project's place in the user's data folder."""
    import hashlib  # slow to load, and few commands come here

    digest = hashlib.sha256(os.fsencode(main_root_of(root))).hexdigest()
    return user_folder() / "projects" / digest[:16]
