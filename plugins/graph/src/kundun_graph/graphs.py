"""Keep one graph for each project, for as long as its index stays the same."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kundun.api import Project
from kundun_graph.resolution.graph import Graph


class Keeper:
    def __init__(self, project: Project) -> None:
        self.lock = threading.RLock()
        self.graph: Graph | None = None


@contextmanager
def graph_of(project: Project) -> Iterator[Graph]:
    """The project's graph, for one thread at a time."""
    index, keeper = project.index, project.state(Keeper)
    with keeper.lock:
        graph, keeper.graph = keeper.graph, None  # one that a failure leaves half-built is dropped
        if graph is None or graph.version != index.version:
            graph = Graph(project)
        graph.index = index
        yield graph
        keeper.graph = None if graph.is_full else graph
