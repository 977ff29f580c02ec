"""What differs between a commit and the working tree, down to lines and definitions."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from queue import Empty, SimpleQueue

from kundun.index.sensitive import is_sensitive
from kundun.project.definitions import Status, SymbolChange, Version, changed_definitions
from kundun.project.project import Project
from kundun.system.diffs import Diff, Entry, read_blobs
from kundun.system.files import read_regular
from kundun.system.git import Git
from kundun.system.repository import repository_at
from kundun.values.errors import KundunError, describe
from kundun.values.facts import Symbol
from kundun.values.masking import MASK
from kundun.values.text import decode, is_binary

STATUSES: dict[str, Status] = {"A": "added", "D": "removed"}
BATCH_FILES = 100  # their paths must fit on a Windows command line
COMPARE_SECONDS = 10.0


class Batch:
    """Changed files that git is asked about together. `prefix` leads to their repository."""

    def __init__(self, project: Project, diff: Diff, entries: Sequence[Entry], prefix: str) -> None:
        self.largest = project.config.core.max_file_size_kb * 1024
        self.staged = diff.staged
        self._project = project
        self._diff = diff
        self._entries = entries
        self._prefix = prefix

    @cached_property
    def old_blobs(self) -> dict[str, bytes]:
        paths = [entry.old_path for entry in self._entries if entry.code != "A"]
        return self._blobs(self._diff.base, paths)

    @cached_property
    def staged_blobs(self) -> dict[str, bytes]:
        return self._blobs("", [entry.path for entry in self._entries if entry.code != "D"])

    @cached_property
    def added_lines(self) -> dict[str, list[range]]:
        """The line numbers by path. Binary and large files are left out: their patch is huge."""
        has_text = self.staged_blobs.get if self.staged else self._project.index.file
        paths = {
            path
            for entry in self._entries
            if entry.code not in "AD" and has_text(self._prefix + entry.path)
            for path in (entry.old_path, entry.path)
        }
        added = self._diff.added_lines(list(paths)) if paths else {}
        if added is None:
            self._project.note(f"git gave no diff of {len(paths)} files: they were not checked.")
        return {self._prefix + path: numbers for path, numbers in (added or {}).items()}

    def _blobs(self, revision: str, paths: Sequence[str]) -> dict[str, bytes]:
        wanted = [path for path in paths if not is_sensitive(self._prefix + path)]
        blobs = read_blobs(self._diff.git, revision, wanted, self.largest)
        return {self._prefix + path: raw for path, raw in blobs.items() if not is_binary(raw)}


class FileChange:
    """One changed file. Texts are masked, and empty for a file that the index leaves out.

    A subclass for texts that are not in git sets them itself, and has no batch.
    """

    _batch: Batch | None = None
    _symbols: list[SymbolChange] | None = None
    _has_failed = False

    def __init__(
        self,
        project: Project,
        base: str,
        staged: bool,
        status: Status,
        old_path: str,
        path: str,
        batch: Batch | None = None,
    ) -> None:
        entry = Entry("A" if status == "added" else "M", old_path, path)
        self._project = project
        self._batch = batch or Batch(project, Diff(project.git, base, staged), [entry], "")
        self.status = status
        self.old_path = old_path
        self.path = path

    @cached_property
    def old_text(self) -> str:
        assert self._batch
        raw = b"" if self.status == "added" else self._batch.old_blobs.get(self.old_path, b"")
        return self._masked(self.old_path, raw)

    @cached_property
    def text(self) -> str:
        assert self._batch
        if self.status == "removed":
            return ""
        if self._batch.staged:
            return self._masked(self.path, self._batch.staged_blobs.get(self.path, b""))
        file = self._project.index.file(self.path)
        return self._project.index.text(file) if file else ""

    @cached_property
    def added_lines(self) -> list[tuple[int, str]]:
        """The new and rewritten lines, with their numbers."""
        assert self._batch
        lines = self.text.removesuffix("\n").split("\n") if self.text else []
        if self.status == "added" or not lines:
            return list(enumerate(lines, 1))
        hunks = self._batch.added_lines.get(self.path, ())
        return [(n, lines[n - 1]) for hunk in hunks for n in hunk if n <= len(lines)]

    @cached_property
    def unmasked_added_lines(self) -> list[tuple[int, str]]:
        """The same lines with their secrets. They are for matching: never show or store them."""
        if (batch := self._batch) and any(MASK in line for _, line in self.added_lines):
            with suppress(OSError, IndexError, KundunError):
                if batch.staged:
                    raw = batch.staged_blobs[self.path]
                else:
                    raw, _ = read_regular(self._project.path(self.path), batch.largest)
                lines = decode(raw).split("\n")
                return [(number, lines[number - 1]) for number, _ in self.added_lines]
        return self.added_lines

    @property
    def symbols(self) -> list[SymbolChange]:
        """The changed definitions. Comments and layout are no change, nor is a changed member.

        There are none, and the reply gets a note, unless the file `is_parsed`.
        """
        return (self._symbols or []) if self.is_parsed else []

    @property
    def is_parsed(self) -> bool:
        """Whether both versions can be parsed within the limits of time and size."""
        if self.symbols_within(COMPARE_SECONDS) is None:
            self._give_up(f"That took more than {COMPARE_SECONDS:g} seconds.")
        return not self._has_failed

    def symbols_within(self, seconds: float) -> list[SymbolChange] | None:
        """Return `symbols`, or None if comparing the two versions takes longer than this."""
        if self._symbols is None:
            try:
                self._symbols = self._compare(seconds)
            except (Empty, TimeoutError):
                return None
            except KundunError as error:
                self._give_up(str(error))
        return self._symbols

    def _give_up(self, reason: str) -> None:
        self._symbols, self._has_failed = [], True
        self._project.note(f"The definitions of {self.path} were not compared. {reason}")

    def _compare(self, seconds: float) -> list[SymbolChange]:
        """Parse on a thread of its own, since a parser cannot be stopped from outside."""
        indexed, languages = self._indexed_symbols(), self._project.languages
        old, new = (self.old_path, self.old_text), (self.path, self.text)
        deadline = time.monotonic() + seconds
        outcomes: SimpleQueue[list[SymbolChange] | Exception] = SimpleQueue()

        def compare() -> None:
            try:
                versions = Version(languages, *old), Version(languages, *new, indexed)
                outcomes.put(changed_definitions(*versions, deadline))
            except TimeoutError as error:
                outcomes.put(error)
            except Exception as error:
                outcomes.put(KundunError(describe(error)))

        thread = threading.Thread(name="kundun-compare", target=compare, daemon=True)
        thread.start()
        thread.join(seconds)
        if isinstance(outcome := outcomes.get_nowait(), Exception):
            raise outcome
        return outcome

    def _indexed_symbols(self) -> list[Symbol] | None:
        """Return the index's symbols if it holds this very text. Raises if its parser failed."""
        if self._batch is None or not self.text:
            return None
        index = self._project.index
        if (file := index.file(self.path)) is None or index.text(file) != self.text:
            return None
        error = index.db.execute("SELECT error FROM files WHERE id = ?", (file.id,)).get
        if error and not index.symbols(file):
            raise KundunError(error)
        return index.symbols(file)

    def _masked(self, path: str, raw: bytes) -> str:
        return self._project.languages.mask(path, decode(raw)) if raw else ""


