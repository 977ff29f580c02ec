"""What a test's mocks replace, where they name it in a string."""

import re
from collections.abc import Iterator

from kundun.api import File
from kundun_contracts.links import Mock, Mocks
from kundun_graph.application.linked import links_of, read_from, site_at
from kundun_graph.application.names import at_dotted_path
from kundun_graph.application.values.scopes import FileScope
from kundun_graph.resolution.graph import Graph, cached, units_of
from kundun_graph.resolution.incoming import Site
from kundun_graph.resolution.links import definitions_in
from kundun_graph.resolution.members import members
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Instance, Meaning, Module

Holder = Module | Definition


def mocks_in(graph: Graph, file: File) -> Iterator[Mock]:
    for mocks in links_of(graph, Mocks, file.path) if file.role == "test" else ():
        yield from read_from(graph, file, mocks.read)


@cached
def mocks_naming(graph: Graph, word: str) -> tuple[tuple[Unit, Mock], ...]:
    """Return the mocks of the tests in which a string, a symbol or a key ends in a word."""
    escaped, tests = re.escape(word), graph.table(_tests)
    needle = rf"""{escaped}(?:(?:/index)?(?:\.\w+)?["'`]|:|(?<=:{escaped}))"""
    files = graph.files.handwritten(tests and tests & graph.files.holding(word))
    naming = (file for file in files if re.search(needle, graph.index.text(file)))
    return tuple((graph.unit(file), mock) for file in naming for mock in mocks_in(graph, file))


def _tests(graph: Graph) -> set[int]:
    ids = (graph.files.matching(mocks.files) for mocks in links_of(graph, Mocks))
    return set(graph.index.paths(role="test")) & set().union(*ids)


def holders_of(graph: Graph, unit: Unit, mock: Mock) -> list[Holder]:
    """Return the project's module, type or object whose member a mock replaces."""
    if isinstance(mock.holder, str):
        if units := units_of(graph, unit, mock.holder):
            return [Module(mock.holder, unit, units)]
        return [*at_dotted_path(graph, unit, mock.holder)]
    value = FileScope(graph, unit).evaluate(mock.holder)
    if isinstance(value.form, Module):
        return [value.form] if value.form.units else []
    found = next(iter(value.lineage), value).definition
    return [found] if found else []


def replaced_in(graph: Graph, holder: Holder, name: str) -> list[Meaning]:
    found = list(members(graph, holder, name))
    if not found and isinstance(holder, Definition) and holder.is_type:
        found += members(graph, Instance(holder, exact=True), name)
    # For a name that a module lacks, the resolver supposes a submodule outside the project.
    supposed = f"{holder.name}.{name}"
    return [m for m in found if not isinstance(m, Module) or m.units or m.name != supposed]


def replaced_by(graph: Graph, unit: Unit, mock: Mock) -> Iterator[Definition | Unit]:
    for holder in holders_of(graph, unit, mock):
        if mock.name:
            yield from definitions_in(graph, replaced_in(graph, holder, mock.name))
        elif isinstance(holder, Module):
            yield from holder.units


def mock_sites(graph: Graph, subject: Definition | Unit) -> Iterator[Site]:
    name = subject.symbol.name if isinstance(subject, Definition) else ""
    word = subject.module_name if isinstance(subject, Unit) else name
    for unit, mock in mocks_naming(graph, word):
        if mock.name == name and subject in replaced_by(graph, unit, mock):
            yield site_at(graph, unit.file, mock.line, "use", "exact")


def mocked_in(graph: Graph, file: File, lines: range) -> Iterator[tuple[Site, str]]:
    """Yield the mocks in some lines, each with the TARGET that it replaces."""
    for mock in mocks_in(graph, file):
        for found in replaced_by(graph, graph.unit(file), mock) if mock.line in lines else ():
            yield site_at(graph, file, mock.line, "use", "exact"), found.target
