"""What files say about their definitions and calls, read when evaluation first leads there."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from kundun.api import Document, Symbol, forms
from kundun_graph.resolution.files import folded
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import Definition, Unit

T = TypeVar("T")


def earlier_texts(graph: Graph) -> dict[Unit, str]:
    """Return, through `graph.table`, the texts of the units that the index lacks."""
    return {}


def _reader(graph: Graph, unit: Unit) -> forms.ValueReader | None:
    readers = (reader for framework in graph.frameworks.active for reader in framework.readers)
    return next((one for one in readers if re.search(one.files, folded(unit.file.path))), None)


def _document(graph: Graph, unit: Unit) -> Document:
    if (text := graph.table(earlier_texts).get(unit)) is not None:
        return Document(unit.file.path, unit.file.language or "", text)
    return graph.frameworks.document(unit.file)


def _read(
    graph: Graph, unit: Unit, key: tuple[Hashable, ...], work: Callable[[Document], Iterable[T]]
) -> tuple[T, ...]:
    # A unit that the index lacks has an id only within its graph.
    own = (*key, unit) if unit.file.id < 0 else key
    return graph.frameworks.read(unit.file, own, lambda: work(_document(graph, unit)))


def _defined(
    graph: Graph, unit: Unit, name: str, line: int, symbols: Sequence[Symbol]
) -> forms.Defined:
    """Read one definition alone, since evaluation needs few of a large file's."""

    def read(document: Document) -> list[forms.Defined]:
        reader = _reader(graph, unit)
        found = reader.definitions(document, symbols) if reader else ()
        return [one for one in found if (one.name, one.line) == (name, line)]

    found = _read(graph, unit, ("defined", name, line), read)
    return found[-1] if found else forms.Defined(name, line)


def defined(graph: Graph, definition: Definition) -> forms.Defined:
    symbol = definition.symbol
    return _defined(graph, definition.unit, symbol.name, symbol.start_line, [symbol])


def unnamed_export(graph: Graph, unit: Unit, name: str) -> forms.Expression | None:
    """Return a JavaScript module's `default`, or its `forms.EXPORTS`."""
    return _defined(graph, unit, name, 0, []).value


def calls_named(graph: Graph, unit: Unit, name: str) -> tuple[forms.Call, ...]:
    """Return a file's calls of a name, whatever that name means there."""
    if not (reader := _reader(graph, unit)):
        return ()
    return _read(graph, unit, ("calls", name), lambda document: reader.calls(document, name))
