"""What one reference points at, and how surely."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from kundun.api import Reference
from kundun_graph.resolution.evaluation import (
    Foreign,
    Instance,
    Value,
    enclosing_type,
    evaluate,
    fitting,
    held_by,
    holder_of,
    lineage,
    lookup,
    members,
)
from kundun_graph.resolution.graph import Graph, remembered, rows_named
from kundun_graph.resolution.names import Binding, Meaning, Module, in_module
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, Unit, last_part

Certainty = Literal["exact", "likely", "possible"]
MAX_RIVALS = 40
MAX_ALIASES = 8


class Link(NamedTuple):
    """exact, likely: the definitions that the reference names.

    through: the types whose subtypes may override what it names.
    is_open: its receiver is unknown, so any member of that name is possible.
    """

    exact: tuple[Definition, ...] = ()
    likely: tuple[Definition, ...] = ()
    through: tuple[Definition | Foreign, ...] = ()
    is_open: bool = False


def link_of(graph: Graph, unit: Unit, reference: Reference) -> Link:
    owner = unit.owner(reference)
    if owner and reference.kind == "inherit":
        owner = owner.outside()
    calling = reference.kind == "call"
    return _link(graph, unit, owner, reference.receiver, reference.name, calling) or Link()


@remembered
def _link(
    graph: Graph, unit: Unit, owner: Definition | None, receiver: str, name: str, calling: bool
) -> Link:
    if receiver:
        values = evaluate(graph, unit, owner, receiver)
        answers = [members(graph, value, name) for value in values]
    else:
        found, implied = lookup(graph, unit, owner, name)
        if not found and unit.rules.implicit_self and (own := enclosing_type(graph, owner)):
            implied = Instance(own, False)
        values, answers = (implied,) if implied else (), [found]
    named = [each for one in answers if (each := definitions_in(graph, fitting(one, calling)))]
    direct = tuple(dict.fromkeys(one for each in named for one in each))
    is_sure = len({each[0].key for each in named}) == 1
    through = tuple(filter(None, map(_overridable, values)))
    is_open = not any(answers) and any(_may_have_more(graph, one) for one in values)
    guessed: tuple[Definition, ...] = ()
    if calling:
        direct = _with_constructors(graph, direct)
        guessed = _with_constructors(graph, _behind_variables(graph, direct))
    if not direct and receiver:
        guessed = _extensions(graph, unit, values, name)
    if not direct and unit.rules.loose_parents:
        guessed = _loosely_named(graph, unit, name, bool(receiver))
    if not direct and not guessed:
        guessed = (
            _only_member(graph, unit, name)
            if is_open
            else _only_type(graph, unit, owner, name, receiver)
        )
    return Link(
        direct if is_sure else (), guessed if is_sure else direct + guessed, through, is_open
    )


def definitions_in(graph: Graph, meanings: Iterable[Meaning]) -> tuple[Definition, ...]:
    """The definitions behind some meanings, through exports and modules that stand for one."""
    found: list[Definition] = []
    pending = list(meanings)
    for _ in range(MAX_ALIASES):
        found += (one for one in pending if isinstance(one, Definition))
        if not (pending := [one for each in pending for one in _stands_for(graph, each)]):
            break
    return tuple(dict.fromkeys(found))


def _stands_for(graph: Graph, meaning: Meaning) -> Iterator[Meaning]:
    if isinstance(meaning, Module):
        if any(Reference.DEFAULT in unit.facts.bindings for unit in meaning.units):
            yield from in_module(graph, meaning, Reference.DEFAULT)
    elif isinstance(meaning, Binding) and meaning.owner is None:
        for option in meaning.expression.split("|"):
            receiver, _, name = option.rpartition(".")
            if not receiver:
                yield from lookup(graph, meaning.unit, None, name)[0]
            for value in evaluate(graph, meaning.unit, None, receiver) if receiver else ():
                yield from members(graph, value, name)


def _overridable(value: Value) -> Definition | Foreign | None:
    if isinstance(value, Instance):
        return None if value.exact else value.type
    return value if isinstance(value, Foreign) and value.type_name else None


def _may_have_more(graph: Graph, value: Value) -> bool:
    """A type without the member may be a mixin, unless a base from outside would explain it."""
    if isinstance(value, Instance):
        return not any(isinstance(one, Foreign) for one in lineage(graph, value.type))
    return value is None


def _with_constructors(graph: Graph, called: tuple[Definition, ...]) -> tuple[Definition, ...]:
    run = (
        one
        for each in called
        if each.is_type
        for name in (each.symbol.name, *each.unit.rules.constructors)
        for one in members(graph, each, name)
    )
    return called + tuple(one for one in run if isinstance(one, Definition) and one.is_callable)


def _behind_variables(graph: Graph, called: tuple[Definition, ...]) -> tuple[Definition, ...]:
    held = (one for each in called if each.is_value for one in held_by(graph, each))
    return tuple(one for one in held if isinstance(one, Definition) and not one.is_value)


def _extensions(
    graph: Graph, unit: Unit, values: tuple[Value, ...], name: str
) -> tuple[Definition, ...]:
    """Extension methods, but for those that extend a type of the project that the value lacks."""
    if not unit.rules.open_types:
        return ()
    types = [one.type for one in values if isinstance(one, Instance)]
    keys = {
        one.key for each in types for one in lineage(graph, each) if isinstance(one, Definition)
    }

    def fits(method: Definition) -> bool:
        extended = evaluate(graph, method.unit, method, method.symbol.extends)
        wanted = {one.type.key for one in extended if isinstance(one, Instance)}
        if wanted and None not in values:
            return not keys.isdisjoint(wanted)
        return name not in unit.rules.common_methods

    rivals = _members_named(graph, unit.rules.family, name)
    return tuple(one for one in rivals if one.symbol.extends and fits(one))


@remembered
def _members_named(graph: Graph, family: str, name: str) -> tuple[Definition, ...]:
    """Empty where there are so many that none could be singled out."""
    rows = rows_named(graph, family, name)
    fit = [row for row in rows if row.name == name and row.parent and row.kind in MEMBER_KINDS]
    return tuple(graph.load(fit)) if len(fit) <= MAX_RIVALS else ()


def _only_member(graph: Graph, unit: Unit, name: str) -> tuple[Definition, ...]:
    """The one member that an unknown receiver could have, with those that override it."""
    if name in unit.rules.common_methods:
        return ()
    rivals = _members_named(graph, unit.rules.family, name)
    in_reach = tuple(one for one in rivals if one.unit is unit or one.unit.file.role != "test")
    in_reach = in_reach or (rivals if unit.file.role == "test" else ())
    return in_reach if _are_one_family(graph, in_reach) else ()


@remembered
def _are_one_family(graph: Graph, rivals: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """The member that all the others repeat or override, if there is one."""
    for root in rivals:
        holder = holder_of(graph, root)
        others = (one for one in rivals if one.key != root.key)
        if all(holder and overrides(graph, one, holder) for one in others):
            return (root,)
    return ()


def _loosely_named(
    graph: Graph, unit: Unit, name: str, is_qualified: bool
) -> tuple[Definition, ...]:
    """Those that leave out the parent which the reference names, or the other way round."""
    rows = rows_named(graph, unit.rules.family, name)
    found = graph.load([row for row in rows if bool(row.parent) != is_qualified][:MAX_RIVALS])
    return tuple(one for one in found if one.container is None)


def _only_type(
    graph: Graph, unit: Unit, owner: Definition | None, name: str, receiver: str
) -> tuple[Definition, ...]:
    values = () if receiver else evaluate(graph, unit, owner, name)
    return _with_constructors(graph, tuple(one for one in values if isinstance(one, Definition)))


def overrides(graph: Graph, member: Definition, base: Definition | Foreign) -> bool:
    """Whether a member belongs to a subtype of `base`."""
    holder = holder_of(graph, member)
    if holder is None or member.symbol.kind not in MEMBER_KINDS:
        return False
    ancestors = lineage(graph, holder)
    if isinstance(base, Foreign):
        return base in ancestors
    if base.unit.rules.structural:
        return base.symbol.kind == "interface" and bool(_implemented(graph, holder, base))
    return any(isinstance(one, Definition) and one.key == base.key for one in ancestors)


@remembered
def _implemented(graph: Graph, holder: Definition, interface: Definition) -> tuple[str, ...]:
    """An interface's methods, if a type has them all."""
    parts = [one for one in lineage(graph, interface) if isinstance(one, Definition)]
    wanted = tuple(
        one.symbol.name
        for part in parts
        for one in part.unit.definitions
        if one.symbol.parent == part.name
    )
    return wanted if all(members(graph, holder, name) for name in wanted) else ()


def certainty_of(graph: Graph, link: Link, name: str, target: Definition) -> Certainty | None:
    """How surely a reference to `name` means a definition, or None if it does not."""
    if target in link.exact:
        return "exact"
    if target in link.likely:
        return "likely"
    own = last_part(target.name)
    if name != own and not (target.unit.rules.ignore_case and name.lower() == own.lower()):
        return None
    if any(overrides(graph, target, base) for base in link.through):
        return "likely"
    return "possible" if link.is_open and not link.likely else None
