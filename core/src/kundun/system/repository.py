"""Find a folder's git repository from its files, without running git."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kundun.system.files import read_regular

POINTER_BYTES = 100_000


class Repository(NamedTuple):
    """A worktree's own git folder, and the one that all its worktrees share."""

    git_folder: Path
    common_folder: Path

    @property
    def is_linked_worktree(self) -> bool:
        return self.git_folder != self.common_folder


def repository_at(folder: Path) -> Repository | None:
    """Return the repository whose top is this folder.

    A `.git` file may have come with an archive, so it cannot claim another worktree's git folder.
    """
    marker = folder / ".git"
    if marker.is_dir() and not marker.is_symlink():
        return Repository(marker, marker)
    git_folder = _pointed_at(marker, "gitdir:")
    if git_folder is None or git_folder.is_relative_to(folder) or not git_folder.is_dir():
        return None
    if common_folder := _pointed_at(git_folder / "commondir"):
        registered = git_folder.parent == common_folder / "worktrees"
        owner = _pointed_at(git_folder / "gitdir")
        # An owner that is gone was moved here, and git goes on working in it.
        if registered and owner and (owner == marker or not os.path.lexists(owner)):
            return Repository(git_folder, common_folder)
        return None
    # A submodule's git folder names its worktree. One made by `--separate-git-dir` names none.
    owner = _pointed_at(git_folder / "config", "worktree =")
    if owner == folder or (owner is None and git_folder.name != ".git"):
        return Repository(git_folder, git_folder)
    return None


def top_around(folder: Path) -> Path | None:
    """Return the nearest folder with a `.git`, at or above this one."""
    places = (folder, *folder.parents)
    return next((place for place in places if os.path.lexists(place / ".git")), None)


def repository_around(folder: Path) -> Repository | None:
    top = top_around(folder)
    return repository_at(top) if top else None


def worktree_link(folder: Path) -> Path | None:
    """Return the git folder that a linked worktree's `.git` file names, even if it is gone."""
    git_folder = _pointed_at(folder / ".git", "gitdir:")
    return git_folder if git_folder and git_folder.parent.name == "worktrees" else None


def untrusted_marker(folder: Path) -> Path | None:
    """Return the file by which git would obey a config that came with the project's files.

    Git takes any folder with a `HEAD` and objects for a repository, and a clone can hold one.
    """
    for place in (folder, *folder.parents):
        if os.path.lexists(place / ".git"):
            return None if repository_at(place) else place / ".git"
        has_objects = any(os.path.lexists(place / name) for name in ("objects", "commondir"))
        if has_objects and os.path.lexists(place / "HEAD"):
            return place / "HEAD"
    return None


def _pointed_at(file: Path, label: str = "") -> Path | None:
    """Return the path that follows a label in one of git's files, from that file's folder."""
    with suppress(OSError, ValueError):
        raw, _ = read_regular(file, POINTER_BYTES)
        for line in map(str.strip, os.fsdecode(raw).splitlines()):
            if line.startswith(label):
                return Path(os.path.realpath(file.parent / line.removeprefix(label).strip()))
    return None
