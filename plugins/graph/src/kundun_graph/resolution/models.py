"""Models' fields as frameworks name them: in strings and keywords, and as columns.

These references are found by name and on demand, since finding all would mean parsing every file.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import attrs
from msgspec.structs import replace

from kundun.api import Document, Facts, File, Index, Location, Reference, Resolver, Symbol
from kundun_contracts.implied import COLUMN, Column, Implied, NamedFields, Relations, Schema
from kundun_graph.resolution.files import Files
from kundun_graph.resolution.frameworks import Frameworks
from kundun_graph.resolution.units import Definition, Unit, joined, last_part

T = TypeVar("T")
IRREGULAR = {"people": "person", "children": "child"}


class ModelColumn(NamedTuple):
    """A column of a model's table, at one of the lines that name it."""

    model: Location
    file: File
    column: Column

    @property
    def field(self) -> Location:
        """Return the field that stands for the column in its model."""
        file, model = self.model
        assert model
        line, parent = model.start_line, model.qualified_name
        field = Symbol(self.column.name, "field", line, line, line, parent=parent)
        return Location(file, replace(field, signature=COLUMN, namespace=model.namespace))

    @property
    def stems(self) -> set[str]:
        """Return the stems of its table's name and of its model's."""
        assert self.model.symbol
        return {_stem(self.column.table), _stem(self.model.symbol.name)}

    @property
    def record(self) -> str:
        """Return an expression for an instance of the model, which holds in any file."""
        model = self.model.symbol
        assert model
        return joined(Reference.ROOT, model.namespace, model.qualified_name, Reference.INSTANCE)


