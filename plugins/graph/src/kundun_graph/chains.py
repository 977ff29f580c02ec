"""`kundun references A --to B`: the shortest way by which some code leads to other code."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

from kundun.api import File, InvalidArgument, Location, Project, count_of
from kundun_contracts.code import Step
from kundun_graph import dead_ends
from kundun_graph.cache import graph_of
from kundun_graph.dead_ends import Trail
from kundun_graph.edges import Edge, edges_from
from kundun_graph.excerpts import line_of, sources_around
from kundun_graph.resolution.graph import Graph

# The budget is in definitions and not in time, so that an answer is repeatable.
MAX_FOLLOWED = 4_000
MINIFIED_LINE_BYTES = 500
MOST_BRANCHES = 3


class Hop(NamedTuple):
    start: Location
    edge: Edge


class Way(NamedTuple):
    """The hops from a start to `end`. The fields before it put the best way first.

    is_linked:     it begins with a link, which runs nothing, and so goes behind every other way.
    is_unfinished: one that ends at a goal goes before its peers, which then need not be read.
    """

    is_linked: bool
    length: int
    doubts: int
    is_unfinished: bool
    order: int
    end: Location
    hops: tuple[Hop, ...] = ()


class Search(NamedTuple):
    """`followed` has the places that were read, each with the length of the way to it.

    arrivals: what leads to a place, by that place and the length of the way to it.
    """

    way: Way | None
    followed: Mapping[Location, int]
    arrivals: Mapping[tuple[Location, int], Sequence[Location]]
    is_complete: bool = True

    def branches(self) -> Iterator[str]:
        """Name the other ways as short. The one shown may take the wrong side of an `if`."""
        for length, (shown, edge) in enumerate(self.way.hops[1:] if self.way else (), 2):
            for other in dict.fromkeys(self.arrivals[edge.to, length]):
                if other != shown:
                    yield f"{other.target} in place of {shown.span.symbol or shown.file.path}"


class Chain(NamedTuple):
    """Where there is no chain, the two trails say how far it could be followed from each end."""

    chain: Sequence[Step]
    from_start: Trail | None = None
    to_end: Trail | None = None


def find_chain(
    project: Project, starts: Sequence[Location], goals: Sequence[Location], limit: int
) -> list[Step]:
    """Return the steps from any start to any goal, reading at most `limit` definitions."""
    _refuse_same(starts, goals)
    with graph_of(project) as graph:
        way = _search(graph, starts, goals, None, limit).way
        return _steps(graph, way) if way else []


def explained_chain(
    project: Project,
    starts: Sequence[Location],
    goals: Sequence[Location],
    paths: Container[str] | None,
    *,
    with_source: bool,
) -> Chain:
    """Return the chain through `paths`, and note its rivals. Without one, return both trails."""
    _refuse_same(starts, goals)
    with graph_of(project) as graph:
        search = _search(graph, starts, goals, paths, MAX_FOLLOWED)
        if not search.way:
            project.note(_why_none(search))
            return Chain([], *dead_ends.trails(graph, search.followed, goals))
        steps = _steps(graph, search.way)
    if branches := "; ".join(islice(search.branches(), MOST_BRANCHES)):
        project.note(f"Other ways are as short, such as through {branches}.")
    if with_source:
        sources = sources_around(project.index, [(step.relative_path, step.line) for step in steps])
        steps = [step._replace(source=shown) for step, shown in zip(steps, sources, strict=True)]
    return Chain(steps)


def _refuse_same(starts: Sequence[Location], goals: Sequence[Location]) -> None:
    if set(starts) == set(goals):
        raise InvalidArgument("Both ends of the chain are the same code.", "Name another end.")


def _why_none(search: Search) -> str:
    searched = count_of(len(search.followed), "definition")
    if not search.is_complete:
        return f"No chain was found in the nearest {searched}. Start closer to the end."
    return (
        f"No chain is known: none of the {searched} that the start leads to names the end. Calls "
        "by reflection, by a library or on a value of unknown type are not followed."
    )


def _search(
    graph: Graph,
    starts: Sequence[Location],
    goals: Sequence[Location],
    paths: Container[str] | None,
    limit: int,
) -> Search:
    order = count()
    ways = [
        Way(is_linked=False, length=0, doubts=0, is_unfinished=True, order=next(order), end=start)
        for start in _with_methods(graph, starts)
    ]
    followed: dict[Location, int] = {}
    arrivals: dict[tuple[Location, int], list[Location]] = defaultdict(list)
    # The application never runs its tests, though their doubles implement its interfaces.
    has_tests = any(end.file.role == "test" for end in (*starts, *goals))

    def may_enter(file: File) -> bool:
        # A minified file has all its definitions on the same few lines.
        is_minified = file.size_bytes > MINIFIED_LINE_BYTES * (file.line_count + 1)
        is_wanted = paths is None or file.path in paths
        return is_wanted and not is_minified and (has_tests or file.role != "test")

    while ways:
        way = heapq.heappop(ways)
        if not way.is_unfinished:
            return Search(way, followed, arrivals)
        if way.end in followed:
            continue
        if len(followed) == limit:
            return Search(None, followed, arrivals, is_complete=False)
        followed[way.end] = way.length
        for edge in edges_from(graph, way.end, way.hops[-1].edge if way.hops else None):
            is_goal = _is_among(edge.to, goals)
            if is_goal or (edge.runs and may_enter(edge.to.file) and edge.to not in followed):
                arrivals[edge.to, way.length + 1].append(way.end)
                heapq.heappush(ways, _extended(way, edge, next(order), is_goal=is_goal))
    return Search(None, followed, arrivals)


def _extended(way: Way, edge: Edge, order: int, *, is_goal: bool) -> Way:
    hops = (*way.hops, Hop(way.end, edge))
    return Way(
        is_linked=hops[0].edge.kind == "link",
        length=len(hops),
        doubts=way.doubts + [edge.certainty != "exact", not edge.runs].count(True),
        is_unfinished=not is_goal,
        order=order,
        end=edge.to,
        hops=hops,
    )


def _with_methods(graph: Graph, places: Sequence[Location]) -> Iterator[Location]:
    """Yield places, and the methods that their types define outside their own lines, as in Go."""
    for place in places:
        yield place
        for holder in graph.definitions(place) if place.symbol else ():
            yield from (
                member.location
                for member in holder.children
                if not holder.symbol.first_line
                <= member.symbol.start_line
                <= holder.symbol.end_line
            )


def _is_among(place: Location, goals: Sequence[Location]) -> bool:
    """Return whether a place is a goal, or a part of one: a type's member or a file's content."""
    for goal in goals:
        if goal.file.id != place.file.id:
            continue
        if goal.symbol is None:
            return True
        _, name, first, last = goal.span
        _, own_name, start, end = place.span
        is_same = own_name == name and start <= last and first <= end  # and no other overload
        if is_same or (own_name or "").startswith(f"{name}."):
            return True
    return False


def _steps(graph: Graph, way: Way) -> list[Step]:
    steps = [
        _step(graph, place, edge.line)._replace(via=edge.kind, certainty=edge.certainty)
        for place, edge in way.hops
    ]
    return [*steps, _step(graph, way.end, way.end.symbol.start_line if way.end.symbol else 1)]


def _step(graph: Graph, place: Location, line: int) -> Step:
    """Return a line under its function's name, also where the way led to a whole type or file."""
    file, symbol = place
    if symbol is None or any(found.is_type for found in graph.definitions(place)):
        symbol = owner.symbol if (owner := graph.unit(file).owner_at(line)) else symbol
    name = symbol.qualified_name if symbol else file.path
    return Step(file.path, line, name, line_of(graph.index, file, line))


def render(found: Chain) -> str:
    if found.from_start and found.to_end:
        return f"No chain.\n{dead_ends.render(found.from_start, found.to_end)}"
    return "\n".join(step.rendered() for step in found.chain)
