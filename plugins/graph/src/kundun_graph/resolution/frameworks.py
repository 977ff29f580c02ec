"""The frameworks that a project uses, and their templates."""

import re
from functools import cached_property

import attrs

from kundun.api import Document, File, Project, Resolver
from kundun_contracts.frameworks import Framework, Template
from kundun_graph.resolution.files import Files


class Frameworks:
    """The frameworks in force for one state of the index."""

    def __init__(self, project: Project, files: Files) -> None:
        self._project = project
        self._files = files

    @cached_property
    def active(self) -> tuple[Framework, ...]:
        languages, plugins = self._project.languages, self._project.plugins
        index = self._files.index
        families = set(map(languages.family, filter(languages.is_on, index.language_names())))
        found = []
        for plugin, framework in plugins.each("kundun_frameworks", Framework):
            with plugins.isolated(plugin, "kundun_frameworks"):
                if framework.family in families and framework.is_used(index):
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

    def document(self, file: File, text: str | None = None) -> Document:
        """Return a file's text, or another for it, without its comments if it is a template."""
        text = self._files.index.text(file) if text is None else text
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
            if (ids := self._files.matching(template.files))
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
                is_ours = (self.template_of(file) or (None, None))[1] is template
                found += [file] if is_ours and word in self._words_in(file) else []
        return found

    def _words_in(self, file: File) -> frozenset[str]:
        def words() -> list[frozenset[str]]:
            return [frozenset(re.findall(r"\w+", self._files.index.text(file).lower()))]

        return self._files.read(file, "words", words)[0]


def _compile_paths(framework: Framework) -> None:
    """Raise for a broken pattern now, while the failure can be recorded against its plugin."""
    for part in (framework.providers, framework.uses, framework.templates):
        for declaration in part:
            re.compile(declaration.files)
    re.compile(framework.calls)
    re.compile(framework.auto_imports)


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])
