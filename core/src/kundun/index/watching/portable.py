"""The watcher of macOS and Windows, whose events may come long after the edit.

Each call therefore writes a marker file and waits for that file's own event, which queues behind
those of earlier edits. Whenever that proves nothing, the call sweeps.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from kundun.index.selecting.spelling import fold, has_short_name
from kundun.index.watching.watcher import EVERYTHING, Watcher
from kundun.store.stores import Stores
from kundun.system.files import inode_of, stamp_at
from kundun.system.paths import DATA_FOLDER
from kundun.system.repository import repository_around
from kundun.values.errors import describe

MARKER_FOLDER = "runtime"
MARKER_SECONDS = 0.5
# Under the load of a burst, macOS lets a marker overtake earlier events.
BURST_PATHS = 500


class Stream(Protocol):
    @property
    def is_running(self) -> bool: ...

    def close(self) -> None: ...


class PortableWatcher(Watcher):
    """Listens to the whole tree, as these systems do at no cost, and drops what is ignored."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._stream: Stream | None = None
        self._root_inode = ""
        self._git_stamp: int | None = None
        self._has_listened = False  # since before the last refresh
        self._folders: set[str] = set()
        self._before_sweep: set[str] = set()
        self._news = threading.Condition()  # guards the rest, which the stream's thread writes
        self._paths: set[str] = set()
        self._marker_prefix = f"{DATA_FOLDER}/{MARKER_FOLDER}/marker-{os.urandom(4).hex()}-"
        self._folder_has_moved = False  # a stream may go on reporting its old path
        self._markers_written = 0
        self._last_heard = 0

    @property
    def watch_count(self) -> int:
        return len(self._folders)

    def watch(self, folder: str) -> None:
        self._folders.add(fold(folder))

    def start_sweep(self) -> None:
        with self._news:
            self._before_sweep |= self._folders
            self._folders = set()

    def finish_sweep(self) -> None:
        with self._news:
            self._before_sweep = set()

    def drain(self) -> set[str]:
        self._keep_listening()
        is_complete = self._catch_up() and self._has_listened
        self._has_listened = self._has_listened or not self.doubt
        # A marker may overtake all the events of a checkout, which always rewrites git's index.
        git_stamp, self._git_stamp = self._git_stamp, _git_index_stamp(self._stores.root)
        with self._news:
            paths, self._paths = self._paths, set()
        return paths if is_complete and git_stamp == self._git_stamp else {EVERYTHING}

    def wait(self, seconds: float) -> bool:
        with self._news:
            return self._news.wait_for(lambda: bool(self._paths), seconds)

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()

    def _keep_listening(self) -> None:
        """Start the stream at the first call, and again if it ended or a folder left its place."""
        root = self._stores.root
        with suppress(FileNotFoundError):  # the refresh will say that the project is gone
            inode = inode_of(root)
            is_in_place = inode == self._root_inode and not self._folder_has_moved
            if self._stream and self._stream.is_running and is_in_place:
                return
            self.close()
            self._folder_has_moved = False
            self._root_inode, self._has_listened = inode, False
            self._last_heard = self._markers_written
            try:
                from kundun.index.watching.events import EventStream

                self._stream = EventStream(root, self._changed, self._lost)
            except Exception as error:
                self.failure = f"File events cannot be read. {describe(error)}"

    def _catch_up(self) -> bool:
        """Wait for the events of all earlier edits, and return whether they came."""
        # While the last marker is still missing, waiting for another would slow every call.
        is_silent = self.failure or self._last_heard < self._markers_written
        number = self._markers_written + 1
        name = f"{self._marker_prefix}{number}".rpartition("/")[2]
        try:
            marker = self._stores.data_path(MARKER_FOLDER, name)
            if not self._has_listened:
                _remove_markers(marker.parent)
            marker.touch(exist_ok=False)
        except OSError as error:
            self.doubt = f"No marker file can be written in {DATA_FOLDER} ({error.strerror})."
            return False
        self._markers_written = number
        with self._news:
            seconds = 0 if is_silent else MARKER_SECONDS
            is_heard = self._news.wait_for(lambda: self._last_heard == number, seconds)
        with suppress(OSError):  # a virus scanner may hold it
            marker.unlink()
        self.doubt = None if is_heard else "File events are late or missing."
        return is_heard

    def _changed(self, path: str) -> None:
        folded = fold(path)
        folder = folded.rpartition("/")[0]
        with self._news:
            if path.startswith(self._marker_prefix):
                number = path.removeprefix(self._marker_prefix)
                self._last_heard = max(self._last_heard, int(number) if number.isdecimal() else 0)
            elif self._is_watched(folder) or has_short_name(folder):
                self._folder_has_moved |= self._is_watched(folded)
                self._paths.add(path if len(self._paths) < BURST_PATHS else EVERYTHING)
            else:
                return
            self._news.notify_all()

    def _is_watched(self, folded: str) -> bool:
        return folded in self._folders or folded in self._before_sweep

    def _lost(self) -> None:
        self.overflows += 1
        with self._news:
            self._paths.add(EVERYTHING)
            self._news.notify_all()


def _remove_markers(folder: Path) -> None:
    """Remove what killed servers left."""
    os.listdir(folder.parent)  # Wine watches only what was listed, from the top down
    for marker in folder.glob("marker-????????-[0-9]*"):
        with suppress(OSError):
            marker.unlink()


def _git_index_stamp(root: Path) -> int | None:
    with suppress(OSError):
        if repository := repository_around(root):
            return stamp_at(repository.git_folder / "index")
    return None
