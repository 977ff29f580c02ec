"""The definitions that must keep one name between them."""

import re
from collections.abc import Iterable, Iterator

from kundun_graph.resolution.graph import Graph, cached, entries_named
from kundun_graph.resolution.guesses import overrides
from kundun_graph.resolution.hierarchy import holder_of, lineage, own_members, subtypes_of
from kundun_graph.resolution.overloads import has_same_parameters
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, last_part
from kundun_graph.resolution.values import only_definitions
from kundun_rename.dialects import dialect_of

PRIVATE = re.compile(r"\bprivate\b|^(?:\w+ )*#\w")


@cached
def family_of(graph: Graph, *targets: Definition) -> tuple[Definition, ...]:
    """Return the targets with their other parts, and all that override them or that they do."""
    first = targets[0]
    name = first.symbol.name
    rows = () if first.is_local else entries_named(graph, first.unit.rules.family, name)
    namesakes = graph.load(row for row in rows if row.name == name)
    family = list(targets)
    for member in family:  # it grows
        family += [
            other
            for other in namesakes
            if other not in family and _must_match(graph, member, other)
        ]
        family += [other for other in _mixed_in(graph, member) if other not in family]
    return tuple(family)


def _must_match(graph: Graph, member: Definition, other: Definition) -> bool:
    if member.key == other.key:
        return _is_part(graph, member, other)
    if member.is_type:  # its constructors and its destructor
        is_named_after = other.is_callable and last_part(other.symbol.parent) == other.symbol.name
        holder = holder_of(graph, other) if is_named_after else None
        return holder is not None and holder.key == member.key
    return _can_override(graph, member, other) and (
        _overrides(graph, member, other) or _overrides(graph, other, member)
    )


def _is_part(graph: Graph, member: Definition, other: Definition) -> bool:
    """Return whether two definitions of one full name are one thing, as a prototype's are."""
    if member.symbol.is_static != other.symbol.is_static and member.symbol.parent:
        return member.unit.rules.overloads and _has_same_parameters(graph, member, other)
    if member.symbol.bases and not member.is_type:  # a member of an anonymous class
        return _can_override(graph, member, other) and _overrides(graph, member, other)
    if member.is_callable and other.is_callable:
        return _has_same_parameters(graph, member, other)
    return member.is_callable == other.is_callable or dialect_of(member.unit).one_namespace


def _has_same_parameters(graph: Graph, member: Definition, other: Definition) -> bool:
    return (
        not member.unit.rules.overloads
        or has_same_parameters(graph, member, other)
        or has_same_parameters(graph, other, member)
    )


def _can_override(graph: Graph, member: Definition, other: Definition) -> bool:
    rules = member.unit.rules
    if any(one.symbol.kind not in MEMBER_KINDS or is_private(one) for one in (member, other)):
        return False
    if member.symbol.is_static != other.symbol.is_static:
        return False
    if member.is_callable and other.is_callable:
        return _has_same_parameters(graph, member, other)
    if dialect_of(member.unit).one_namespace:
        return True
    only_hides = rules.overloads and member.symbol.kind != "property"
    return member.symbol.kind == other.symbol.kind and not (only_hides or rules.structural)


def is_private(member: Definition) -> bool:
    return bool(PRIVATE.search(member.symbol.signature.partition("(")[0]))


def _overrides(graph: Graph, member: Definition, other: Definition) -> bool:
    base = holder_of(graph, other)
    return base is not None and base.is_type and overrides(graph, member, base)


def _mixed_in(graph: Graph, member: Definition) -> Iterator[Definition]:
    """Yield the namesakes that one subtype inherits beside a member, as it does from a mixin."""
    holder = holder_of(graph, member)
    if holder and holder.is_type and not member.unit.rules.structural:
        for relative in relatives_of(graph, [holder]):
            others = own_members(graph, relative, member.symbol.name)
            yield from (other for other in others if _can_override(graph, member, other))


def holders_of(graph: Graph, family: Iterable[Definition]) -> list[Definition]:
    """Return the types and objects of which some definitions are members."""
    holders = (holder_of(graph, member) for member in family)
    return [holder for holder in dict.fromkeys(holders) if holder and not holder.is_callable]


def relatives_of(graph: Graph, types: Iterable[Definition]) -> list[Definition]:
    """Return the types whose members meet theirs in some object: subtypes, and all their bases."""
    below = (subtype for own in types for subtype in (own, *subtypes_of(graph, own)))
    above = (base for subtype in below for base in only_definitions(lineage(graph, subtype)))
    return list(dict.fromkeys(above))
