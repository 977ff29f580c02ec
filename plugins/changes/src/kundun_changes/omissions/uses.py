"""What the resolver says that an edit's added lines use, and what they look for in vain."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kundun.api import Project
from kundun_changes.omissions.edits import Edit
from kundun_changes.omissions.names import key_of
from kundun_graph.resolution.evaluation import receivers
from kundun_graph.resolution.graph import Graph, units_of
from kundun_graph.resolution.members import members
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Bases, Instance, Module, Value

MOST_REFERENCES = 15


class Use(NamedTuple):
    """A name that an added line looks up in the types or modules of some files."""

    name: str
    file_ids: frozenset[int]
    is_found: bool


def uses_in(project: Project, graph: Graph, edit: Edit) -> Iterator[Use]:
    unit = _unit(project, graph, edit) if edit.added_at and edit.change.is_parsed else None
    if unit is None:
        return
    lines = {n + 1 for n in edit.added_at}
    for taken in unit.facts.imports:
        if taken.line in lines and key_of(taken.member) in edit.introduced:
            module = Module(taken.module, unit, units_of(graph, unit, taken.module))
            yield _use(graph, taken.member, [module])
    references = {
        (reference.receiver, reference.name): reference
        for reference in unit.facts.references
        if reference.line in lines and reference.receiver
    }
    new_first = sorted(references.values(), key=lambda r: key_of(r.name) not in edit.introduced)
    for reference in new_first[:MOST_REFERENCES]:
        values = receivers(graph, unit, unit.owner(reference), reference.receiver)
        yield _use(graph, reference.name, values)


def _unit(project: Project, graph: Graph, edit: Edit) -> Unit | None:
    file, text = graph.index.file(edit.path), edit.change.text
    if file and graph.index.text(file) == text:
        return graph.unit(file)
    language = project.languages.detect(edit.path, text)  # what is staged is not in the index
    if language is None:
        return None
    facts = project.languages.extract(edit.path, text)
    return graph.unindexed_unit(edit.path, language.name, facts)


def _use(graph: Graph, name: str, values: Iterable[Value]) -> Use:
    homes: set[int] = set()
    is_found = False
    for value in values:
        found = [member for member in members(graph, value, name) if member is not None]
        is_found |= bool(found)
        holder = value.type if isinstance(value, Instance | Bases) else value
        if definitions := [member for member in found if isinstance(member, Definition)]:
            homes.update(definition.unit.file.id for definition in definitions)
        elif isinstance(holder, Definition):
            homes.add(holder.unit.file.id)
        elif isinstance(holder, Module):
            homes.update(unit.file.id for unit in holder.units)
    return Use(name, frozenset(homes), is_found)
