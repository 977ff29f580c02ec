"""The calls that do not fit: those of a function whose signature has changed, and new ones."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from kundun.api import BrokenCall, Invocation, Reference, Symbol
from kundun_changes.allowance import Allowance, Search
from kundun_changes.doubts import is_guarded, may_be_replaced
from kundun_changes.fitting import is_widened, misfit
from kundun_changes.new_code import NewCode
from kundun_changes.precedents import Precedents
from kundun_changes.removals import Removal
from kundun_changes.rivals import has_unseen_rivals, rivals_of
from kundun_graph.resolution.evaluation import receivers
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import sites_of
from kundun_graph.resolution.links import certainty_of, link_of
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Instance


class Overloads(NamedTuple):
    """The functions of one name in a changed file."""

    before: list[Symbol]
    now: list[Definition]


def outdated_calls(
    graph: Graph, removed: Sequence[Removal], changed: Sequence[NewCode], allowance: Allowance
) -> Iterator[BrokenCall]:
    added = {(code.unit, line) for code in changed for line in code.lines}
    altered = dict(_altered_functions(graph, removed))
    for search in allowance.affordable(altered, "calls of what it alters"):
        callee, (before, overloads) = search.definition, altered[search]
        # Where arguments may be left out, a call may do so on purpose: that proves nothing.
        is_strict = _is_strict(callee) and not may_be_replaced(graph, callee)
        for unit, reference, call in _calls_of(graph, overloads):
            link = link_of(graph, unit, reference)
            rivals = [*overloads, *rivals_of(graph, unit, reference)]
            if not (reason := _why_none_fits(graph, unit, reference, call, _symbols(rivals))):
                continue
            is_new = (unit, call.line) in added and is_strict
            # An old call that never fitted is more likely misread than broken.
            if is_new or not _why_none_fits(graph, unit, reference, call, before):
                is_meant = not {*link.exact, *link.overloads}.isdisjoint(overloads)
                is_sure = is_meant and is_strict
                yield _broken(unit, reference, callee, reason, "exact" if is_sure else "likely")
        if graph.was_cut:
            allowance.leave(search.change, "not all files that may call what it alters were read")


def new_broken_calls(graph: Graph, code: NewCode, precedents: Precedents) -> Iterator[BrokenCall]:
    unit = code.unit
    if not unit.rules.proofs.checks_calls:
        return
    in_excerpt = cache(partial(_invocations_in_excerpt, graph, code))
    for reference in unit.facts.references:
        if reference.kind != "call" or reference.line not in code.lines or reference.is_held:
            continue
        rivals = rivals_of(graph, unit, reference)
        if not rivals or not all(map(_is_strict, rivals)):
            continue
        why_none_fits = partial(_why_none_fits, graph, unit, reference, overloads=_symbols(rivals))
        # Nearly all calls fit, which shows without parsing the whole file.
        alike = [c for c in in_excerpt() if (c.line, c.name) == (reference.line, reference.name)]
        if alike and not any(map(why_none_fits, alike)):
            continue
        call = _invocation_of(graph, unit, reference)
        reason = call and why_none_fits(call)
        if not (call and reason and _is_sure(graph, code, reference, call, rivals)):
            continue
        if not _was_called_so(graph, precedents, call, rivals):
            yield _broken(unit, reference, rivals[0], reason, "exact")


def _invocations_in_excerpt(graph: Graph, code: NewCode) -> Sequence[Invocation]:
    file = code.unit.file

    def read() -> Iterator[Invocation]:
        calls = graph.languages.invocations(file.path, _excerpt(graph, code))
        return (call for call in calls if call.line in code.lines)

    return graph.frameworks.read(file, ("invocations", *sorted(code.lines)), read)


def _excerpt(graph: Graph, code: NewCode) -> str:
    """Return a file's text with empty lines in place of the functions that have no new one."""
    lines = list(graph.index.lines(code.unit.file))
    for definition in code.unit.definitions:
        first, last = definition.symbol.first_line, definition.symbol.end_line
        is_untouched = code.lines.isdisjoint(range(first, last + 1))
        if definition.is_callable and not definition.is_local and is_untouched:
            lines[first - 1 : last] = [""] * (last - first + 1)
    return "\n".join(lines)


def _was_called_so(
    graph: Graph, precedents: Precedents, call: Invocation, rivals: Sequence[Definition]
) -> bool:
    return any(
        (earlier := _invocation_of(graph, unit, use))
        and _count_like(call, [earlier])
        and rivals_of(graph, unit, use) == rivals
        for unit, use in precedents.references(rivals[0].unit, call.name)
    )


def _is_sure(
    graph: Graph,
    code: NewCode,
    reference: Reference,
    call: Invocation,
    rivals: Sequence[Definition],
) -> bool:
    """Return whether a call that fits no function is new, and can mean no other."""
    unit, change = code.unit, code.change
    if unit.rules.proofs.takes_extra_arguments and any(
        call.labels.count("") > len(rival.symbol.parameters or ()) for rival in rivals
    ):
        return False
    if is_guarded(graph, unit, call.line) or has_unseen_rivals(graph, unit, reference, rivals):
        return False
    before = graph.languages.invocations(change.old_path, change.old_text) if code.old else ()
    now = _invocations(graph, unit)
    return _count_like(call, now) > _count_like(call, before)


def _count_like(call: Invocation, calls: Sequence[Invocation]) -> int:
    shape = call.name, call.labels, call.results
    return sum((other.name, other.labels, other.results) == shape for other in calls)


