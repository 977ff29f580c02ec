"""The signatures of what the best passages call, and of what calls them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, zip_longest

from kundun.api import Index, Location, NotFound, Project, Reply, Symbol
from kundun_briefing.excerpts import Passage

CENTRES = 2
CALLS_READ = 12
# A name that more files use is a common helper: it is close to none of its callers.
MOST_CALLING_FILES = 25


def neighbours_of(project: Project, code: Sequence[Passage]) -> list[Reply]:
    """Callees and callers in turns, without the definitions that are shown anyway."""
    if not project.offers("find_references"):
        return []
    centres = [one for one in code if one.is_whole_definition][:CENTRES]
    with project.scope() as call:
        noted = len(call.notes)
        groups = [list(find(project, one)) for one in centres for find in (_callees, _callers)]
        del call.notes[noted:]  # why a definition has no caller was not the question
    shown = {one.target for one in code}
    signatures = {
        location.target: location.symbol.signature
        for location in chain(*zip_longest(*groups))
        if location and location.symbol and location.target not in shown
        if location.file.role != "test"
    }
    return [{"target": target, "signature": text} for target, text in signatures.items()]


def _is_specific(index: Index, symbol: Symbol | None) -> bool:
    return bool(symbol and len(index.files_mentioning(symbol.name)) <= MOST_CALLING_FILES)


def _calls(project: Project, centre: Passage, *, outgoing: bool) -> list[Reply]:
    with suppress(NotFound):  # a name with punctuation may not be a valid target
        reply = project.call(
            "find_references",
            target=centre.target,
            kind="call",
            outgoing=outgoing,
            limit=CALLS_READ,
        )
        return list(reply["results"])
    return []


def _callees(project: Project, centre: Passage) -> Iterator[Location]:
    for call in _calls(project, centre, outgoing=True):
        with suppress(NotFound):
            callee = project.index.locate(call["target"])[0]
            if _is_specific(project.index, callee.symbol):
                yield callee


def _callers(project: Project, centre: Passage) -> Iterator[Location]:
    index = project.index
    if _is_specific(index, centre.symbol):
        for call in _calls(project, centre, outgoing=False):
            file = index.require_file(call["relativePath"])
            yield Location(file, index.symbol_at(file, call["line"]))
