"""The calls that no longer fit a function whose parameters or results a change has altered."""

from collections.abc import Iterator, Sequence

from kundun.api import BrokenCall, FileChange, Invocation, Reference, Symbol
from kundun_changes.dangling import Removal
from kundun_changes.fitting import misfit
from kundun_graph.resolution.evaluation import receivers
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import sites_of
from kundun_graph.resolution.links import certainty_of, link_of
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Instance


def broken_calls(
    graph: Graph, removed: Sequence[Removal], changes: Sequence[FileChange]
) -> Iterator[BrokenCall]:
    added = {(change.path, line) for change in changes for line, _ in change.added_lines}
    for before, overloads in _altered_functions(graph, removed):
        now, rules = [callee.symbol for callee in overloads], overloads[0].unit.rules
        # Where arguments may be left out, an edited call may do so on purpose.
        is_loose = overloads[0].unit.file.language in rules.loose_arity
        for unit, reference, call in _calls_of(graph, overloads):
            reason = _why_none_fits(graph, unit, reference, call, now)
            is_new = (unit.file.path, call.line) in added and not is_loose
            # An old call that never fitted is more likely misread than broken.
            if reason and (is_new or not _why_none_fits(graph, unit, reference, call, before)):
                owner = unit.owner(reference)
                symbol = owner.name if owner else None
                yield BrokenCall(unit.file.path, call.line, symbol, overloads[0].target, reason)


def _altered_functions(
    graph: Graph, removed: Sequence[Removal]
) -> Iterator[tuple[list[Symbol], list[Definition]]]:
    """Yield the overloads of each name whose signatures changed, as they were and as they are."""
    for change, old, _ in removed:
        if (file := graph.index.file(change.path)) is None:
            continue
        unit = graph.unit(file)
        for name in dict.fromkeys(symbol.qualified_name for symbol, _ in change.symbols):
            before = [found.symbol for found in old.by_name.get(name, ()) if found.is_callable]
            now = [found for found in unit.by_name.get(name, ()) if found.is_callable]
            signatures = _signatures(before), _signatures([found.symbol for found in now])
            if all(signatures) and signatures[0] != signatures[1]:
                yield before, now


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
        in_line = [call for call in _invocations(graph, unit) if call.line == line]
        for name in dict.fromkeys(call.name for call in in_line):
            calls = [call for call in in_line if call.name == name]
            references = [
                reference
                for reference in unit.references_to(name)
                if (reference.line, reference.kind, reference.name) == (line, "call", name)
            ]
            # Both are in source order. Where they do not pair up, nothing is proved.
            pairs = zip(references, calls, strict=True) if len(references) == len(calls) else ()
            for reference, call in pairs:
                if any(_means(graph, unit, reference, callee) for callee in overloads):
                    yield unit, reference, call


def _invocations(graph: Graph, unit: Unit) -> Sequence[Invocation]:
    file = unit.file

    def read() -> Iterator[Invocation]:
        yield from graph.languages.invocations(file.path, graph.index.text(file))
        if template := graph.frameworks.template_of(file):
            yield from template[1].invocations(file.path, graph.frameworks.document(file).text)

    return graph.files.read(file, Invocation, read)


def _means(graph: Graph, unit: Unit, reference: Reference, callee: Definition) -> bool:
    link = link_of(graph, unit, reference)
    return certainty_of(graph, link, reference.name, callee) in ("exact", "likely")


def _why_none_fits(
    graph: Graph, unit: Unit, reference: Reference, call: Invocation, overloads: Sequence[Symbol]
) -> str | None:
    reasons = [
        misfit(overload, call, unit.rules, is_bound=is_bound)
        for overload in overloads
        for is_bound in _bindings(graph, unit, reference, overload)
    ]
    return reasons[0] if all(reasons) else None


def _bindings(graph: Graph, unit: Unit, reference: Reference, function: Symbol) -> list[bool]:
    """Return each way in which a method may be called here: on an object, or through its type."""
    if not reference.receiver:  # a constructor, or a method that a variable holds
        return [True, False] if reference.name == function.name and function.extends else [True]
    values = receivers(graph, unit, unit.owner(reference), reference.receiver)
    if values and all(isinstance(value, Instance) and not value.is_class for value in values):
        return [True]
    is_type = values and all(isinstance(value, Definition) and value.is_type for value in values)
    is_named = is_type and Reference.SELF not in reference.receiver
    return [False] if is_named and reference.name == function.name else [True, False]
