"""Find the files that belong in the index, without following a link or reading a source file."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kundun.config.parsed import ParsedFiles
from kundun.config.settings import CoreSettings
from kundun.index.languages import Languages
from kundun.index.selecting.ignore import first_verdict
from kundun.index.selecting.scopes import FOLDER_MARKERS, Scope, ScopeReader
from kundun.index.selecting.selection import Selection
from kundun.index.selecting.spelling import Spellings
from kundun.index.selecting.tracked import TrackedFiles
from kundun.index.selecting.trail import Trail
from kundun.index.sensitive import is_sensitive
from kundun.system.files import change_times_in, stamp
from kundun.system.stamps import stamp_of

PLAIN_FOLDER = os.stat_result((stat.S_IFDIR, *[0] * 9))
EMPTY_FILE = os.stat_result((stat.S_IFREG, *[0] * 9), {"st_mtime_ns": 0, "st_ctime_ns": 0})
NO_STAMP = 1  # of an entry that is skipped whatever it holds
SKIPPED, RECORDS_BINARIES, FLAG_BITS = 0b01, 0b10, 2
JUNCTION_TAG = 0xA0000003  # Windows reports a junction as a folder


class Found(NamedTuple):
    """A file that is not ignored. With a `reason`, it is skipped unread."""

    stamp: int
    size: int
    recipe: int
    reason: str | None


class Step(NamedTuple):
    """A folder or a file on the way to a path, its folder's scope, and why the walk ends there."""

    path: str
    is_folder: bool
    scope: Scope
    reason: str | None

    @property
    def entry(self) -> tuple[str, str, bool]:
        """As rules are asked about it."""
        return self.path, self.path.rpartition("/")[2], self.is_folder


