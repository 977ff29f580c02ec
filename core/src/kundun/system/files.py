"""Reading and writing files in a folder that is not trusted."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

if sys.platform == "win32":
    READ_FLAGS = os.O_RDONLY | os.O_BINARY
else:
    READ_FLAGS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
SECOND_NS = 1_000_000_000


def read_regular(path: str | Path, limit: int) -> tuple[bytes, os.stat_result]:
    """Read a plain file. A link, a pipe or more than `limit` bytes raises OSError."""
    if sys.platform == "win32" and os.path.islink(path):
        raise OSError(errno.ELOOP, "It is a symbolic link", str(path))
    descriptor = os.open(path, READ_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "It is not a plain file", str(path))
        if status.st_size > limit:
            raise OSError(errno.EFBIG, f"It is larger than {limit:,} bytes", str(path))
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall(), status
    finally:
        os.close(descriptor)


def read_ahead(path: str) -> None:
    """Have the system fetch a file from the disk in the background, where it can be asked to."""
    if sys.platform == "linux":
        with suppress(OSError):
            descriptor = os.open(path, READ_FLAGS)
            try:
                os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_WILLNEED)
            finally:
                os.close(descriptor)


def statuses(paths: Iterable[Path]) -> dict[Path, os.stat_result]:
    """Return the status of each file that is still there: another process may remove one."""
    found = {}
    for path in paths:
        with suppress(FileNotFoundError):
            found[path] = path.stat()
    return found


def stamp(status: os.stat_result, salt: int = 0) -> int:
    """Return a number that changes when the file does, unless it `is_racy`."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, salt))


def stamp_at(path: Path) -> int:
    """Return the `stamp` of the file at a path. Raises OSError."""
    if sys.platform == "win32":
        from kundun.system.windows import change_time

        return stamp(path.lstat(), change_time(str(path)))
    return stamp(path.lstat())


def change_times_in(folder: str) -> dict[str, int]:
    """Return the change time of each file in a folder, where `stat` does not give it."""
    if sys.platform == "win32":
        from kundun.system.windows import change_times

        return change_times(folder)
    return {}


def inode_of(path: Path) -> str:
    """Return the file's inode number. It survives a move, but not a copy or a clone."""
    return str(path.lstat().st_ino)


def is_racy(status: os.stat_result, read_at_ns: int) -> bool:
    """Return whether a further edit could fall in the same tick of the file system's clock."""
    tick = 2 * SECOND_NS if status.st_mtime_ns % SECOND_NS == 0 else SECOND_NS // 20
    changed = (status.st_mtime_ns, status.st_ctime_ns)
    return any(read_at_ns - tick < at < time.time_ns() + tick for at in changed)


def write_atomically(path: Path, content: str | bytes, *, mode: int | None = None) -> None:
    """Replace a file whole, so that no reader and no crash sees half of it.

    A link at `path` is replaced, not followed. Without `mode`, the file keeps its permissions.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    kept = None
    if mode is None and path.is_file() and not path.is_symlink():
        mode = kept = stat.S_IMODE(path.stat().st_mode)
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if kept is not None:
            with suppress(OSError):  # not every file system has modes
                temporary.chmod(kept)  # the umask has taken bits away
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
