"""What the project's files provide, and which code each declaration points at."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kundun.api import File, Reference
from kundun_contracts.frameworks import Name, Provider, Route, Unread
from kundun_graph.application.linked import read_from
from kundun_graph.application.settling import Declared as Declared
from kundun_graph.application.settling import settled
from kundun_graph.cache import needed_weights
from kundun_graph.resolution.graph import Graph, cached, entries_named
from kundun_graph.resolution.incoming import sites_of
from kundun_graph.resolution.links import definitions_in, link_of, looked_up
from kundun_graph.resolution.members import members
from kundun_graph.resolution.names import in_module
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Module, only_definitions


class Declarations:
    """All declarations, arranged for look-up. Expressions are evaluated, and references not yet."""

    def __init__(self, graph: Graph) -> None:
        self.by_file: defaultdict[int, list[Declared]] = defaultdict(list)
        self.by_name: defaultdict[tuple[str, str], list[Declared]] = defaultdict(list)
        self.by_referred_name: defaultdict[str, list[Declared]] = defaultdict(list)
        self.routes: list[Declared] = []
        self.mounts: list[Declared] = []
        self.unread: list[Declared] = []
        weight = graph.weight
        for framework in graph.frameworks.active:
            readings = dict.fromkeys(
                (file, provider.read)
                for provider in framework.providers
                for file in _files_of(graph, provider)
            )
            for file, read in readings:
                for item in read_from(graph, file, read):
                    for declared in settled(graph, Declared(framework, file, item)):
                        self._add(declared)
        graph.table(needed_weights).append(graph.weight - weight)

    def _add(self, declared: Declared) -> None:
        item = declared.item
        if isinstance(item, Unread):
            self.unread.append(declared)
            return
        self.by_file[declared.file.id].append(declared)
        for name in {reference.name for reference in declared.references}:
            self.by_referred_name[name].append(declared)
        if isinstance(item, Name):
            self.by_name[item.kind, item.name].append(declared)
        else:
            (self.routes if isinstance(item, Route) else self.mounts).append(declared)


def _files_of(graph: Graph, provider: Provider) -> list[File]:
    ids = graph.files.matching(provider.files)
    if ids and provider.mentions:
        ids = ids & graph.index.ids_mentioning(provider.mentions)
    return graph.files.handwritten(ids)


def declarations(graph: Graph) -> Declarations:
    return graph.table(Declarations)


def declared_in(graph: Graph, file: File) -> Sequence[Declared]:
    return declarations(graph).by_file.get(file.id, ())


@cached
def code_of(graph: Graph, declared: Declared) -> tuple[Definition, ...]:
    """Return the function or type that a route or a name stands for, if the project has it."""
    if declared.code:
        return declared.code
    unit = graph.unit(declared.written_in)
    for reference in declared.references:
        found = only_definitions(resolve(graph, unit, declared.framework.family, reference))
        if runnable := tuple(filter(_may_run, found)):
            return runnable
    return ()


def _may_run(definition: Definition) -> bool:
    """Return whether a definition is code, or a variable for what a wrapper made of some."""
    is_made = definition.symbol.type.endswith(")") and not definition.symbol.parent
    return definition.is_callable or definition.is_type or is_made


def declared_for(graph: Graph, definition: Definition, *, aliased: bool = True) -> list[Declared]:
    """Return the routes and names that stand for a definition.

    With `aliased`, also those that import it under another name, which takes all its references.
    """
    table = declarations(graph)
    if not table.by_referred_name:
        return []
    candidates = [*table.by_referred_name.get(definition.symbol.name, ())]
    candidates += table.by_file.get(definition.unit.file.id, ())
    sites = sites_of(graph, definition) if aliased else ()
    lines = {(site.unit.file.id, site.line) for site in sites}
    candidates += (
        declared
        for file_id in {file_id for file_id, _ in lines}
        for declared in table.by_file.get(file_id, ())
        if any((file_id, reference.line) in lines for reference in declared.references)
    )
    return [
        declared
        for declared in dict.fromkeys(candidates)
        if declared.references and definition in code_of(graph, declared)
    ]


def resolve(
    graph: Graph, unit: Unit, family: str, reference: Reference
) -> Sequence[Definition | Unit]:
    """Return the definitions, or else the files of the module, that a framework's reference names.

    It is a definition's own name, or a name that the extractor saw too, or one made from a string.
    """
    name, line, receiver = reference.name, reference.line, reference.receiver
    owner = unit.owner_at(line)
    if not name:
        return [owner] if owner else []
    if not receiver and owner and (owner.symbol.name, owner.symbol.start_line) == (name, line):
        return [owner]
    seen = [other for other in unit.references_to(name) if other.line == line]
    if receiver:
        values, answers = looked_up(graph, unit, owner, receiver, name)
        found = definitions_in(graph, (meaning for answer in answers for meaning in answer))
        is_settled = found or only_definitions(values)
        return found if is_settled else _member_by_suffix(graph, unit, family, reference)
    for other in reversed(seen):  # of namesakes on one line, a handler comes last
        link = link_of(graph, unit, other)
        if link.exact or link.likely:
            return link.exact or link.likely
    meanings = [
        meaning
        for other in seen or [reference]
        for answer in looked_up(graph, unit, owner, other.receiver, name)[1]
        for meaning in answer
    ]
    meanings += () if meanings or seen else in_module(graph, Module("", unit, (unit,)), name)
    modules = (meaning for meaning in meanings if isinstance(meaning, Module) and meaning.name)
    return definitions_in(graph, meanings) or [part for module in modules for part in module.units]


def _member_by_suffix(
    graph: Graph, unit: Unit, family: str, reference: Reference
) -> tuple[Definition, ...]:
    """Return a member of a type whose namespace the framework supplies, or that has no import."""
    wanted = reference.receiver.removeprefix(f"{Reference.ROOT}.").lower()
    ranks = {
        holder: (holder.unit.folder != unit.folder, len(holder.full_name))
        for holder in graph.load(entries_named(graph, family, last_part(wanted)))
        if f".{holder.full_name.lower()}".endswith(f".{wanted}")
    }
    best = (holder for holder in ranks if ranks[holder] == min(ranks.values()))
    return only_definitions(
        member for holder in best for member in members(graph, holder, reference.name)
    )


class Closeness(NamedTuple):
    is_visible: bool
    shared_folders: int
    named_folders: int


def nearest(file: File, candidates: Iterable[Declared]) -> list[Declared]:
    """Return those of several declarations of one name that lie nearest to the file using it."""
    folders, path = file.path.split("/")[:-1], file.path.lower()

    def closeness(declared: Declared) -> Closeness:
        others = declared.file.path.split("/")[:-1]
        differing = (
            n for n, pair in enumerate(zip(folders, others, strict=False)) if len({*pair}) > 1
        )
        return Closeness(
            file.role == "test" or declared.file.role != "test",
            next(differing, min(len(folders), len(others))),
            sum(folder.lower() in path for folder in others),
        )

    ranked = {declared: closeness(declared) for declared in candidates}
    best = max(ranked.values(), default=None)
    return [declared for declared, rank in ranked.items() if rank == best and rank.is_visible]
