"""Have a server's graph ready for the first question, and again once edits have settled."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from kundun.api import Project
from kundun_graph.application.routes import handler_of, route_caveat, route_table
from kundun_graph.application.sites import route_sites
from kundun_graph.cache import GraphCache, idle_graph_of
from kundun_graph.resolution.graph import MAX_WEIGHT, Graph

POLL_SECONDS = 1.0
TURN_SECONDS = 0.25  # each turn's results go to the disk as it ends
IN_USE_SECONDS = 600.0  # edits are followed for this long after a question
REST_FACTOR = 4  # so that following edits takes at most a fifth of a core
MAX_REQUEST_SECONDS = 20.0
MAX_FILES = 10_000  # for finding requests. In a larger project the time lasts for few routes.
MAIN_LANGUAGES = 2


class Warming:
    """How far a server has come, for one state of the index.

    routes_done: how many routes' requests have been found. That is done only at the start, since
                 most of its cost is in reading files, and those results outlast edits.
    """

    def __init__(self, project: Project) -> None:
        self.version: object = None
        self.is_ready = False
        self.has_parsers = False
        self.routes_done = 0
        self.request_seconds = MAX_REQUEST_SECONDS


def warm(project: Project) -> float:
    """Take one turn, and return the seconds until the next."""
    state, cache = project.state(Warming), project.state(GraphCache)
    with project.indexer.view() as index:
        if not index.is_complete or project.indexer.paused:
            return POLL_SECONDS
        earlier, state.version = state.version, index.version
    started = time.monotonic()
    if earlier and earlier != state.version:
        state.is_ready = False
        return POLL_SECONDS  # more edits may follow
    if not state.is_ready and (not state.has_parsers or started - cache.asked_at < IN_USE_SECONDS):
        with idle_graph_of(project) as graph:
            _read_routes(graph)
        state.is_ready = True
        return REST_FACTOR * (time.monotonic() - started) if state.has_parsers else 0
    if not state.has_parsers:
        _load_parsers(project)
        state.has_parsers = True
        return 0
    if not state.is_ready or state.request_seconds <= 0:
        return POLL_SECONDS
    with idle_graph_of(project) as graph:
        _find_requests(graph, state, started + TURN_SECONDS)
    took = time.monotonic() - started
    state.request_seconds -= took
    return min(took, POLL_SECONDS)


def _read_routes(graph: Graph) -> None:
    graph.table(route_caveat)
    for endpoint in route_table(graph).endpoints:
        if graph.weight > MAX_WEIGHT // 2:
            return
        handler_of(graph, endpoint)


def _load_parsers(project: Project) -> None:
    """Compile the main languages' queries, which an edit or an earlier version of a file needs."""
    for path in _samples(project):
        project.foreground.give_way()
        with suppress(Exception):  # a scan reports a parser that cannot be loaded
            project.languages.extract(path, "")


def _samples(project: Project) -> Iterator[str]:
    """Yield a file name with each of the commonest endings of the source files."""
    paths = project.index.paths(role="source").values()
    endings = Counter(path.rpartition(".")[2] for path in paths if "." in path)
    return (f"sample.{ending}" for ending, _ in endings.most_common(MAIN_LANGUAGES))


def _find_requests(graph: Graph, state: Warming, until: float) -> None:
    for endpoint in route_table(graph).endpoints[state.routes_done :]:
        if graph.weight > MAX_WEIGHT or graph.index.file_count > MAX_FILES:
            break
        if endpoint.declared.file.role != "test":
            route_sites(graph, endpoint)
        state.routes_done += 1
        if time.monotonic() > until:
            return
    state.request_seconds = 0