class Models:
    """What the frameworks in force imply, for one state of the index."""

    def __init__(self, frameworks: Frameworks, files: Files) -> None:
        self._frameworks = frameworks
        self._files = files
        self._readers: dict[tuple[str, str], list[NamedFields]] = {}
        self._columns: dict[tuple[str, str], list[ModelColumn]] = {}
        self._tables: dict[Schema, dict[str, list[Location]]] = {}

    @cached_property
    def families(self) -> set[str]:
        return {framework.family for framework in self._frameworks.active if framework.implied}

    @cached_property
    def _implied(self) -> dict[str, list[Implied]]:
        return {
            family: [part for own in self._frameworks.of_family(family) for part in own.implied]
            for family in self.families
        }

    def _declared(self, family: str, kind: type[T]) -> list[T]:
        return [part for part in self._implied.get(family, ()) if isinstance(part, kind)]

    # Relations

    def type_of(self, definition: Definition) -> str:
        """Return an expression for what a definition holds. A relation holds its model."""
        unit, symbol = definition.unit, definition.symbol
        if unit.file.id < 0:  # the index lacks its text
            return symbol.type
        for relations in self._declared(unit.rules.family, Relations):
            if re.search(relations.types, symbol.type):
                read = partial(self._related, relations, unit.file, symbol)
                for held in self._files.read(unit.file, (relations, symbol), read):
                    return held
        return symbol.type

    def _related(self, relations: Relations, file: File, symbol: Symbol) -> Iterable[str]:
        return filter(None, [relations.type_of(symbol, self._source(file, symbol))])

    def _source(self, file: File, symbol: Symbol) -> str:
        return "\n".join(self._files.index.lines(file)[symbol.start_line - 1 : symbol.end_line])

    def extended(self, rules: Resolver) -> Resolver:
        """Return a language's rules, by which `?name` may also stand for a relation's model."""
        finders = [relations.models for relations in self._declared(rules.family, Relations)]

        def injected(index: Index, file: File, name: str) -> list[Location]:
            return [
                found for find in (rules.injected, *finders) for found in find(index, file, name)
            ]

        return attrs.evolve(rules, injected=injected) if finders else rules

    # Columns

    def columns(self, family: str, name: str) -> list[ModelColumn]:
        if (family, name) not in self._columns:
            self._columns[family, name] = [
                ModelColumn(model, file, column)
                for schema in self._declared(family, Schema)
                for file in self._holding(schema.files, name)
                for column in self._columns_in(schema, file)
                if column.name == name
                for model in self._models_by_table(schema).get(_stem(column.table), ())
            ]
        return self._columns[family, name]

    def fields_named(self, target: str) -> list[Location]:
        """Return the columns that a TARGET means. `table.name` is one too."""
        path, _, qualified = target.rpartition("::")
        holder, _, name = qualified.rpartition(".")
        fields = (
            named.field
            for family in sorted(self.families)
            for named in self.columns(family, name)
            if named.model.file.path.endswith(path)
            if not holder or _stem(last_part(holder)) in named.stems
        )
        return list(dict.fromkeys(fields))

    def _columns_in(self, schema: Schema, file: File) -> Iterable[Column]:
        frameworks = self._frameworks
        return frameworks.read(file, [schema], lambda: schema.read(frameworks.document(file)))

    def _models_by_table(self, schema: Schema) -> dict[str, list[Location]]:
        if schema not in self._tables:
            models: dict[str, list[Location]] = {}
            for file in self._files.handwritten(self._files.matching(schema.models)):
                read = partial(self._tables_in, schema, file)
                for table, symbol in self._files.read(file, schema.table, read):
                    models.setdefault(table, []).append(Location(file, symbol))
            self._tables[schema] = models
        return self._tables[schema]

    def _tables_in(self, schema: Schema, file: File) -> Iterator[tuple[str, Symbol]]:
        for symbol in self._files.index.symbols(file):
            if symbol.kind == "class" and symbol.bases:
                stated = re.search(schema.table, self._source(file, symbol))
                yield _stem(stated[1] if stated else symbol.name), symbol

    # References

    def files_naming(self, family: str, name: str) -> list[File]:
        """Return the files in which a framework reads a reference to a name."""
        found = [column.file for column in self.columns(family, name)]
        for reader in self._readers_of(family, name):
            found += (f for f in self._holding(reader.files, name) if self._named(reader, f, name))
        return found

    def references(self, unit: Unit, name: str) -> list[Reference]:
        """Return what frameworks add to a file's references to a name."""
        family, file = unit.rules.family, unit.file
        columns = self.columns(family, name)
        found = [
            Reference(name, "use", named.column.line, receiver=named.record)
            for named in columns
            if named.file == file
        ]
        for reader in self._readers_of(family, name):
            if file.id in self._files.matching(reader.files):
                found += self._named(reader, file, name)
        if columns:
            found += _by_receivers_name(columns, (*unit.written(name), *found), name)
        return [_with_owner(reference, unit.links.symbols) for reference in found]

    def references_in(
        self, family: str, document: Document, facts: Facts, pattern: str
    ) -> Iterator[Reference]:
        """Yield what frameworks read into any text, for the names that a pattern matches."""
        for reader in self._declared(family, NamedFields):
            if re.search(reader.files, document.path):
                yield from reader.read(document, facts, pattern)

    def all_references(self, unit: Unit) -> list[Reference]:
        """Return what frameworks add to all of a file's references, columns' own lines aside."""
        family, document = unit.rules.family, self._frameworks.document(unit.file)
        found = self.references_in(family, document, unit.facts, r"\w+")
        named = (reference for reference in found if self._readers_of(family, reference.name))
        return [_with_owner(reference, unit.links.symbols) for reference in named]

    def naming_removed(self, gone: Definition) -> Iterator[tuple[File, Reference]]:
        """Yield what frameworks read as a field of the name of one that the index no longer has."""
        name = gone.symbol.name
        for reader in self._declared(gone.unit.rules.family, NamedFields):
            for file in self._holding(reader.files, name) if reader.is_field(gone.symbol) else ():
                for reference in self._named(reader, file, name):
                    yield file, _with_owner(reference, self._files.index.symbols(file))

    def is_field(self, definition: Definition) -> bool:
        readers = self._declared(definition.unit.rules.family, NamedFields)
        return any(reader.is_field(definition.symbol) for reader in readers)

    def _readers_of(self, family: str, name: str) -> list[NamedFields]:
        if (family, name) not in self._readers:
            self._readers[family, name] = [
                reader
                for reader in self._declared(family, NamedFields)
                if self.columns(family, name) or self._names_a_field(reader, name)
            ]
        return self._readers[family, name]

    def _names_a_field(self, reader: NamedFields, name: str) -> bool:
        index, names = self._files.index, dict.fromkeys((name, reader.field_of(name)))
        rows = (row for own in names for row in index.symbol_entries(own) if row.name == own)
        members = (index.definition(row.id) for row in rows if row.parent and row.kind != "method")
        return any(found and found.symbol and reader.is_field(found.symbol) for found in members)

    def _named(self, reader: NamedFields, file: File, name: str) -> Sequence[Reference]:
        def read() -> Iterator[Reference]:
            document, facts = self._frameworks.document(file), self._files.index.facts(file)
            return (r for r in reader.read(document, facts, re.escape(name)) if r.name == name)

        return self._frameworks.read(file, (reader, name), read)

    def _holding(self, pattern: str, name: str) -> list[File]:
        """Return the files that hold a name's words, which may be part of `due_date__year`."""
        ids = self._files.matching(pattern) & self._files.holding(name.replace("_", " "))
        files = filter(None, map(self._files.by_id, ids))
        return sorted((f for f in files if f.role != "vendored"), key=lambda file: file.path)


def may_be_implied(definition: Definition) -> bool:
    """Return whether frameworks could name it as a model's field. Most definitions they cannot."""
    symbol = definition.symbol
    return bool(symbol.parent) and not (definition.is_type or symbol.is_assigned)


def _stem(name: str) -> str:
    """Return what a model, its table and a variable share: `OrderEntry` and `order_entries`."""
    letters = re.sub(r"[\W_]", "", name.lower())
    return re.sub(r"(?:ies|[esy])+$", "", IRREGULAR.get(letters, letters))


def _by_receivers_name(
    columns: Sequence[ModelColumn], references: Iterable[Reference], name: str
) -> list[Reference]:
    """Return the uses of a column on a value that is named after its model or table."""
    records = {stem: named.record for named in columns for stem in named.stems}
    looked_up = (r for r in references if r.name == name and r.receiver)
    return [
        replace(reference, receiver=records[hint])
        for reference in looked_up
        if (hint := _stem(last_part(reference.receiver))) in records
    ]


def _with_owner(reference: Reference, symbols: Sequence[Symbol]) -> Reference:
    around = (
        position
        for position in reversed(range(len(symbols)))
        if symbols[position].first_line <= reference.line <= symbols[position].end_line
    )
    return replace(reference, owner=next(around, -1))
