"""What differs between a commit and the working tree, down to lines and definitions."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from msgspec import DecodeError, msgpack

from kundun.index.languages import Languages
from kundun.index.sensitive import is_sensitive
from kundun.project.definitions import Status, SymbolChange, Version, changed_definitions
from kundun.project.project import Project
from kundun.system.diffs import Diff, Entry, read_blobs
from kundun.system.files import read_regular
from kundun.values.errors import KundunError, describe
from kundun.values.facts import Facts, Symbol
from kundun.values.masking import MASK
from kundun.values.places import Role
from kundun.values.skip_reasons import reason_in_words
from kundun.values.text import decode, is_binary

STATUSES: dict[str, Status] = {"A": "added", "D": "removed"}
BATCH_FILES = 100  # their paths must fit on a Windows command line
COMPARE_SECONDS = 10.0
REMEMBERED_FILES = 32

T = TypeVar("T")


class Batch:
    """Changed files that git is asked about together. `prefix` leads to their repository."""

    def __init__(self, project: Project, diff: Diff, entries: Sequence[Entry], prefix: str) -> None:
        self.is_of_disk = diff.is_of_disk
        self._project = project
        self._diff = diff
        self._entries = entries
        self._prefix = prefix
        self.old_ids = {prefix + entry.path: entry.old_blob for entry in entries}

    @cached_property
    def old_blobs(self) -> dict[str, bytes]:
        paths = [entry.old_path for entry in self._entries if entry.code != "A"]
        return self._blobs(self._diff.base, paths)

    @cached_property
    def new_blobs(self) -> dict[str, bytes]:
        """The new texts, where they are not those on the disk."""
        paths = [entry.path for entry in self._entries if entry.code != "D"]
        return self._blobs(self._diff.tip, paths)

    @cached_property
    def added_lines(self) -> dict[str, list[range]] | None:
        """The line numbers by path. Binary and large files are left out: their patch is huge."""
        has_text = self._project.index.file if self.is_of_disk else self.new_blobs.get
        paths = {
            path
            for entry in self._entries
            if entry.code not in "AD" and has_text(self._prefix + entry.path)
            for path in (entry.old_path, entry.path)
        }
        added = self._diff.added_lines(list(paths)) if paths else {}
        if added is None:
            self._project.note(f"git gave no diff of {len(paths)} files: they were not checked.")
            return None
        return {self._prefix + path: numbers for path, numbers in added.items()}

    def _blobs(self, revision: str, paths: Sequence[str]) -> dict[str, bytes]:
        wanted = [path for path in paths if not is_sensitive(self._prefix + path)]
        largest = self._project.config.core.max_file_bytes
        blobs = read_blobs(self._diff.git, revision, wanted, largest)
        return {self._prefix + path: raw for path, raw in blobs.items() if not is_binary(raw)}


class FileChange:
    """One changed file. Texts are masked, and empty for a file that the index leaves out.

    A subclass for texts that are not in git sets them itself, and has no batch.
    """

    _batch: Batch | None = None
    _symbols: list[SymbolChange] | None = None
    _parsed: Facts | None = None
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

    def _kept(self, name: str, kind: type[T], work: Callable[[], T | None]) -> T | None:
        """Return what follows from the two versions alone, and keep it if git gave both."""
        return work() if self._earlier_text is None else self._on_disk(name, kind, work)

    def _on_disk(self, name: str, kind: type[T], work: Callable[[], T | None]) -> T | None:
        """Return what `work` gives or once gave. All but None is kept until the file changes."""
        project, batch = self._project, self._batch
        if not (batch and batch.is_of_disk and self.status == "modified"):
            return work()
        if not ((old_id := batch.old_ids[self.path]) and (file := project.index.file(self.path))):
            return work()
        cache = project.index.disk_cache("changes", str(project.languages.signature))
        key = f"{name} {old_id} {self.old_path}"
        with suppress(DecodeError):
            return msgpack.decode(cache.get(key, file) or b"", type=kind)
        if (found := work()) is not None:
            cache.put(key, msgpack.encode(found), file)
        return found

    @cached_property
    def _earlier_text(self) -> str | None:
        """None if git has none, or it is too large or is no text."""

        def read() -> str | None:
            raw = self._batch.old_blobs.get(self.old_path) if self._batch else None
            return None if raw is None else self._masked(self.old_path, raw)

        return "" if self.status == "added" else self._on_disk("text", str, read)

    @cached_property
    def old_text(self) -> str:
        return self._earlier_text or ""

    @cached_property
    def text(self) -> str:
        assert self._batch
        if self.status == "removed":
            return ""
        if not self._batch.is_of_disk:
            return self._masked(self.path, self._batch.new_blobs.get(self.path, b""))
        file = self._project.index.file(self.path)
        return self._project.index.text(file) if file else ""

    @cached_property
    def old_facts(self) -> Facts:
        """What the earlier text defines and uses. Ask only if it `is_parsed`, and alter nothing."""

        def parse() -> Facts:
            return self._parsed or _facts(self._project.languages, self.old_path, self.old_text)

        return self._kept("facts", Facts, parse) or Facts()

    @property
    def old_role(self) -> Role:
        """The role of the earlier text, which the index no longer knows."""
        from kundun.index.analysing.roles import role_of  # its patterns are slow to compile

        language = self._project.languages.detect(self.old_path, self.old_text)
        return role_of(self.old_path, language.form if language else None, self.old_text)

    @property
    def new_symbols(self) -> Sequence[Symbol]:
        """All that the file defines now. Ask only if it `is_parsed`."""
        return (
            self._indexed_symbols() or _facts(self._project.languages, self.path, self.text).symbols
        )

    @cached_property
    def added_lines(self) -> list[tuple[int, str]]:
        """The new and rewritten lines, with their numbers."""
        lines = self.text.removesuffix("\n").split("\n") if self.text else []
        if self.status == "added" or not lines:
            return list(enumerate(lines, 1))
        numbers = self._kept("lines", list[int], self._added_numbers) or ()
        return [(n, lines[n - 1]) for n in numbers if n <= len(lines)]

    def _added_numbers(self) -> list[int] | None:
        assert self._batch
        if (hunks := self._batch.added_lines) is None:
            return None
        return [number for hunk in hunks.get(self.path, ()) for number in hunk]

    @cached_property
    def unmasked_added_lines(self) -> list[tuple[int, str]]:
        """The same lines with their secrets. They are for matching: never show or store them."""
        if any(MASK in line for _, line in self.added_lines):
            with suppress(OSError, IndexError, KundunError):
                if self._batch and not self._batch.is_of_disk:
                    raw = self._batch.new_blobs[self.path]
                else:
                    largest = self._project.config.core.max_file_bytes
                    raw, _ = read_regular(self._project.path(self.path), largest)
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

    @property
    def blind_spot(self) -> str | None:
        """Why its definitions cannot be compared in full, as a clause. None if they can.

        A file that no pack reads has no definitions, and so none that are missed.
        """
        project, batch = self._project, self._batch
        is_indexed = self.status == "removed" or project.index.file(self.path)
        if not is_indexed:
            return self._why_not_indexed()
        language = project.languages.detect(self.path, self.text or self.old_text)
        if language and language.form != "code":
            return None
        if language and (extra := project.languages.missing_extra(language.name)):
            return f"its language needs the extra `{extra}`"
        if project.languages.parser(language) is None:
            return None
        if not self.is_parsed:
            return "it could not be parsed"
        if batch and self._earlier_text is None:
            return "its earlier version is too large, or is no text"
        return None

    def _why_not_indexed(self) -> str | None:
        from kundun.index.selecting.explanation import exclusion_of

        project = self._project
        if (project.root / self.path).is_dir():  # a submodule, whose files are changes too
            return None
        walker, settings = project.indexer.new_walker(), project.config.core
        exclusion = exclusion_of(walker, project.root, settings, self.path)
        reason = exclusion.reason if exclusion else project.index.skip_reason(self.path)
        return None if reason == "reserved" else reason_in_words(reason or "not_scanned")

    def symbols_within(self, seconds: float) -> list[SymbolChange] | None:
        """Return `symbols`, or None if comparing the two versions takes longer than this."""
        if self._symbols is None:
            try:
                compare = partial(self._compare, seconds)
                self._symbols = self._kept("symbols", list[SymbolChange], compare)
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
                self._parsed = _facts(languages, *old)
                before = self._parsed.symbols
                after = _facts(languages, *new).symbols if indexed is None else indexed
                versions = Version(languages, *old, before), Version(languages, *new, after)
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
        error = index.parse_error(file)
        if error and not index.symbols(file):
            raise KundunError(error)
        return index.symbols(file)

    def _masked(self, path: str, raw: bytes) -> str:
        return self._project.languages.mask(path, decode(raw)) if raw else ""


@lru_cache(REMEMBERED_FILES)
def _facts(languages: Languages, path: str, text: str) -> Facts:
    """An agent checks again and again, while the committed texts stay the same."""
    return languages.extract(path, text) if text else Facts()


def changes_of(project: Project, diff: Diff, prefix: str) -> list[FileChange] | None:
    """Return a diff's files, or None if git fails. `prefix` leads to their repository."""
    if (entries := diff.entries()) is None:
        return None
    changes = []
    for start in range(0, len(entries), BATCH_FILES):
        batch = Batch(project, diff, entries[start : start + BATCH_FILES], prefix)
        for code, old_path, path, _ in entries[start : start + BATCH_FILES]:
            status = STATUSES.get(code, "modified")
            paths = prefix + old_path, prefix + path
            changes.append(FileChange(project, diff.base, diff.staged, status, *paths, batch))
    return changes
