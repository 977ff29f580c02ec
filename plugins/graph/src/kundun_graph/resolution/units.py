"""A file's facts, arranged for looking names up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from kundun.api import TYPE_KINDS, Facts, File, Import, Location, Reference, Resolver, Symbol

CALLABLE_KINDS = frozenset(("function", "method", "constructor", "procedure", "macro", "trigger"))
MEMBER_KINDS = frozenset(("method", "property", "field", "constant"))
VALUE_KINDS = frozenset(("variable", "constant", "field", "property", "case"))
FOLDER_STEMS = ("index", "__init__", "mod")  # a file so named stands for its folder


class Definition:
    """A symbol in its file. There is one object for each, so they compare by identity.

    position: among its unit's definitions. A stand-in has none.
    """

    __slots__ = ("_key", "_places", "name", "position", "symbol", "unit")

    def __init__(self, unit: Unit, symbol: Symbol, position: int | None = None) -> None:
        self.position = position
        self.unit = unit
        self.symbol = symbol
        self.name = symbol.qualified_name
        self._key: tuple[object, str] | None = None
        self._places: dict[tuple[str, str], Definition] | None = None

    @property
    def location(self) -> Location:
        return Location(self.unit.file, self.symbol)

    @property
    def target(self) -> str:
        return self.location.target

    @property
    def is_type(self) -> bool:
        return self.symbol.kind in TYPE_KINDS

    @property
    def is_callable(self) -> bool:
        return self.symbol.kind in CALLABLE_KINDS

    @property
    def is_value(self) -> bool:
        return self.symbol.kind in VALUE_KINDS

    @property
    def full_name(self) -> str:
        return joined(self.symbol.namespace, self.name)

    @property
    def key(self) -> tuple[object, str]:
        """Return a key that is equal for the parts of one thing, such as a partial class."""
        if self._key is None:
            unit = self.unit
            scope = "file" if self.symbol.is_file_local else unit.rules.scope
            places = {"file": unit.file.id, "folder": unit.folder, "project": None}
            self._key = places[scope], self.full_name
        return self._key

    @property
    def container(self) -> Definition | None:
        """Return what holds it in its own file."""
        holders = self.unit.by_name.get(self.symbol.parent, ())
        if len(holders) < 2:
            return holders[0] if holders else None
        line = self.symbol.start_line
        around = (
            holder
            for holder in holders
            if holder.symbol.start_line <= line <= holder.symbol.end_line
        )
        return next(around, holders[0])

    @property
    def children(self) -> Iterator[Definition]:
        """Return what it holds in its own file."""
        return iter(self.unit.by_parent.get(self.name, ()))

    @property
    def is_local(self) -> bool:
        """Return whether it lies right in a function, so that no other file can name it."""
        is_member = self.symbol.kind in MEMBER_KINDS or self.unit.rules.scope == "project"
        return not is_member and bool(self.container and self.container.is_callable)

    @property
    def outside(self) -> Definition:
        """Return a stand-in for the definition's place, from which its members are not visible."""
        return self._place(self.symbol.parent, "variable")

    @property
    def inside(self) -> Definition:
        """Return a stand-in for one of a type's methods."""
        return self._place(self.name, "method")

    @property
    def top(self) -> Definition:
        """Return a stand-in for the top level of the definition's namespace."""
        return self._place("", "variable")

    def _place(self, parent: str, kind: str) -> Definition:
        self._places = self._places or {}
        if (parent, kind) not in self._places:
            symbol = replace(
                self.symbol, name="", kind=kind, parent=parent, bases=(), is_static=False
            )
            self._places[parent, kind] = Definition(self.unit, symbol)
        return self._places[parent, kind]


