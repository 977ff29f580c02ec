"""`kundun symbol`."""

import re
from typing import Any, NamedTuple

from kundun.api import InvalidArgument, Location, NotFound, Project, page, table
from kundun_graph.parameters import SymbolParameters

SEPARATOR = re.compile(r"::|->|\\|\.|(?<=\w)#")
LAST_CHARACTER = chr(0x10FFFF)

# Sorted by how well the name fits, then source before tests, and types before their namesakes.
MATCHES = """
SELECT symbols.id FROM symbols JOIN files ON files.id = file_id
 WHERE name BETWEEN :name AND :last
   AND (:parent = '' OR instr(lower('.' || parent_symbol || char(0)), '.' || :parent || char(0)))
   AND (:kind IS NULL OR kind = :kind OR (:kind = 'function' AND kind = 'method'))
   AND (:language IS NULL OR language = :language)
   AND (:path = '' OR relative_path = :path OR instr(relative_path, :path || '/') = 1)
 ORDER BY name != :name COLLATE BINARY, name != :name, role != 'source', parent_symbol != '',
          length(name), relative_path, start_line
"""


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
    text = given.name.strip().strip("`").removesuffix("()")
    if not text:
        raise InvalidArgument("The name is empty.", "Give a name or `Class.method`.")
    found = _matching(project, given, text)
    if not found:
        project.note(_why_none(project, text))
    shown, next_offset = page(found, given.limit, given.offset)
    results = [_match(one) for one in map(project.index.definition, shown) if one]
    return Matches(
        len(results), results, len(found) if len(found) > len(shown) else None, next_offset
    )


def _matching(project: Project, given: SymbolParameters, text: str) -> list[int]:
    """The name as it is, else as a member of a type, else as one in a module or namespace."""
    *qualifiers, last = SEPARATOR.split(text)
    last = last.lstrip("$") or text
    filters = {
        "kind": given.kind and given.kind.lower(),
        "language": given.language and given.language.lower(),
        "path": project.relative(given.path).rstrip("/") if given.path else "",
    }

    def search(name: str, parent: str = "") -> list[int]:
        last = name + LAST_CHARACTER if given.prefix else name
        values = filters | {"name": name, "last": last, "parent": parent.lower()}
        rows: list[Any] = project.index.db.execute(MATCHES, values).fetchall()
        return [one for (one,) in rows]

    found = search(text) or (search(last, ".".join(qualifiers)) if last != text else [])
    if found or not qualifiers:
        return found
    located = set(_located(project, text))
    return [one for one in search(last) if located and project.index.definition(one) in located]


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
            f"{one.relative_path}:{one.start_line}",
            one.kind,
            f"{one.parent_symbol}.{one.name}" if one.parent_symbol else one.name,
            one.signature,
        )
        for one in matches.results
    )
    more = f"\n{matches.count} of {matches.total:,} are shown." if matches.total else ""
    return (table(rows) or "No definitions.") + more
