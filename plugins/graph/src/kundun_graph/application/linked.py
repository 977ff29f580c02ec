"""What the links between layers share: their declarations, and what they point at."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from kundun.api import Document, File, ReferenceKind
from kundun_contracts.links import Link
from kundun_graph.resolution.files import folded
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import Site
from kundun_graph.resolution.links import Certainty

L = TypeVar("L", bound=Link)
T = TypeVar("T")


class Linked(NamedTuple):
    """What can be referred to though it is no definition: a key, or an anonymous listener."""

    name: str
    path: str
    sites: tuple[Site, ...] = ()

    @property
    def target(self) -> str:
        return f"{self.path}::{self.name}"


def _links(graph: Graph) -> list[Link]:
    return list(dict.fromkeys(link for one in graph.frameworks.active for link in one.links))


def links_of(graph: Graph, kind: type[L], path: str | None = None) -> list[L]:
    """Return the declarations of one class that are in force, for all files or for one."""
    return [
        link
        for link in graph.table(_links)
        if isinstance(link, kind) and (path is None or re.search(link.files, folded(path)))
    ]


def read_from(graph: Graph, file: File, read: Callable[[Document], Iterable[T]]) -> tuple[T, ...]:
    return graph.frameworks.read(file, [read], lambda: read(graph.frameworks.document(file)))


def site_at(graph: Graph, file: File, line: int, kind: ReferenceKind, certainty: Certainty) -> Site:
    unit = graph.unit(file)
    return Site(unit, line, kind, unit.owner_at(line), certainty)
