"""The reasons for which what seems to be missing may exist all the same."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kundun.api import File, Reference, Symbol
from kundun_graph.resolution.expressions import MEMBER, steps_of
from kundun_graph.resolution.graph import Graph, entries_named, mentioning
from kundun_graph.resolution.hierarchy import lineage
from kundun_graph.resolution.links import link_of, names_a_key
from kundun_graph.resolution.names import extensions_named
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Foreign, only_definitions

ACCESS = (".", "?.", "&.", "->", "?->", "::")
GUARD_LINES = 3
# Beside a package's code, these become more of it.
COMPILED_INTO_PACKAGES = (".templ", ".qtpl", ".proto", ".y")
BUILD_FILES = r"(?:^|/)(?:pom\.xml|build\.gradle(?:\.kts)?)$"
GENERATORS = re.compile(
    r"(?i)protobuf|avro|thrift|jooq|antlr|xjc|wsdl|apollo|sqldelight|codegen|-generator|\.generator"
    r"|generated-?sources"
)
ASSIGNMENT = (
    r"\b{0}\b(?:\[[^\n]*\])?\s*(?::[^=\n]+|,[\w\s.,]*|\?\?|\|\||\))?\s*=(?![=>])"
    r"|\b(?:as|for) [\w.]+\.{0}\b"
)


def source_of(graph: Graph, definition: Definition) -> str:
    symbol = definition.symbol
    return "\n".join(_lines(graph, definition.unit)[symbol.first_line - 1 : symbol.end_line])


def _lines(graph: Graph, unit: Unit) -> list[str]:
    return graph.index.lines(unit.file)


def is_rewritten(graph: Graph, definition: Definition) -> bool:
    """Return whether a decorator may have made something else of a definition."""
    symbol, unit = definition.symbol, definition.unit
    heading = [*_lines(graph, unit)[symbol.first_line - 1 : symbol.start_line], symbol.signature]
    return bool(re.search(unit.rules.proofs.rewrites, "\n".join(heading)))


def may_make_members(graph: Graph, holder: Definition) -> bool:
    return any(
        is_rewritten(graph, ancestor)
        or re.search(ancestor.unit.rules.proofs.makes_members, source_of(graph, ancestor))
        for ancestor in only_definitions(lineage(graph, holder))
    )


def is_defined_in_block(function: Definition, lines: Sequence[str]) -> bool:
    """Return whether a function only seems global: Ruby gives it to whatever runs its block."""
    rules, symbol = function.unit.rules, function.symbol
    is_dynamic = rules.implicit_self and not rules.proofs.is_compiled
    return is_dynamic and function.is_callable and not symbol.parent and _is_indented(symbol, lines)


def may_be_replaced(graph: Graph, function: Definition) -> bool:
    """Return whether calling a function by its name may mean another, or another signature."""
    holders = function.unit.by_name.get(function.symbol.parent, ())
    variables = (holder for holder in holders if holder.symbol.kind in ("object", "variable"))
    return is_defined_in_block(function, _lines(graph, function.unit)) or any(
        is_rewritten(graph, definition) for definition in (function, *variables)
    )


def is_patched(graph: Graph, unit: Unit, name: str) -> bool:
    """Return whether some file may add to a type or a module from outside."""
    return is_written_somewhere(graph, unit, unit.rules.proofs.patches, name)


def is_written_somewhere(graph: Graph, unit: Unit, pattern: str, name: str) -> bool:
    """Return whether a file of a unit's language family matches a pattern about a `NAME`."""
    if "NAME" not in pattern:  # the pack has none
        return False
    pattern = pattern.replace("NAME", re.escape(name))

    def matches(file: File) -> bool:
        def search() -> Iterator[bool]:
            text = graph.index.text(file)
            yield name in text and bool(re.search(pattern, text))

        return any(graph.files.read(file, pattern, search))

    files = graph.files.handwritten(graph.files.holding(name))
    kin = (file for file in files if graph.rules(file.language).family == unit.rules.family)
    return any(map(matches, kin))


def has_unread_part(graph: Graph, unit: Unit) -> bool:
    """Return whether code that is not indexed, or not yet made, may add to a file's definitions."""
    is_package = unit.rules.scope == "folder"
    if not (is_package or unit.rules.open_types):
        return False
    folder, ending = posixpath.dirname(unit.file.path), posixpath.splitext(unit.file.path)[1]
    for path in (graph.root / folder).glob("*.*"):
        if is_package and path.suffix in COMPILED_INTO_PACKAGES:
            return True
        if path.suffix == ending:
            file = graph.index.file(posixpath.join(folder, path.name))
            if file is None or (
                is_package and re.search(unit.rules.proofs.makes_names, graph.index.text(file))
            ):
                return True
    return False


def build_makes_types(graph: Graph) -> bool:
    files = filter(None, map(graph.files.by_id, graph.files.matching(BUILD_FILES)))
    return any(GENERATORS.search(graph.index.text(file)) for file in files)


