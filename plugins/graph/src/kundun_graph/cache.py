"""Keep one graph for each project, for as long as its index stays the same."""

import gc
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from kundun.api import GivenUp, Project
from kundun_graph.resolution.evaluation import evaluate
from kundun_graph.resolution.files import FileResults
from kundun_graph.resolution.graph import MAX_WEIGHT, Graph

MAX_FAILURE_NOTES = 3
CUT = "The name is too common to read every file that has it. The nearest were read."


def call_notes(graph: Graph) -> set[str]:
    """Return, through `graph.table`, what the answer under way must be told with."""
    return set()


class GraphCache:
    """`askers` are the calls that have the graph or wait for it. The last came at `asked_at`."""

    def __init__(self, project: Project) -> None:
        self.lock = threading.RLock()
        self.askers: set[object] = set()
        self.asked_at = -math.inf
        self.graph: Graph | None = None
        self._results = FileResults("")
        self._dropped_weight = 0

    @contextmanager
    def asking(self) -> Iterator[None]:
        self.askers.add(asker := object())
        self.asked_at = time.monotonic()
        try:
            yield
        finally:
            self.askers.discard(asker)

    def keep(self, graph: Graph) -> None:
        graph.table(call_notes).clear()
        self.graph = graph

    def take(self, project: Project) -> Graph:
        """Remove and return the cached graph, or a new one.

        A failure thus drops a half-built graph.
        """
        graph, self.graph = self.graph, None
        is_current = graph and graph.version == project.index.version and not graph.was_cut
        weight = graph.weight if graph else 0
        if graph and is_current:
            graph.shed()
            if graph.weight <= MAX_WEIGHT:
                return graph
            graph.files.forget()
        self._dropped_weight += weight
        del graph
        if self._dropped_weight > MAX_WEIGHT // 2:
            self._dropped_weight = 0
            gc.collect()  # a graph is all cycles, and Python would get to them far too late
        if self._results.identity != project.index.identity:
            self._results = FileResults(project.index.identity)
        return Graph(project, self._results, evaluate)


@contextmanager
def graph_of(project: Project) -> Iterator[Graph]:
    """Lend the project's graph to one thread at a time."""
    index, cache = project.index, project.state(GraphCache)
    with cache.asking(), cache.lock:
        graph = cache.take(project)
        graph.begin_call(index, lambda: None)
        yield graph
        if graph.was_cut:
            project.note(CUT)
        for note in (*sorted(graph.table(call_notes)), *graph.files.failures[:MAX_FAILURE_NOTES]):
            project.note(note)
        cache.keep(graph)


@contextmanager
def idle_graph_of(project: Project) -> Iterator[Graph]:
    """Lend the graph to a job, which pauses during calls and gives up for one that needs it."""
    project.foreground.give_way()
    index, cache = project.index, project.state(GraphCache)
    with cache.lock:
        graph = cache.take(project)
        graph.begin_call(index, partial(project.foreground.give_way, lambda: cache.askers))
        try:
            yield graph
        except GivenUp:  # it comes only between steps, where nothing is half built
            cache.keep(graph)
            raise
        cache.keep(graph)
