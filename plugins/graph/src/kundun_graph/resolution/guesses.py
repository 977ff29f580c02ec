"""Guess what a reference means, where scopes and types do not settle it."""

from __future__ import annotations

from kundun.api import Reference
from kundun_graph.resolution.closed import is_closed
from kundun_graph.resolution.graph import (
    MAX_CANDIDATES,
    Graph,
    cached,
    entries_named,
    members_named,
)
from kundun_graph.resolution.hierarchy import (
    bounded,
    derives_from,
    has_foreign_base,
    holder_of,
    lineage,
    subtypes_of,
)
from kundun_graph.resolution.members import members
from kundun_graph.resolution.names import extensions_named
from kundun_graph.resolution.overloads import Call
from kundun_graph.resolution.structural import satisfies
from kundun_graph.resolution.units import MEMBER_KINDS, Definition, Unit, last_part
from kundun_graph.resolution.values import (
    Foreign,
    Instance,
    LibraryResult,
    Module,
    Values,
    fitting,
    only_definitions,
)

SHORTEST_HINT = 4


def overrides(graph: Graph, member: Definition, base: Definition | Foreign) -> bool:
    """Return whether a member belongs to a subtype of `base`, or is inherited by one."""
    holder = member if member.symbol.bases else holder_of(graph, member)
    if holder is None or member.symbol.kind not in MEMBER_KINDS:
        return False
    if isinstance(base, Foreign):
        return base in lineage(graph, holder)
    if _is_subtype(graph, holder, base):
        return True
    return base.symbol.kind == "interface" and any(
        _is_subtype(graph, subtype, base)
        and member in members(graph, Instance(subtype, True), member.symbol.name)
        for subtype in (subtypes_of(graph, holder) if holder.is_type else ())
    )


def _is_subtype(graph: Graph, subtype: Definition, base: Definition) -> bool:
    if base.unit.rules.structural:
        return base.symbol.kind == "interface" and satisfies(graph, subtype, base)
    return derives_from(graph, subtype, base)


def beside_arguments(graph: Graph, call: Call, name: str) -> tuple[Definition, ...]:
    """Return the functions of a name in the namespaces of the arguments' types."""
    values = (value for argument in call.arguments or () for value in call.values(graph, argument))
    spaces = {value.type.symbol.namespace for value in values if isinstance(value, Instance)}
    found = (members(graph, Module(space, call.unit), name) for space in sorted(spaces))
    return only_definitions(member for answer in found for member in answer)


def handed_to_library(
    graph: Graph, call: Call, values: Values, name: str, calling: bool
) -> tuple[Definition, ...]:
    """Return the members of the project's types that a library was given, and may give back."""
    given = tuple(
        own for value in values if isinstance(value, LibraryResult) for own in value.given
    )
    if name in call.unit.rules.common_methods:
        return ()
    found = (fitting(members(graph, value, name), calling) for value in bounded(graph, given))
    return only_definitions(member for answer in found for member in answer)


def extensions(graph: Graph, unit: Unit, values: Values, name: str) -> tuple[Definition, ...]:
    """Return the extension methods of a name, except those for a type that the value is not."""
    types = [value.type for value in values if isinstance(value, Instance)]
    libraries = {value.type_name.lower() for value in values if isinstance(value, Foreign)}
    is_unknown = any(value is None or isinstance(value, LibraryResult) for value in values)
    is_own = not is_unknown and types and not any(has_foreign_base(graph, own) for own in types)
    found, surest = [], []
    for method in extensions_named(graph, unit, name):
        extended = bounded(graph, graph.evaluate(method.unit, method, method.symbol.extends))
        wanted = [value.type for value in extended if isinstance(value, Instance)]
        names = {value.type_name.lower() for value in extended if isinstance(value, Foreign)}
        if names & libraries or any(
            derives_from(graph, own, base) for own in types for base in wanted
        ):
            surest.append(method)
        elif holder_of(graph, method) in wanted or name in unit.rules.common_methods:
            continue  # it is guessed as any other member is
        elif is_unknown or not (wanted or (is_own and None not in extended)):
            found.append(method)
    return tuple(surest or found)


def by_names(
    graph: Graph, call: Call, values: Values, receiver: str, name: str, calling: bool
) -> tuple[Definition, ...]:
    """Return the one member that an unknown receiver could have, with those that override it.

    Where unrelated types have it, a library gave the receiver, or the name that is read is a
    built-in's too, only a receiver that is named after one of the types decides.
    """
    unit = call.unit
    is_common = name in unit.rules.common_methods
    if is_common and calling:
        return ()
    rivals = tuple(filter(call.fits, members_named(graph, unit.rules.family, name)))
    if call.arguments is not None or unit.rules.separate_fields:
        rivals = only_definitions(fitting(rivals, calling))
    if receiver != Reference.UNKNOWN and not receiver.endswith(Reference.IMPLIED):
        # Only a `case` label or a form such as `.paid` leaves out the name of an enum.
        rivals = tuple(rival for rival in rivals if rival.symbol.kind != "case")
    closed = [v.type for v in values if isinstance(v, Instance) and is_closed(graph, v.type)]
    if closed and len(closed) == len(values) and not calling and receiver != Reference.SELF:
        # A field that a known type lacks can only be a subtype's. A mixin's `self` may be more.
        rivals = tuple(r for r in rivals if any(overrides(graph, r, own) for own in closed))
    if calling:
        rivals = tuple(rival for rival in rivals if not rival.symbol.is_assigned) or rivals
    in_reach = tuple(
        rival for rival in rivals if rival.unit is unit or rival.unit.file.role != "test"
    )
    in_reach = in_reach or (rivals if unit.file.role == "test" else ())
    needs_hint = is_common or any(isinstance(value, LibraryResult) for value in values)
    if not needs_hint and _root_of(graph, in_reach):
        return in_reach
    hint = _hint(receiver)
    named = tuple(member for member in in_reach if _plain(member.symbol.parent).endswith(hint))
    root = _root_of(graph, named) if len(hint) >= SHORTEST_HINT else ()
    holder = holder_of(graph, root[0]) if root else None
    return tuple(member for member in in_reach if holder and overrides(graph, member, holder))


def _hint(receiver: str) -> str:
    """Return the word that a receiver is named by: `token` for `tokens[0]` too."""
    collection, _, last = receiver.rpartition(".")
    if last in (Reference.ITEM, Reference.EACH):
        return _plain(last_part(collection)).removesuffix("s")
    return _plain(last)


def _plain(name: str) -> str:
    return name.lstrip(f"{Reference.UNKNOWN}$@").replace("_", "").lower()


@cached
def _root_of(graph: Graph, rivals: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """Return the member that all the others repeat or override, if there is one."""
    for root in rivals:
        holder = holder_of(graph, root)
        others = (rival for rival in rivals if rival.key != root.key)
        if all(holder and overrides(graph, other, holder) for other in others):
            return (root,)
    return ()


def loosely_named(graph: Graph, unit: Unit, receiver: str, name: str) -> tuple[Definition, ...]:
    """Return namesakes that lack the parent which the reference names, or the other way round."""
    rows = entries_named(graph, unit.rules.family, name) if unit.rules.loose_parents else ()
    found = graph.load([row for row in rows if bool(row.parent) != bool(receiver)][:MAX_CANDIDATES])
    return tuple(definition for definition in found if definition.container is None)
