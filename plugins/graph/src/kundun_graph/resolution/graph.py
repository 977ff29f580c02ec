"""The cache of resolved references for one state of the index."""

from __future__ import annotations

import gc
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial, wraps
from posixpath import commonprefix, dirname
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from kundun.api import Facts, File, Index, Location, Project, Resolver, SymbolEntry
from kundun_contracts.implied import COLUMN
from kundun_graph.resolution.files import FileResults, Files
from kundun_graph.resolution.frameworks import Frameworks
from kundun_graph.resolution.memo import Memo
from kundun_graph.resolution.models import Models
from kundun_graph.resolution.offers import Offers
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, Unit
from kundun_graph.resolution.values import Values

F = TypeVar("F", bound=Callable[..., tuple[Any, ...]])
T = TypeVar("T")
Evaluator = Callable[["Graph", Unit, Definition | None, str], Values]
MAX_CANDIDATES = 40
# In facts, of about 400 bytes each: what is kept between calls, and what one call may add.
MAX_WEIGHT = 150_000
MAX_FACTS_PER_CALL = 400_000


class Graph:
    """The files and results read so far. `index` always shows the state that `version` names.

    evaluate: the last step of evaluation, which earlier ones need for bases, bounds and arguments.
    """

    def __init__(self, project: Project, results: FileResults, evaluate: Evaluator) -> None:
        self.evaluate = partial(evaluate, self)
        self.index: Index = project.index
        self.files = Files(project, results)
        self.frameworks = Frameworks(project, self.files)
        self.models = Models(self.frameworks, self.files)
        self.version = self.index.version
        self.memo = Memo()
        self._tables: dict[object, Any] = {}
        self.languages = project.languages
        self.root = project.root
        self._resolvers = Offers(project, self.files, "kundun_resolvers", Resolver, _served_by)
        self._rules: dict[str | None, Resolver] = {}
        self.families = frozenset(name for _, name in self._resolvers.served)
        self._units: dict[int, Unit] = {}
        self._columns: dict[Location, Definition] = {}
        self._facts_held = self._facts_before = self._facts_after_shedding = 0
        self.was_cut = False

    @property
    def weight(self) -> int:
        return self._facts_held + len(self.memo)

    def shed(self) -> None:
        """Make room, if it is needed, by forgetting what is quickly read again."""
        for keep_asked in (True, False):
            if self.weight > MAX_WEIGHT:
                units = self._units.values()
                self._facts_held = sum(unit.shed(keep_asked=keep_asked) for unit in units)
        self._facts_after_shedding = self._facts_held

    def shed_now_and_then(self) -> None:
        """Shed between the steps of a pass over the project, seldom enough to cost little."""
        if self._facts_held - self._facts_after_shedding > MAX_WEIGHT // 3:
            self.shed()
            self.files.forget()
            gc.collect()  # the trees that were read are all cycles

    def begin_call(self, index: Index, checkpoint: Callable[[], None]) -> None:
        self.index = self.files.index = index
        self.files.checkpoint = checkpoint
        self._facts_before = self._facts_held

    def table(self, build: Callable[[Graph], T]) -> T:
        """Return the one object that `build` makes for this graph."""
        if build not in self._tables:
            with self.memo.afresh():
                self._tables[build] = build(self)
        table: T = self._tables[build]
        return table

    def units_near(self, home: Unit, files: Iterable[File]) -> Iterator[Unit]:
        """Yield `home`, then the other files, the nearest first, up to the call's reading limit."""
        yield home
        others = [file for file in files if file.id != home.file.id]
        if not self._has_read_too_much():
            others.sort(key=lambda file: -_shared_folder(home.folder, dirname(file.path)))
        for file in others:
            if self._has_read_too_much():
                self.was_cut = True
                return
            yield self.unit(file)

    def _has_read_too_much(self) -> bool:
        return self._facts_held - self._facts_before > MAX_FACTS_PER_CALL

    def rules(self, language: str | None) -> Resolver:
        if language not in self._rules:
            family = self.languages.family(language) or ""
            offered = [rules for _, rules in self._resolvers.serving((family, language))]
            own = [rules for rules in offered if language in rules.languages]
            shared = [rules for rules in offered if rules.family == family and not rules.languages]
            rules = (own or shared or [Resolver(family=family)])[-1]
            self._rules[language] = self.models.extended(self.frameworks.extended(rules))
        return self._rules[language]

    def unit(self, file: File) -> Unit:
        self.files.checkpoint()
        if file.id not in self._units:
            symbols = self.index.symbols(file)
            self._facts_held += len(symbols)
            markup = self.frameworks.template_of(file)
            rules = self.rules(markup.framework.family if markup else file.language)
            implied = self.models.references if rules.family in self.models.families else None
            self._units[file.id] = Unit(file, rules, symbols, self._facts, bool(markup), implied)
        return self._units[file.id]

    def unindexed_unit(self, path: str, language: str | None, facts: Facts) -> Unit:
        """Return a unit for a text that the index lacks, such as a file's earlier version."""
        file = File(
            id=-len(self._units) - 1,
            path=path,
            language=language,
            role="source",
            size_bytes=0,
            line_count=0,
            importance=0,
            hash="",
            modified_ms=0,
            indexed_at="",
        )
        self._units[file.id] = Unit(file, self.rules(language), facts.symbols, lambda _: facts)
        return self._units[file.id]

    def _facts(self, file: File) -> Facts:
        facts, frameworks = self.index.facts(file), self.frameworks
        if markup := frameworks.template_of(file):
            read = markup.template.read
            added = frameworks.read(file, [read], lambda: read(frameworks.document(file), facts))
            facts = replace(facts, references=[*facts.references, *added])
        self._facts_held += len(facts.references)
        return facts

    def facts_in(self, file: File, text: str, names: str) -> Facts:
        """Return the facts that a file would have with another text.

        names: the pattern of the fields whose references frameworks are to add.
        """
        facts = self.languages.extract(file.path, text)
        document, family = self.frameworks.document(file, text), self.unit(file).rules.family
        added = list(self.models.references_in(family, document, facts, names))
        if markup := self.frameworks.template_of(file):
            added += markup.template.read(document, facts)
        return replace(facts, references=[*facts.references, *added])

    def definitions(self, location: Location) -> list[Definition]:
        """Return the definition at a location or, for a whole file, all of its definitions."""
        unit = self.unit(location.file)
        if location.symbol is None:
            return unit.definitions
        if location.symbol.signature == COLUMN:
            return [self._columns.setdefault(location, Definition(unit, location.symbol))]
        namesakes = unit.by_name.get(location.symbol.qualified_name, ())
        return [found for found in namesakes if found.symbol == location.symbol]

    def load(self, entries: Iterable[SymbolEntry]) -> list[Definition]:
        files = ((self.index.file_by_id(entry.file_id), entry.position) for entry in entries)
        return [self.unit(file).definitions[position] for file, position in files if file]


