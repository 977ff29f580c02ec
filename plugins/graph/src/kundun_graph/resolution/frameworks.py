"""The frameworks that a project uses, and what they have read from its files so far."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, reduce
from operator import and_
from typing import Any, TypeVar

import attrs

from kundun.api import Document, File, Index, Project, Resolver, describe
from kundun_contracts.frameworks import Framework, Template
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


class Frameworks:
    """The frameworks in force for one state of the index, which `index` always shows."""

    def __init__(self, project: Project, results: FileResults) -> None:
        self.index: Index = project.index
        self._project = project
        self._results = results
        self._words = project.service(WordIndex)
        self._holding: dict[str, set[int]] = {}
        results.update(self.index.paths())

    @cached_property
    def active(self) -> tuple[Framework, ...]:
        languages, plugins = self._project.languages, self._project.plugins
        families = set(map(languages.family, filter(languages.is_on, self.index.language_names())))
        found = []
        for plugin, framework in plugins.each("kundun_frameworks", Framework):
            with plugins.isolated(plugin, "kundun_frameworks"):
                if framework.family in families and framework.is_used(self.index):
                    _compile_paths(framework)
                    found.append(framework)
        return tuple(found)

    def of_family(self, family: str) -> list[Framework]:
        return [framework for framework in self.active if framework.family == family]

    def extended(self, rules: Resolver) -> Resolver:
        """Return a language's rules with the methods of its frameworks' collections."""
        own = self.of_family(rules.family)
        return attrs.evolve(
            rules,
            item_methods=rules.item_methods.union(*(f.item_methods for f in own)),
            collection_methods=rules.collection_methods.union(*(f.collection_methods for f in own)),
        )

    @property
    def failures(self) -> list[str]:
        return list(self._results.failures.values())

    def file(self, file_id: int) -> File | None:
        known = self._results.files
        if file_id not in known and (file := self.index.file_by_id(file_id)):
            known[file_id] = file
        return known.get(file_id)

    def files(self, ids: Iterable[int]) -> list[File]:
        """Return the files of some ids in path order, without those that nobody wrote by hand."""
        files = filter(None, map(self.file, ids))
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
    def _templates(self) -> list[tuple[Framework, Template, set[int]]]:
        """Return each template language with the files that may be in it, going by their paths."""
        return [
            (framework, template, ids)
            for framework in self.active
            for template in framework.templates
            if (ids := self.matching(template.files))
        ]

    def template_of(self, file: File) -> tuple[Framework, Template] | None:
        for framework, template, ids in self._templates:
            if file.id in ids and (not template.marker or self._has(file, template.marker)):
                return framework, template
        return None

    def templates(self, family: str) -> list[Template]:
        return [
            template for framework, template, _ in self._templates if framework.family == family
        ]

    def _has(self, file: File, marker: str) -> bool:
        return self.read(
            file, marker, lambda: [bool(re.search(marker, self.index.text(file)))]
        ) == (True,)

    def templates_holding(self, family: str, name: str) -> list[File]:
        """Return the templates of a family whose markup may refer to a name."""
        found: list[File] = []
        for template in self.templates(family):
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


def _compile_paths(framework: Framework) -> None:
    """Raise for a broken pattern now, while the failure can be recorded against its plugin."""
    for part in (framework.providers, framework.uses, framework.templates):
        for declaration in part:
            re.compile(declaration.files)
    re.compile(framework.calls)
    re.compile(framework.auto_imports)


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])
