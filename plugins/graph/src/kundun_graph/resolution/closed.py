"""Whether all of a type's members are known, so that a missing one proves something."""

from __future__ import annotations

from collections.abc import Sequence

from kundun.api import Reference
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.hierarchy import lineage, own_members, supertypes
from kundun_graph.resolution.members import members
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import Foreign, Instance, Value

CLOSED_KINDS = ("class", "struct", "interface", "enum", "record", "union", "type")


def is_closed(graph: Graph, holder: Definition) -> bool:
    """Return whether a type and all its bases are the project's, and none makes members.

    A framework makes members name by name, so `lacks` is the test for one of them.
    """
    rules = holder.unit.rules
    plain = rules.proofs.plain_bases
    ancestors = [base for base in lineage(graph, holder) if not _is_named(base, plain)]
    views = supertypes(graph, Instance(holder, True))
    return (
        holder.symbol.kind in CLOSED_KINDS
        and all(isinstance(view, Instance) or _is_named(view, plain) for view in views)
        and not any(
            isinstance(ancestor, Foreign)
            or _is_unread_alias(ancestor)
            or any(own_members(graph, ancestor, name) for name in rules.dynamic_members)
            for ancestor in ancestors
        )
    )


def lacks(graph: Graph, holder: Definition, name: str) -> bool:
    """Return whether a type provably has no member of a name, not even by a framework."""
    views = (holder, Instance(holder, True))
    return is_closed(graph, holder) and not any(members(graph, view, name) for view in views)


def _is_named(base: Value, names: Sequence[str]) -> bool:
    return isinstance(base, Foreign) and base.type_name.removeprefix(Reference.BUILTIN) in names


def _is_unread_alias(definition: Definition) -> bool:
    """Return whether a type is computed from others, as a mapped type is."""
    symbol = definition.symbol
    return symbol.kind == "type" and not (symbol.has_body or symbol.type)
