"""Turn the occurrences to rename into edits, and add those that the index does not record."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from kundun.api import Document, Symbol
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.links import definitions_in
from kundun_graph.resolution.names import top_level
from kundun_graph.resolution.units import Definition, Unit
from kundun_rename.dialects import JAVASCRIPT, dialect_of
from kundun_rename.places import Found, Place, locate, places_in, probe, tagged_facts, word_pattern
from kundun_rename.source import Edit, Source
from kundun_rename.uses import Shape, Use

if TYPE_CHECKING:
    from kundun_treesitter import Node

TAG_START = re.compile(r"<((?:[\w$]+\.)*)$")
BEFORE_ENTRY = re.compile(r"(?:^|[{,]|\*/|\b(?:mut|ref))\s*$")
AFTER_ENTRY = re.compile(r"\s*(?:$|[,}]|=(?![=>])|/[/*])")
ASSIGNS = re.compile(r"\s*(?::[^=]*)?=(?!=)")
COMMON_JS = ("exports", "module.exports")
NEARBY = 80  # how much of a line, which may be minified, a pattern is tried on


class Around(NamedTuple):
    """The text of a line near an occurrence."""

    before: str
    after: str


class FileEditor:
    """Works out the edits of one file, in which `family` has some uses."""

    def __init__(
        self, graph: Graph, source: Source, family: Sequence[Definition], new: str
    ) -> None:
        self._graph = graph
        self._source = source
        self._unit: Unit = graph.unit(source.file)
        self._family = family
        self._name = family[0].symbol.name
        self._new = new

    def edits(self, found: Sequence[Found]) -> list[Edit]:
        shapes: dict[Place, list[Shape]] = {}
        for place, shape, _ in [*found, *self._uses_as_parameter(found)]:
            shapes.setdefault(place, []).append(shape)
        others = [place for place in self._places if place not in shapes]
        companions = {
            *self._closing_tags(list(shapes), others),
            *self._assigned_again(others),
            *filter(self._names_it_from_outside, others),
        }
        edits = [self._edit(place, own) for place, own in shapes.items()]
        return [*edits, *(Edit(*place, self._new) for place in companions)]

    @cached_property
    def _places(self) -> list[Place]:
        source, pattern = self._source, word_pattern(self._name)
        lines = (number for number, text in enumerate(source.lines, 1) if self._name in text)
        return [place for line in lines for place in places_in(source, pattern, line)]

    def _around(self, place: Place) -> Around:
        text = self._source.lines[place.line - 1]
        return Around(text[max(0, place.start - NEARBY) : place.start], text[place.end :][:NEARBY])

    @cached_property
    def _tree(self) -> Any:
        languages, source = self._graph.languages, self._source
        parser: Any = languages.parser(languages.by_name.get(source.file.language or ""))
        if not hasattr(parser, "tree"):
            return None
        from kundun_treesitter.code import source_of  # any pack that has trees has brought it

        return source_of(
            parser, Document(source.file.path, source.file.language or "", source.text)
        )

    def _node(self, place: Place) -> Node | None:
        lines = self._source.lines
        before = "\n".join([*lines[: place.line - 1], lines[place.line - 1][: place.start]])
        node: Node | None = self._tree and self._tree.at(len(before.encode()))
        return node

    # Shorthands

    def _edit(self, place: Place, shapes: Sequence[Shape]) -> Edit:
        """Return an occurrence's edit. `{ total }` is a key and a value, and one of them stays."""
        plain, shorthands = Edit(*place, self._new), dialect_of(self._unit).shorthands
        before, after = self._around(place)
        if not shorthands:
            return plain
        if shortened := self._shortened(place, before, after):
            return shortened
        is_entry = BEFORE_ENTRY.search(before) and AFTER_ENTRY.match(after)
        roles = {"key" if shape.is_reference and shape.context else "value" for shape in shapes}
        if not is_entry or len(roles) > 1 or any(shape.role == "import" for shape in shapes):
            return plain
        node = self._node(place)
        if not node or shorthands.keys().isdisjoint((node.type, node.parent.type)):
            return plain
        if roles == {"key"}:
            return self._with_new_key(place, before)
        return plain if self._offers(node.parent) else Edit(*place, f"{self._name}: {self._new}")

    def _with_new_key(self, place: Place, before: str) -> Edit:
        """Return `amount: total` for `total`. A `ref` or a `mut` belongs to the variable."""
        modifiers = before[len(re.sub(r"\b(?:(?:mut|ref) )+$", "", before)) :]
        start = place.start - len(modifiers)
        return Edit(place.line, start, place.end, f"{self._new}: {modifiers}{self._name}")

    def _shortened(self, place: Place, before: str, after: str) -> Edit | None:
        """Return the edit that makes `{ total }` of what would be `{ total: total }`."""
        new, (line, start, end) = self._new, place
        if after.startswith(f": {new}"):
            end += len(f": {new}")
        elif before.endswith(f"{new}: "):
            start -= len(f"{new}: ")
        else:
            return None
        node = self._node(place)
        pair = node.enclosing(*dialect_of(self._unit).shorthands.values()) if node else None
        written = self._source.lines[line - 1][start:end]
        is_whole = pair and re.fullmatch(rf"{re.escape(written)}(?:\s*=(?![=>]).*)?", pair.text)
        is_default = pair and (pair.text == written or "pattern" in pair.type)
        return Edit(line, start, end, new) if is_whole and is_default else None

    def _offers(self, literal: Node) -> bool:
        """Return whether others name an object's values by its keys, and are renamed with them."""
        holder = literal.parent
        if holder.type == "assignment_expression":
            return holder.field("left").text in COMMON_JS
        is_set_up = holder.type == "return_statement" and (
            holder.enclosing("method_definition").name == "setup"
        )
        return self._unit.is_template and (is_set_up or holder.field("key").text == "components")

    # Occurrences that the index does not record

    def _closing_tags(self, renamed: Sequence[Place], others: Sequence[Place]) -> Iterator[Place]:
        if dialect_of(self._unit) is not JAVASCRIPT:
            return
        openings = (TAG_START.search(self._around(place).before) for place in renamed)
        closings = tuple({f"</{opening[1]}" for opening in openings if opening})
        yield from (place for place in others if self._around(place).before.endswith(closings))

    def _assigned_again(self, others: Sequence[Place]) -> Iterator[Place]:
        """Yield where a variable is given another value, which is not recorded as a definition."""
        own = (member.symbol for member in self._family if member.unit is self._unit)
        variables = [symbol for symbol in own if symbol.kind == "variable"]
        shapes = {Shape("definition", symbol.parent) for symbol in variables}
        assigned = [place for place in others if ASSIGNS.match(self._around(place).after)]
        if variables and assigned:
            found = probe(self._graph, self._source, assigned)
            yield from (place for place, shape in found if shape in shapes)

    def _uses_as_parameter(self, found: Sequence[Found]) -> list[Found]:
        """Return the uses of a constructor's parameter that declares the field.

        They are a local's, and show as references once the parameter alone has another name.
        """
        lines = {
            member.symbol.start_line
            for member in self._family
            if member.unit is self._unit and member.is_value and self._is_in_function(member.symbol)
        }
        declared = [
            place for place, shape, _ in found if shape.role == "definition" and place.line in lines
        ]
        if not declared:
            return []
        before, after = (
            Counter(
                (reference.line, reference.kind)
                for reference in facts.references
                if reference.name == self._name and not reference.receiver
            )
            for facts in (self._unit.facts, tagged_facts(self._graph, self._source, declared))
        )
        freed = (after - before).elements()
        uses = [Use(line, Shape(kind, ""), "exact", self._name) for line, kind in freed]
        return locate(self._graph, self._source, uses)[0] if uses else []

    def _is_in_function(self, symbol: Symbol) -> bool:
        return any(
            other.symbol.start_byte <= symbol.start_byte < other.symbol.end_byte
            for other in self._unit.definitions
            if other.is_callable
        )

    @cached_property
    def _is_in_scope(self) -> bool:
        """Return whether the bare name means the definition at the top of this file."""
        meanings = top_level(self._graph, self._unit, self._unit.facts.namespace, self._name)
        return any(found in self._family for found in definitions_in(self._graph, meanings))

    def _names_it_from_outside(self, place: Place) -> bool:
        """Return whether an occurrence is an export's key, a `global`, or a name read as text."""
        before, after = self._around(place)
        if dialect_of(self._unit) is JAVASCRIPT:
            is_key = before.endswith("exports.") or after.startswith(f": {self._name}")
            return is_key and self._is_in_scope and self._is_export(place)
        if self._unit.rules.family != "python" or not self._is_in_scope:
            return False
        is_quoted = re.search(r"""["'][\w\[\], |.]*(?<![\w.])$""", before)
        if not (is_quoted or "global " in self._source.text) or not (node := self._node(place)):
            return False
        if node.type == "identifier":
            is_variable = node.role not in ("attribute", "name")
            function = node.enclosing("function_definition", "lambda")
            return is_variable and self._is_global_in(function)
        if node.type != "string_content":
            return False
        is_listed = node.assignment.variable.text == "__all__" and node.text == self._name
        hint = node.enclosing("type")
        is_literal = any(
            re.match(r"(?:\w+\.)?(?:Literal|Annotated)\[", outer.text)
            for outer in node.ancestors
            if outer.type in ("subscript", "generic_type")
        )
        return is_listed or (bool(hint) and not is_literal)

    def _is_global_in(self, function: Node) -> bool:
        """Return whether a Python function declares the name `global`."""
        pending = list(function.field("body").parts)
        for node in pending:  # it grows
            if node.type == "global_statement":
                if any(name.text == self._name for name in node.parts):
                    return True
            elif node.type.endswith(("block", "_statement", "_clause")):
                pending += node.parts
        return False

    def _is_export(self, place: Place) -> bool:
        if not (node := self._node(place)):
            return False
        if node.parent.type == "pair":
            return node.role == "key" and self._offers(node.parent.parent)
        return node.parent.field("object").text in COMMON_JS
