"""Copies of the knowledge store, in a folder that `git clean -x` does not reach."""

import os
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import apsw

from kundun.store.database import copy_into, damage_in, erase, open_plain, wait_for_locks
from kundun.store.lock import exclusive
from kundun.store.records import RecordKind, Versions, missing_from
from kundun.system.files import statuses
from kundun.values.errors import KundunError

KEPT_PER_STORE = 14
KEPT_STORES = 5
DAY_CHARACTERS = len("2026-01-31")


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

    A copy takes as long as the store is large, so a write only marks one as due. No file is
    pruned or written over while it holds a record that no newer one does.
    """

    def __init__(
        self,
        locate: Callable[[], Path],
        now: Callable[[], str],
        warn: Callable[[str], None],
        versions_in: Callable[[apsw.Connection], Versions],
    ) -> None:
        self._versions_in = versions_in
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
        return sorted(files, key=lambda file: (_day_of(file), files[file].st_mtime), reverse=True)

    def versions(self, file: Path) -> Versions | None:
        """Return the records in a snapshot, or None if it cannot be read."""
        with suppress(apsw.Error), open_plain(file, apsw.SQLITE_OPEN_READONLY) as snapshot:
            return self._versions_in(snapshot)
        return None

    def mark_due(self, db: apsw.Connection) -> None:
        """Note a write. The first of a day is copied at once."""
        with suppress(OSError, apsw.Error):  # the write itself has succeeded
            if (store_id := store_id_of(db)) not in self._due:
                # A connection that has read the file can still do so after it is deleted.
                source = apsw.Connection(db.filename, flags=apsw.SQLITE_OPEN_READWRITE)
                wait_for_locks(source, db.pragma("busy_timeout"))
                self._due.setdefault(store_id_of(source), source)
            if not self._file(store_id).exists():
                self.take_due()

    def take_due(self) -> None:
        with self._taking:
            while self._due:
                _, source = self._due.popitem()
                try:
                    with closing(source):
                        self._take(source)
                except (OSError, apsw.Error) as error:
                    self._warn(f"No snapshot was taken: {error}")

    def _take(self, source: apsw.Connection) -> None:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Without the lock, a slower process could put its earlier copy over a later one.
        with exclusive(self.folder / "lock", lambda: True):
            for abandoned in self.folder.glob(".*.partial*"):  # whoever wrote it was killed
                abandoned.unlink(missing_ok=True)
            file = self._file(store_id_of(source))
            if missing_from(self._versions_in(source), self.versions(file) or {}):
                # The store has gone back in time, as when a backup of it is copied over it.
                file.rename(
                    file.with_stem(f"{_day_of(file)}.{os.urandom(2).hex()}-{store_of(file)}")
                )
            is_new = not file.exists()
            copy_database(source, file)
            if is_new:
                self._prune()

    def _file(self, store_id: str) -> Path:
        return self.folder / f"{self._now()[:DAY_CHARACTERS]}-{store_id}.sqlite"

    def _prune(self) -> None:
        files = self.all()
        if not (surplus := _surplus(files)):
            return
        known: dict[tuple[RecordKind, str], str] = {}
        for file in files:
            versions = self.versions(file) or {}
            if file in surplus and not missing_from(known, versions):
                file.unlink(missing_ok=True)
            else:
                known |= {key: max(at, known.get(key, "")) for key, at in versions.items()}


def _surplus(files: list[Path]) -> set[Path]:
    """Return the snapshots beyond the number that is kept in any case."""
    by_store: dict[str, list[Path]] = {}
    for file in files:
        by_store.setdefault(store_of(file), []).append(file)
    latest_stores = list(by_store.values())[:KEPT_STORES]
    return set(files) - {file for own in latest_stores for file in own[:KEPT_PER_STORE]}


def _day_of(snapshot: Path) -> str:
    return snapshot.name[:DAY_CHARACTERS]


def store_id_of(db: apsw.Connection) -> str:
    return str(db.execute("SELECT hex(unhex(store_id)) FROM project_meta").get).lower()


def store_of(snapshot: Path) -> str:
    return snapshot.stem.rpartition("-")[2]


def put_in_place(snapshot: Path, store: Path) -> None:
    """Replace a store's content with a snapshot's."""
    if damage_in(snapshot, apsw.SQLITE_OPEN_READONLY):
        raise KundunError(f"{snapshot} is damaged too.", "Choose an older one.")
    erase(store)
    with open_plain(snapshot, apsw.SQLITE_OPEN_READONLY) as source, open_plain(store) as target:
        copy_into(target, source)
