"""Copies of the knowledge store, in a folder that `git clean -x` does not reach."""

import os
import time
from contextlib import suppress
from pathlib import Path

import apsw

from kundun.store.database import erase
from kundun.values.errors import KundunError

KEPT_PER_STORE = 14
KEPT_STORES = 5
REFRESH_SECONDS = 600


def copy_database(source: apsw.Connection, destination: Path) -> None:
    """Write a consistent copy, which appears whole or not at all."""
    destination.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    partial = destination.with_name(f".{os.urandom(4).hex()}.partial")
    try:
        source.execute("VACUUM INTO ?", (str(partial),))
        os.replace(partial, destination)
    finally:
        partial.unlink(missing_ok=True)


class Snapshots:
    """One file a day, named `<day>-<store id>`: a new, empty store never displaces an old one's."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def all(self) -> list[Path]:
        """Return the snapshots, newest first."""
        files = self.folder.glob("*.sqlite")
        return sorted(files, key=lambda file: (file.name[:10], file.stat().st_mtime), reverse=True)

    def take(self, db: apsw.Connection, day: str) -> None:
        """Make today's snapshot, or renew it when it is some minutes old."""
        file = self.folder / f"{day}-{store_id(db)}.sqlite"
        if not file.exists() or time.time() - file.stat().st_mtime > REFRESH_SECONDS:
            copy_database(db, file)
            self._prune()

    def _prune(self) -> None:
        by_store: dict[str, list[Path]] = {}
        for file in self.all():
            by_store.setdefault(store_of(file), []).append(file)
        for rank, files in enumerate(by_store.values()):
            for file in files[KEPT_PER_STORE if rank < KEPT_STORES else 0 :]:
                file.unlink(missing_ok=True)


def store_id(db: apsw.Connection) -> str:
    return str(db.execute("SELECT hex(unhex(store_id)) FROM project_meta").get).lower()


def store_of(snapshot: Path) -> str:
    return snapshot.stem.rpartition("-")[2]


def restore(snapshot: Path, store: Path, keep_at: Path) -> None:
    """Put a snapshot's content into the store, whose present files are first copied aside."""
    import shutil

    source = apsw.Connection(str(snapshot), flags=apsw.SQLITE_OPEN_READONLY)
    try:
        verdict = None
        with suppress(apsw.Error):
            verdict = source.execute("PRAGMA quick_check(1)").get
        if verdict != "ok":
            raise KundunError(f"{snapshot} is damaged too.", "Choose an older one.")
        for suffix in ("", "-wal"):
            if os.path.exists(f"{store}{suffix}"):
                shutil.copyfile(f"{store}{suffix}", f"{keep_at}{suffix}", follow_symlinks=False)
        erase(store)
        load(source, store)
    finally:
        source.close()


def load(source: apsw.Connection, path: Path) -> None:
    """Replace a database's content in place, so that its open connections follow."""
    target = apsw.Connection(str(path))
    try:
        target.set_busy_timeout(10_000)
        with target.backup("main", source, "main") as backup:
            backup.step()
    finally:
        target.close()
