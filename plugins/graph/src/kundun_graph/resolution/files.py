"""Find files by a path pattern or a word, and keep what was read from each."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, reduce
from operator import and_
from typing import Any, TypeVar

from kundun.api import File, Index, Project, describe
from kundun_contracts.words import WordIndex

T = TypeVar("T")

SKIPPED_ROLES = ("vendored", "generated", "data", "translation")


def folded(path: str) -> str:
    """Return a path as patterns see it, with its extension in lower case."""
    stem, dot, extension = path.rpartition(".")
    return stem + dot + extension.lower() if dot and "/" not in extension else path


class FileResults:
    """Results by file id. An id names one version of a file, so they outlast edits to others."""

    def __init__(self, identity: str) -> None:
        self.identity = identity
        self.values: dict[int, dict[Hashable, Any]] = {}
        self.failures: dict[int, str] = {}
        self.paths: dict[int, str] = {}
        self.files: dict[int, File] = {}
        self.matching: dict[str, set[int]] = {}

    def update(self, paths: dict[int, str]) -> None:
        """Forget the files that are gone, and try the known patterns on the new ones."""
        gone, new = self.paths.keys() - paths.keys(), paths.keys() - self.paths.keys()
        self.paths.update((file_id, folded(paths[file_id])) for file_id in new)
        for known in (self.paths, self.values, self.failures, self.files):
            for file_id in known.keys() - paths.keys():
                del known[file_id]
        for pattern, ids in self.matching.items():
            ids -= gone
            ids.update(file_id for file_id in new if re.search(pattern, self.paths[file_id]))


class Files:
    """The files in one state of the index, which `index` always shows.

    checkpoint: is called between small steps. It may wait, or raise to end the work.
    """

    def __init__(self, project: Project, results: FileResults) -> None:
        self.index: Index = project.index
        self.checkpoint: Callable[[], None] = lambda: None
        self._results = results
        self._words = project.service(WordIndex)
        self._holding: dict[str, set[int]] = {}
        results.update(self.index.paths())

    @property
    def failures(self) -> list[str]:
        return list(self._results.failures.values())

    def by_id(self, file_id: int) -> File | None:
        known = self._results.files
        if file_id not in known and (file := self.index.file_by_id(file_id)):
            known[file_id] = file
        return known.get(file_id)

    def handwritten(self, ids: Iterable[int]) -> list[File]:
        """Return the files of some ids in path order, without those that nobody wrote by hand."""
        files = filter(None, map(self.by_id, ids))
        return sorted(
            (file for file in files if file.role not in SKIPPED_ROLES), key=lambda file: file.path
        )

    def matching(self, pattern: str) -> set[int]:
        """Return the ids of the files in whose path a pattern is found."""
        known, paths = self._results.matching, self._results.paths
        if pattern not in known:
            search = re.compile(pattern).search
            known[pattern] = {file_id for file_id, path in paths.items() if search(path)}
        return known[pattern]

    def holding(self, name: str) -> set[int]:
        """Return the ids of the files that may hold every word of a name."""
        if name not in self._holding:
            if (words := re.findall(r"\w+", name)) == [name]:
                ids = self._words.files_holding(name) if self._words else None
                self._holding[name] = self._all_ids if ids is None else set(ids)
            else:
                self._holding[name] = reduce(and_, map(self.holding, words), self._all_ids)
        return self._holding[name]

    @cached_property
    def _all_ids(self) -> set[int]:
        return set(self._results.paths)

    def forget(self) -> None:
        """Drop what was read, to make room. Most of it is on disk."""
        self._results.values.clear()

    def read(self, file: File, key: Hashable, work: Callable[[], Iterable[T]]) -> tuple[T, ...]:
        """Return what `work` yields for a file, once. A failure costs only that result."""
        values = self._results.values.setdefault(file.id, {})
        if key not in values:
            self.checkpoint()
            try:
                values[key] = tuple(work())
            except Exception as error:
                values[key] = ()
                failure = f"Some links of {file.path} were not read. {describe(error)}"
                self._results.failures[file.id] = failure
        found: tuple[T, ...] = values[key]
        return found