def _shared_folder(folder: str, other: str) -> int:
    """Return the length of the path of the innermost folder that holds both."""
    return max(commonprefix((f"{folder}/", f"{other}/")).rfind("/"), 0)


def _served_by(resolver: Resolver) -> tuple[str, ...]:
    return resolver.family, *resolver.languages


def cached(work: F) -> F:
    """Cache a function's tuple for each graph. A cycle, or too long a chain, gives an empty one."""

    @wraps(work)
    def with_cache(graph: Graph, *arguments: Hashable) -> tuple[Any, ...]:
        return graph.memo.result(work, graph, arguments)

    return cast(F, with_cache)


@cached
def entries_named(graph: Graph, family: str, name: str) -> tuple[SymbolEntry, ...]:
    """Return a family's definitions of a bare name, in any letter case."""
    entries = graph.index.symbol_entries(name)
    return tuple(entry for entry in entries if graph.rules(entry.language).family == family)


@cached
def members_named(graph: Graph, family: str, name: str) -> tuple[Definition, ...]:
    """Return the members of a name, or none if there are too many to choose from."""
    rows = entries_named(graph, family, name)
    fit = [
        row
        for row in rows
        if row.name == name and row.parent and row.kind in (*MEMBER_KINDS, "case")
    ]
    return tuple(graph.load(fit)) if len(fit) <= MAX_CANDIDATES else ()


@cached
def code_mentioning(graph: Graph, family: str, name: str) -> tuple[File, ...]:
    files = graph.index.files_mentioning(name)
    return tuple(file for file in files if graph.rules(file.language).family == family)


@cached
def mentioning(graph: Graph, family: str, name: str, implied: bool = True) -> tuple[File, ...]:
    """Return the files of a family, and its templates, that may refer to a name.

    implied: also those where only a framework reads it as a model's field, which means parsing.
    """
    if implied:
        found = (*mentioning(graph, family, name, False), *graph.models.files_naming(family, name))
    else:
        templates = graph.frameworks.templates_holding(family, name)
        found = (*code_mentioning(graph, family, name), *templates)
    return tuple(dict.fromkeys(found))


@cached
def units_of(graph: Graph, importer: Unit, module: str) -> tuple[Unit, ...]:
    """Return the project's files behind a module, as one file spells it."""
    files = importer.rules.resolve(graph.index, importer.file, module)
    family = importer.rules.family
    return tuple(unit for unit in map(graph.unit, files) if unit.rules.family == family)
