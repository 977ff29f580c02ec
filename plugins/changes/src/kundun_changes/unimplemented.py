"""The types that a change leaves without a member which their base requires."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import Breakage, Reference, Symbol
from kundun_changes.doubts import (
    has_stray,
    has_unread_part,
    is_patched,
    library_bases,
    may_define,
    may_make_members,
    source_of,
)
from kundun_changes.fallbacks import OF_EVERY_OBJECT
from kundun_changes.new_code import NewCode
from kundun_graph.resolution.graph import Graph, entries_named, members_named, mentioning
from kundun_graph.resolution.hierarchy import holder_of, lineage, own_members
from kundun_graph.resolution.implementers import implementers_of
from kundun_graph.resolution.incoming import sites_of
from kundun_graph.resolution.members import members
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Instance, only_definitions


class Duty(NamedTuple):
    """A member that a type must have."""

    type: Definition
    member: Definition


def unimplemented(graph: Graph, changed: Sequence[NewCode]) -> Iterator[Breakage]:
    duties = dict.fromkeys(duty for code in changed for duty in _duties(graph, code))
    for holder, member in duties:
        if _fails(graph, holder, member):
            yield Breakage(
                kind="missing_member",
                relative_path=holder.unit.file.path,
                line=holder.symbol.start_line,
                message=f"does not implement {member.target}: `{member.symbol.signature}`",
            )


def _duties(graph: Graph, code: NewCode) -> Iterator[Duty]:
    """Yield the duties that are new, and those that a removed or altered member may have met."""
    unit = code.unit
    for symbol, status in code.change.symbols:
        name = symbol.qualified_name
        now = unit.by_name.get(name, [])
        before = code.old.by_name.get(name, []) if code.old else []
        for definition in now:
            if definition.is_type:
                yield from _of_new_bases(graph, definition, before)
            elif _is_newly_required(graph, code, definition, before):
                holder = holder_of(graph, definition)
                yield from (Duty(other, definition) for other in _bound_by(graph, holder))
        was_altered = {_arity(d.symbol) for d in before} - {_arity(d.symbol) for d in now}
        if symbol.parent and (status == "removed" or was_altered):
            holders = graph.evaluate(unit, None, symbol.parent)
            for holder in unit.by_name.get(symbol.parent) or only_definitions(holders):
                if holder.is_type:
                    yield from _met_by(graph, holder, symbol.name)
    if unit.rules.structural and any(found.kind == "use" for found in code.references):
        for line, holder, interface in _conversions(graph, unit):
            required = _required_by(graph, interface) if line in code.lines else ()
            yield from (Duty(holder, member) for member in required)
    bases = {reference.name for reference in code.references if reference.kind == "inherit"}
    for holder in _extended(graph, unit) if bases else ():
        required = _required_by(graph, holder)
        yield from (Duty(holder, member) for member in required if member.symbol.parent in bases)


def _extended(graph: Graph, unit: Unit) -> Iterator[Definition]:
    """Yield the types to which a file gives a base outside their definitions."""
    for key in unit.facts.bindings:
        name, _, step = key.rpartition(".")
        types = (
            only_definitions(graph.evaluate(unit, None, name)) if step == Reference.SUPER else ()
        )
        yield from (found for found in types if found.is_type)


def _of_new_bases(graph: Graph, holder: Definition, before: list[Definition]) -> Iterator[Duty]:
    is_abstract, symbol = holder.unit.rules.proofs.is_abstract, holder.symbol
    if not symbol.bases or any(
        old.symbol.bases == symbol.bases and is_abstract(old.symbol) == is_abstract(symbol)
        for old in before
    ):
        return
    if required := _required_by(graph, holder):
        for bound in _bound_by(graph, holder):
            yield from (Duty(bound, member) for member in required)


def _is_newly_required(
    graph: Graph, code: NewCode, member: Definition, before: list[Definition]
) -> bool:
    if not _is_required(graph, member):
        return False
    lines, holder = code.change.old_text.split("\n"), holder_of(graph, member)
    return holder is not None and not any(
        _arity(old.symbol) == _arity(member.symbol)
        and member.unit.rules.proofs.is_required(
            holder.symbol,
            old.symbol,
            "\n".join(lines[old.symbol.first_line - 1 : old.symbol.end_line]),
        )
        for old in before
    )


def _met_by(graph: Graph, holder: Definition, name: str) -> Iterator[Duty]:
    """Yield the duties that a type's member of some name may have met."""
    rules = holder.unit.rules
    if rules.structural:
        rows = entries_named(graph, rules.family, name)
        for member in (found for found in graph.load(rows) if _is_required(graph, found)):
            if holder in _bound_by(graph, holder_of(graph, member)):
                yield Duty(holder, member)
        return
    for bound in _bound_by(graph, holder):
        for base in only_definitions(lineage(graph, bound)):
            required = (m for m in own_members(graph, base, name) if _is_required(graph, m))
            yield from (Duty(bound, member) for member in required)


