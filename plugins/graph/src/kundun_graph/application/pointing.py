"""What a declaration's reference names, and which of several declarations a file means."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from kundun.api import File, Reference
from kundun_graph.application.settling import Declared
from kundun_graph.resolution.graph import Graph, entries_named
from kundun_graph.resolution.links import definitions_in, link_of, looked_up
from kundun_graph.resolution.members import members
from kundun_graph.resolution.names import in_module
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Module, only_definitions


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
    if not (meanings or seen):
        meanings += in_module(graph, Module("", unit, (unit,)), name)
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
    lowest = min(ranks.values(), default=None)
    best = (holder for holder, rank in ranks.items() if rank == lowest)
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
        shared = list(takewhile(bool, map(eq, folders, others)))
        return Closeness(
            is_visible=file.role == "test" or declared.file.role != "test",
            shared_folders=len(shared),
            named_folders=len([folder for folder in others if folder.lower() in path]),
        )

    ranked = {declared: closeness(declared) for declared in candidates}
    best = max(ranked.values(), default=None)
    return [declared for declared, rank in ranked.items() if rank == best and rank.is_visible]
