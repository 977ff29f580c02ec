"""Choose the system's watcher, or fall back on sweeps."""

import sys
import threading
from collections.abc import Callable

from kundun.index.watching.watcher import Watcher, WatchingFailed
from kundun.store.stores import Stores
from kundun.system.mounts import remote_file_system

HAS_INOTIFY = sys.platform == "linux"


class Watching:
    """A long-lived process's watcher or, where it has none, the reason."""

    def __init__(
        self, stores: Stores, stopping: threading.Event, warn: Callable[[str], None]
    ) -> None:
        self.stopping = stopping
        self.watcher: Watcher | None = None
        self.fallback_reason: str | None = None
        self._warn = warn
        try:
            self.watcher = _new_watcher(stores)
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


def _new_watcher(stores: Stores) -> Watcher:
    if kind := remote_file_system(stores.root):
        raise WatchingFailed(f"The project is on a network or shared drive ({kind}).")
    if HAS_INOTIFY:
        from kundun.index.watching.inotify import InotifyWatcher

        return InotifyWatcher(stores.root)
    from kundun.index.watching.portable import PortableWatcher

    return PortableWatcher(stores)
