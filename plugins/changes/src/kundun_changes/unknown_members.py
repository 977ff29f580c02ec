"""New code that uses a member which a closed type, or a module of the project, does not have."""

import re
from collections.abc import Iterator

from kundun.api import Breakage, Reference, did_you_mean
from kundun_changes.doubts import (
    has_unread_part,
    has_unseen_receiver,
    is_assigned_somewhere,
    is_guarded,
    is_guessed,
    is_misread,
    is_patched,
    library_bases,
    may_define,
    may_make_members,
)
from kundun_changes.modules import module_lacks, names_in
from kundun_changes.new_code import NewCode
from kundun_changes.outsiders import awaits_subclass, is_dynamic, may_be_filled
from kundun_changes.precedents import Precedents
from kundun_graph.resolution.closed import lacks
from kundun_graph.resolution.graph import Graph, entries_named, mentioning
from kundun_graph.resolution.hierarchy import MAX_FILES_OF_SUBTYPES, MAX_SUBTYPES, lineage
from kundun_graph.resolution.implementers import implementers_of
from kundun_graph.resolution.links import link_of, names_a_key
from kundun_graph.resolution.members import in_subtypes
from kundun_graph.resolution.scopes import enclosing_type
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Instance, Module, Value, only_definitions

OF_AWAITED_MODULES = ("then", "catch", "finally")  # `import()` is read as the module itself
PATCHES = re.compile(r"(?:\b|_)ext(?:ensions?)?\b|patch|monkey|initializers|overrides")


def unknown_members(graph: Graph, code: NewCode, precedents: Precedents) -> Iterator[Breakage]:
    unit = code.unit
    for reference in code.references:
        values = _all_lacking(graph, unit, reference)
        if values and not _was_used(graph, precedents, unit, reference.name, values[0]):
            holder, known = _described(graph, values[0])
            message = f"uses `{reference.name}`, which {holder} does not have."
            yield Breakage(
                kind="unknown_member",
                relative_path=unit.file.path,
                line=reference.line,
                message=f"{message} {did_you_mean(reference.name, known)}".strip(),
            )


def _was_used(graph: Graph, precedents: Precedents, home: Unit, name: str, value: Value) -> bool:
    return any(
        _holder(other) == _holder(value)
        for unit, use in precedents.references(home, name)
        if use.receiver
        for other in graph.evaluate(unit, unit.owner(use), use.receiver)
    )


def _holder(value: Value) -> Value | tuple[Unit, ...]:
    """Return the type or the files in which a value's members are looked up."""
    if isinstance(value, Module):
        return value.units
    return value.type if isinstance(value, Instance) else value


def _all_lacking(graph: Graph, unit: Unit, reference: Reference) -> tuple[Value, ...]:
    """Return all that a reference's receiver may be, if none of it has the member."""
    name, receiver = reference.name, reference.receiver
    if not receiver or receiver.endswith(Reference.IMPLIED) or reference.is_held:
        return ()
    if reference.kind != "call" and unit.file.language in unit.rules.loose_arity:
        return ()  # reading what is not there is no error
    # A type parameter stays open: only the first of its bounds is known.
    values = graph.evaluate(unit, unit.owner(reference), receiver)
    if not all(_lacks(graph, unit, value, name) for value in values):
        return ()
    link = link_of(graph, unit, reference)
    is_extension = any(guess.symbol.extends for guess in link.likely)
    if link.exact or is_extension or is_guarded(graph, unit, reference.line):
        return ()
    if is_guessed(graph, unit, receiver) or _may_be_bare(graph, unit, reference):
        return ()
    if _may_be_inherited(graph, unit, reference) or has_unseen_receiver(graph, unit, reference):
        return ()
    if unit.rules.open_types and is_misread(graph, unit, name):
        return ()
    if is_assigned_somewhere(graph, unit, name):
        return ()
    types = [found for found in map(_holder, values) if isinstance(found, Definition)]
    is_called = reference.kind == "call"
    is_filled = is_dynamic(unit) and any(
        may_be_filled(graph, holder, name, unit, is_called=is_called) for holder in types
    )
    return () if is_filled else values


def _may_be_inherited(graph: Graph, unit: Unit, reference: Reference) -> bool:
    """Return whether a receiver may be a type that is inherited from a library's base."""
    owner, name = unit.owner(reference), reference.receiver
    own = enclosing_type(graph, owner) if unit.rules.implicit_self else None
    is_declared = name in unit.aliases or any(d.symbol.name == name for d in unit.definitions)
    is_bare_type = name.isidentifier() and name[0].isupper() and not is_declared
    return bool(
        own and is_bare_type and unit.rules.proofs.is_compiled and library_bases(graph, own)
    )


