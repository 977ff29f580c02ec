"""The watcher of Linux.

The kernel queues an event before the write that caused it returns. Emptying the queue therefore
shows every earlier edit, with no marker file to wait for.
"""

import errno
import select
from contextlib import suppress
from pathlib import Path

from inotify_simple import INotify, flags

from kundun.index.watching.watcher import EVERYTHING, Watcher, WatchingFailed

MAX_PENDING = 20_000  # more changed paths than this cost as much as a sweep


class InotifyWatcher(Watcher):
    """Takes one watch for each folder."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._mask = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE
        self._mask |= flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR | flags.DONT_FOLLOW
        self._mask |= flags.DELETE_SELF | flags.MOVE_SELF
        self._folders: dict[int, str] = {}
        self._before_sweep: set[int] = set()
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
        for descriptor in self._before_sweep - self._folders.keys():
            with suppress(OSError):
                self._inotify.rm_watch(descriptor)
        self._before_sweep.clear()

    def drain(self) -> set[str]:
        paths = set()
        for event in self._inotify.read(timeout=0):
            folder = self._folders.get(event.wd)
            if event.mask & flags.Q_OVERFLOW:
                self.overflows += 1
                paths.add(EVERYTHING)
            elif event.mask & flags.IGNORED:
                self._folders.pop(event.wd, None)
            elif folder is not None and not (event.name == ".git" and event.mask & flags.ATTRIB):
                paths.add("/".join(filter(None, (folder, event.name))))
        return paths if len(paths) <= MAX_PENDING else {EVERYTHING}

    def wait(self, seconds: float) -> bool:
        with suppress(OSError, ValueError):  # closed meanwhile
            return bool(select.select([self._inotify], [], [], seconds)[0])
        return False

    def close(self) -> None:
        self._inotify.close()
