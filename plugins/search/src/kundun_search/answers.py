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
from kundun_contracts.code import CodeSearch, RankedChunk
from kundun_search.chunks import passage_of
from kundun_search.filters import allowed_files, docs_and_rest
from kundun_search.parameters import RankParameters, SearchParameters
from kundun_search.question import parse
from kundun_search.ranking import rank
from kundun_search.results import Found, ListedChunk
from kundun_search.snippets import matching_lines, numbered, snippet

PER_FILE = 2


def search_code(project: Project, given: SearchParameters) -> Found:
    if given.exact and given.regex:
        raise InvalidArgument("`exact` and `regex` were both given.", "Choose one.")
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
    query = SearchQuery(text=given.query, limit=wanted, file_ids=file_ids, per_file=PER_FILE)
    shown, next_offset = page(rank(project, query), given.limit, given.offset)
    results = [
        CodeMatch(
            one.path,
            passage.start_line,
            passage.end_line,
            _name(passage.symbol),
            float(f"{one.score:.3g}"),
            snippet(passage, parse(given.query)),
            one.signals() if given.explain else None,
        )
        for one in shown
        if (passage := passage_of(project.index, one.chunk_id))
    ]
    return Found(len(results), results, next_offset=next_offset)


def _lines(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> Found:
    from kundun_search import text

    index = project.index
    needle = (text.regular if given.regex else text.exact)(given.query)
    most = given.offset + limits.RESULTS + 1
    matches = list(islice(text.matches(project, needle, file_ids), most))
    if len(matches) == most:
        project.note(f"Counting stopped at {most:,} lines: there may be more.")
    shown, next_offset = page(matches, given.limit, given.offset)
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
        _ranked(project, given, file_ids).results if file_ids else []
        for file_ids in docs_and_rest(project)
    )
    return FindResult(code=code, docs=docs)


class SearchService(CodeSearch):
    def __init__(self, project: Project) -> None:
        self._project = project

    def rank(
        self, query: str, limit: int, path: str | None = None, language: str | None = None
    ) -> list[RankedChunk]:
        project = self._project
        file_ids = allowed_files(project, language, path)
        return [
            RankedChunk(
                passage.file,
                passage.start_line,
                passage.end_line,
                ranked.score,
                list(matching_lines(passage, parse(query))),
                passage.symbol,
            )
            for ranked in rank(project, SearchQuery(text=query, limit=limit, file_ids=file_ids))[
                :limit
            ]
            if (passage := passage_of(project.index, ranked.chunk_id))
        ]


def rank_chunks(project: Project, given: RankParameters) -> dict[str, list[ListedChunk]]:
    ranked = SearchService(project).rank(given.query, given.limit, given.path, given.language)
    chunks = [
        ListedChunk(file.path, start, end, score, file.role, list(lines), _name(symbol))
        for file, start, end, score, lines, symbol in ranked
    ]
    return {"chunks": chunks}


def _name(symbol: Symbol | None) -> str | None:
    return symbol.qualified_name if symbol else None