def _may_be_bare(graph: Graph, unit: Unit, reference: Reference) -> bool:
    """A name whose receiver is only implied may as well belong to anything around it."""
    if not unit.rules.implicit_self or names_a_key(reference.receiver):
        return False
    line = graph.index.lines(unit.file)[reference.line - 1]
    return bool(re.search(rf"(?<![\w.>:]){re.escape(reference.name)}(?!\w)", line))


def _lacks(graph: Graph, unit: Unit, value: Value, name: str) -> bool:
    if isinstance(value, Module):
        has_whole = any(Reference.DEFAULT in part.facts.bindings for part in value.units)
        is_given = name.startswith("__") or name in OF_AWAITED_MODULES
        return not has_whole and not is_given and module_lacks(graph, value, name)
    holder = _holder(value)
    if not (isinstance(holder, Definition) and holder.is_type and _type_lacks(graph, holder, name)):
        return False
    is_plain = holder.symbol.kind == "enum" and holder.unit.rules.proofs.has_plain_enums
    if is_plain and isinstance(value, Instance):
        return False
    if unit.rules.proofs.has_anyway(graph.index, unit.file, name):
        return False
    if not isinstance(value, Instance):
        return True
    if unit.rules.proofs.is_compiled:
        # `Cart.class` has a library's members, and a compiler may know a narrower type.
        return not (value.is_class or in_subtypes(graph, value, name))
    if value.exact:
        return True
    if len(mentioning(graph, holder.unit.rules.family, holder.symbol.name)) > MAX_FILES_OF_SUBTYPES:
        return False
    if is_dynamic(unit) and awaits_subclass(graph, holder, name):
        return False
    sites = implementers_of(graph, holder)
    return len(sites) <= MAX_SUBTYPES and all(
        site.owner and site.owner.is_type and _type_lacks(graph, site.owner, name) for site in sites
    )


def _type_lacks(graph: Graph, holder: Definition, name: str) -> bool:
    if not lacks(graph, holder, name) or may_make_members(graph, holder):
        return False
    ancestors = only_definitions(lineage(graph, holder))
    if any(_may_be_reopened(base) or has_unread_part(graph, base.unit) for base in ancestors):
        return False
    proofs = holder.unit.rules.proofs
    if not (proofs.is_compiled or any(base.children for base in ancestors)):
        return False  # an empty class is there to be filled
    # A namesake of the type may be merged with it, or take its place on another platform.
    parents = {ancestor.symbol.name for ancestor in ancestors}.union(proofs.plain_bases)
    spellings = (name, f"_{name}", name.rstrip("="))
    namesakes = (
        e for one in spellings for e in entries_named(graph, holder.unit.rules.family, one)
    )
    if any(parents.intersection(entry.parent.split(".")) for entry in namesakes):
        return False
    if any(may_define(graph, unit, name) for unit in {a.unit for a in ancestors}):
        return False
    return not any(is_patched(graph, base.unit, base.symbol.name) for base in ancestors)


def _may_be_reopened(holder: Definition) -> bool:
    """Return whether a type may be a library's, to which the project only adds, as Ruby lets it."""
    unit, rules = holder.unit, holder.unit.rules
    if rules.proofs.is_compiled or not rules.open_types:
        return False
    has_own_file = unit.module_name.replace("_", "").lower() == holder.symbol.name.lower()
    is_made_here = any(member.symbol.name in rules.constructors for member in holder.children)
    return bool(PATCHES.search(unit.file.path)) or not (has_own_file or is_made_here)


def _described(graph: Graph, value: Value) -> tuple[str, list[str]]:
    """Return a receiver's name, and those of its members."""
    if isinstance(value, Module):
        return f"`{value.name}`", names_in(graph, value.units)
    holder = _holder(value)
    assert isinstance(holder, Definition)
    ancestors = only_definitions(lineage(graph, holder))
    known = [member.symbol.name for ancestor in ancestors for member in ancestor.children]
    known += [
        last_part(name)
        for ancestor in ancestors
        for name in ancestor.unit.facts.bindings
        if name.startswith(f"{ancestor.name}.")
    ]
    return holder.target, known
