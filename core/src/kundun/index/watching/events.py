"""A tree's file events, from watchdog.

Not from watchfiles: it keeps quiet when the system drops events, and a marker proves nothing then.
"""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath
from typing import Any

from watchdog import events
from watchdog.observers.api import BaseObserver

# Not reads, nor a folder's times and attributes, which change whenever one of its entries does.
CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
    *(events.FileModifiedEvent, events.FileAttribEvent, events.EventsLostEvent),
]
WINDOWS_BATCH_SECONDS = 0.01  # every marker is held back this long; the default is a second


class EventStream(events.FileSystemEventHandler):
    """Calls `changed` with each path, relative to the root, and `lost` where some are missing."""

    def __init__(
        self, root: Path, changed: Callable[[str], None], lost: Callable[[], None]
    ) -> None:
        root = root.resolve()
        self._depth = len(root.parts)  # events may spell the root in another letter case
        self._changed = changed
        self._lost = lost
        self._observer = _new_observer()
        try:
            self._observer.schedule(self, root, recursive=True, event_filter=CHANGES)
            self._observer.start()
        except Exception:
            self.close()
            raise

    @property
    def is_running(self) -> bool:
        return all(thread.is_alive() for thread in (self._observer, *self._observer.emitters))

    def close(self) -> None:
        self._observer.stop()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._lost()
        elif not event.is_synthetic:  # made up for a new folder's contents, which are walked anyway
            for path in filter(None, (event.src_path, event.dest_path)):
                parts = PurePath(os.fsdecode(path)).parts[self._depth :]
                self._changed("/".join(parts))


def _new_observer() -> BaseObserver:
    if sys.platform == "win32":
        from watchdog.observers import winapi
        from watchdog.observers.read_directory_changes import WindowsApiObserver

        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return WindowsApiObserver(timeout=WINDOWS_BATCH_SECONDS, notify_filter=changes)
    if sys.platform == "darwin":
        return _fsevents_observer()
    # Never watchdog's own choice, which may be to poll: that finds a marker in any order.
    from watchdog.observers.inotify import InotifyObserver

    return InotifyObserver()


def _fsevents_observer() -> BaseObserver:
    from watchdog.observers.fsevents import FSEventsEmitter

    class PathEmitter(FSEventsEmitter):
        """Passes on each path as it is. The base class ignores the flag for dropped events."""

        def queue_events(self, timeout: float, batch: Iterable[Any]) -> None:  # type: ignore[override]
            for native in batch:
                if native.must_scan_subdirs or native.is_root_changed:
                    self.queue_event(events.EventsLostEvent(self.watch.path))
                else:
                    self.queue_event(events.FileModifiedEvent(native.path))

    return BaseObserver(PathEmitter, latency=0.0)