class Unit:
    """One file. Its references and imports are unpacked only if they are needed."""

    def __init__(
        self,
        file: File,
        rules: Resolver,
        symbols: list[Symbol],
        load: Callable[[File], Facts],
        is_template: bool = False,
        implied: Callable[[Unit, str], Sequence[Reference]] | None = None,
    ) -> None:
        self.file = file
        self.name = self.target = file.path
        self.is_template = is_template
        self.rules = rules
        self.folder = file.path.rpartition("/")[0]
        self.definitions = [Definition(self, symbol, n) for n, symbol in enumerate(symbols)]
        self._load = load
        self._implied = implied
        self._owners: dict[int, Definition | None] = {}
        self._asked: dict[str, Sequence[Reference]] = {}

    @property
    def module_name(self) -> str:
        """Return the last word by which imports name it."""
        stem = self.file.path.rpartition("/")[2].partition(".")[0]
        is_folder = stem in FOLDER_STEMS or self.rules.scope == "folder"
        return self.folder.rpartition("/")[2] if is_folder else stem

    @cached_property
    def facts(self) -> Facts:
        return self._load(self.file)

    @cached_property
    def links(self) -> Facts:
        """Return the facts without the references, which are most of them and are not kept."""
        return replace(self.facts, references=[])

    def shed(self, *, keep_asked: bool) -> int:
        """Forget its references, or those that nobody asked for. Return how many facts remain."""
        if not keep_asked:
            self._asked = {}
        for name in ("facts", "references"):
            vars(self).pop(name, None)
        imports = self.links.imports if "links" in vars(self) else ()
        asked = len(self._asked) + sum(map(len, self._asked.values()))
        return len(self.definitions) + len(imports) + asked

    @cached_property
    def by_name(self) -> dict[str, list[Definition]]:
        """Return the definitions by qualified name."""
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            found.setdefault(definition.name, []).append(definition)
        return found

    @cached_property
    def by_parent(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            found.setdefault(definition.symbol.parent, []).append(definition)
        return found

    @cached_property
    def aliases(self) -> dict[str, list[Import]]:
        """Return the imports by the name that they bind. Wildcard imports are under `*`."""
        found: dict[str, list[Import]] = {}
        for taken in self.links.imports:
            found.setdefault("*" if taken.member == "*" else taken.alias, []).append(taken)
        return found

    @cached_property
    def references(self) -> dict[str, list[Reference]]:
        """Return the references by name, in lower case."""
        found: dict[str, list[Reference]] = {}
        for reference in self.facts.references:
            found.setdefault(reference.name.lower(), []).append(reference)
        return found

    @cached_property
    def holders(self) -> dict[str, list[str]]:
        """Return the exports and variables that are another name for something, by its name."""
        exports = [(last_part(name), held) for name, held in self.links.bindings.items()]
        values = [
            (definition.symbol.name, definition.symbol.type)
            for definition in self.definitions
            if definition.is_value
        ]
        return _by_last_name(exports + values)

    @cached_property
    def subtypes(self) -> dict[str, list[str]]:
        """Return the names of types, by the name of each base."""
        symbols = (definition.symbol for definition in self.definitions)
        return _by_last_name((symbol.name, base) for symbol in symbols for base in symbol.bases)

    def references_to(self, name: str) -> Sequence[Reference]:
        """Return the references to a name, in any letter case, with those that frameworks imply."""
        implied = self._implied(self, name) if self._implied else ()
        return [*self.written(name), *implied] if implied else self.written(name)

    def imports_naming(self, name: str) -> list[Import]:
        return [
            taken
            for taken in self.links.imports
            if name in (taken.member or Reference.DEFAULT, taken.alias)
            or (taken.module.endswith(name) and name == last_part(taken.module))
        ]

    def references_in(self, lines: range) -> list[Reference]:
        return [reference for reference in self.facts.references if reference.line in lines]

    def written(self, name: str) -> Sequence[Reference]:
        """Return those of them that the code itself makes, and no framework."""
        if (name := name.lower()) not in self._asked:
            self._asked[name] = self.references.get(name, ())
        return self._asked[name]

    def namespace_at(self, owner: Definition | None) -> str:
        return owner.symbol.namespace if owner else self.links.namespace

    def owner_at(self, line: int) -> Definition | None:
        """Return the innermost definition that holds a line."""
        if line not in self._owners:
            around = (
                definition
                for definition in reversed(self.definitions)
                if (symbol := definition.symbol).first_line <= line <= symbol.end_line
                if not symbol.is_assigned
            )
            self._owners[line] = next(around, None)
        return self._owners[line]

    def owner(self, reference: Reference) -> Definition | None:
        return self.definitions[reference.owner] if reference.owner >= 0 else None


def _by_last_name(expressions: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, expression in expressions:
        for option in expression.split("|"):
            found.setdefault(last_part(option), []).append(name)
    return found


def lines_of(place: Location) -> range:
    span = place.span
    return range(span.start_line, span.end_line + 1)


def joined(*parts: str) -> str:
    return ".".join(filter(None, parts))


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def outward(name: str) -> list[str]:
    """Return a dotted name and its prefixes: `a.b.c`, `a.b` and `a`."""
    parts = name.split(".") if name else []
    return [".".join(parts[:count]) for count in range(len(parts), 0, -1)]
