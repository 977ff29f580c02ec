"""From parameters to results."""

from collections.abc import Set
from itertools import islice

from kundun.api import (
    CodeMatch,
    Find,
    FindResult,
    InvalidArgument,
    Project,
    SearchQuery,
    Symbol,
    count_of,
    limits,
    page,
)
from kundun_search.filters import allowed_files, docs_and_rest
from kundun_search.parameters import SearchParameters
from kundun_search.query import parse, refuse_binary
from kundun_search.ranking import rank
from kundun_search.rarity import rarity_of
from kundun_search.results import FileMatch, Found
from kundun_search.snippets import numbered, snippet

PER_FILE = 2


def search_code(project: Project, given: SearchParameters) -> Found:
    if given.exact and given.regex:
        raise InvalidArgument("`exact` and `regex` were both given.", "Choose one.")
    refuse_binary(given.query)
    by_lines = given.exact or given.regex
    if not (given.query if by_lines else given.query.strip()):
        project.note("The query is empty. Give a question, a name or some text.")
        return Found(0, [])
    file_ids = allowed_files(project, given.language, given.path)
    if file_ids is not None and not file_ids:
        return Found(0, [])
    found = (_lines if by_lines else _ranked)(project, given, file_ids)
    if not found.results:
        project.note(_why_empty(project, given, file_ids))
    return found


def _ranked(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> Found:
    wanted = given.offset + given.limit + 1  # one more tells whether a next page exists
    per_file = 1 if given.files else PER_FILE
    request = SearchQuery(text=given.query, limit=wanted, file_ids=file_ids, per_file=per_file)
    shown, next_offset = page(rank(project, request), given.limit, given.offset)
    if given.files:
        return Found(len(shown), [FileMatch(hit.file.path) for hit in shown], None, next_offset)
    index, query = project.index, parse(given.query)
    shares = rarity_of(index, query).shares
    results = [
        CodeMatch(
            ranked.file.path,
            ranked.passage.start_line,
            ranked.passage.end_line,
            _name(ranked.passage.symbol),
            float(f"{ranked.score:.3g}"),
            snippet(index, ranked, query, shares),
            ranked.signals() if given.explain else None,
        )
        for ranked in shown
    ]
    return Found(len(results), results, next_offset=next_offset)


def _lines(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> Found:
    from kundun_search import text

    index = project.index
    needle = (text.regular if given.regex else text.exact)(given.query)
    most = given.offset + limits.RESULTS + 1
    found = text.matches(project, needle, file_ids, first_only=given.files)
    matches = list(islice(found, most))
    if len(matches) == most:
        project.note(f"Counting stopped at {most:,} matches: there may be more.")
    shown, next_offset = page(matches, given.limit, given.offset)
    if given.files:
        paths = [FileMatch(match.file.path) for match in shown]
        return Found(len(paths), paths, len(matches), next_offset)
    results = []
    for file, line, column in shown:
        name = _name(index.symbol_at(file, line))
        excerpt = numbered(line, index.lines(file)[line - 1], column)
        results.append(CodeMatch(file.path, line, line, name, 1.0, excerpt))
    return Found(len(results), results, len(matches), next_offset)


def _why_empty(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> str:
    files = project.index.version[2] if file_ids is None else len(file_ids)
    if not files:
        return "No file is indexed. `kundun scan` says why."
    if given.offset:
        return f"There is no result past offset {given.offset:,}."
    searched = count_of(files, "indexed file" if file_ids is None else "filtered file")
    if given.exact or given.regex:
        return f"No line of {searched} matches. Letter case counts, and secrets are masked."
    return f"No word of the query is in the text or the names of {searched}. Try other words."


def code_and_docs(project: Project, request: Find) -> FindResult:
    """Search twice, because in one search the docs would seldom get past the code."""
    if request.knowledge_only:
        return FindResult()
    given = SearchParameters(query=request.query, limit=request.limit)
    docs, code = (
        [hit for hit in _ranked(project, given, file_ids).results if isinstance(hit, CodeMatch)]
        if file_ids
        else []
        for file_ids in docs_and_rest(project)
    )
    return FindResult(code=code, docs=docs)


def _name(symbol: Symbol | None) -> str | None:
    return symbol.qualified_name if symbol else None