def library_bases(graph: Graph, holder: Definition) -> set[str]:
    """Return the names of a type's bases from outside the project that may give it members."""
    bases = {base.type_name for base in lineage(graph, holder) if isinstance(base, Foreign)}
    return bases.difference(holder.unit.rules.proofs.plain_bases)


def is_guarded(graph: Graph, unit: Unit, line: int) -> bool:
    """Return whether the code around a line tests a type, or expects an error."""
    if "@ts-nocheck" in graph.index.text(unit.file):  # it is JavaScript in all but name
        return True
    first, last = line - GUARD_LINES, line + GUARD_LINES
    if outermost := next(_functions_around(unit, line), None):
        first, last = outermost.symbol.first_line, outermost.symbol.end_line
    around = "\n".join(_lines(graph, unit)[max(first - 1, 0) : last])
    return bool(re.search(unit.rules.proofs.guards, around))


def has_unseen_receiver(graph: Graph, unit: Unit, reference: Reference) -> bool:
    """Return whether the name that a reference starts from may be another object's member."""
    heads = [steps_of(chain)[0].name for chain in reference.receiver.split("|") if chain]
    # A local has become the name of its type, which no member hides.
    if all(head[:1].isupper() for head in heads or [reference.name]):
        return False
    text = graph.index.text(unit.file)
    return unit.rules.proofs.has_unseen_receiver(text, reference.line, reference.name)


def _functions_around(unit: Unit, line: int) -> Iterator[Definition]:
    for definition in unit.definitions:
        symbol = definition.symbol
        has_code = definition.is_callable or symbol.kind == "property"
        if has_code and symbol.first_line <= line <= symbol.end_line:
            yield definition


def may_define(graph: Graph, unit: Unit, name: str) -> bool:
    """Return whether a file spells a name in more places than its facts account for.

    That is how a definition shows which the pack did not understand.
    """
    file = unit.file
    if name not in (text := graph.index.text(file)):
        return False

    def count() -> Iterator[Counter[str]]:
        tokens = ["", "", *graph.languages.tokens(file.path, text)]
        yield Counter(
            token.strip("'\"`:@$")
            for (before, sign), token in zip(pairwise(tokens), tokens[2:], strict=False)
            if sign not in ACCESS or before == "exports"
        )

    counts = graph.files.read(file, may_define, count)
    defined = sum(other.symbol.name == name for other in unit.definitions)
    return not counts or counts[0][name] > defined or has_stray(graph, unit, name)


def has_stray(graph: Graph, unit: Unit, name: str) -> bool:
    """Return whether a definition seems to have fallen out of a type that was not parsed whole."""
    parentless = unit.by_name.get(name, ())
    return any(_is_indented(found.symbol, _lines(graph, unit)) for found in parentless)


def _is_indented(symbol: Symbol, lines: Sequence[str]) -> bool:
    return "".join(lines[symbol.start_line - 1 : symbol.start_line])[:1].isspace()


def is_assigned_somewhere(graph: Graph, unit: Unit, name: str) -> bool:
    """Return whether some code may give an object a member of a name, by assigning to it."""
    if unit.rules.proofs.is_compiled:
        return False
    assignment = re.compile(ASSIGNMENT.format(re.escape(name)))
    for other in graph.units_near(unit, mentioning(graph, unit.rules.family, name)):
        lines = _lines(graph, other)
        for use in other.references_to(name):
            is_set = bool(use.receiver) and not names_a_key(use.receiver) and use.kind != "call"
            is_set = is_set and bool(assignment.search("".join(lines[use.line - 1 : use.line])))
            if is_set and not link_of(graph, other, use).exact:
                return True
    return False


def is_guessed(graph: Graph, unit: Unit, receiver: str) -> bool:
    """Return whether a receiver's type rests on a call that was understood by its name alone.

    That is so for an extension, and for a library's method, such as a stream's `map`.
    """
    steps = (step for chain in receiver.split("|") for step in steps_of(chain)[1:])
    return any(
        extensions_named(graph, unit, step.name)
        or step.name in unit.rules.common_methods
        or not entries_named(graph, unit.rules.family, step.name)
        for step in steps
        if step.is_call and step.kind == MEMBER
    )


def is_misread(graph: Graph, unit: Unit, name: str) -> bool:
    """Return whether some line declares an extension of a name, or what its file's facts lack."""
    declaration = re.compile(
        rf"\b(?:(?:func?|fn|def) [^=(\n]*|va[lr] [^=:\n]+\.)\b{re.escape(name)}\b"
    )
    for file in graph.files.handwritten(graph.files.holding(name)):
        is_kin = graph.rules(file.language).family == unit.rules.family
        found = declaration.search(graph.index.text(file)) if is_kin else None
        is_extension = found and found[0].endswith(f".{name}")
        if is_extension or (found and all(s.name != name for s in graph.index.symbols(file))):
            return True
    return False