def changes_since(
    project: Project, base: str = "HEAD", *, staged: bool = False
) -> list[FileChange] | None:
    """Return how the working tree, untracked files and submodules included, differs from a commit.

    With `staged`, only what is staged counts. None where git fails or there is no such commit.
    In a folder that is no repository, the repositories inside it are each compared with `HEAD`.
    """
    changes = _changes_in(project, project.git, base, staged, "")
    if changes is not None or base != "HEAD" or repository_at(project.root):
        return changes
    found = [
        _changes_in(project, Git(project.root / folder), base, staged, f"{folder}/")
        for folder in _repositories_in(project)
    ]
    readable = [changes for changes in found if changes is not None]
    if unreadable := len(found) - len(readable):
        project.note(f"git could not read {unreadable} of the repositories in this folder.")
    return [change for changes in readable for change in changes] if readable else None


def _repositories_in(project: Project) -> list[str]:
    """Return the outermost folders with indexed files that are the top of a repository."""
    folders = {up for path in project.index.paths().values() for up in PurePosixPath(path).parents}
    tops = {folder for folder in folders if folder.name and repository_at(project.root / folder)}
    return sorted(str(top) for top in tops if tops.isdisjoint(top.parents))


def _changes_in(
    project: Project, git: Git, base: str, staged: bool, prefix: str
) -> list[FileChange] | None:
    commit = git.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{base}^{{commit}}")
    if commit is None and base == "HEAD":  # before the first commit, everything is new
        commit = git.run("hash-object", "-t", "tree", "--stdin")
    return _changes(project, Diff(git, commit, staged), prefix) if commit else None


def _changes(project: Project, diff: Diff, prefix: str) -> list[FileChange] | None:
    if (entries := diff.entries()) is None:
        return None
    changes = []
    for start in range(0, len(entries), BATCH_FILES):
        batch = Batch(project, diff, entries[start : start + BATCH_FILES], prefix)
        for code, old_path, path in entries[start : start + BATCH_FILES]:
            status, paths = STATUSES.get(code, "modified"), (prefix + old_path, prefix + path)
            changes.append(FileChange(project, diff.base, diff.staged, status, *paths, batch))
    for path, inner in diff.submodules().items():
        changes += _changes(project, inner, f"{prefix}{path}/") or ()
    return changes
