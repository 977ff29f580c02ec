"""Decide which of the facts that hold a name mean the definitions that are renamed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from kundun.api import Import, Reference, words_of
from kundun_graph.resolution.graph import Graph, cached, mentioning
from kundun_graph.resolution.guesses import overrides
from kundun_graph.resolution.links import Link, definitions_in, link_of, looked_up
from kundun_graph.resolution.models import may_be_implied
from kundun_graph.resolution.names import imported
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Binding, Foreign, Meaning

Verdict = Literal["exact", "likely", "unsure", "text", "other"]
"""The first two are renamed. An `unsure` fact may mean the definition, and an `other` does not.

Of a `text`, no more is known than of the name in a comment.
"""
RENAMED = ("exact", "likely")
MIGRATION = re.compile(r"(?:^|/)migrat(?:e|ions)/\d")  # its records have the fields of their day


class Shape(NamedTuple):
    """What tells a fact from the other facts of its name in a line.

    role:    `definition`, `import`, `module` for a step of an import's path, or a reference's kind.
    context: a definition's parent, an import's module, or a reference's receiver.
    """

    role: str
    context: str

    @property
    def is_reference(self) -> bool:
        return self.role in ("call", "inherit", "use")


class Use(NamedTuple):
    """A fact that holds the name. `spelling` differs from it where a language ignores case."""

    line: int
    shape: Shape
    verdict: Verdict
    spelling: str


@cached
def uses_of(graph: Graph, *family: Definition) -> tuple[tuple[Unit, tuple[Use, ...]], ...]:
    """Return each file's definitions, imports and references of a family's name, judged."""
    first = family[0]
    name = first.symbol.name
    implied = any(map(may_be_implied, family))
    files = [] if first.is_local else [*mentioning(graph, first.unit.rules.family, name, implied)]
    files += (member.unit.file for member in family)
    units = list(graph.units_near(first.unit, dict.fromkeys(files)))
    judge = Judge(graph, family, units)
    return tuple((unit, uses) for unit in units if (uses := tuple(judge.uses_in(unit))))


class Judge:
    def __init__(self, graph: Graph, family: Sequence[Definition], units: Sequence[Unit]) -> None:
        self._graph = graph
        self._family = frozenset(family)
        self._units = units
        self._first = family[0]
        self._name = family[0].symbol.name
        self._is_implied = any(map(may_be_implied, family))

    def uses_in(self, unit: Unit) -> Iterator[Use]:
        name = self._name
        for definition in unit.definitions:
            if (symbol := definition.symbol).name == name:
                verdict: Verdict = "exact" if definition in self._family else "other"
                yield Use(symbol.start_line, Shape("definition", symbol.parent), verdict, name)
        for taken in unit.links.imports:
            for role, named in self._named_by(unit, taken):
                is_ours = named and self._is_meant(imported(self._graph, unit, named))
                verdict = "exact" if is_ours else "other"
                yield Use(taken.line, Shape(role, taken.module), verdict, name)
        for reference in unit.references_to(name) if self._is_implied else unit.written(name):
            if reference.name == name or unit.rules.ignore_case:
                shape = Shape(reference.kind, reference.receiver)
                yield Use(reference.line, shape, self._verdict(unit, reference), reference.name)

    def _named_by(self, unit: Unit, taken: Import) -> Iterator[tuple[str, Import | None]]:
        """Yield each role in which an import holds the name, with the import of just that."""
        name, rules = self._name, unit.rules
        parts = taken.module.split(rules.separator or ".")
        if name in (taken.member, taken.alias):
            is_own_name = (taken.member or name) in (name, Reference.DEFAULT)
            yield "import", taken if is_own_name else None
        elif name in parts[1:] and (rules.separator or rules.scope == "project"):
            outer = (rules.separator or ".").join(parts[: parts.index(name, 1)])
            yield "module", Import(outer, taken.line, name)

    def _is_meant(self, meanings: Sequence[Meaning]) -> bool:
        own = (meaning for meaning in meanings if not self._is_another_name(meaning))
        return not self._family.isdisjoint(definitions_in(self._graph, own))

    def _is_another_name(self, meaning: Meaning) -> bool:
        """Return whether it is a key or an export that keeps its name, as in `api = { total }`."""
        return isinstance(meaning, Binding) and any(
            last_part(key) == self._name and held == meaning.expression
            for key, held in meaning.unit.links.bindings.items()
        )

    def _verdict(self, unit: Unit, reference: Reference) -> Verdict:
        link = link_of(self._graph, unit, reference)
        if not self._family.isdisjoint(link.exact):
            return "exact" if self._is_direct(unit, reference) else "other"
        if link.exact:
            return "other"
        if reference.receiver.startswith(Reference.SUPER) and unit.owner(reference) in self._family:
            return "exact"  # a mixin's base is known only to the class that mixes it in
        if unit.rules.structural and self._first.is_type and self._first in link.likely:
            return "exact"  # the field that a struct gets by embedding it
        if self._family.isdisjoint(link.likely):
            is_near = not (reference.receiver or link.likely) and unit is self._first.unit
            is_key = reference.receiver.endswith(Reference.KEYS) and self._first.symbol.parent
            if is_near or is_key or self._may_be_meant(link):
                return "unsure"
            return "text"
        if not self._family.issuperset(link.likely):
            return "unsure"
        if self._is_direct(unit, reference):  # overloads, or a receiver of several types
            return "exact"
        is_safe = not MIGRATION.search(unit.file.path) and self._is_safe_guess(reference, link)
        return "likely" if is_safe else "unsure"

    def _is_direct(self, unit: Unit, reference: Reference) -> bool:
        if reference.kind == "inherit":
            return True
        owner = unit.owner(reference)
        _, answers = looked_up(self._graph, unit, owner, reference.receiver, reference.name)
        return any(map(self._is_meant, answers))

    def _may_be_meant(self, link: Link) -> bool:
        if link.is_open:
            return True
        bases = (base for base in link.through if not link.likely)
        return any(overrides(self._graph, self._first, base) for base in bases)

    def _is_safe_guess(self, reference: Reference, link: Link) -> bool:
        """Return whether more than the name alone speaks for a guess.

        A library may have a `total` too. It will hardly have a `total_in_cents` that the project
        is nowhere seen to use.
        """
        receiver = words_of(last_part(reference.receiver))[:1]
        holders = {word for member in link.likely for word in words_of(member.symbol.parent)[:1]}
        if not link.is_open or holders.intersection(receiver):
            return True
        return len(words_of(self._name)) > 1 and not self._is_a_librarys_too

    @cached_property
    def _is_a_librarys_too(self) -> bool:
        links = (
            link_of(self._graph, unit, reference)
            for unit in self._units
            for reference in unit.written(self._name)
            if reference.name == self._name and reference.receiver
        )
        return any(
            not (link.exact or link.likely or link.is_open)
            and any(isinstance(base, Foreign) for base in link.through)
            for link in links
        )
