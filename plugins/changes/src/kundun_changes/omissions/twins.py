"""Types that mirror an edited one, as a client's model does its server's, and lack a new field."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import Index
from kundun_changes.omissions.edits import Edit
from kundun_changes.omissions.names import key_of
from kundun_graph.mentions import FIELD_KINDS
from kundun_graph.resolution.units import last_part

FEWEST_SHARED = 3
LEAST_SHARE = 0.9  # of the older fields. A type with fewer is a chosen part, and may stay one.
MOST_NAMESAKES = 12
TWIN_ROLES = ("source", "generated")


class Twin(NamedTuple):
    """A file that has a type of the name `holder`, without the new field `lacking`."""

    file_id: int
    holder: str
    lacking: str


def twins_of(index: Index, edit: Edit) -> Iterator[Twin]:
    new_fields: defaultdict[str, list[str]] = defaultdict(list)
    for symbol, status in edit.change.symbols:
        if status == "added" and symbol.kind in FIELD_KINDS and not symbol.is_assigned:
            new_fields[symbol.parent].append(symbol.name)
    for parent, names in new_fields.items():
        older = {
            key_of(symbol.name)
            for symbol in edit.change.old_facts.symbols
            if symbol.parent == parent and symbol.kind in FIELD_KINDS
        }
        if len(older) < FEWEST_SHARED:
            continue
        holder = last_part(parent)
        for file_id, members in _namesakes(index, holder):
            lacking = [name for name in names if key_of(name) not in members]
            if lacking and len(older & members) >= LEAST_SHARE * len(older):
                yield Twin(file_id, holder, lacking[0])


def _namesakes(index: Index, name: str) -> Iterator[tuple[int, set[str]]]:
    """Yield the file of each type of a name, with the keys of that type's members."""
    entries = [e for e in index.symbol_entries(name) if e.name == name and e.role in TWIN_ROLES]
    for entry in entries[:MOST_NAMESAKES]:
        if file := index.file_by_id(entry.file_id):
            symbols = index.symbols(file)
            own = symbols[entry.position].qualified_name
            yield file.id, {key_of(symbol.name) for symbol in symbols if symbol.parent == own}
