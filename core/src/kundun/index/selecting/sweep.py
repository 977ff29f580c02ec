"""Find the project's files with no watcher, without listing a folder that has not changed.

A whole walk is saved with its `Trail`. While that holds, the same files are there, and only their
stamps are taken again. This says nothing about the index, with which the result is then compared.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from kundun import __version__
from kundun.index.selecting.trail import Trail
from kundun.index.selecting.walk import Found, Walker
from kundun.system import stamps
from kundun.system.files import read_regular, write_atomically
from kundun.system.mounts import remote_file_system
from kundun.system.paths import DATA_FOLDER, inside

WALK_FILE = (DATA_FOLDER, "cache", "walk.msgpack")
WALK_BYTES = 500_000_000
# On Windows a listing holds every file's stamp, which makes it the quickest way there is.
LISTING_IS_SLOW = sys.platform != "win32"


class SavedWalk(msgspec.Struct):
    """A whole walk. `token` pairs it with the file of stamps that was saved beside it."""

    token: str
    setup: str
    trail: Trail
    found: dict[str, Found]
    left_out: int


def sweep(walker: Walker, *, afresh: bool = False) -> dict[str, Found]:
    """Return what `walk_all` would. `afresh` lists every folder, whatever was saved."""
    if not LISTING_IS_SLOW:
        return walker.walk_all()
    if not afresh:
        with suppress(OSError, ValueError):
            token, changed = stamps.changed_paths(str(walker.root))
            if (found := _found_again(walker, token, changed)) is not None:
                return found
    trail = Trail(device=os.stat(walker.root).st_dev)
    found = walker.walk_all(trail)
    with suppress(OSError, UnicodeError):
        if trail.has_gaps or remote_file_system(walker.root):  # which may show old times
            forget_walk(walker.root)
        else:
            _save(walker, trail, found)
    return found


def sweep_at_start(walker: Walker) -> dict[str, Found] | None:
    """Return, once, what a sweep found as this command started, if it made one."""
    answer = stamps.HEAD_START.take()
    return _found_again(walker, *answer) if answer else None


def forget_walk(root: Path) -> None:
    for file in (inside(root, *WALK_FILE), root / stamps.STAMPS_FILE):
        file.unlink(missing_ok=True)


def _save(walker: Walker, trail: Trail, found: dict[str, Found]) -> None:
    root, token = walker.root, os.urandom(8).hex()
    without_stamps = msgspec.structs.replace(trail, stamps={})
    saved = SavedWalk(token, _setup_of(walker), without_stamps, found, walker.left_out)
    write_atomically(inside(root, *WALK_FILE), msgspec.msgpack.encode(saved))
    write_atomically(root / stamps.STAMPS_FILE, stamps.encode(str(root), token, trail.stamps))


def _found_again(walker: Walker, token: str, changed: list[str]) -> dict[str, Found] | None:
    """Return the saved walk with the changed files as they are now, if its trail holds."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        raw, _ = read_regular(inside(walker.root, *WALK_FILE), WALK_BYTES)
        saved = msgspec.msgpack.decode(raw, type=SavedWalk)
        is_ours = (saved.token, saved.setup) == (token, _setup_of(walker))
        if is_ours and saved.trail.holds(walker.root, changed):
            walker.left_out = saved.left_out
            files = (path for path in changed if path not in saved.trail.checksums)
            return saved.found | {path: walker.file_at(path) for path in files}
    return None


def _setup_of(walker: Walker) -> str:
    return ascii((__version__, str(walker.root), walker.signature))
