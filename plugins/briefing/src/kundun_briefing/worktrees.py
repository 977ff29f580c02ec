"""Which of the worktrees that share a knowledge store some work was done in."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from kundun.api import Project
from kundun_briefing.markers import Marker

MAIN = "main"


class Worktree(NamedTuple):
    """`id` is None without git, and in hand-offs from before 0.3."""

    uri: str
    id: str | None

    @property
    def folder(self) -> Path:
        from urllib.request import url2pathname  # slow to import

        _, host, path, *_ = urlsplit(self.uri)
        return Path(url2pathname(f"//{host}{path}" if host else path))


class CurrentWorktree:
    def __init__(self, project: Project) -> None:
        self._git = project.git
        self.worktree = Worktree(project.root.as_uri(), self._id())

    def _id(self) -> str | None:
        """Return a name that survives a move, and that a later worktree there does not get."""
        folder = self._git.run("rev-parse", "--absolute-git-dir")
        if folder is None:
            return None
        link = Path(folder, "commondir")  # git writes it once, as it adds a linked worktree
        return f"{link.parent.name} {link.stat().st_mtime_ns}" if link.is_file() else MAIN

    @cached_property
    def _branch(self) -> str | None:
        return self._git.branch()

    def is_same(self, other: Worktree, marker: Marker) -> bool:
        """Whether work that stood at `marker` in `other` was done here."""
        own = self.worktree
        if own.id and other.id:
            is_added_again = other.uri == own.uri and other.id != own.id
            return marker.branch == self._branch if is_added_again else other.id == own.id
        if other.uri == own.uri or marker.commit is None:
            return True
        # With only a path to go by, the branch tells a moved project from a removed worktree.
        return own.id in (MAIN, None) and marker.branch == self._branch and self.is_removed(other)

    def is_removed(self, other: Worktree) -> bool:
        """Whether another worktree's folder is gone, or is now this one's."""
        return other.id != MAIN and (other.uri == self.worktree.uri or not other.folder.exists())