def _bound_by(graph: Graph, base: Definition | None) -> list[Definition]:
    """Return a type, and those that state it as a base or are used as one."""
    if base is None:
        return []
    if not base.unit.rules.structural:
        sites = implementers_of(graph, base)
        types = [site.owner for site in sites if site.owner and site.owner.is_type]
        types += (
            found for unit in {site.unit for site in sites} for found in _extended(graph, unit)
        )
        return [base, *(found for found in types if base in lineage(graph, found))]
    files = mentioning(graph, base.unit.rules.family, base.symbol.name)
    return [
        holder
        for unit in graph.units_near(base.unit, files)
        for _, holder, interface in _conversions(graph, unit)
        if base in lineage(graph, interface)
    ]


def _conversions(graph: Graph, unit: Unit) -> Iterator[tuple[int, Definition, Definition]]:
    """Yield the lines that use a type as an interface, with both."""
    read = unit.rules.proofs.conversions
    for line, made, expected in graph.files.read(
        unit.file, read, lambda: read(graph.index.text(unit.file))
    ):
        match graph.evaluate(unit, unit.owner_at(line), expected):
            case [Instance(type=interface)] if interface.symbol.kind == "interface":
                types = only_definitions(graph.evaluate(unit, unit.owner_at(line), made))
                yield from ((line, found, interface) for found in types if found.is_type)


def _required_by(graph: Graph, holder: Definition) -> list[Definition]:
    ancestors = only_definitions(lineage(graph, holder))
    return [member for base in ancestors for member in base.children if _is_required(graph, member)]


def _is_required(graph: Graph, member: Definition) -> bool:
    holder, is_required = holder_of(graph, member), member.unit.rules.proofs.is_required
    if holder is None or not holder.is_type or member.is_type:
        return False
    return is_required(holder.symbol, member.symbol, source_of(graph, member))


def _arity(symbol: Symbol) -> int | None:
    parameters = symbol.parameters
    return None if parameters is None else sum(p.passing != "receiver" for p in parameters)


def _fails(graph: Graph, holder: Definition, required: Definition) -> bool:
    """Return whether a type surely lacks a member, and is one that must have it."""
    name, rules, base = required.symbol.name, holder.unit.rules, holder_of(graph, required)
    is_abstract = rules.proofs.is_abstract(holder.symbol)
    if is_abstract or base is None or base is holder or OF_EVERY_OBJECT.fullmatch(name):
        return False
    if rules is not required.unit.rules and not required.is_callable:
        return False  # another language spells a property in its own way
    if library_bases(graph, holder) - library_bases(graph, base) or may_make_members(graph, holder):
        return False
    ancestors = only_definitions(lineage(graph, holder))
    offered = [found for ancestor in ancestors for found in own_members(graph, ancestor, name)]
    offered += only_definitions(meanings := members(graph, Instance(holder, True), name))
    if len(only_definitions(meanings)) < len(meanings):  # it is assigned or generated
        return False
    if any(_has_twin(graph, each) or has_stray(graph, each.unit, name) for each in ancestors):
        return False
    if has_unread_part(graph, holder.unit) or is_patched(graph, holder.unit, holder.symbol.name):
        return False
    # One whose holder is unknown may be given to all types that meet some condition.
    namesakes = members_named(graph, rules.family, name) if rules.open_types else ()
    offered += (found for found in namesakes if holder_of(graph, found) is None)
    if any(_may_implement(graph, found, required) for found in offered):
        return False
    # A base that was not parsed whole may have it, as well as the type itself.
    units = {holder.unit} | ({ancestor.unit for ancestor in ancestors} - {required.unit})
    if any(may_define(graph, unit, name) and not _is_called_in(unit, name) for unit in units):
        return False
    return is_abstract is False or any(
        site.certainty == "exact" and site.unit.file.role != "test"
        for site in sites_of(graph, holder, "call")
    )


def _has_twin(graph: Graph, holder: Definition) -> bool:
    """Two types of one name may be merged, or differ only in type parameters or their platform."""
    rows = entries_named(graph, holder.unit.rules.family, holder.symbol.name)
    rivals = (found for found in graph.load(rows) if found.is_type and found.symbol.has_body)
    return any(found is not holder and found.key == holder.key for found in rivals)


def _is_called_in(unit: Unit, name: str) -> bool:
    return any(not use.receiver and use.kind == "call" for use in unit.references_to(name))


def _may_implement(graph: Graph, member: Definition, required: Definition) -> bool:
    if _is_required(graph, member):
        # A type that embeds an interface has its methods.
        return member.unit.rules.structural
    rules, counts = member.unit.rules, {_arity(member.symbol), _arity(required.symbol)}
    must_agree = rules.proofs.is_compiled and rules is required.unit.rules
    return not must_agree or None in counts or len(counts) == 1
