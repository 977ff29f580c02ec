"""Tell a network or shared drive, where other machines edit unseen and memory is not shared."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

REMOTE_KINDS = (
    *("nfs", "cifs", "smb", "afp", "webdav", "afs", "ceph", "lustre"),
    *("9p", "fuse", "macfuse", "virtiofs", "vboxsf", "drvfs", "fakeowner"),
)
LINUX_MOUNT = r"(?m)^\S+ (\S+) (\S+)"
MACOS_MOUNT = r"(?m) on (/.*) \((\w+)"
WINDOWS_REMOTE_DRIVE = 4


def remote_file_system(folder: Path) -> str | None:
    """Return the kind of file system that holds a folder, if it is not local."""
    if sys.platform == "win32":
        import ctypes

        is_remote = ctypes.windll.kernel32.GetDriveTypeW(folder.anchor) == WINDOWS_REMOTE_DRIVE
        return "smb" if is_remote or folder.drive.startswith("\\\\") else None
    kind, depth = "", 0
    with suppress(OSError):
        for place, name in _mounts(folder):
            if len(place) >= depth and f"{folder}/".startswith(f"{place.rstrip('/')}/"):
                kind, depth = name, len(place)
    return kind if kind.startswith(REMOTE_KINDS) else None


def _mounts(folder: Path) -> list[tuple[str, str]]:
    if sys.platform == "linux":
        table = os.fsdecode(Path("/proc/self/mounts").read_bytes())
        mounts = re.findall(LINUX_MOUNT, table)
        return [(place.replace("\\040", " "), kind) for place, kind in mounts]
    if folder.stat().st_dev == os.stat("/var/tmp").st_dev:  # the system's disk: start no process
        return []
    import subprocess

    done = subprocess.run(["/sbin/mount"], stdin=subprocess.DEVNULL, capture_output=True)
    return re.findall(MACOS_MOUNT, os.fsdecode(done.stdout))