def _is_strict(function: Definition) -> bool:
    return function.unit.file.language not in function.unit.rules.loose_arity


def _symbols(functions: Sequence[Definition]) -> list[Symbol]:
    return [function.symbol for function in functions]


def _broken(
    unit: Unit, reference: Reference, callee: Definition, reason: str, certainty: str
) -> BrokenCall:
    owner = unit.owner(reference)
    symbol = owner.name if owner else None
    return BrokenCall(unit.file.path, reference.line, symbol, callee.target, reason, "", certainty)


def _altered_functions(
    graph: Graph, removed: Sequence[Removal]
) -> Iterator[tuple[Search, Overloads]]:
    """Yield the overloads of each name whose signatures changed."""
    for change, old, _ in removed:
        if (file := graph.index.file(change.path)) is None:
            continue
        unit = graph.unit(file)
        for name in dict.fromkeys(symbol.qualified_name for symbol, _ in change.symbols):
            before = [found.symbol for found in old.by_name.get(name, ()) if found.is_callable]
            now = [found for found in unit.by_name.get(name, ()) if found.is_callable]
            earlier, present = _signatures(before), _signatures(_symbols(now))
            if not (earlier and present) or earlier == present:
                continue
            # New calls are judged by themselves, where the pack can.
            is_harmless = all(any(is_widened(was, new.symbol) for new in now) for was in before)
            if not (is_harmless and unit.rules.proofs.checks_calls):
                yield Search(change, now[0]), Overloads(before, now)


def _signatures(overloads: Sequence[Symbol]) -> set[object]:
    """Return the signature of each overload, or none if the pack does not record some."""
    if any(overload.parameters is None for overload in overloads):
        return set()
    return {(overload.parameters, overload.results) for overload in overloads}


def _calls_of(
    graph: Graph, overloads: Sequence[Definition]
) -> Iterator[tuple[Unit, Reference, Invocation]]:
    """Yield each call of some overloads, told apart from the other calls in its line."""
    sites = (site for callee in overloads for site in sites_of(graph, callee))
    lines = {(site.unit, site.line): None for site in sites if site.kind == "call"}
    for unit, line in lines:
        names = dict.fromkeys(call.name for call in _invocations(graph, unit) if call.line == line)
        for name in names:
            for reference, call in _pairs(graph, unit, line, name):
                if any(_means(graph, unit, reference, callee) for callee in overloads):
                    yield unit, reference, call


def _pairs(graph: Graph, unit: Unit, line: int, name: str) -> list[tuple[Reference, Invocation]]:
    """Pair a line's calls of a name with what they pass, by their order. Both lists must agree."""
    if "".join(graph.index.lines(unit.file)[line - 1 : line]).lstrip().startswith("alias "):
        return []  # it stands for later calls, and passes nothing itself
    calls = [call for call in _invocations(graph, unit) if call.line == line and call.name == name]
    references = [
        reference
        for reference in unit.references_to(name)
        if (reference.line, reference.kind, reference.name) == (line, "call", name)
    ]
    return list(zip(references, calls, strict=True)) if len(references) == len(calls) else []


def _invocation_of(graph: Graph, unit: Unit, reference: Reference) -> Invocation | None:
    pairs = _pairs(graph, unit, reference.line, reference.name)
    return next((call for other, call in pairs if other is reference), None)


def _invocations(graph: Graph, unit: Unit) -> Sequence[Invocation]:
    file = unit.file

    def read() -> Iterator[Invocation]:
        yield from graph.languages.invocations(file.path, graph.index.text(file))
        if template := graph.frameworks.template_of(file):
            yield from template[1].invocations(file.path, graph.frameworks.document(file).text)

    return graph.frameworks.read(file, ("invocations",), read)


def _means(graph: Graph, unit: Unit, reference: Reference, callee: Definition) -> bool:
    link = link_of(graph, unit, reference)
    return certainty_of(graph, link, reference.name, callee) in ("exact", "likely")


def _why_none_fits(
    graph: Graph, unit: Unit, reference: Reference, call: Invocation, overloads: Sequence[Symbol]
) -> str | None:
    if any(overload.parameters is None for overload in overloads):
        return None
    reasons = [
        misfit(overload, call, unit.rules, is_bound=is_bound)
        for overload in overloads
        for is_bound in _bindings(graph, unit, reference, overload)
    ]
    return reasons[0] if reasons and all(reasons) else None


def _bindings(graph: Graph, unit: Unit, reference: Reference, function: Symbol) -> list[bool]:
    """Return each way in which a method may be called here: on an object, or through its type."""
    if not reference.receiver:  # a constructor, or a method that a variable holds
        return [True, False] if reference.name == function.name and function.extends else [True]
    first = next(iter(function.parameters or ()), None)
    if first and first.name == "this" and first.spelling and not function.extends:
        return [True]  # it only states a type, and is never passed
    values = receivers(graph, unit, unit.owner(reference), reference.receiver)
    if values and all(isinstance(value, Instance) and not value.is_class for value in values):
        return [True]
    is_type = values and all(isinstance(value, Definition) and value.is_type for value in values)
    is_named = is_type and Reference.SELF not in reference.receiver
    if is_named and unit.rules.structural:  # Go's method expression, whose receiver is not recorded
        return []
    return [False] if is_named and reference.name == function.name else [True, False]
