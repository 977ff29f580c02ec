"""Learn from Linux's inotify which paths changed, so that a call pays no sweep.

The kernel queues an event before the write that caused it returns. Emptying the queue therefore
shows every earlier edit, with no cookie file to wait for. No other system promises that, so
there every call sweeps.
"""

import errno
import select
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kundun.system.mounts import remote_file_system

HAS_INOTIFY = sys.platform == "linux"
MAX_PENDING = 20_000  # more changed paths than this cost as much as a sweep


class WatchingFailed(Exception):
    """The reason why this project has to be swept."""


class Watcher:
    """One watch for each folder that the walker enters, and so none for ignored ones."""

    def __init__(self, root: Path) -> None:
        if not HAS_INOTIFY:
            raise WatchingFailed("This system does not report file events in order.")
        if kind := remote_file_system(root):
            raise WatchingFailed(f"The project is on a network or shared drive ({kind}).")
        from inotify_simple import INotify, flags

        self._root = root
        self._flags = flags
        self._mask = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE
        self._mask |= flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR | flags.DONT_FOLLOW
        self._mask |= flags.DELETE_SELF | flags.MOVE_SELF
        self._folders: dict[int, str] = {}
        self._before_sweep: set[int] = set()
        self.failure: str | None = None
        self.overflows = 0
        try:
            self._inotify = INotify()
        except OSError as error:
            raise WatchingFailed(f"No inotify instance is free ({error.strerror}).") from None

    @property
    def watch_count(self) -> int:
        return len(self._folders)

    def watch(self, folder: str) -> None:
        try:
            self._folders[self._inotify.add_watch(self._root / folder, self._mask)] = folder
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.ENOMEM):
                self.failure = "The watch limit is reached: raise fs.inotify.max_user_watches."

    def start_sweep(self) -> None:
        self._before_sweep.update(self._folders)
        self._folders = {}

    def finish_sweep(self) -> None:
        """Give up the watches of folders that the sweep no longer entered."""
        for descriptor in self._before_sweep - self._folders.keys():
            with suppress(OSError):
                self._inotify.rm_watch(descriptor)
        self._before_sweep.clear()

    def drain(self) -> set[str]:
        """Return the paths that changed since the last call. The root, an empty path, means all."""
        paths = set()
        for event in self._inotify.read(timeout=0):
            folder = self._folders.get(event.wd)
            if event.mask & self._flags.Q_OVERFLOW:
                self.overflows += 1
                paths.add("")
            elif event.mask & self._flags.IGNORED:
                self._folders.pop(event.wd, None)
            elif folder is not None and not (
                event.name == ".git" and event.mask & self._flags.ATTRIB
            ):
                paths.add("/".join(filter(None, (folder, event.name))))
        return paths if len(paths) <= MAX_PENDING else {""}

    def wait(self, seconds: float) -> bool:
        """Block until something has changed or the time is up."""
        with suppress(OSError, ValueError):  # closed meanwhile
            return bool(select.select([self._inotify], [], [], seconds)[0])
        return False

    def close(self) -> None:
        self._inotify.close()


class Watching:
    """A long-lived process's watcher or, where it has none, the reason."""

    def __init__(self, root: Path, stopping: threading.Event, warn: Callable[[str], None]) -> None:
        self.stopping = stopping
        self.watcher: Watcher | None = None
        self.fallback_reason: str | None = None
        self._warn = warn
        try:
            self.watcher = Watcher(root)
        except WatchingFailed as error:
            self.fallback_reason = str(error)

    def usable_watcher(self) -> Watcher | None:
        """Return the watcher, unless it has missed a folder: then it is given up for good."""
        if self.watcher and self.watcher.failure:
            self.fallback_reason = self.watcher.failure
            self.close()
            self._warn(self.fallback_reason)
        return self.watcher

    def close(self) -> None:
        watcher, self.watcher = self.watcher, None
        if watcher:
            watcher.close()
