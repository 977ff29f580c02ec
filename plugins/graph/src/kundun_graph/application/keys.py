"""Where translation, config and environment keys are defined.

A translation has a file for each language, so these are read one by one, the original first.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kundun.api import File, Location, Symbol
from kundun_contracts.links import Key, Keys
from kundun_graph.application.linked import links_of, read_from
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import outward

KEY_KIND = "key"
ENGLISH = re.compile(r"(?i)(?:^|[/._-])en(?:[_-](?:us|gb))?[/.]|\.pot$|/messages\.properties$")


class Defined(NamedTuple):
    kind: str
    file: File
    key: Key

    @property
    def location(self) -> Location:
        name, line = self.key.name, self.key.line
        return Location(self.file, Symbol(name, KEY_KIND, line, line, line, signature=self.kind))


def is_original(path: str) -> bool:
    """Return whether a file holds the texts that the other languages are translated from."""
    return bool(ENGLISH.search(path))


def key_kinds(graph: Graph) -> list[str]:
    return list(dict.fromkeys(keys.kind for keys in links_of(graph, Keys)))


def keys_in(graph: Graph, file: File) -> Iterator[Defined]:
    for keys in links_of(graph, Keys, file.path):
        yield from (Defined(keys.kind, file, key) for key in read_from(graph, file, keys.read))


def _in_order(graph: Graph, ids: Iterable[int]) -> list[File]:
    files = (file for file in map(graph.files.by_id, ids) if file and file.role != "vendored")
    return sorted(files, key=lambda f: (f.role == "test", not is_original(f.path), f.path))


def _by_name(graph: Graph, file: File, keys: Keys) -> dict[str, Key]:
    def read() -> list[dict[str, Key]]:
        return [{key.name: key for key in reversed(read_from(graph, file, keys.read))}]

    return graph.files.read(file, (_by_name, keys.read), read)[0]


def _declared(graph: Graph, kind: str) -> list[Keys]:
    return [keys for keys in links_of(graph, Keys) if keys.kind == kind]


def definitions_of(graph: Graph, kind: str, name: str) -> Iterator[Defined]:
    """Yield each file's definition of a key."""
    last = "".join(re.findall(r"\w+", name)[-1:])
    for keys in _declared(graph, kind):
        for file in _in_order(graph, graph.files.matching(keys.files)):
            # A part of a key may be its file's name.
            may_hold = last in file.path or file.id in graph.files.holding(last)
            if may_hold and (key := _by_name(graph, file, keys).get(name)):
                yield Defined(kind, file, key)


def may_be_computed(graph: Graph, kind: str, name: str) -> bool:
    """Return whether a key may lie in a value, or in a file, that cannot be read."""
    outer = (next(definitions_of(graph, kind, prefix), None) for prefix in [*outward(name)[1:], ""])
    return any(found and found.key.is_open for found in outer)


def key_names(graph: Graph, kind: str) -> list[str]:
    """Return the keys of a kind. Of translations, those of the original language."""
    found: dict[str, Key] = {}
    for keys in _declared(graph, kind):
        files = _in_order(graph, graph.files.matching(keys.files))
        for file in [file for file in files if is_original(file.path)] or files:
            found |= _by_name(graph, file, keys)
    return sorted(filter(None, found))


def keys_named(graph: Graph, target: str) -> list[Location]:
    """Return the key that a TARGET is, as `auth.failed` or `lang/de/auth.php::auth.failed`."""
    path, _, name = target.strip().strip("`").rpartition("::")
    locations = []
    for kind in key_kinds(graph) if name else ():
        fitting = (key for key in definitions_of(graph, kind, name) if key.file.path.endswith(path))
        if first := next(fitting, None):
            locations.append(first.location)
    return locations
