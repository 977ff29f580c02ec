"""A SQLite file that threads and processes share."""

import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from kundun.store.faults import DAMAGE, is_unwritable
from kundun.system.files import statuses
from kundun.values.errors import KundunError

OPEN_FLAGS = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE
WAL_BYTES = 4_000_000
OPEN_SECONDS = 10
Opener = Callable[[Path], apsw.Connection]


def connect(path: Path, *, busy_ms: int, synchronous: str, wal: bool = True) -> apsw.Connection:
    db = apsw.Connection(str(path), flags=OPEN_FLAGS)
    try:
        wait_for_locks(db, busy_ms)
        # A deferred transaction that reads and then writes fails at once if another wrote between.
        db.transaction_mode = "IMMEDIATE"
        if wal:
            _enter_wal_mode(db)
        else:
            with suppress(apsw.BusyError):  # another process has it open; health reports that
                db.pragma("journal_mode", "DELETE")
        db.execute(
            f"""
            PRAGMA foreign_keys = ON;
            PRAGMA synchronous = {synchronous};
            PRAGMA journal_size_limit = {WAL_BYTES};
            """
        ).fetchall()
    except BaseException:
        db.close()
        raise
    return db


def wait_for_locks(db: apsw.Connection, milliseconds: int) -> None:
    db.set_busy_timeout(milliseconds)
    if os.name == "nt":  # poll, because under Wine a blocking lock never wakes before its timeout
        db.setlk_timeout(0, 0)


def _enter_wal_mode(db: apsw.Connection) -> None:
    """Switch to write-ahead logging, with retries: SQLite skips its busy handler for this."""
    deadline = time.monotonic() + OPEN_SECONDS
    while True:
        try:
            db.pragma("journal_mode", "WAL")
            return
        except apsw.BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def open_plain(path: Path | str, flags: int = OPEN_FLAGS) -> closing[apsw.Connection]:
    """Open a database for one `with` block, without changing its settings."""
    db = apsw.Connection(str(path), flags=flags)
    wait_for_locks(db, OPEN_SECONDS * 1000)
    return closing(db)


def erase(path: Path) -> None:
    """Empty a database, however damaged, in a way that its other connections survive."""
    with open_plain(path) as db:
        with suppress(*DAMAGE, apsw.SQLError):
            db.execute("SELECT count(*) FROM sqlite_schema").fetchall()  # stays in WAL mode
        db.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 1)
        db.execute("VACUUM")


def copy_into(target: apsw.Connection, source: apsw.Connection) -> None:
    """Replace a database's content in place, so that its open connections follow."""
    with target.backup("main", source, "main") as backup:
        backup.step()


def copy_in_memory(path: Path) -> apsw.Connection:
    """Read a database without writing to its disk, where SQLite would create a `-shm` file."""
    copy = apsw.Connection(":memory:")
    no_locks = "win32-none" if os.name == "nt" else "unix-none"
    options = f"vfs={no_locks}" if os.path.exists(f"{path}-wal") else "immutable=1"
    flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
    with suppress(FileNotFoundError):
        path.stat()
        with open_plain(f"{path.as_uri()}?{options}", flags) as source:
            source.pragma("locking_mode", "EXCLUSIVE")  # which keeps the log's index in memory
            copy_into(copy, source)
    return copy


def damage_in(path: Path, flags: int = apsw.SQLITE_OPEN_READWRITE) -> str | None:
    """Return what SQLite's own check finds wrong, if anything. It reads the whole file."""
    try:
        with open_plain(path, flags) as db:
            verdict = str(db.execute("PRAGMA quick_check(1)").get)
    except (*DAMAGE, apsw.SQLError) as error:
        return str(error)
    return None if verdict == "ok" else verdict


def identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


class _ThreadState(threading.local):
    """One thread's connection, and the file that it was opened on.

    fault: why the file could not be opened, where the connection is to a stand-in.
    """

    db: apsw.Connection | None = None
    path: Path
    identity: tuple[int, int] | None
    fault: Exception | None = None


