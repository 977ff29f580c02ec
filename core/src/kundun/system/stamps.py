"""Save the stamps of a project's paths, and tell later which of the paths have changed.

That takes a system call for each, so a command has a child process do it while it is still
importing. This module is loaded first, and so uses little of the standard library.

The file holds a header, a token, the stamps in hexadecimal and the paths, with NULs between them.
"""

from __future__ import annotations

import os
import sys
from operator import attrgetter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

STAMPS_FILE = os.path.join(".kundun", "cache", "stamps")
SIGKILL = 9  # `signal` is slow to import
_fields = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


def stamp_of(status: os.stat_result) -> int:
    return hash(_fields(status))


def encode(root: str, token: str, stamps: Mapping[str, int]) -> bytes:
    """Return the content of a root's `STAMPS_FILE`. `token` names this version of it."""
    numbers = b"".join(stamp.to_bytes(8, sys.byteorder, signed=True) for stamp in stamps.values())
    return os.fsencode("\0".join([_header(root), token, numbers.hex(), *stamps]))


def changed_paths(root: str) -> tuple[str, list[str]]:
    """Return the saved token and the paths with another stamp. Raises OSError if one is gone."""
    descriptor = os.open(
        os.path.join(root, STAMPS_FILE), os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    )
    with open(descriptor, "rb") as file:
        header, token, numbers, *paths = file.read(os.fstat(descriptor).st_size).split(b"\0")
    if header.decode() != _header(root) or len(numbers) != 16 * len(paths):
        raise ValueError("These stamps were not saved here.")
    prefix = os.fsencode(os.path.join(root, ""))
    saved = memoryview(bytes.fromhex(numbers.decode())).cast("q")
    # `stamp_of` for each path, without a Python call for each
    current = map(hash, map(_fields, map(os.lstat, map(prefix.__add__, paths))))
    changed = [path for path, old, new in zip(paths, saved, current, strict=True) if old != new]
    return token.decode(), list(map(os.fsdecode, changed))


def _header(root: str) -> str:
    """Return the inode of the file's folder, which tells it from one that came with a clone."""
    return str(os.lstat(os.path.dirname(os.path.join(root, STAMPS_FILE))).st_ino)


class HeadStart:
    """A child process that runs `changed_paths`. Its answer can be taken once."""

    def __init__(self) -> None:
        self._child: tuple[int, int] | None = None  # its id, and the pipe from it

    def begin(self, start: str) -> None:
        """Check the project around a folder. Call it before any thread starts."""
        if sys.platform == "linux" and (root := _root_around(start)):
            try:
                reader, writer = os.pipe()
                if (process := os.fork()) == 0:
                    _answer(root, writer)
            except OSError:
                return
            os.close(writer)
            self._child = process, reader

    def take(self) -> tuple[str, list[str]] | None:
        """Return what `changed_paths` did, or None if there is no such answer."""
        if self._child is None:
            return None
        _, pipe = self._child
        with open(pipe, "rb", closefd=False) as file:
            *paths, token = os.fsdecode(file.read()).split("\0")
        self.cancel()
        return token, paths

    def cancel(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            os.close(pipe)
            try:
                if os.waitpid(process, os.WNOHANG)[0] == 0:
                    os.kill(process, SIGKILL)
                    os.waitpid(process, 0)
            except OSError:  # whoever started this process has children reaped for it
                pass


def _answer(root: str, pipe: int) -> None:
    """Write the changed paths and then the token, so that half an answer has no token."""
    try:
        token, paths = changed_paths(root)
        with open(pipe, "wb") as file:
            file.write(os.fsencode("\0".join([*paths, token])))
    finally:
        os._exit(0)


def _root_around(start: str) -> str | None:
    try:
        folder = os.path.realpath(start)
    except (OSError, ValueError):
        return None
    while not os.path.lexists(os.path.join(folder, STAMPS_FILE)):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


HEAD_START = HeadStart()
