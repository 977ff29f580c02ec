"""The paths and definitions that a change removes, and where each went."""

import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from kundun.api import FileChange, Project, Symbol, path_matcher
from kundun_contracts.similarity import CodeWords, best_matches
from kundun_contracts.successors import Successors
from kundun_documents.catalog import Document
from kundun_documents.markdown import Mention
from kundun_documents.names import exact_paths, has_name

MOST_COMPARED_FILES = 40


class Removal(NamedTuple):
    """`now` is the TARGET that took its place, where that is known."""

    now: str | None


class Removals:
    def __init__(self, project: Project, changes: Sequence[FileChange]) -> None:
        self._project = project
        self._changes = changes
        self._successors = Successors(changes)
        self._old_symbols: dict[str, list[Symbol]] = {}

    @cached_property
    def _files_in(self) -> dict[str, list[FileChange]]:
        """The removed and renamed files, under their old path and under each folder above it."""
        by_path: dict[str, list[FileChange]] = {}
        for change in self._changes:
            path = change.old_path
            while path and (change.status == "removed" or change.old_path != change.path):
                by_path.setdefault(path, []).append(change)
                path = posixpath.dirname(path)
        return by_path

    def of_path(self, document: Document, mention: Mention) -> Removal | None:
        if not self._files_in or not any(sign in mention.path for sign in "/."):
            return None
        ending = f"/{mention.path.strip('/')}"
        paths = [path for path in exact_paths(document, mention) if path in self._files_in][:1]
        if not paths and not self._project.index.files_ending(ending[1:]):
            paths = [path for path in self._files_in if path.endswith(ending)]
        # A file that git now ignores may be one that a build or each user makes.
        if len(paths) != 1 or self._is_ignored(paths[0]):
            return None
        changes = self._files_in[paths[0]]
        if changes[0].old_path == paths[0]:
            return Removal(self._new_path(changes[0]))
        return Removal(self._new_folder(paths[0], changes))

    def _is_ignored(self, path: str) -> bool:
        index = self._project.index
        rules = index.lines(file) if (file := index.file(".gitignore")) else []
        return any(map(path_matcher(rules), (path, f"{path}/.")))

    def _new_path(self, change: FileChange) -> str | None:
        """git finds no rename to an untracked file, or to one that has changed much since."""
        if change.status != "removed":
            return change.path
        name = posixpath.basename(change.old_path)
        added = [other for other in self._changes if other.status == "added"]
        alike = [other for other in added if posixpath.basename(other.path) == name]
        candidates = (
            (other.path, CodeWords.of(posixpath.basename(other.path), other.text))
            for other in (alike or added)[:MOST_COMPARED_FILES]
        )
        return _only(best_matches(CodeWords.of(name, change.old_text), candidates))

    def _new_folder(self, folder: str, changes: Sequence[FileChange]) -> str | None:
        """Return the folder to which most of a folder's files went."""
        sample = changes[:MOST_COMPARED_FILES]
        counts = Counter(
            new.removesuffix(inside) + "/"
            for change in sample
            if (new := self._new_path(change))
            and new.endswith(inside := change.old_path[len(folder) :])
        )
        return _only([new for new, count in counts.items() if 2 * count > len(sample)])

    def of_definition(
        self, mention: Mention, among: Collection[str] | None = None
    ) -> Removal | None:
        """Look in the files at some old paths, or else in all."""
        if not mention.names:
            return None
        if among:
            changes = [change for change in self._changes if change.old_path in among]
        else:
            changes = [change for change in self._changes if mention.names[-1] in change.old_text]
        for change in changes:
            if among and not self._defined(change, mention):
                continue
            for symbol, status in change.symbols:
                if status == "removed" and has_name(change.old_path, symbol, mention):
                    return Removal(self._successors.of(change, symbol))
        return None

    def _defined(self, change: FileChange, mention: Mention) -> bool:
        """Whether the old file had the definition. It saves comparing the files that used it."""
        path, text = change.old_path, change.old_text
        if path not in self._old_symbols:
            self._old_symbols[path] = []
            with suppress(TimeoutError):
                self._old_symbols[path] = self._project.languages.extract(path, text).symbols
        return any(has_name(path, symbol, mention) for symbol in self._old_symbols[path])


def _only(targets: Sequence[str]) -> str | None:
    return targets[0] if len(targets) == 1 else None
