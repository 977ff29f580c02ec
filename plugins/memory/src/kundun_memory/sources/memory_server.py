"""The knowledge graph of the reference MCP memory server. An entity becomes one note."""

from collections.abc import Iterator

from msgspec import Struct, field

from kundun_contracts.sources import Note, SourceFile, Unreadable
from kundun_memory.sources.json_lines import rows_in


class Row(Struct, rename="camel"):
    """An entity, or a relation from the entity `origin`."""

    type: str
    name: str = ""
    entity_type: str = ""
    observations: list[str] = []
    origin: str = field(default="", name="from")
    to: str = ""
    relation_type: str = ""


def read(file: SourceFile) -> Iterator[Note | Unreadable]:
    notes: dict[str, Note] = {}
    facts: dict[str, list[str]] = {}
    for found in rows_in(file.text, Row):
        if isinstance(found, Unreadable):
            yield found
            continue
        line, row = found
        if row.type.lower() == "entity" and row.name:
            notes[row.name] = Note(row.name, row.name, "", tags=[row.entity_type], line=line)
            facts.setdefault(row.name, []).extend(row.observations)
        elif row.type.lower() == "relation" and row.origin and row.to:
            notes.setdefault(row.origin, Note(row.origin, row.origin, "", line=line))
            relation = row.relation_type.replace("_", " ")
            facts.setdefault(row.origin, []).append(f"{row.origin} {relation} {row.to}")
        else:
            yield Unreadable(line, "It is no entity with a name, and no relation with two ends.")
    for name, note in notes.items():
        text = "\n".join(f"- {fact}" for fact in dict.fromkeys(facts[name]) if fact.strip())
        yield note._replace(text=text)
