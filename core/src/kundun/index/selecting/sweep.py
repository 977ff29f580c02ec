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
from kundun.system.files import inode_of, read_regular, write_atomically
from kundun.system.mounts import remote_file_system

SAVED_WALK = ("cache", "walk.msgpack")
SAVED_BYTES = 500_000_000
# On Windows a listing holds every file's stamp, which makes it the quickest way there is.
LISTING_IS_SLOW = sys.platform != "win32"


class SavedWalk(msgspec.Struct):
    key: str
    trail: Trail
    found: dict[str, Found]
    left_out: int


def sweep(walker: Walker, file: Path, *, afresh: bool = False) -> dict[str, Found]:
    """Return what `walk_all` would. `afresh` lists every folder, whatever `file` has saved."""
    if not LISTING_IS_SLOW:
        return walker.walk_all()
    if not afresh and (found := _found_again(walker, file)) is not None:
        return found
    trail = Trail(device=os.stat(walker.root).st_dev)
    found = walker.walk_all(trail)
    with suppress(OSError, UnicodeError):
        if trail.has_gaps or remote_file_system(walker.root):  # which may show old times
            file.unlink()
        else:
            saved = SavedWalk(_key(walker, file), trail, found, walker.left_out)
            write_atomically(file, msgspec.msgpack.encode(saved))
    return found


def _found_again(walker: Walker, file: Path) -> dict[str, Found] | None:
    with suppress(OSError, ValueError, msgspec.DecodeError):
        saved = msgspec.msgpack.decode(read_regular(file, SAVED_BYTES)[0], type=SavedWalk)
        if saved.key == _key(walker, file) and saved.trail.holds(walker.root):
            walker.left_out = saved.left_out
            return walker.restamped(saved.found)
    return None


def _key(walker: Walker, file: Path) -> str:
    """The inode keeps out a file that came with a clone."""
    return ascii((__version__, inode_of(file.parent), str(walker.root), walker.signature))
