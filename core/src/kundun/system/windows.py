"""A file's change time on Windows, where `st_ctime` is the time of its creation.

Unlike the modification time, no tool puts it back after an edit.
"""

import ctypes
import struct
import sys

assert sys.platform == "win32"  # type checkers skip the rest on other systems

LIST_FOLDER, READ_ATTRIBUTES = 0x1, 0x80
SHARE_ALL = 0x7
BACKUP_SEMANTICS = 0x02000000  # which allows a folder to be opened
BASIC_INFO, FOLDER_INFO = 0, 10  # FileBasicInfo and FileIdBothDirectoryInfo
BASIC = struct.Struct("<24xq8x")  # its ChangeTime
ENTRY = struct.Struct("<I28xq20xI40x")  # NextEntryOffset, ChangeTime and FileNameLength
LISTING_BYTES = 65_536
OPEN_EXISTING = 3
INVALID_HANDLE = -1

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateFileW.restype = ctypes.c_ssize_t


def change_time(path: str) -> int:
    """Return a file's change time, or 0 where it is not known."""
    records = _records(path, READ_ATTRIBUTES, BASIC_INFO, BASIC.size)
    return int(BASIC.unpack(records[0])[0]) if records else 0


def change_times(folder: str) -> dict[str, int]:
    """Return the change time of each name in a folder, without opening its files."""
    times = {}
    for listing in _records(folder, LIST_FOLDER, FOLDER_INFO, LISTING_BYTES):
        position, step = 0, -1
        while step:
            step, changed, length = ENTRY.unpack_from(listing, position)
            name = listing[position + ENTRY.size : position + ENTRY.size + length]
            times[name.decode("utf-16-le", "surrogatepass")] = changed
            position += step
    return times


def _records(path: str, access: int, kind: int, size: int) -> list[bytes]:
    """Return what Windows says of a path: one record for a file, or a folder's listing in parts."""
    opened = _kernel.CreateFileW(
        path, access, SHARE_ALL, None, OPEN_EXISTING, BACKUP_SEMANTICS, None
    )
    if opened == INVALID_HANDLE:
        return []
    handle, buffer, records = ctypes.c_void_p(opened), ctypes.create_string_buffer(size), []
    while _kernel.GetFileInformationByHandleEx(handle, kind, buffer, size):
        records.append(buffer.raw)
        if kind == BASIC_INFO:
            break
    _kernel.CloseHandle(handle)
    return records
