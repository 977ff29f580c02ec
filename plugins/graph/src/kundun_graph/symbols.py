"""`kundun symbol`."""

from functools import partial
from typing import NamedTuple

from kundun.api import (
    InvalidArgument,
    Location,
    NotFound,
    Project,
    SymbolEntry,
    matching_paths,
    name_parts,
    next_page,
    page,
    table,
)
from kundun_graph.parameters import SymbolParameters
from kundun_graph.spelling import bare


class Match(NamedTuple):
    name: str
    kind: str
    language: str | None
    relative_path: str
    start_line: int
    end_line: int
    signature: str
    parent_symbol: str | None = None


class Matches(NamedTuple):
    count: int  # type: ignore[assignment]
    results: list[Match]
    total: int | None = None
    next_offset: int | None = None


def find_symbol(project: Project, given: SymbolParameters) -> Matches:
    text = bare(given.name)
    if not text:
        raise InvalidArgument("The name is empty.", "Give a name or `Class.method`.")
    found = _matching(project, given, text)
    if not found:
        project.note(_why_none(project, text))
    shown, next_offset = page(found, given.limit, given.offset)
    results = [_match(location) for location in map(project.index.definition, shown) if location]
    return Matches(
        len(results), results, len(found) if len(found) > len(shown) else None, next_offset
    )


def _matching(project: Project, given: SymbolParameters, text: str) -> list[int]:
    """Return the ids that match a name as it is, else as a type's member, else as a module's."""
    *qualifiers, last = name_parts(text)
    last = last.lstrip("$") or text
    paths = matching_paths(project, given.path)

    def search(name: str, parent: str = "") -> list[int]:
        entries = [
            entry
            for entry in project.index.symbol_entries(name, prefix=given.prefix)
            if _passes(entry, given, paths)
            and (not parent or f".{entry.parent}".lower().endswith(f".{parent.lower()}"))
        ]
        return [entry.id for entry in sorted(entries, key=partial(_rank, name))]

    found = search(text) or (search(last, ".".join(qualifiers)) if last != text else [])
    if found or not qualifiers:
        return found
    located = set(_located(project, text))
    return [
        found for found in search(last) if located and project.index.definition(found) in located
    ]


def _passes(entry: SymbolEntry, given: SymbolParameters, paths: set[str] | None) -> bool:
    kind, language = (given.kind or "").lower(), (given.language or "").lower()
    return (
        (kind in ("", entry.kind) or (kind, entry.kind) == ("function", "method"))
        and language in ("", entry.language)
        and (paths is None or entry.path in paths)
    )


def _rank(name: str, entry: SymbolEntry) -> tuple[object, ...]:
    """Sort by how well the name fits, then source before tests, and types before members."""
    fit = entry.name != name, entry.name.lower() != name.lower()
    return *fit, entry.role != "source", bool(entry.parent), len(entry.name)


def _located(project: Project, text: str) -> list[Location]:
    try:
        return project.index.locate(text)
    except NotFound:
        return []


def _why_none(project: Project, text: str) -> str:
    try:
        others = project.index.locate(text)
    except NotFound as error:
        return str(error)
    first = others[0]
    if first.symbol is None:
        return f"{first.file.path} is a file. Ask for its outline, or read it."
    return (
        f"No definition passes the filters. Without them there are {len(others)}, such as "
        f"the {first.file.language} {first.symbol.kind} {first.target}."
    )


def _match(location: Location) -> Match:
    file, symbol = location
    assert symbol
    return Match(
        symbol.name,
        symbol.kind,
        file.language,
        file.path,
        symbol.start_line,
        symbol.end_line,
        symbol.signature,
        symbol.parent or None,
    )


def render(matches: Matches) -> str:
    rows = (
        (
            f"{match.relative_path}:{match.start_line}",
            match.kind,
            f"{match.parent_symbol}.{match.name}" if match.parent_symbol else match.name,
            match.signature,
        )
        for match in matches.results
    )
    more = next_page(matches.total, matches.next_offset)
    return f"{table(rows) or 'No definitions.'}\n{more}".rstrip()
