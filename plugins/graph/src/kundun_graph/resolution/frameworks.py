"""The frameworks that a project uses, and what they have read from its files so far."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar

from kundun.api import Document, File, Index, Project, describe
from kundun_contracts.frameworks import Framework, Template
from kundun_contracts.words import WordIndex

T = TypeVar("T")
SKIPPED_ROLES = ("vendored", "generated", "data", "translation")


class FileResults:
    """Results by file id. An id names one version of a file, so they outlast edits to others."""

    def __init__(self, identity: str) -> None:
        self.identity = identity
        self.values: dict[int, dict[Hashable, Any]] = {}
        self.failures: dict[int, str] = {}
        self.matching: dict[str, tuple[int, set[int]]] = {}  # the last id tried, and those that fit


class Frameworks:
    """The frameworks in force for one state of the index, which `index` always shows."""

    def __init__(self, project: Project, results: FileResults) -> None:
        self.index: Index = project.index
        self._project = project
        self._results = results
        self._words = project.service(WordIndex)
        self._matched: set[str] = set()
        self._holding: dict[str, set[int]] = {}

    @cached_property
    def paths(self) -> dict[int, str]:
        """Return every file's path by its id, and forget the results of files that are gone."""
        paths = self.index.paths()
        for known in (self._results.values, self._results.failures):
            for file_id in known.keys() - paths.keys():
                del known[file_id]
        return paths

    @cached_property
    def active(self) -> tuple[Framework, ...]:
        languages, plugins = self._project.languages, self._project.plugins
        families = set(map(languages.family, filter(languages.is_on, self.index.language_names())))
        found = []
        for plugin, framework in plugins.each("kundun_frameworks", Framework):
            with plugins.isolated(plugin, "kundun_frameworks"):
                if framework.family in families and framework.is_used(self.index):
                    found.append(framework)
        return tuple(found)

    @property
    def failures(self) -> list[str]:
        return list(self._results.failures.values())

    def files(self, ids: Iterable[int]) -> list[File]:
        """Return the files of some ids in path order, without those that nobody wrote by hand."""
        files = filter(None, map(self.index.file_by_id, ids))
        return sorted(
            (file for file in files if file.role not in SKIPPED_ROLES), key=lambda file: file.path
        )

    def matching(self, pattern: str) -> set[int]:
        """Return the ids of the files in whose path a pattern is found."""
        newest, ids = self._results.matching.get(pattern, (0, set()))
        if pattern not in self._matched:
            self._matched.add(pattern)
            search = re.compile(pattern).search
            ids = ids & self.paths.keys()
            ids |= {key for key, path in self.paths.items() if key > newest and search(path)}
            self._results.matching[pattern] = self.index.version[1], ids
        return ids

    def holding(self, name: str) -> set[int]:
        """Return the ids of the files that may hold every word of a name."""
        if name not in self._holding:
            words = re.findall(r"\w+", name) if self._words else []
            known = (self._words.files_holding(word) for word in words if self._words)
            narrow = [set(ids) for ids in known if ids is not None]
            self._holding[name] = set.intersection(*narrow) if narrow else self._all_ids
        return self._holding[name]

    @cached_property
    def _all_ids(self) -> set[int]:
        return set(self.paths)

    def read(self, file: File, key: Hashable, work: Callable[[], Iterable[T]]) -> tuple[T, ...]:
        """Return what `work` yields for a file, once. A failure costs only that result."""
        values = self._results.values.setdefault(file.id, {})
        if key not in values:
            try:
                values[key] = tuple(work())
            except Exception as error:
                values[key] = ()
                failure = f"Some links of {file.path} were not read. {describe(error)}"
                self._results.failures[file.id] = failure
        found: tuple[T, ...] = values[key]
        return found

    def document(self, file: File) -> Document:
        """Return a file's text, without its comments if it is a template."""
        text = self.index.text(file)
        if (found := self.template_of(file)) and found[1].comments:
            text = re.sub(found[1].comments, _blanked, text, flags=re.DOTALL)
        return Document(file.path, file.language or "", text)

    @cached_property
    def _templates(self) -> dict[int, list[tuple[Framework, Template]]]:
        """Return the template languages that each file may be in, going by its path."""
        found: dict[int, list[tuple[Framework, Template]]] = {}
        for framework in self.active:
            for template in framework.templates:
                for file_id in self.matching(template.files):
                    found.setdefault(file_id, []).append((framework, template))
        return found

    def template_of(self, file: File) -> tuple[Framework, Template] | None:
        for framework, template in self._templates.get(file.id, ()):
            if not template.marker or self._has(file, template.marker):
                return framework, template
        return None

    def _has(self, file: File, marker: str) -> bool:
        return self.read(
            file, marker, lambda: [bool(re.search(marker, self.index.text(file)))]
        ) == (True,)

    def templates_holding(self, family: str, name: str) -> list[File]:
        """Return the templates of a family whose markup may refer to a name."""
        found: list[File] = []
        for template in self._templates_by_family.get(family, ()):
            word = template.word(name).rstrip("?!=").lower()
            for file in self.files(
                self.matching(template.files) & self.holding(template.word(name))
            ):
                is_ours = (self.template_of(file) or (None, None))[1] is template
                found += [file] if is_ours and word in self._words_in(file) else []
        return found

    def _words_in(self, file: File) -> frozenset[str]:
        def words() -> list[frozenset[str]]:
            return [frozenset(re.findall(r"\w+", self.index.text(file).lower()))]

        return self.read(file, "words", words)[0]

    @cached_property
    def _templates_by_family(self) -> dict[str, list[Template]]:
        found: dict[str, list[Template]] = {}
        for framework in self.active:
            used = (template for template in framework.templates if self.matching(template.files))
            found.setdefault(framework.family, []).extend(used)
        return found


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])
