"""Remember what each file means by a name, so that its many definitions need not all read it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kundun.api import File, ReferenceKind
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.guesses import overrides
from kundun_graph.resolution.hierarchy import Ancestor
from kundun_graph.resolution.links import definitions_in, link_of
from kundun_graph.resolution.names import imported
from kundun_graph.resolution.units import Definition, Unit


class Question(NamedTuple):
    """The references to a name: of one `kind` or all, and with `implied` frameworks' too."""

    name: str
    kind: ReferenceKind | None
    implied: bool


class Users:
    """The files that were read for one question, by what they may mean.

    That is what they name, what overrides it in a subtype of a receiver or, with an unknown
    receiver, anything.
    """

    def __init__(self, question: Question) -> None:
        self._question = question
        self._read: set[int] = set()
        self._by_definition: dict[Definition, set[int]] = {}
        self._by_receiver: dict[Ancestor, set[int]] = {}
        self._open: set[int] = set()

    def add(self, graph: Graph, unit: Unit) -> None:
        (name, kind, implied), file_id = self._question, unit.file.id
        if file_id in self._read:
            return
        references = unit.references_to(name) if implied else unit.written(name)
        links = [link_of(graph, unit, use) for use in references if kind in (None, use.kind)]
        meant = {definition for link in links for definition in (*link.exact, *link.likely)}
        for taken in unit.imports_naming(name):
            if not kind or taken.alias != name or name in unit.holders:
                meant.update(definitions_in(graph, imported(graph, unit, taken)))
        for definition in meant:
            self._by_definition.setdefault(definition, set()).add(file_id)
        for receiver in {receiver for link in links for receiver in link.through}:
            self._by_receiver.setdefault(receiver, set()).add(file_id)
        if any(link.is_open for link in links):
            self._open.add(file_id)
        self._read.add(file_id)

    def narrowed(
        self, graph: Graph, files: Sequence[File], target: Definition, *, with_possible: bool
    ) -> list[File]:
        """Return some files without those that are known not to refer to a definition."""
        kept = {*self._by_definition.get(target, ()), *(self._open if with_possible else ())}
        for receiver, ids in self._by_receiver.items():
            if overrides(graph, target, receiver):
                kept |= ids
        return [file for file in files if file.id in kept or file.id not in self._read]


def users_of(graph: Graph, question: Question) -> Users:
    known = graph.table(_users)
    if question not in known:
        known[question] = Users(question)
    return known[question]


def _users(graph: Graph) -> dict[Question, Users]:
    return {}
