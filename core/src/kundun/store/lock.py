"""A lock between processes.

The lock is an exclusive transaction on an empty database: SQLite's locking already works on
every system and between threads, and ends with a killed process.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from kundun.store.faults import DAMAGE

POLL_MS = 50


@contextmanager
def exclusive(path: Path, keep_waiting: Callable[[], bool]) -> Iterator[bool]:
    """Hold the lock and yield True, or yield False once `keep_waiting` says to give up."""
    with closing(apsw.Connection(str(path))) as db:
        db.set_busy_timeout(POLL_MS)
        while not (held := _try(db, path)) and keep_waiting():
            pass
        yield held


def _try(db: apsw.Connection, path: Path) -> bool:
    try:
        db.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
    except apsw.BusyError:
        return False
    except DAMAGE:
        path.write_bytes(b"")
        return False
    return True
