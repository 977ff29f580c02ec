"""Code outside a type that may give its objects a member: a generic setter, or a subclass."""

import re
from collections.abc import Iterator
from itertools import islice

from kundun.api import did_you_mean
from kundun_changes.doubts import is_written_somewhere, source_of
from kundun_graph.resolution.graph import Graph, entries_named, mentioning
from kundun_graph.resolution.hierarchy import lineage
from kundun_graph.resolution.implementers import implementers_of
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import only_definitions

MOST_USERS = 30
MOST_NAMESAKES = 5
BASE_NAME = re.compile(r"_*(?:Base|Abstract)(?![a-z]).*|.*(?:Base|Mixin|ABC)")
BASE_SIGNS = re.compile(
    r"\babstract (?:readonly )?class\b|\bABC(?:Meta)?\b|NotImplementedError"
    r"|(?i:\b(?:sub-?|child |derived )class)"
)


def is_dynamic(unit: Unit) -> bool:
    """Return whether a missing member fails only when the code runs, and not when it is built."""
    rules = unit.rules
    is_typed_dialect = rules.loose_arity and unit.file.language not in rules.loose_arity
    return not (rules.proofs.is_compiled or is_typed_dialect)


def may_be_filled(
    graph: Graph, holder: Definition, name: str, user: Unit, *, is_called: bool
) -> bool:
    """Return whether a setter may give a type's objects a member.

    That is one which spells the name, or one which takes any name and is used where the type is:
    in the same file or, since setters seldom give methods, for a call in the same function. What
    a test sets counts only if it is the `user` of the member.
    """
    rules = holder.unit.rules
    if is_written_somewhere(graph, holder.unit, rules.proofs.sets_member, name):
        return True
    if _fills_objects(graph, holder.unit, _lines_of(holder)):
        return True
    for base in only_definitions(lineage(graph, holder)):
        files = mentioning(graph, rules.family, base.symbol.name)
        sources = (file for file in files if file.role == "source" or file == user.file)
        for unit in islice(graph.units_near(user, sources), MOST_USERS):
            owners = {unit.owner(use) for use in unit.references_to(base.symbol.name)}
            whole = range(1, unit.file.line_count + 1)
            places = {_lines_of(owner) if owner and is_called else whole for owner in owners}
            if any(_fills_objects(graph, unit, lines) for lines in places):
                return True
    return False


def _lines_of(definition: Definition) -> range:
    return range(definition.symbol.start_line, definition.symbol.end_line + 1)


def _fills_objects(graph: Graph, unit: Unit, lines: range) -> bool:
    """Return whether some lines have a generic setter, or call a function that has."""
    if _has_setter(graph, unit, lines):
        return True
    calls = (use for use in unit.facts.references if use.kind == "call" and use.line in lines)
    for name in {call.name for call in calls}:
        entries = entries_named(graph, unit.rules.family, name)
        for callee in graph.load(entries) if len(entries) <= MOST_NAMESAKES else ():
            if callee.is_callable and _has_setter(graph, callee.unit, _lines_of(callee)):
                return True
    return False


def _has_setter(graph: Graph, unit: Unit, lines: range) -> bool:
    def find() -> Iterator[int]:
        text = graph.index.text(unit.file)
        for match in re.finditer(unit.rules.proofs.sets_any_member, text):
            yield text.count("\n", 0, match.start()) + 1

    return any(line in lines for line in graph.files.read(unit.file, _has_setter, find))


def awaits_subclass(graph: Graph, holder: Definition, name: str) -> bool:
    """Return whether a type is only there to be extended, by code outside the project."""
    if _is_marked_as_base(graph, holder):
        subtypes = (site.owner for site in implementers_of(graph, holder) if site.owner)
        return all(_is_marked_as_base(graph, subtype) for subtype in subtypes)
    # Nothing here can make one. A slip of the pen is told from a hook by the name that it misses.
    is_unused = not mentioning(graph, holder.unit.rules.family, holder.symbol.name)
    return is_unused and not did_you_mean(name, [member.symbol.name for member in holder.children])


def _is_marked_as_base(graph: Graph, holder: Definition) -> bool:
    is_named_so = BASE_NAME.fullmatch(holder.symbol.name)
    return bool(is_named_so or BASE_SIGNS.search(source_of(graph, holder)))
