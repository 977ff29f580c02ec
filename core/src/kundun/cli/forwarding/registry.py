"""The running servers: a file for each, in a folder that is this user's alone.

Nothing of it lies in a project, so no checkout can point a command at another process.
"""

from __future__ import annotations

import os
import stat
import sys
from zlib import crc32

from kundun import __version__

TOKEN_BYTES = 16
# A command and a server that differ in these may find other stores, repositories or dates.
VARIABLES = ("HOME", "TZ", "USERPROFILE", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
VARIABLE_PREFIXES = (
    *("KUNDUN_", "GIT_ALTERNATE", "GIT_AUTHOR", "GIT_CEILING", "GIT_COMMON", "GIT_CONFIG"),
    *("GIT_DIR", "GIT_INDEX", "GIT_OBJECT", "GIT_WORK"),
)
ROOT_VARIABLE = "KUNDUN_PROJECT_ROOT"  # as in `system.paths`, which is slow to import


class Entry:
    """A server's file. It holds a token for clients to show, and one that the server shows."""

    def __init__(self, path: str) -> None:
        self.path = path
        is_pipe = sys.platform == "win32"
        self.address = rf"\\.\pipe\kundun-{os.path.basename(path)}" if is_pipe else f"{path}.socket"

    def publish(self) -> tuple[bytes, bytes]:
        tokens = os.urandom(2 * TOKEN_BYTES)
        with open(self.path, "xb") as file:
            file.write(tokens)
        return tokens[:TOKEN_BYTES], tokens[TOKEN_BYTES:]

    def tokens(self) -> tuple[bytes, bytes]:
        with open(self.path, "rb") as file:
            client, server = file.read(TOKEN_BYTES), file.read(TOKEN_BYTES)
        if not server:
            raise EOFError  # it is being written
        return client, server

    def remove(self) -> None:
        for path in (self.path, f"{self.path}.socket"):
            try:  # noqa: SIM105 (contextlib takes a millisecond to import)
                os.unlink(path)
            except OSError:
                pass


def _folder(*, create: bool = False) -> str:
    """Return the folder of entries. Raises OSError if it is missing, or not this user's alone."""
    if sys.platform == "win32":
        folder = os.path.expanduser(r"~\AppData\Local\kundun\servers")
    else:
        # Not $TMPDIR or $XDG_RUNTIME_DIR, which many clients keep from the servers that they start
        folder = f"/tmp/kundun-{os.getuid()}"
    if create:
        os.makedirs(folder, mode=0o700, exist_ok=True)
    if sys.platform != "win32":
        found = os.lstat(folder)
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
            raise PermissionError(f"{folder} is not a folder that only this user can open.")
    return folder


def new_entry(root: str) -> Entry:
    name = f"{_digest(os.path.normcase(root))}-{_installation()}-{os.urandom(6).hex()}"
    return Entry(os.path.join(_folder(create=True), name))


def all_entries() -> list[Entry]:
    folder = _folder()
    return [Entry(os.path.join(folder, name)) for name in os.listdir(folder) if "." not in name]


def entries_around(start: str) -> list[Entry]:
    """Return the servers of this installation whose root is the nearest at or above a folder."""
    entries = all_entries()
    root, below = os.path.normcase(os.path.realpath(start)), None
    while entries and root != below:
        own = os.sep + _digest(root) + "-"
        if found := [entry for entry in entries if own in entry.path]:
            installation = f"-{_installation()}-"
            return [entry for entry in found if installation in entry.path]
        root, below = os.path.dirname(root), root
    return []


def _installation() -> str:
    """Return a digest of this Kundun, the packages beside it, and the variables that it reads."""
    packages = {
        name
        for folder in sys.path[0 if sys.flags.safe_path else 1 :]
        if os.path.isdir(folder)
        for name in os.listdir(folder)
        if name.endswith((".dist-info", ".egg-info"))
    }
    variables = {
        f"{name}={value}"
        for name, value in os.environ.items()
        if (name in VARIABLES or name.startswith(VARIABLE_PREFIXES)) and name != ROOT_VARIABLE
    }
    own = os.stat(sys.executable if getattr(sys, "frozen", False) else __file__)
    return _digest(repr((__version__, own.st_ino, own.st_mtime_ns, sorted(packages | variables))))


def _digest(text: str) -> str:
    return f"{crc32(os.fsencode(text)):08x}"
