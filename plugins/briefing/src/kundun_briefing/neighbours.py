"""The signatures of what the best passages call, and of what calls them."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from kundun.api import Index, Location, Project, Symbol
from kundun_briefing.excerpts import Passage
from kundun_briefing.results import Neighbour
from kundun_contracts.code import CallGraph

CENTRES = 2
CALLS_READ = 12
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


def _is_specific(index: Index, symbol: Symbol | None) -> bool:
    return bool(symbol and len(index.files_mentioning(symbol.name)) <= MOST_CALLING_FILES)