class Store:
    """A database that gives each thread a connection of its own, opened on first use.

    stand_in:     opens a copy to read from, for one call, while the disk is full or read-only.
    before_write: called as a transaction begins, and may raise to refuse it.
    after_write:  called with the connection once a transaction has committed.
    """

    def __init__(
        self,
        locate: Callable[[], Path],
        open: Opener,
        *,
        stand_in: Opener | None = None,
        before_write: Callable[[], None] = lambda: None,
        after_write: Callable[[apsw.Connection], None] = lambda db: None,
    ) -> None:
        self._locate = locate
        self._open = open
        self._stand_in = stand_in
        self._before_write = before_write
        self._after_write = after_write
        self._thread = _ThreadState()
        self._connections: weakref.WeakSet[apsw.Connection] = weakref.WeakSet()

    @property
    def path(self) -> Path:
        return self._locate()

    @property
    def db(self) -> apsw.Connection:
        """This thread's connection. Do not keep it beyond a call."""
        thread = self._thread
        if thread.db is None:
            path, fault = self.path, None
            try:
                db = self._open(path)
            except (apsw.Error, OSError) as error:
                if not (self._stand_in and is_unwritable(error)):
                    raise
                db, fault = self._stand_in(path), error
            thread = self._thread  # opening reads the config, which may `relocate`
            thread.db, thread.fault = db, fault
            thread.path, thread.identity = path, identity(path)
            self._connections.add(db)
        return thread.db

    @property
    def in_transaction(self) -> bool:
        db = self._thread.db
        return db is not None and db.in_transaction

    @contextmanager
    def writing(self) -> Iterator[apsw.Connection]:
        """Open a write transaction. It may be nested, and is undone if the block raises."""
        is_outermost = not self.db.in_transaction
        with self._transaction() as db:
            if is_outermost:
                self._before_write()  # only now, since the wait for the lock may have been long
            yield db
        if is_outermost:
            self._after_write(db)

    @contextmanager
    def _transaction(self) -> Iterator[apsw.Connection]:
        db = self.db
        if fault := self._thread.fault:
            raise fault
        with db:
            yield db
        if self._was_replaced():
            raise KundunError(
                "The data folder was replaced during this write, so it was not kept.",
                "Try again.",
                code="store_replaced",
            )

    def record(self, sql: str, values: Sequence[Any] | Mapping[str, Any] = ()) -> int | None:
        """Write if that is possible now, and return the last row id. For expendable records."""
        with suppress(apsw.Error, OSError, KundunError), self._transaction() as db:
            db.execute(sql, values).fetchall()
            return db.last_insert_rowid()
        return None

    def size_bytes(self) -> int:
        files = (Path(f"{self.path}{suffix}") for suffix in ("", "-wal"))
        return sum(status.st_size for status in statuses(files).values())

    def shrink_log(self) -> None:
        """Empty the write-ahead log, unless that would mean waiting for a reader."""
        db = self.db
        busy_ms = db.pragma("busy_timeout")
        db.set_busy_timeout(0)
        with suppress(apsw.BusyError):
            db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        wait_for_locks(db, busy_ms)

    def damage(self) -> str | None:
        """Return what SQLite's own check finds wrong, if anything. It reads the whole file."""
        return damage_in(self.path) if self.path.exists() else None

    def _was_replaced(self) -> bool:
        thread = self._thread
        return thread.db is not None and identity(thread.path) != thread.identity

    def reopen_if_replaced(self) -> None:
        if self._was_replaced() or self._thread.fault:
            self.release()

    def relocate(self) -> None:
        """Have every thread look for the file anew. Transactions under way end in the old one."""
        self._thread = _ThreadState()

    def release(self) -> None:
        """Close this thread's connection."""
        db, self._thread.db = self._thread.db, None
        if db:
            db.close(force=True)

    def close(self) -> None:
        for db in list(self._connections):
            with suppress(apsw.Error):
                db.close(force=True)
        self._thread = _ThreadState()


def scrub(db: apsw.Connection) -> None:
    """Rewrite a database, so that nothing that was deleted from it is left in its file."""
    query = "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE%USING fts5 (%'"
    for (table,) in db.execute(query).fetchall():  # these keep a deleted row's words until merged
        db.execute(f"""INSERT INTO "{table!s}" ("{table!s}") VALUES ('optimize')""")
    db.execute("VACUUM")
