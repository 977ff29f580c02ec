"""Where the trail ends, from both sides, when no chain joins two places."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import groupby, islice
from typing import NamedTuple, TypeVar

from kundun.api import Location, outline
from kundun_contracts.links import Channel
from kundun_graph.application.channels import (
    dispatches_in,
    listeners_run,
    listening,
)
from kundun_graph.application.linked import links_of, read_from
from kundun_graph.application.routes import anonymous_routes
from kundun_graph.application.sites import routes_to
from kundun_graph.excerpts import line_of
from kundun_graph.mentions import Occurrence, lines_holding
from kundun_graph.reach import reach_of
from kundun_graph.resolution.graph import Graph, entries_named
from kundun_graph.resolution.incoming import sites_of
from kundun_graph.resolution.links import link_of
from kundun_graph.resolution.units import CALLABLE_KINDS, Definition, Unit, lines_of

T = TypeVar("T")
LISTED_PLACES = 8
LISTED_GAPS = 6
GAPS_OF_ONE_KIND = 3
FEW_MATCHES = 8
CALLER_DEPTH = 6
# The words by which libraries run code that is chosen at run time
HANDING_ON = re.compile(
    r"(?i)(?:dispatch|emit|trigger|publish|fire|broadcast|enqueue|invoke|call_user_func)\w*"
    r"|getattr|public_send|__send__|constantize|import_module"
)
QUOTED_NAME = re.compile(r"""(?:["']|(?<![\w:]):)(\w+)(?=["',)]|$)""")


class Gap(NamedTuple):
    """A line at which a trail could not be followed."""

    relative_path: str
    line: int
    symbol: str | None
    reason: str
    text: str


class Trail(NamedTuple):
    """What is known from one end. `nearest` are the TARGETs of the first of `total` definitions."""

    nearest: Sequence[str]
    total: int
    gaps: Sequence[Gap]


class Promise(IntEnum):
    """The kinds of gap, with the likeliest to hide the missing step first."""

    NAMES_A_CALLER = 0
    EVENT = 1
    HANDS_ON = 2
    NO_CALLER = 3
    UNKNOWN_RECEIVER = 4


class Clue(NamedTuple):
    promise: Promise
    distance: int
    unit: Unit
    line: int
    reason: str


def trails(
    graph: Graph, reached: Mapping[Location, int], goals: Sequence[Location]
) -> tuple[Trail, Trail]:
    """Return the trail from the start and that to the end. `reached` gives steps from the start."""
    callers, roots = _callers(graph, goals)
    by_name = {caller.symbol.name: caller for caller in reversed(callers)}  # the nearest wins
    forward = [
        clue
        for place, distance in reached.items()
        for clue in (*_events(graph, place, distance), *_calls(graph, place, distance, by_name))
    ]
    backward = [clue for root in roots for clue in _entries(graph, root, callers[root])]
    callees = [place for place, distance in reached.items() if distance and _is_code(place)]
    calling = [caller.location for caller, distance in callers.items() if distance]
    return (
        _trail(graph, callees, forward),
        _trail(graph, list(filter(_is_code, calling)), backward),
    )


def _is_code(place: Location) -> bool:
    return place.symbol is None or place.symbol.kind in CALLABLE_KINDS


def _callers(
    graph: Graph, goals: Sequence[Location]
) -> tuple[dict[Definition, int], list[Definition]]:
    """Return the goals and their callers by distance, and those of them that nothing calls."""
    ends = [definition for goal in goals for definition in graph.definitions(goal)]
    ends += [member for end in ends if end.is_type for member in end.children if member.is_callable]
    reach = reach_of(graph, [*ends, *anonymous_routes(graph, goals)], (), CALLER_DEPTH)
    has_tests = any(goal.file.role == "test" for goal in goals)
    paths = [
        path
        for path in reach.paths
        if path.is_seen and path.site.kind != "inherit"
        if has_tests or path.site.unit.file.role != "test"
    ]
    callers = dict.fromkeys(ends, 0)
    for path in sorted(paths, key=lambda path: path.distance):
        if path.site.owner:
            callers.setdefault(path.site.owner, path.distance)
    called = {path.via for path in paths if path.site.kind == "call"}
    roots = [
        caller
        for caller in callers
        if caller.is_callable and caller in reach.followed and caller not in called
    ]
    return callers, roots


def _events(graph: Graph, place: Location, distance: int) -> Iterator[Clue]:
    """Yield the dispatches in a place that lead to no listener."""
    file, unit = place.file, graph.unit(place.file)
    for channel in links_of(graph, Channel, file.path):
        if channel.has_callbacks:  # most saves have none, and that is no gap
            continue
        written = {dispatch.line for dispatch in read_from(graph, file, channel.dispatches)}
        evaluated = dispatches_in(graph, channel, file)
        names = {sent.line: sent.label for sent in evaluated if sent.file == file}
        for line in sorted({*written, *names}.intersection(lines_of(place))):
            if line not in names:
                reason = "sends an event whose name is not known"
            elif _is_heard(graph, unit, line):
                continue
            else:
                reason = f"sends `{names[line]}`, and no listener is known"
            yield Clue(Promise.EVENT, distance, unit, line, reason)


def _is_heard(graph: Graph, unit: Unit, line: int) -> bool:
    heard = listeners_run(graph, unit.file, range(line, line + 1))
    return any(site.certainty != "possible" for site, _ in heard)


def _calls(
    graph: Graph, place: Location, distance: int, callers: Mapping[str, Definition]
) -> Iterator[Clue]:
    """Yield the unresolved calls in a place that may run the project's own code."""
    unit = graph.unit(place.file)
    for call in unit.references_in(lines_of(place)):
        link = link_of(graph, unit, call) if call.kind == "call" else None
        if link is None or link.exact or link.likely:
            continue
        is_open = link.is_open and call.name not in unit.rules.common_methods
        if is_open and (meant := callers.get(call.name)):
            promise = Promise.NAMES_A_CALLER
            reason = f"may call {meant.name}, on a value of unknown type"
        elif HANDING_ON.fullmatch(call.name) and not _is_heard(graph, unit, call.line):
            quoted = QUOTED_NAME.findall(line_of(graph.index, unit.file, call.line))
            meant = next(filter(None, map(callers.get, quoted)), None)
            promise = Promise.NAMES_A_CALLER if meant else Promise.HANDS_ON
            reason = "runs code that is chosen at run time"
            reason += f", perhaps {meant.name}" if meant else ""
        elif is_open and entries_named(graph, unit.rules.family, call.name):
            promise = Promise.UNKNOWN_RECEIVER
            reason = f"calls `{call.name}` on a value of unknown type"
        else:
            continue
        yield Clue(promise, distance, unit, call.line, reason)


def _entries(graph: Graph, root: Definition, distance: int) -> Iterator[Clue]:
    """Yield a function that has no known caller, and the lines that may have it run."""
    start = root.symbol.start_line
    if routes := routes_to(graph, root):
        yield Clue(Promise.NO_CALLER, distance, root.unit, start, f"handles {routes[0].name}")
        return
    yield Clue(Promise.NO_CALLER, distance, root.unit, start, "no known caller")
    for _, heard in listening(graph, root):
        reason = f"{root.name} listens to `{heard.label}`, and no sender is known"
        yield Clue(Promise.EVENT, distance, graph.unit(heard.file), heard.line, reason)
    sites = [site for site in sites_of(graph, root) if site.unit.file.role != "test"]
    for site in sites:
        if site.kind == "use" and site.certainty != "possible":
            reason = f"hands {root.name} on, and what runs it is not known"
            yield Clue(Promise.HANDS_ON, distance, site.unit, site.line, reason)
    for file, line in _if_few(_quoting(graph, root.symbol.name)):
        reason = f"may name {root.name} in a string"
        yield Clue(Promise.HANDS_ON, distance, graph.unit(file), line, reason)
    for site in _if_few(site for site in sites if site.kind == "call"):
        reason = f"may call {root.name}, on a value of unknown type"
        yield Clue(Promise.UNKNOWN_RECEIVER, distance, site.unit, site.line, reason)


def _quoting(graph: Graph, name: str) -> Iterator[Occurrence]:
    """Yield the lines of source on which a name is a string or a symbol."""
    for mention in lines_holding(graph, name):
        file, line = mention
        if file.role == "source" and name in QUOTED_NAME.findall(line_of(graph.index, file, line)):
            yield mention


def _if_few(matches: Iterable[T]) -> list[T]:
    """Return some matches by name, or none where the name is too common to mean anything."""
    first = list(islice(matches, FEW_MATCHES + 1))
    return first if len(first) <= FEW_MATCHES else []


def _trail(graph: Graph, places: Sequence[Location], clues: Iterable[Clue]) -> Trail:
    targets = list(dict.fromkeys(place.target for place in places))
    gaps = [
        Gap(
            clue.unit.file.path,
            clue.line,
            owner.name if (owner := clue.unit.owner_at(clue.line)) else None,
            clue.reason,
            line_of(graph.index, clue.unit.file, clue.line),
        )
        for clue in _best(clues)
    ]
    return Trail(targets[:LISTED_PLACES], len(targets), gaps)


def _best(clues: Iterable[Clue]) -> list[Clue]:
    """Return the most promising clues, one for a line, without letting one kind fill the list."""
    by_line: dict[tuple[Unit, int], Clue] = {}
    for clue in sorted(clues, key=lambda clue: (clue.promise, clue.distance)):
        by_line.setdefault((clue.unit, clue.line), clue)
    kinds = groupby(by_line.values(), key=lambda clue: clue.promise)
    return [clue for _, clues in kinds for clue in islice(clues, GAPS_OF_ONE_KIND)][:LISTED_GAPS]


def render(from_start: Trail, to_end: Trail) -> str:
    return outline(
        {
            "The start leads to": _places(from_start),
            "Not followed from there": "\n".join(map(_gap, from_start.gaps)),
            "The end is reached from": _places(to_end),
            "Not followed back from there": "\n".join(map(_gap, to_end.gaps)),
        }
    )


def _places(trail: Trail) -> str:
    more = trail.total - len(trail.nearest)
    names = (target.rpartition("::")[2] for target in trail.nearest)
    listed = ", ".join(names) or "nothing that is known"
    return f"{listed} and {more:,} more" if more else listed


def _gap(gap: Gap) -> str:
    place = " ".join(filter(None, (f"{gap.relative_path}:{gap.line}", gap.symbol)))
    return f"{place}  [{gap.reason}]\n  {gap.text}"
