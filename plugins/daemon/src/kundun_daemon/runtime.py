"""The files by which a running daemon is found.

They are kept in the user's data folder, because a cloned project could bring its own token or
address. `.kundun/runtime/` holds copies for other programs, which Kundun never reads.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from kundun.api import KundunError, Project, to_json, to_reply, write_atomically

if TYPE_CHECKING:
    from filelock import BaseFileLock

OWNER_ONLY = 0o600
CLAIM_SECONDS = 1.0  # a process that looks for the daemon holds the lock for an instant


class Record(NamedTuple):
    host: str
    port: int
    pid: int
    started_at: str

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}"


class Runtime:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.key = hashlib.sha256(os.fsencode(project.root)).hexdigest()[:16]
        self.folder = project.user_folder / "daemons" / self.key  # each worktree has its own
        self._record_file = self.folder / "daemon.json"
        self._port_file = self.folder / "port"

    def token(self) -> str:
        """Return the token. It is kept between starts, so that clients stay signed in."""
        file = self.folder / "token"
        if not file.is_file() or not file.stat().st_size:
            write_atomically(file, os.urandom(32).hex(), mode=OWNER_ONLY)
        return file.read_text(encoding="ascii").strip()

    def running(self) -> Record | None:
        """Return the record of the live daemon. A killed one leaves its record, but no lock."""
        try:
            record = Record(*json.loads(self._record_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return record if self.is_claimed() else None

    def is_claimed(self) -> bool:
        from filelock import Timeout

        lock = self._lock()
        try:
            with lock.acquire(blocking=False):
                return False
        except Timeout:
            return True

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Hold the lock that makes this process the only daemon of the project."""
        from filelock import Timeout

        lock = self._lock()
        try:
            lock.acquire(timeout=CLAIM_SECONDS)
        except Timeout:
            record = self.running()
            where = f" at {record.url} (process {record.pid})" if record else ""
            raise KundunError(
                f"This project's daemon already runs{where}.",
                "`kundun daemon --stop` ends it, and `kundun restart` restarts it.",
                code="daemon_running",
            ) from None
        try:
            self._withdraw()
            self.copy_token()
            yield
        finally:
            with suppress(OSError, KundunError):
                self._withdraw()
            lock.release()

    def copy_token(self) -> None:
        file = self._project.data_path("runtime", "token")
        write_atomically(file, self.token() + "\n", mode=OWNER_ONLY)

    def publish(self, record: Record) -> None:
        copy = to_json({"url": record.url, **to_reply(record)})
        write_atomically(self._project.data_path("runtime", "daemon.json"), copy + "\n")
        write_atomically(self._record_file, json.dumps(record), mode=OWNER_ONLY)

    def picked_port(self) -> int | None:
        """Return the port that the daemon had when it was last free to pick any."""
        try:
            return int(self._port_file.read_bytes())
        except (OSError, ValueError):
            return None

    def keep_picked_port(self, port: int) -> None:
        write_atomically(self._port_file, str(port))

    def restore_copies(self, record: Record) -> None:
        """Write the copies again after `git clean -x` or the like took them."""
        if not self._project.data_path("runtime", "token").exists():
            self.copy_token()
            self.publish(record)

    def _withdraw(self) -> None:
        self._record_file.unlink(missing_ok=True)
        self._project.data_path("runtime", "daemon.json").unlink(missing_ok=True)

    def _lock(self) -> BaseFileLock:
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "lock")
