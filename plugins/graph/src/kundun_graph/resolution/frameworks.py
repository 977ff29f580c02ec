"""The frameworks that a project uses, and their templates."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import attrs

from kundun.api import Document, File, Project, Resolver
from kundun_contracts.frameworks import Framework, Template
from kundun_graph.resolution.files import Files
from kundun_graph.resolution.offers import Offers
from kundun_graph.resolution.stored import stored

T = TypeVar("T")


class Markup(NamedTuple):
    """A template language, and the framework that declares it."""

    framework: Framework
    template: Template


class Frameworks:
    """The frameworks in force for one state of the index."""

    def __init__(self, project: Project, files: Files) -> None:
        self._project = project
        self._files = files
        self._offers = Offers(
            project, files, "kundun_frameworks", Framework, lambda framework: [framework.family]
        )

    @cached_property
    def active(self) -> tuple[Framework, ...]:
        languages, plugins = self._project.languages, self._project.plugins
        index = self._files.index
        families = set(map(languages.family, filter(languages.is_on, index.language_names())))
        found = []
        for plugin, framework in self._offers.serving(families):
            with plugins.isolated(plugin, "kundun_frameworks"):
                if framework.family in families and framework.is_used(index):
                    _compile_paths(framework)
                    found.append(framework)
        return tuple(found)

    @cached_property
    def version(self) -> str:
        """Return what all that frameworks read depends on, beside the files."""
        return ascii((self._offers.version, [framework.name for framework in self.active]))

    @cached_property
    def _numbers(self) -> dict[int, int]:
        """Return a number for each reader, by its `id`, that is the same in every process."""
        readers = (reader for framework in self.active for reader in _readers_of(framework))
        return {id(reader): number for number, reader in enumerate(readers)}

    def read(
        self, file: File, key: Sequence[Hashable], work: Callable[[], Iterable[T]]
    ) -> tuple[T, ...]:
        """Return what `work` yields for a file, as `Files.read` does, and keep it on disk too.

        key: a framework's reader or a string, and then any plain values that tell readings apart.
        """
        load = partial(self._stored, file, key, work)
        return self._files.read(file, (self.version, *key), load)

    def _stored(
        self, file: File, key: Sequence[Hashable], work: Callable[[], Iterable[T]]
    ) -> Iterable[T]:
        reader, *details = key
        name = reader if isinstance(reader, str) else self._numbers.get(id(reader))
        if name is None or file.id < 0:
            return self._paced(work)
        cache = self._files.index.disk_cache("graph/files", self.version)
        return stored(cache, repr((name, *details)), partial(self._paced, work), file)

    def _paced(self, work: Callable[[], Iterable[T]]) -> Iterator[T]:
        for item in work():
            yield item
            self._files.checkpoint()  # a large file takes seconds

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

    def document(self, file: File, text: str | None = None) -> Document:
        """Return a file's text, or another for it, without its comments if it is a template."""
        text = self._files.index.text(file) if text is None else text
        if (markup := self.template_of(file)) and markup.template.comments:
            text = re.sub(markup.template.comments, _blanked, text, flags=re.DOTALL)
        return Document(file.path, file.language or "", text)

    @cached_property
    def _templates(self) -> list[tuple[Framework, Template, set[int]]]:
        """Return each template language with the files that may be in it, going by their paths."""
        return [
            (framework, template, ids)
            for framework in self.active
            for template in framework.templates
            if (ids := self._files.matching(template.files))
        ]

    def template_of(self, file: File) -> Markup | None:
        for framework, template, ids in self._templates:
            if file.id in ids and (not template.marker or self._has(file, template.marker)):
                return Markup(framework, template)
        return None

    def templates(self, family: str) -> list[Template]:
        return [
            template for framework, template, _ in self._templates if framework.family == family
        ]

    def _has(self, file: File, marker: str) -> bool:
        files = self._files
        return any(
            files.read(file, marker, lambda: [bool(re.search(marker, files.index.text(file)))])
        )

    def templates_holding(self, family: str, name: str) -> list[File]:
        """Return the templates of a family whose markup may refer to a name."""
        found: list[File] = []
        for template in self.templates(family):
            word = template.word(name).rstrip("?!=").lower()
            ids = self._files.matching(template.files) & self._files.holding(template.word(name))
            for file in self._files.handwritten(ids):
                markup = self.template_of(file)
                if markup and markup.template is template and word in self._words_in(file):
                    found.append(file)
        return found

    def _words_in(self, file: File) -> frozenset[str]:
        def words() -> list[frozenset[str]]:
            return [frozenset(re.findall(r"\w+", self._files.index.text(file).lower()))]

        return self._files.read(file, "words", words)[0]


def _readers_of(framework: Framework) -> Iterator[object]:
    """Yield the parts of a framework, and their functions."""
    kinds = (framework.providers, framework.uses, framework.templates, framework.readers)
    for parts in (*kinds, framework.links, framework.implied):
        for part in parts:
            yield from (part, *filter(callable, part))


def _compile_paths(framework: Framework) -> None:
    """Raise for a broken pattern now, while the failure can be recorded against its plugin."""
    for part in (framework.providers, framework.uses, framework.templates):
        for declaration in part:
            re.compile(declaration.files)
    re.compile(framework.calls)
    re.compile(framework.auto_imports)


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])
