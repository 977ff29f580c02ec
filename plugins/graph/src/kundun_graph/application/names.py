"""Where files use the names that others provide."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from kundun.api import File
from kundun_contracts.frameworks import Use, as_pattern, as_written
from kundun_graph.application.declared import Declared, declarations
from kundun_graph.application.pointing import nearest
from kundun_graph.resolution.files import folded
from kundun_graph.resolution.graph import Graph, cached, units_of
from kundun_graph.resolution.links import definitions_in
from kundun_graph.resolution.members import members
from kundun_graph.resolution.units import Definition, Unit
from kundun_graph.resolution.values import Meaning, Module

COMMENT_LINE = re.compile(r"[ \t]*(?://|/\*|\*(?: |$)|#(?: |$))")
CONTEXT_CHARACTERS = 80


class Usage(NamedTuple):
    """A use of a name in a file. `before` is the text that leads up to it on its line."""

    file: File
    line: int
    name: str
    use: Use
    before: str


def matches_by_line(
    pattern: str, text: str, group: str | int = 0
) -> Iterator[tuple[re.Match[str], int, str]]:
    """Yield each match outside comment lines, with its group's line and the text before it."""
    line, line_start, position = 1, 0, 0
    for match in re.finditer(pattern, text):
        start = match.start(group)
        line += text.count("\n", position, start)
        line_start = text.rfind("\n", position, start) + 1 or line_start
        position = start
        if not COMMENT_LINE.match(text, line_start):
            yield match, line, text[max(line_start, start - CONTEXT_CHARACTERS) : start]


@cached
def _usages(graph: Graph, file: File, use: Use) -> tuple[Usage, ...]:
    def read() -> Iterator[tuple[int, str, str]]:
        text = graph.frameworks.document(file).text
        matches = list(matches_by_line(use.pattern, text, "name"))
        prose = _in_prose(graph, file, [match.start("name") for match, _, _ in matches])
        for match, line, before in matches:
            if match.start("name") not in prose:
                yield line, use.spell(match, file.path), before

    found = graph.frameworks.read(file, [use], read)
    return tuple(Usage(file, line, name, use, before) for line, name, before in found)


def _in_prose(graph: Graph, file: File, offsets: list[int]) -> set[int]:
    """Return the offsets that lie in comments and doc strings. A template's are blanked already."""
    if not offsets or graph.frameworks.template_of(file):
        return set()
    return graph.languages.in_prose(file.path, graph.index.text(file), offsets)


def _uses(graph: Graph) -> list[Use]:
    return list(dict.fromkeys(use for one in graph.frameworks.active for use in one.uses))


def usages_in(graph: Graph, file: File) -> Iterator[Usage]:
    """Yield all that may be a name in a file, whether or not any file provides it."""
    for use in _uses(graph):
        if re.search(use.files, folded(file.path)):
            yield from _usages(graph, file, use)


def all_usages(graph: Graph, kind: str) -> Iterator[Usage]:
    for use in _uses(graph):
        if use.kind == kind:
            for file in graph.files.handwritten(graph.files.matching(use.files)):
                yield from _usages(graph, file, use)


def usages_near(graph: Graph, kind: str, name: str, needle: str = "") -> Iterator[Usage]:
    """Yield the usages of a kind in the files that hold a name's words, and a pattern if given."""
    files = graph.files
    *outer, last = words = re.findall(r"\w+", name) or [""]
    for use in _uses(graph):
        if use.kind != kind:
            continue
        if use.spell is as_pattern:
            spellings = {words[0]}
        else:
            spellings = {form.format(w) for form in use.words for w in (last, last.strip("_"))}
        ids = files.matching(use.files) & set().union(*map(files.holding, spellings))
        if use.spell is as_written and len(ids) > 1:
            ids &= files.holding(" ".join(outer))
        for file in files.handwritten(ids):
            if not needle or re.search(needle, graph.index.text(file)):
                yield from _usages(graph, file, use)


def usages_of(graph: Graph, kind: str, name: str) -> list[Usage]:
    return [usage for usage in usages_near(graph, kind, name) if _fits(usage, name)]


def _fits(usage: Usage, name: str) -> bool:
    if usage.use.spell is not as_pattern:
        return usage.name == name
    return fnmatchcase(name, usage.name.replace("[", "?"))


def providers_of(graph: Graph, usage: Usage) -> list[Declared]:
    """Return the declarations that a usage means."""
    by_name, kind = declarations(graph).by_name, usage.use.kind
    if usage.use.spell is as_pattern:
        names = (name for other, name in by_name if other == kind and _fits(usage, name))
        return [found for name in names for found in nearest(usage.file, by_name[kind, name])]
    candidates = by_name.get((kind, usage.name))
    return nearest(usage.file, candidates) if candidates and not is_imported(graph, usage) else []


def is_imported(graph: Graph, usage: Usage) -> bool:
    """Return whether a template imports a name, and so means no file that merely provides it."""
    unit, plain = graph.unit(usage.file), usage.name.replace("-", "").lower()
    return unit.is_template and any(alias.lower() == plain for alias in unit.aliases)


def at_dotted_path(graph: Graph, unit: Unit, path: str) -> tuple[Definition, ...]:
    """Return the definition that a string such as `shop.views.cart` names."""
    parts = re.split("[.:]", path)
    for length in range(len(parts) - 1, 0, -1):
        if units := units_of(graph, unit, module := ".".join(parts[:length])):
            found: list[Meaning] = [Module(module, unit, units)]
            for part in parts[length:]:
                holders = (holder for holder in found if isinstance(holder, Definition | Module))
                found = [member for holder in holders for member in members(graph, holder, part)]
            return definitions_in(graph, found)
    return ()
