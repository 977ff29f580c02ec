"""What git tracks, which no ignore rule hides."""

import os
from pathlib import Path

from kundun.system.files import stamp
from kundun.system.git import Git
from kundun.system.repository import repository_around


class TrackedFiles:
    """One repository's files and their folders. Git is asked only once something is ignored."""

    def __init__(self, folder: Path, prefix: str) -> None:
        self._folder = folder
        self.prefix = prefix
        repository = repository_around(folder)
        self.exclude_file = repository.common_folder / "info" / "exclude" if repository else None
        self.index_file = repository.git_folder / "index" if repository else None
        self._exclude_stamp = stamp_if_any(self.exclude_file)
        self._index_stamp = stamp_if_any(self.index_file)
        self._paths: set[str] | None = None

    def __contains__(self, path: str) -> bool:
        return path in self.paths

    @property
    def paths(self) -> set[str]:
        """Empty also where git fails."""
        if self._paths is None:
            self._paths = self._list()
        return self._paths

    def changes(self) -> set[str]:
        """Return the paths that became tracked, untracked or excluded since the last call."""
        if (exclude_stamp := stamp_if_any(self.exclude_file)) != self._exclude_stamp:
            self._exclude_stamp = exclude_stamp
            return {self.prefix.removesuffix("/")}
        index_stamp = stamp_if_any(self.index_file)
        if self._paths is None or index_stamp == self._index_stamp:
            return set()
        before, self._index_stamp, self._paths = self._paths, index_stamp, self._list()
        return before ^ self._paths

    def _list(self) -> set[str]:
        listing = os.fsdecode(Git(self._folder).run_bytes("ls-files", "-z") or b"")
        paths = {self.prefix + path for path in listing.split("\0")[:-1]}
        level = paths
        while level := {path.rpartition("/")[0] for path in level} - {""}:
            paths |= level
        return paths


def stamp_if_any(file: Path | None) -> int | None:
    try:
        return stamp(file.stat()) if file else None
    except OSError:
        return None
