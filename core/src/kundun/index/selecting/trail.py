"""What decided which files a walk found: the folders' entries, the ignore rules, and git."""

import os
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from kundun.index.selecting.tracked import TrackedFiles
from kundun.system.files import is_racy, stamp

UNTRUSTED = 0  # in place of a stamp that may stay the same after a change
MISSING = 1
COARSE_TICK_NS = 10_000_000  # FAT and exFAT, which need not touch a folder as its entries change


class Trail(msgspec.Struct):
    """While it `holds`, another walk would find the same paths.

    device:     the root's. Another file system, mounted below it, is not known to keep times.
    folders:    the stamp of each listed folder, and a checksum of its entries.
    rule_files: the stamp of each file that rules were sought in.
    tracked:    by repository, the ignored paths that git was asked about, with its answers.
    has_gaps:   whether something could not be read, and may be readable the next time.
    """

    device: int
    folders: dict[str, tuple[int, int]] = {}
    rule_files: dict[str, int] = {}
    tracked: dict[str, dict[str, bool]] = {}
    has_gaps: bool = False

    def folder_stamp(self, path: str) -> int:
        """Return the stamp to give to `add_folder`. Take it before the listing."""
        status = os.lstat(path)
        keeps_times = status.st_dev == self.device and status.st_ctime_ns % COARSE_TICK_NS
        return _settled_stamp(status) if keeps_times else UNTRUSTED

    def add_folder(self, folder: str, stamped: int, entries: Iterable[os.DirEntry[str]]) -> None:
        self.folders[folder] = stamped, _checksum(entries)

    def add_rule_file(self, file: Path) -> None:
        """Call it before the file is read."""
        self.rule_files[str(file)] = _file_stamp(file)

    def holds(self, root: Path) -> bool:
        """Raises OSError where a folder is gone."""
        return self._same_rules() and self._same_entries(root) and self._same_tracked(root)

    def _same_rules(self) -> bool:
        return all(UNTRUSTED != was == _file_stamp(file) for file, was in self.rule_files.items())

    def _same_entries(self, root: Path) -> bool:
        prefix = os.path.join(root, "")
        for folder, (stamped, checksum) in self.folders.items():
            # An editor that saves by renaming changes the stamp, and leaves the same entries.
            if stamp(os.lstat(prefix + folder)) != stamped:
                with os.scandir(prefix + folder) as entries:
                    if _checksum(entries) != checksum:
                        return False
        return True

    def _same_tracked(self, root: Path) -> bool:
        for prefix, answers in self.tracked.items():
            tracked = TrackedFiles(root / prefix, prefix)
            if any((path in tracked) != answer for path, answer in answers.items()):
                return False
        return True


def _checksum(entries: Iterable[os.DirEntry[str]]) -> int:
    names = [
        f"{entry.name}/" if entry.is_dir(follow_symlinks=False) else entry.name for entry in entries
    ]
    return zlib.crc32("\0".join(sorted(names)).encode(errors="surrogatepass"))


def _file_stamp(file: str | Path) -> int:
    try:
        return _settled_stamp(os.lstat(file))
    except OSError:
        return MISSING


def _settled_stamp(status: os.stat_result) -> int:
    return UNTRUSTED if is_racy(status, time.time_ns()) else stamp(status)
