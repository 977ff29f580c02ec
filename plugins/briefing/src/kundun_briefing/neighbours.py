"""What the best passages call, and what calls them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from kundun.api import FUNCTION_KINDS, Index, Location, Project, Symbol
from kundun_briefing.excerpts import VALUE_KINDS, Passage
from kundun_briefing.results import Calls, Neighbour
from kundun_contracts.code import CallGraph

CENTRES = 2
CALLS_READ = 12
OUTLINED_FUNCTIONS = 8
NAMED_CALLERS, NAMED_CALLEES = 3, 6
# A name that more files use is a common helper: it is close to none of its callers.
MOST_CALLING_FILES = 25


def neighbours_of(project: Project, code: Sequence[Passage]) -> list[Neighbour]:
    """Return callees and callers in turns, without the definitions that are shown anyway."""
    graph, index = project.service(CallGraph), project.index
    groups = []
    for centre in [passage for passage in code if passage.is_whole_definition][:CENTRES]:
        location = Location(centre.file, centre.symbol)
        callees = graph.callees(location, CALLS_READ) if graph else []
        groups.append([callee for callee in callees if _is_specific(index, callee.symbol)])
        if graph and _is_specific(index, centre.symbol):
            groups.append(graph.callers(location, CALLS_READ))
    shown = {passage.target for passage in code}
    signatures = {
        location.target: location.symbol.signature
        for location in chain(*zip_longest(*groups))
        if location and location.symbol and location.target not in shown
        if location.file.role != "test"
    }
    return [Neighbour(target, text) for target, text in signatures.items()]


def calls_around(project: Project, code: Sequence[Passage]) -> Iterator[Calls]:
    """Yield the calls to and from the best functions, from which a reader can follow a flow."""
    graph, index = project.service(CallGraph), project.index
    if graph is None:
        return
    functions = dict.fromkeys(
        (passage.file, passage.symbol)
        for passage in code
        if passage.symbol and passage.symbol.kind in FUNCTION_KINDS
    )
    for file, symbol in list(functions)[:OUTLINED_FUNCTIONS]:
        location = Location(file, symbol)
        callers = graph.callers(location, CALLS_READ) if _is_specific(index, symbol) else []
        callees = [
            callee
            for callee in graph.callees(location, 3 * CALLS_READ)
            if _is_specific(index, callee.symbol)
            if callee.symbol and callee.symbol.kind not in VALUE_KINDS  # behind a generated getter
        ]
        before, after = _names(callers)[:NAMED_CALLERS], _names(callees)[:NAMED_CALLEES]
        if before or after:
            yield Calls(_short_name(symbol), file.path, before, after)


def _names(locations: Iterable[Location]) -> list[str]:
    names = (_short_name(symbol) for file, symbol in locations if symbol and file.role != "test")
    return list(dict.fromkeys(names))


def _short_name(symbol: Symbol) -> str:
    """Return its name with that of its own class alone, which is enough to read it by."""
    return ".".join(symbol.qualified_name.split(".")[-2:])


def _is_specific(index: Index, symbol: Symbol | None) -> bool:
    return bool(symbol and len(index.files_mentioning(symbol.name)) <= MOST_CALLING_FILES)
