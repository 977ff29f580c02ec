"""TARGETs: `name`, `Class.method`, `path`, `path::name`, `path::Class.method`, `path:line`."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kundun.index.reading.reader import IndexReader
from kundun.system.paths import relative_to_root
from kundun.values.errors import InvalidArgument, KundunError, NotFound, did_you_mean
from kundun.values.places import File, Location, name_parts
from kundun.values.skip_reasons import reason_in_words

PATH_AND_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d{1,9})?", re.DOTALL)
PATH_AND_RANGE = re.compile(r"(.+?)(?::|#L)(\d{1,9})-L?(\d{1,9})", re.DOTALL)
LISTED_CANDIDATES = 12


def locate(index: IndexReader, target: str) -> list[Location]:
    text = target.strip().strip("`").removesuffix("()")
    if not text:
        raise InvalidArgument("The target is empty.", "Give a name, `Class.method` or a path.")
    path, separator, name = text.partition("::")
    if separator and name and (files := _files(index, path)):
        inside = [Location(file, symbol) for file in files for symbol in index.symbols(file)]
        found = _named(index, inside, name, exactly_first=True)
        if not found:
            names = {match.symbol.qualified_name for match in inside if match.symbol}
            raise NotFound(
                f"{files[0].path} defines no `{name[:80]}`.",
                did_you_mean(name, names, 3) or _no_symbols_fix(index, files[0]),
                code="unknown_target",
            )
        return found
    if (place := PATH_AND_LINE.fullmatch(text)) and (files := _files(index, place[1])):
        return [_at_line(index, file, int(place[2])) for file in files]
    if not separator and ("." in text or "/" in text) and (files := _files(index, text)):
        return [Location(file, None) for file in files]
    last = name_parts(text)[-1]
    candidates = _namesakes(index, text)
    if "/" not in text and (found := _named(index, candidates, text, exactly_first=False)):
        return found
    holder = ".".join(name_parts(text)[:-1])
    if holder and "/" not in text and (found := _inherited(index, holder, candidates)):
        return found
    if file := index.file(text):
        return [Location(file, None)]
    path = place[1] if place else path
    if "/" in path or os.path.isfile(index.root / relative_to_root(index.root, path)):
        raise _no_such_file(index, relative_to_root(index.root, path))
    raise _no_such_name(index, text, last, candidates)


def line_range(index: IndexReader, target: str) -> tuple[File, int, int] | None:
    """Return the file and the lines that `path:A-B` names, or None for another kind of target."""
    place = PATH_AND_RANGE.fullmatch(target.strip().strip("`"))
    if place is None or not _files(index, place[1]):
        return None
    file, first, last = require_file(index, place[1]), int(place[2]), int(place[3])
    if last < first:
        raise InvalidArgument(f"The range {first}-{last} runs backwards.", "Swap its ends.")
    _at_line(index, file, first)  # raises where the file is shorter
    return file, first, min(last, file.line_count)


def _inherited(index: IndexReader, holder: str, members: Sequence[Location]) -> list[Location]:
    """Return those members that the nearest base of a class defines. Bases are matched by name."""
    types = _named(index, _namesakes(index, holder), holder, exactly_first=False)
    seen: set[str] = set()
    while types and members:
        families = {index.languages.family(file.language) for file, _ in types}
        bases = (base for _, symbol in types if symbol for base in symbol.bases)
        names = {re.sub(r"\.<\w+>", "", base).rpartition(".")[2] for base in bases} - seen
        seen |= names
        found = [
            member
            for member in members
            if member.symbol and member.symbol.parent.rpartition(".")[2] in names
            if index.languages.family(member.file.language) in families
        ]
        if found:
            return [member for member in found if member.symbol and member.symbol.has_body] or found
        types = [location for name in sorted(names) for location in index.definitions(name)]
    return []


def _namesakes(index: IndexReader, text: str) -> list[Location]:
    last = name_parts(text)[-1]
    spellings = dict.fromkeys((last, last.lstrip("$"), text))
    return [found for name in spellings for found in index.definitions(name, any_case=True)]


def only_one(target: str, found: Sequence[Location]) -> Location:
    """Return the single thing that was found, or raise with the candidates.

    A definition wins over its declaration, and the longest overload in a file over the others.
    """
    defined = {_short_name(match) for match in found if not _is_declaration(match)}
    found = [
        match for match in found if not _is_declaration(match) or _short_name(match) not in defined
    ]
    distinct = list(dict.fromkeys(match.target for match in found))
    if len(distinct) == 1:
        return max(found, key=lambda match: match.span.end_line - match.span.start_line)
    more = len(distinct) - LISTED_CANDIDATES
    listing = ", ".join(distinct[:LISTED_CANDIDATES]) + (f" and {more} more" if more > 0 else "")
    raise KundunError(
        f"`{target[:80]}` names {len(distinct)} things.",
        f"Choose one: {listing}.",
        code="ambiguous_target",
    )


def _is_declaration(location: Location) -> bool:
    return location.symbol is not None and location.symbol.signature.endswith(";")


def _short_name(location: Location) -> tuple[str, ...]:
    return tuple(location.symbol.qualified_name.split(".")[-2:]) if location.symbol else ()


def require_file(index: IndexReader, path: str) -> File:
    files = _files(index, path)
    if not files:
        raise _no_such_file(index, relative_to_root(index.root, path))
    return only_one(path, [Location(file, None) for file in files]).file


def _files(index: IndexReader, path: str) -> list[File]:
    """Return the file at a path or, failing that, those whose path ends so."""
    if path.startswith("\\") and "." not in path:  # a PHP namespace, not a drive's root
        return []
    exact = index.file(path) or index.file(relative := relative_to_root(index.root, path))
    if exact:
        return [exact]
    return index.files_ending(relative) if "." in relative else []


def _at_line(index: IndexReader, file: File, line: int) -> Location:
    if not 1 <= line <= file.line_count:
        raise NotFound(
            f"{file.path} has no line {line}.",
            f"Its lines are 1 to {file.line_count}.",
            code="unknown_target",
        )
    return Location(file, index.symbol_at(file, line))


class Misfit(NamedTuple):
    """How a definition differs from the name that it matches, the gravest first."""

    in_other_case: bool
    needs_its_place: bool
    is_nested_further: bool


def _named(
    index: IndexReader, candidates: Iterable[Location], name: str, *, exactly_first: bool
) -> list[Location]:
    """Return the best matches for a name. The given letter case goes before any other."""
    wanted = [part.lstrip("$") for part in name_parts(name) if part]
    ranked: dict[Misfit, list[Location]] = {}
    for location in dict.fromkeys(candidates):
        assert location.symbol
        own = [part.lstrip("$") for part in name_parts(location.symbol.qualified_name)]
        if not wanted or own[-1].lower() != wanted[-1].lower():
            continue
        shared = min(len(own), len(wanted))
        if [part.lower() for part in own[-shared:]] != [part.lower() for part in wanted[-shared:]]:
            continue
        outer = wanted[:-shared]
        if outer and not _lies_in(index, location.file, outer):
            continue
        misfit = Misfit(
            in_other_case=own[-shared:] != wanted[-shared:],
            needs_its_place=bool(outer),
            is_nested_further=exactly_first and len(own) > len(wanted),
        )
        ranked.setdefault(misfit, []).append(location)
    best = ranked[min(ranked)] if ranked else []
    # `Cart` means the class, not its constructor as well.
    best = [match for match in best if not _is_constructor(match)] or best
    return sorted(best, key=lambda match: (match.file.role != "source", match.file.path))


def _is_constructor(location: Location) -> bool:
    symbol = location.symbol
    return symbol is not None and symbol.parent.rpartition(".")[2] == symbol.name


def _lies_in(index: IndexReader, file: File, qualifiers: Sequence[str]) -> bool:
    """Whether words before a name, such as a package or a namespace, fit a file."""
    places = f"{file.path}/{index.facts(file).namespace}".lower()
    return qualifiers[-1].lower() in re.split(r"[/.\\:]", places)


def _no_symbols_fix(index: IndexReader, file: File) -> str:
    if extra := index.languages.missing_extra(file.language):
        return f"Symbols in {file.language} need the `{extra}` extra of kundun-agent."
    return "Ask for the file's outline to see what it defines."


def _no_such_file(index: IndexReader, path: str) -> NotFound:
    if reason := index.skip_reason(path):
        why, fix = reason_in_words(reason), ""
    elif os.path.isdir(index.root / path):
        why, fix = "it is a folder", "Name a file in it."
    elif os.path.exists(index.root / path):
        why = "an ignore rule or the config leaves it out"
        fix = "`kundun indexing why PATH` names the rule."
    else:
        name = path.rpartition("/")[2]
        twins = [file.path for file in index.files_ending(name)]
        alike = index.db.execute(
            "SELECT relative_path FROM files WHERE instr(relative_path, ?) LIMIT 3000", (name[:2],)
        )
        why = "there is no such file"
        fix = did_you_mean(path, twins, 3) or did_you_mean(path, (str(p) for (p,) in alike), 3)
    return NotFound(f"{path[:200] or '.'} is not in the index: {why}.", fix, code="unknown_target")


def _no_such_name(
    index: IndexReader, text: str, last: str, namesakes: Sequence[Location]
) -> NotFound:
    fix = did_you_mean(
        text, {match.symbol.qualified_name for match in namesakes if match.symbol}, 3
    )
    if not fix:
        rows = index.db.execute(
            """
            SELECT DISTINCT name COLLATE BINARY FROM symbols
             WHERE length(name) BETWEEN length(:name) - 4 AND length(:name) + 8
               AND (name BETWEEN :start AND :start || char(1114111) OR instr(lower(name), :end))
             LIMIT 5000
            """,
            {"name": last, "start": last[:2], "end": last[-4:].lower()},
        )
        fix = did_you_mean(last, (str(name) for (name,) in rows), 3)
    present = index.db.execute("SELECT DISTINCT language FROM files")
    extras = {index.languages.missing_extra(str(language)) for (language,) in present}
    if missing := ",".join(sorted(filter(None, extras))):
        fix += f" Some files have no symbols without `kundun-agent[{missing}]`."
    return NotFound(
        f"Nothing in this project is named `{text[:80]}`.",
        fix.strip() or "Search the code for it instead.",
        code="unknown_target",
    )