class Walker:
    """Walks one project under one config, and remembers enough to walk a part of it again."""

    def __init__(
        self,
        root: Path,
        settings: CoreSettings,
        languages: Languages,
        parsed: ParsedFiles,
        entering: Callable[[str], None],
    ) -> None:
        self.root = root
        self.signature = settings, languages.signature  # all that it was set up with
        self._prefix = os.path.join(root, "")
        self._max_bytes = settings.max_file_bytes
        self._records_binaries = settings.scan_binary_files
        self._recipe = lru_cache(maxsize=4096)(languages.recipe)
        self._entering = entering
        self._selection = Selection(settings.include, settings.exclude)
        fold_case = _folds_case(root)
        self._reader = ScopeReader(root, parsed, fold_case=fold_case)
        self._has_aliases = fold_case or sys.platform in ("darwin", "win32")
        self._spellings = Spellings()
        self._scopes: dict[str, Scope] = {}
        self._change_times: dict[str, int] = {}  # of the folder being listed
        self._trail: Trail | None = None
        self.left_out = 0

    def walk_all(self, trail: Trail | None = None) -> dict[str, Found]:
        """Walk the whole project, and add to `trail` what the result rests on."""
        self._scopes.clear()
        self._spellings = Spellings()
        self.left_out = 0
        found: dict[str, Found] = {}
        top = self._reader.start(included=self._selection.is_all, trail=trail)
        self._trail = trail
        try:
            self._descend([("", top)], found)
        finally:
            self._trail = None
        return found

    def file_at(self, path: str) -> Found:
        """Return a file that an earlier walk found, as it is now. Raises OSError."""
        return self._found(path, path.rpartition("/")[2], os.lstat(self._prefix + path))

    def widen(self, paths: Iterable[str]) -> list[str]:
        """Return the files and folders to walk again after these changed. The root is empty."""
        starts = set()
        for path in {*paths, *self._reader.changes()}:
            folder, _, name = path.rpartition("/")
            if name in FOLDER_MARKERS:
                path = folder
            while path and (folder := path.rpartition("/")[0]) not in self._scopes:
                path = folder
            starts.add(path)
        if self._has_aliases:
            starts = self._spellings.meanings(starts)
        if "" in starts:
            return [""]
        return sorted(path for path in starts if starts.isdisjoint(_ancestors(path)))

    def walk(self, starts: Iterable[str]) -> dict[str, Found]:
        """Walk what `widen` returned."""
        found: dict[str, Found] = {}
        folders: list[tuple[str, Scope]] = []
        changed: dict[str, list[str]] = {}
        for path in starts:
            if self._scopes.pop(path, None):
                below = path + "/"
                for inner in [known for known in self._scopes if known.startswith(below)]:
                    del self._scopes[inner]
            folder, _, name = path.rpartition("/")
            changed.setdefault(folder, []).append(name)
        for folder, names in changed.items():
            prefix = f"{folder}/" if folder else ""
            for name, status in self._statuses(folder, names):
                self._visit(prefix + name, name, status, self._scopes[folder], folders, found)
        self._descend(folders, found)
        return found

    def _statuses(self, folder: str, names: list[str]) -> list[tuple[str, os.stat_result]]:
        """Return the status of each of these names that the folder holds, spelled just so."""
        statuses = []
        entries = None
        for name in names:
            with suppress(OSError, KeyError):
                if self._has_aliases:
                    # Only a listing tells the true name and, on Windows, gives a sweep's stamps.
                    entries = entries or self._list(folder)
                    status = entries[name].stat(follow_symlinks=False)
                else:
                    status = os.lstat(os.path.join(self._prefix + folder, name))
                statuses.append((name, status))
        return statuses

    def _list(self, folder: str) -> dict[str, os.DirEntry[str]]:
        path = self._prefix + folder
        status = os.lstat(path) if self._trail else PLAIN_FOLDER
        with os.scandir(path) as listing:
            entries = {entry.name: entry for entry in listing}
        if self._trail:
            self._trail.add_folder(folder, status, entries.values())
        self._change_times = change_times_in(path)
        if self._has_aliases:
            self._spellings.remember(folder, entries)
        return entries

    def steps_to(self, path: str) -> list[Step]:
        """Go down to a path as far as a walk would. Use a new walker for this.

        What does not exist yet is taken for plain folders that lead to an empty file.
        """
        folders = [("", self._reader.start(included=self._selection.is_all))]
        steps: list[Step] = []
        names = [*path.split("/"), ""] if path else []  # the empty one enters the last folder
        for name in names:
            if not folders:
                break
            folder, scope = folders.pop()
            prefix = f"{folder}/" if folder else ""
            try:
                entered: Scope | str = scope
                status = EMPTY_FILE if prefix + name == path else PLAIN_FOLDER
                with suppress(FileNotFoundError):
                    entered = self._reader.enter(prefix, os.listdir(self._prefix + folder), scope)
                    status = os.lstat(self._prefix + prefix + name)
            except OSError:
                entered = "unreadable"
            if isinstance(entered, str):
                steps.append(Step(folder, True, scope, entered))
            elif name:
                found: dict[str, Found] = {}
                reason = self._visit(prefix + name, name, status, entered, folders, found)
                reason = next((file.reason for file in found.values()), reason)
                steps.append(Step(prefix + name, stat.S_ISDIR(status.st_mode), entered, reason))
        return steps

    def _descend(self, folders: list[tuple[str, Scope]], found: dict[str, Found]) -> None:
        while folders:
            folder, scope = folders.pop()
            self._entering(folder)  # before the listing, so that a watcher misses nothing
            try:
                entries = self._list(folder)
            except OSError as error:
                self._missed()
                if not isinstance(error, FileNotFoundError | NotADirectoryError):
                    found[folder or "."] = Found(NO_STAMP, 0, 0, "unreadable")
                continue
            prefix = f"{folder}/" if folder else ""
            if not FOLDER_MARKERS.isdisjoint(entries):
                entered = self._reader.enter(prefix, entries, scope, self._trail)
                if isinstance(entered, str):
                    found[folder] = Found(NO_STAMP, 0, 0, entered)
                    continue
                scope = entered
            self._scopes[folder] = scope
            for name, entry in entries.items():
                try:
                    # The listing already says what is a folder, except that it hides junctions.
                    is_folder = sys.platform != "win32" and entry.is_dir(follow_symlinks=False)
                    status = PLAIN_FOLDER if is_folder else entry.stat(follow_symlinks=False)
                except OSError:
                    self._missed()
                    continue
                self._visit(prefix + name, name, status, scope, folders, found)

    def _missed(self) -> None:
        if self._trail:
            self._trail.has_gaps = True

    def _visit(
        self,
        path: str,
        name: str,
        status: os.stat_result,
        scope: Scope,
        folders: list[tuple[str, Scope]],
        found: dict[str, Found],
    ) -> str | None:
        """Add an entry to `folders` or to `found`, or else return what leaves it out."""
        mode = status.st_mode
        is_folder = stat.S_ISDIR(mode) and getattr(status, "st_reparse_tag", 0) != JUNCTION_TAG
        if self._selection.excludes(path, name, is_folder):
            return "exclude"
        included = scope.included or self._selection.includes(path, name, is_folder)
        ignored = scope.own_rules and first_verdict(scope.own_rules, path, name, is_folder)
        if ignored or not (included or (is_folder and self._selection.leads_to_included(path))):
            self.left_out += 1
            return "ignored" if ignored else "include"
        if ignored is not False:  # a `!` rule of our own overrides git
            ignored = scope.ignored or first_verdict(scope.git_rules, path, name, is_folder)
            if ignored and not self._is_tracked(path, scope.tracked):
                self.left_out += 1
                return "ignored"
        if not name.isascii() and (printable := _printable(path)) != path:
            found[printable] = Found(NO_STAMP, 0, 0, "undecodable_name")
        elif is_folder:
            if (scope.ignored, scope.included) != (bool(ignored), included):
                scope = scope._replace(ignored=bool(ignored), included=included)
            folders.append((path, scope))
        else:
            found[path] = self._found(path, name, status)
            if self._trail:
                self._trail.stamps[path] = stamp_of(status)
        return None

    def _is_tracked(self, path: str, tracked: TrackedFiles) -> bool:
        if self._trail:
            self._trail.add_tracked(tracked, path)
        return path in tracked

    def _found(self, path: str, name: str, status: os.stat_result) -> Found:
        mode, reason = status.st_mode, None
        if not stat.S_ISREG(mode):
            reason = "symlink" if stat.S_ISLNK(mode) or stat.S_ISDIR(mode) else "special_file"
        elif is_sensitive(path):
            reason = "sensitive_file"
        elif status.st_size > self._max_bytes:
            reason = "too_large"
        recipe = self._recipe(name)
        # The stamp also changes with whatever else decides how the file is indexed.
        flags = (RECORDS_BINARIES if self._records_binaries else 0) | (SKIPPED if reason else 0)
        salt = (recipe + self._change_times.get(name, 0)) << FLAG_BITS | flags
        return Found(stamp(status, salt), status.st_size, recipe, reason)


def _ancestors(path: str) -> Iterable[str]:
    while path := path.rpartition("/")[0]:
        yield path


def _printable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()


def _folds_case(root: Path) -> bool:
    """Return whether the file system ignores letter case, as git then does."""
    swapped = root.with_name(root.name.swapcase())
    return swapped.name != root.name and swapped.exists() and swapped.samefile(root)
