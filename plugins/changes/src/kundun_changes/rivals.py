"""All the functions that a call may mean. It is broken only if it fits none of them."""

from collections.abc import Sequence

from kundun.api import Reference
from kundun_changes.doubts import (
    has_unseen_receiver,
    is_assigned_somewhere,
    is_guessed,
    is_misread,
    library_bases,
    may_be_replaced,
    may_make_members,
)
from kundun_graph.resolution.closed import is_closed
from kundun_graph.resolution.graph import Graph, entries_named
from kundun_graph.resolution.hierarchy import holder_of, lineage
from kundun_graph.resolution.implementers import overriders_of
from kundun_graph.resolution.links import link_of, looked_up
from kundun_graph.resolution.members import constructors_of
from kundun_graph.resolution.scopes import enclosing_type
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Foreign, Instance, Values, only_definitions


def rivals_of(graph: Graph, unit: Unit, reference: Reference) -> list[Definition]:
    """Return the function that a call surely names, with its overloads and prototypes anywhere."""
    link = link_of(graph, unit, reference)
    if not (named := (*link.exact, *link.overloads)):
        return []
    answers = looked_up(graph, unit, unit.owner(reference), reference.receiver, reference.name)[1]
    named += only_definitions(meaning for answer in answers for meaning in answer)
    found: list[Definition] = []
    for definition in dict.fromkeys(named):
        if definition.is_type:
            found += _constructors(graph, definition)
        elif definition.is_callable:
            if not any(other.is_type for other in named):
                found.append(definition)
        elif not unit.rules.separate_fields:
            return []  # a variable may hold anything
    if unit.rules.overloads and found:
        rows = entries_named(graph, unit.rules.family, found[0].symbol.name)
        places = {function.symbol.parent for function in found}
        places.update(base.name for function in found for base in _overridden_in(graph, function))
        namesakes = graph.load(row for row in rows if row.parent in places)
        found += (namesake for namesake in namesakes if namesake.is_callable)
    return list(dict.fromkeys(found))


def _overridden_in(graph: Graph, method: Definition) -> Sequence[Definition]:
    """Return the bases of an override's type. In Kotlin, only they have its default arguments."""
    is_override = "override" in method.symbol.signature.split()
    holder = holder_of(graph, method) if is_override else None
    return only_definitions(lineage(graph, holder)) if holder else ()


def _constructors(graph: Graph, made: Definition) -> list[Definition]:
    primary = [made] if made.symbol.parameters is not None else []
    names = (made.symbol.name, *made.unit.rules.constructors[:2])
    return [*primary, *(run for run in constructors_of(graph, made) if run.symbol.name in names)]


def has_unseen_rivals(
    graph: Graph, unit: Unit, reference: Reference, rivals: Sequence[Definition]
) -> bool:
    """Return whether a call may mean a function other than these, or these in another shape."""
    rules, name, link = unit.rules, reference.name, link_of(graph, unit, reference)
    if any(may_be_replaced(graph, rival) or rival.symbol.kind == "macro" for rival in rivals):
        return True
    if set(link.likely).difference(rivals) or is_guessed(graph, unit, reference.receiver):
        return True
    if has_unseen_receiver(graph, unit, reference):
        return True
    values, answers = looked_up(graph, unit, unit.owner(reference), reference.receiver, name)
    if not all(answers) or any(len(only_definitions(found)) < len(found) for found in answers):
        return True
    if not reference.receiver and _may_be_own_method(graph, unit, reference, rivals):
        return True
    made = [found for found in link.exact if found.is_type]
    if any(_is_made_otherwise(graph, found, rivals) for found in made):
        return True
    if not made and _are_on_other_side(unit, values, rivals):
        return True
    holders = only_definitions(v.type if isinstance(v, Instance) else v for v in values)
    if any(_may_inherit_another(graph, holder, rivals) for holder in holders if holder.is_type):
        return True
    if rules.overloads and rules.open_types and is_misread(graph, unit, name):
        return True
    if rules.overloads:
        return not made and _may_be_extended(graph, unit, name, rivals)
    if rules.proofs.is_compiled or made:
        return False
    shapes = {rival.symbol.parameters for rival in rivals}
    overriders = (other for rival in rivals for other in overriders_of(graph, rival))
    return any(other.symbol.parameters not in shapes for other in overriders) or (
        bool(reference.receiver) and is_assigned_somewhere(graph, unit, name)
    )


def _may_be_own_method(
    graph: Graph, unit: Unit, reference: Reference, rivals: Sequence[Definition]
) -> bool:
    """Where `self` is implied, a method that was not read comes before a global function."""
    own = enclosing_type(graph, unit.owner(reference)) if unit.rules.implicit_self else None
    if own is None or any(rival.symbol.parent or rival.is_type for rival in rivals):
        return False
    return not is_closed(graph, own) or may_make_members(graph, own)


def _are_on_other_side(unit: Unit, receivers: Values, rivals: Sequence[Definition]) -> bool:
    """In Ruby a class and its objects share no methods, so a library's or a column is meant."""
    if not unit.rules.implicit_self or unit.rules.proofs.is_compiled:
        return False
    on_class = {not isinstance(value, Instance) or value.is_class for value in receivers}
    methods = [rival.symbol for rival in rivals if rival.symbol.parent]
    is_constructor = any(method.name in unit.rules.constructors for method in methods)
    sides = {method.is_static for method in methods}
    return bool(on_class and sides) and not is_constructor and on_class.isdisjoint(sides)


def _is_made_otherwise(graph: Graph, made: Definition, rivals: Sequence[Definition]) -> bool:
    """An inherited constructor may be replaced by one that the language or a decorator makes."""
    holders = [rival if rival.is_type else holder_of(graph, rival) for rival in rivals]
    is_decorated = made.symbol.first_line < made.symbol.start_line
    if made not in holders and (is_decorated or made.unit.rules.overloads):
        return True
    namesakes = entries_named(graph, made.unit.rules.family, made.symbol.name)
    if made.unit.rules.overloads and any(entry.kind == "function" for entry in namesakes):
        return True  # a factory that is named like its type
    has_implicit = made.unit.rules.overloads and made.symbol.kind in ("struct", "enum", "record")
    return (
        has_implicit or may_make_members(graph, made) or _may_inherit_another(graph, made, rivals)
    )


def _may_inherit_another(graph: Graph, holder: Definition, rivals: Sequence[Definition]) -> bool:
    """Return whether a library's base comes before the one that has these, or may overload them."""
    if holder.unit.rules.overloads:
        return bool(library_bases(graph, holder)) or may_make_members(graph, holder)
    holders = [holder_of(graph, rival) for rival in rivals]
    deciding = (b for b in lineage(graph, holder) if isinstance(b, Foreign) or b in holders)
    return not isinstance(next(deciding, None), Definition)


def _may_be_extended(graph: Graph, unit: Unit, name: str, rivals: Sequence[Definition]) -> bool:
    rows = entries_named(graph, unit.rules.family, name) if unit.rules.open_types else ()
    others = (found for found in graph.load(rows) if found not in rivals)
    if any(found.symbol.extends or not found.symbol.parent for found in others):
        return True
    is_common = name in unit.rules.common_methods
    return is_common or unit.rules.proofs.has_anyway(graph.index, unit.file, name)
