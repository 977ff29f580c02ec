"""What decided which files a walk found: the folders' entries, the ignore rules, and git."""

import os
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from kundun.index.selecting.tracked import TrackedFiles
from kundun.system.files import is_racy
from kundun.system.stamps import stamp_of

UNTRUSTED = 0  # in place of a stamp that may stay the same after a change
MISSING = 1
COARSE_TICK_NS = 10_000_000  # FAT and exFAT, which need not touch a folder as its entries change


class Trail(msgspec.Struct):
    """While it `holds`, another walk would find the same paths.

    device:     the root's. Another file system, mounted below it, is not known to keep times.
    stamps:     of each file that was found, and each folder that was listed.
    checksums:  of each listed folder's entries.
    rule_files: the stamp of each file that rules were sought in.
    tracked:    by repository, the ignored paths that git was asked about, with its answers.
    git_stamps: by repository, the stamp of the index from which git gave those answers.
    has_gaps:   whether something could not be read, and may be readable the next time.
    """

    device: int
    stamps: dict[str, int] = {}
    checksums: dict[str, int] = {}
    rule_files: dict[str, int] = {}
    tracked: dict[str, dict[str, bool]] = {}
    git_stamps: dict[str, int] = {}
    has_gaps: bool = False

    def add_folder(
        self, folder: str, status: os.stat_result, entries: Iterable[os.DirEntry[str]]
    ) -> None:
        """Record a folder, whose status must have been taken before its entries."""
        keeps_times = status.st_dev == self.device and status.st_ctime_ns % COARSE_TICK_NS != 0
        self.stamps[folder] = _settled_stamp(status) if keeps_times else UNTRUSTED
        self.checksums[folder] = _checksum(entries)

    def add_rule_file(self, file: Path) -> None:
        """Record a file of rules. Call it before the file is read."""
        self.rule_files[str(file)] = _file_stamp(file)

    def add_tracked(self, tracked: TrackedFiles, path: str) -> None:
        """Record whether git tracks an ignored path. Call it before git is first asked."""
        if tracked.prefix not in self.tracked:
            stamp = _git_stamp(tracked)
            self.git_stamps[tracked.prefix] = stamp if tracked.paths else UNTRUSTED
        self.tracked.setdefault(tracked.prefix, {})[path] = path in tracked

    def holds(self, root: Path, changed: Iterable[str]) -> bool:
        """Return whether it holds, given the paths with another stamp. Raises OSError."""
        return (
            self._same_rules()
            and all(self._same_entries(root, path) for path in changed if path in self.checksums)
            and self._same_tracked(root)
        )

    def _same_rules(self) -> bool:
        return all(_is_same(was, _file_stamp(file)) for file, was in self.rule_files.items())

    def _same_entries(self, root: Path, folder: str) -> bool:
        # An editor that saves by renaming changes a folder's stamp, and leaves its entries.
        with os.scandir(root / folder) as entries:
            return _checksum(entries) == self.checksums[folder]

    def _same_tracked(self, root: Path) -> bool:
        for prefix, answers in self.tracked.items():
            tracked = TrackedFiles(root / prefix, prefix)
            if _is_same(self.git_stamps.get(prefix, UNTRUSTED), _git_stamp(tracked)):
                continue  # which spares two git processes, and a list of every file
            if any((path in tracked) != answer for path, answer in answers.items()):
                return False
        return True


def _checksum(entries: Iterable[os.DirEntry[str]]) -> int:
    names = [
        f"{entry.name}/" if entry.is_dir(follow_symlinks=False) else entry.name for entry in entries
    ]
    return zlib.crc32("\0".join(sorted(names)).encode(errors="surrogatepass"))


def _is_same(earlier: int, stamp: int) -> bool:
    return earlier != UNTRUSTED and earlier == stamp


def _git_stamp(tracked: TrackedFiles) -> int:
    """Return the stamp of git's index. In a git hook, git may be reading another."""
    if tracked.index_file is None or "GIT_INDEX_FILE" in os.environ:
        return UNTRUSTED
    return _file_stamp(tracked.index_file)


def _file_stamp(file: str | Path) -> int:
    try:
        return _settled_stamp(os.lstat(file))
    except OSError:
        return MISSING


def _settled_stamp(status: os.stat_result) -> int:
    return UNTRUSTED if is_racy(status, time.time_ns()) else stamp_of(status)
