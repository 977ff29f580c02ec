"""Results that join files, kept on disk for as long as no file changes."""

from collections.abc import Callable, Hashable
from functools import wraps
from hashlib import sha256
from typing import Any, TypeVar, cast

from kundun.api import File
from kundun_graph.resolution.graph import F, Graph, cached
from kundun_graph.resolution.packing import CODECS, Codec, NotPlain, pack
from kundun_graph.resolution.stored import stored
from kundun_graph.resolution.units import Definition, Unit

T = TypeVar("T")


def lasting(
    graph: Graph, key: tuple[Hashable, ...], work: Callable[[], tuple[T, ...]]
) -> tuple[T, ...]:
    """Return what `work` gives, or gave in any process that saw the same index and code.

    The key and the result may hold files, units and definitions, beside plain data.
    """
    codecs = CODECS | graph.table(_codecs)

    def is_whole() -> bool:
        return not (graph.was_cut or graph.files.failures)  # each gives the answer a note

    with graph.memo.afresh():
        try:
            name = sha256(pack(key, codecs)).hexdigest()[:32]
        except NotPlain:
            return work()
        cache = graph.index.disk_cache("graph/joined", graph.table(_version))
        return stored(cache, name, work, codecs=codecs, keep_if=is_whole)


def cached_on_disk(work: F) -> F:
    """Cache a function's tuple as `cached` does, and as `lasting` does. It is in no cycle."""

    @wraps(work)
    def from_disk(graph: Graph, *arguments: Hashable) -> tuple[Any, ...]:
        return lasting(graph, (work.__name__, *arguments), lambda: work(graph, *arguments))

    return cast(F, cached(from_disk))


def _version(graph: Graph) -> str:
    return ascii((graph.version, graph.frameworks.version))


def _codecs(graph: Graph) -> dict[str, Codec]:
    def definition_at(unit: Unit, position: int) -> Definition:
        return unit.definitions[position]

    return {
        "File": Codec(File, _id_of, graph.files.by_id),
        "Unit": Codec(Unit, lambda unit: [unit.file], graph.unit),
        "Definition": Codec(Definition, _place_of, definition_at),
    }


def _id_of(file: File) -> list[int]:
    if file.id < 0:
        raise NotPlain("The index lacks this text.")
    return [file.id]


def _place_of(definition: Definition) -> tuple[Unit, int]:
    if definition.position is None:
        raise NotPlain("It only stands in for a definition.")
    return definition.unit, definition.position
