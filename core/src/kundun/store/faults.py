"""What can go wrong with a disk, in words that a user can act on."""

import errno
from pathlib import Path

import apsw

from kundun.values.errors import KundunError


class DamagedBlob(Exception):
    """A value in the index that SQLite finds sound and that cannot be unpacked."""


DAMAGE = (apsw.CorruptError, apsw.NotADBError, DamagedBlob)
FULL = {errno.ENOSPC, getattr(errno, "EDQUOT", errno.ENOSPC), errno.EFBIG}
FORBIDDEN = {errno.EACCES, errno.EPERM, errno.EROFS}
OBSTRUCTED = {errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.ENAMETOOLONG}


class DamagedStore(KundunError):
    code = "damaged_store"

    def __init__(self, path: Path | str = "The knowledge store") -> None:
        super().__init__(
            f"{path} is damaged. It was left as it is.",
            "Run `kundun doctor` to see the snapshots that it can be restored from.",
        )


class NewerStore(KundunError):
    code = "newer_store"

    def __init__(self, plugin: str, step: str) -> None:
        super().__init__(
            f"A newer Kundun wrote this project's store (step `{step}` of `{plugin}`).",
            "Upgrade Kundun. The store was not changed.",
        )


def is_unwritable(error: apsw.Error | OSError) -> bool:
    """Return whether an error says that the disk is full or read-only."""
    explained = explain_storage_error(error)
    return explained is not None and explained.code in ("disk_full", "read_only")


def explain_storage_error(error: apsw.Error | OSError) -> KundunError | None:
    number = getattr(error, "errno", None)
    if isinstance(error, DAMAGE):
        return DamagedStore()
    if isinstance(error, apsw.FullError | apsw.IOError) or number in FULL:
        return KundunError(
            f"Kundun could not write to the disk, which may be full ({error}).",
            "Free some space and try again. What was saved before is intact.",
            code="disk_full",
        )
    if isinstance(error, apsw.ReadOnlyError | apsw.CantOpenError) or number in FORBIDDEN:
        return KundunError(
            f"Kundun may not write where it has to ({error}).",
            "Make the project's `.kundun` folder writable. What was saved before is intact.",
            code="read_only",
        )
    if isinstance(error, OSError) and number in OBSTRUCTED:
        return KundunError(
            f"Kundun cannot use {str(error.filename2 or error.filename)[:300]}: {error.strerror}.",
            "Move aside what is in the way, or choose another path.",
            code="unusable_path",
        )
    if isinstance(error, apsw.BusyError):
        return KundunError(
            "Another process has held this project's store for a long time.",
            "Try again. `kundun sessions` shows who is working on the project.",
            code="store_busy",
        )
    return None
