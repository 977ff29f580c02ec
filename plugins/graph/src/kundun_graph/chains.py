"""`kundun references A --to B`: the shortest way by which some code leads to other code."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

from kundun.api import InvalidArgument, Location, Project, count_of
from kundun_contracts.code import Step
from kundun_graph.cache import graph_of
from kundun_graph.edges import Edge, edges_from
from kundun_graph.excerpts import line_of, sources_around
from kundun_graph.resolution.graph import Graph

# The budget is in definitions and not in time, so that an answer is repeatable.
MAX_FOLLOWED = 4_000
MINIFIED_LINE_BYTES = 500
MOST_BRANCHES = 3


class Way(NamedTuple):
    """The edges from a start to `end`, each with the place that it leaves. Short ones go first.

    is_linked: it begins with a link, which runs nothing, and so goes behind every other way.
    """

    is_linked: bool
    length: int
    doubts: int
    order: int
    end: Location
    edges: tuple[tuple[Location, Edge], ...] = ()


class Search(NamedTuple):
    """`arrivals` has what leads to a place, by that place and the length of the way to it."""

    way: Way | None
    followed: int
    arrivals: Mapping[tuple[Location, int], Sequence[Location]]
    is_complete: bool = True

    def branches(self) -> Iterator[str]:
        """Name the other ways as short. The one shown may take the wrong side of an `if`."""
        for length, (shown, edge) in enumerate(self.way.edges[1:] if self.way else (), 2):
            for other in dict.fromkeys(self.arrivals[edge.to, length]):
                if other != shown:
                    yield f"{other.target} in place of {shown.span.symbol or shown.file.path}"


def find_chain(
    project: Project,
    starts: Sequence[Location],
    goals: Sequence[Location],
    paths: Container[str] | None = None,
    *,
    with_source: bool = False,
    limit: int = MAX_FOLLOWED,
) -> tuple[list[Step], str]:
    """Return the steps from any start to any goal through `paths`, and what to note about them."""
    if set(starts) == set(goals):
        raise InvalidArgument("Both ends of the chain are the same code.", "Name another end.")
    with graph_of(project) as graph:
        search = _search(graph, starts, goals, paths, limit)
        steps = _steps(graph, search.way) if search.way else []
    if with_source:
        places = [(step.relative_path, step.line) for step in steps]
        sources = sources_around(project.index, places)
        steps = [step._replace(source=shown) for step, shown in zip(steps, sources, strict=True)]
    if steps:
        branches = "; ".join(islice(search.branches(), MOST_BRANCHES))
        return steps, branches and f"Other ways are as short, such as through {branches}."
    searched = count_of(search.followed, "definition")
    if not search.is_complete:
        return [], f"No chain was found in the nearest {searched}. Start closer to the end."
    return [], (
        f"No chain is known: none of the {searched} that the start leads to names the end. Calls "
        "by reflection, by a library (such as a model's hooks), over a channel or on a value of "
        "unknown type are not followed."
    )


def _search(
    graph: Graph,
    starts: Sequence[Location],
    goals: Sequence[Location],
    paths: Container[str] | None,
    limit: int,
) -> Search:
    order = count()
    ways = [Way(False, 0, 0, next(order), start) for start in _with_methods(graph, starts)]
    followed: set[Location] = set()
    arrivals: dict[tuple[Location, int], list[Location]] = defaultdict(list)
    # The application never runs its tests, though their doubles implement its interfaces.
    has_tests = any(end.file.role == "test" for end in (*starts, *goals))
    while ways:
        way = heapq.heappop(ways)
        if way.edges and _is_among(way.end, goals):
            return Search(way, len(followed), arrivals)
        if way.end in followed:
            continue
        if len(followed) == limit:
            return Search(None, len(followed), arrivals, is_complete=False)
        followed.add(way.end)
        for edge in edges_from(graph, way.end, way.edges[-1][1] if way.edges else None):
            file = edge.to.file
            is_open = (has_tests or file.role != "test") and (paths is None or file.path in paths)
            # A minified file has all its definitions on the same few lines.
            is_open &= file.size_bytes <= MINIFIED_LINE_BYTES * (file.line_count + 1)
            is_goal = _is_among(edge.to, goals)
            if is_goal or (edge.runs and is_open and edge.to not in followed):
                doubts = way.doubts + (edge.certainty != "exact") + (not edge.runs)
                edges = (*way.edges, (way.end, edge))
                arrivals[edge.to, len(edges)].append(way.end)
                # A goal goes before its peers, which then need not be read.
                place = next(order) - (1 << 32 if is_goal else 0)
                heapq.heappush(
                    ways, Way(edges[0][1].kind == "link", len(edges), doubts, place, edge.to, edges)
                )
    return Search(None, len(followed), arrivals)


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
        for place, edge in way.edges
    ]
    return [*steps, _step(graph, way.end, way.end.symbol.start_line if way.end.symbol else 1)]


def _step(graph: Graph, place: Location, line: int) -> Step:
    """Return a line under its function's name, also where the way led to a whole type or file."""
    file, symbol = place
    if symbol is None or any(found.is_type for found in graph.definitions(place)):
        symbol = owner.symbol if (owner := graph.unit(file).owner_at(line)) else symbol
    name = symbol.qualified_name if symbol else file.path
    return Step(file.path, line, name, line_of(graph.index, file, line))


class Chain(NamedTuple):
    chain: Sequence[Step]


def render(found: Chain) -> str:
    return "\n".join(step.rendered() for step in found.chain) or "No chain."
