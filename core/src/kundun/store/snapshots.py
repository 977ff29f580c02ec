"""Copies of the knowledge store, in a folder that `git clean -x` does not reach."""

import os
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import apsw

from kundun.store.database import copy_into, damage_in, erase, open_plain, wait_for_locks
from kundun.store.lock import exclusive
from kundun.system.files import statuses
from kundun.values.errors import KundunError

KEPT_PER_STORE = 14
KEPT_STORES = 5


def copy_database(source: apsw.Connection, destination: Path) -> None:
    """Write a consistent copy, which appears whole or not at all."""
    partial = destination.with_name(f".{os.urandom(4).hex()}.partial")
    try:
        source.execute("VACUUM INTO ?", (str(partial),))
        os.replace(partial, destination)
    finally:
        partial.unlink(missing_ok=True)


class Snapshots:
    """One file a day, named `<day>-<store id>`: a new, empty store never displaces an old one's.

    A copy takes as long as the store is large, so a write only marks one as due.
    """

    def __init__(
        self, locate: Callable[[], Path], now: Callable[[], str], warn: Callable[[str], None]
    ) -> None:
        self._locate = locate
        self._now = now
        self._warn = warn
        self._due: dict[str, apsw.Connection] = {}
        self._taking = threading.Lock()

    @property
    def folder(self) -> Path:
        return self._locate()

    def all(self) -> list[Path]:
        """Return the snapshots, newest first."""
        files = statuses(self.folder.glob("*.sqlite"))
        return sorted(files, key=lambda file: (file.name[:10], files[file].st_mtime), reverse=True)

    def older_than(self, db: apsw.Connection) -> list[Path]:
        """Return the snapshots of stores that were created before this one, which replaced them."""
        older = []
        for file in self.all():
            if _store_of(file) == _store_id(db):
                continue
            with suppress(apsw.Error), open_plain(file, apsw.SQLITE_OPEN_READONLY) as snapshot:
                if _created_at(snapshot) <= _created_at(db):
                    older.append(file)
        return older

    def mark_due(self, db: apsw.Connection) -> None:
        """Note a write. The first of a day is copied at once."""
        with suppress(OSError, apsw.Error):  # the write itself has succeeded
            if (store_id := _store_id(db)) not in self._due:
                # A connection that has read the file can still do so after it is deleted.
                source = apsw.Connection(db.filename, flags=apsw.SQLITE_OPEN_READWRITE)
                wait_for_locks(source, db.pragma("busy_timeout"))
                self._due.setdefault(_store_id(source), source)
            if not self._file(store_id).exists():
                self.take_due()

    def take_due(self) -> None:
        with self._taking:
            while self._due:
                try:
                    with closing(self._due.popitem()[1]) as source:
                        self._take(source)
                except (OSError, apsw.Error) as error:
                    self._warn(f"No snapshot was taken: {error}")

    def _take(self, source: apsw.Connection) -> None:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Without the lock, a slower process could put its earlier copy over a later one.
        with exclusive(self.folder / "lock", lambda: True):
            copy_database(source, self._file(_store_id(source)))
            self._prune()

    def _file(self, store_id: str) -> Path:
        return self.folder / f"{self._now()[:10]}-{store_id}.sqlite"

    def _prune(self) -> None:
        by_store: dict[str, list[Path]] = {}
        for file in self.all():
            by_store.setdefault(_store_of(file), []).append(file)
        for rank, files in enumerate(by_store.values()):
            for file in files[KEPT_PER_STORE if rank < KEPT_STORES else 0 :]:
                file.unlink(missing_ok=True)


def _store_id(db: apsw.Connection) -> str:
    return str(db.execute("SELECT hex(unhex(store_id)) FROM project_meta").get).lower()


def _created_at(db: apsw.Connection) -> str:
    return str(db.execute("SELECT created_at FROM project_meta").get)


def _store_of(snapshot: Path) -> str:
    return snapshot.stem.rpartition("-")[2]


def restore(snapshot: Path, store: Path, keep_at: Path) -> None:
    """Put a snapshot's content into the store, whose present files are first copied aside."""
    import shutil

    if damage_in(snapshot, apsw.SQLITE_OPEN_READONLY):
        raise KundunError(f"{snapshot} is damaged too.", "Choose an older one.")
    for suffix in ("", "-wal"):
        if os.path.exists(f"{store}{suffix}"):
            shutil.copyfile(f"{store}{suffix}", f"{keep_at}{suffix}", follow_symlinks=False)
    erase(store)
    with open_plain(snapshot, apsw.SQLITE_OPEN_READONLY) as source, open_plain(store) as target:
        copy_into(target, source)
