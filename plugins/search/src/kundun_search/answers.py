"""From parameters to results."""

from collections.abc import Set

from kundun.api import (
    CodeMatch,
    Find,
    FindResult,
    InvalidArgument,
    Project,
    SearchQuery,
    count_of,
    page,
)
from kundun_search.filters import allowed_files, docs_and_rest
from kundun_search.parameters import PAGE, SearchParameters
from kundun_search.query import parse, refuse_binary
from kundun_search.ranking import rank
from kundun_search.rarity import rarity_of
from kundun_search.results import FileMatch, Found
from kundun_search.snippets import snippet

PER_FILE = 2


def search_code(project: Project, given: SearchParameters) -> Found:
    if given.exact and given.regex:
        raise InvalidArgument("`exact` and `regex` were both given.", "Choose one.")
    refuse_binary(given.query)
    by_lines = given.exact or given.regex
    is_empty = not (given.query if by_lines else given.query.strip())
    if is_empty and not given.files:
        project.note("The query is empty. Give a question, a name or some text.")
        return Found(0, [])
    file_ids = allowed_files(project, given.language, given.path)
    if file_ids is not None and not file_ids:
        return Found(0, [])
    if is_empty or by_lines:
        from kundun_search.listings import all_files, matching_lines

        found = (all_files if is_empty else matching_lines)(project, given, file_ids)
    else:
        found = _ranked(project, given, file_ids)
    if not found.results:
        project.note(_why_empty(project, given, file_ids))
    return found


def _ranked(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> Found:
    limit = given.limit or PAGE
    wanted = given.offset + limit + 1  # one more tells whether a next page exists
    per_file = 1 if given.files else PER_FILE
    request = SearchQuery(text=given.query, limit=wanted, file_ids=file_ids, per_file=per_file)
    shown, next_offset = page(rank(project, request), limit, given.offset)
    if given.files:
        return Found(len(shown), [FileMatch(hit.file.path) for hit in shown], None, next_offset)
    index, query = project.index, parse(given.query)
    shares = rarity_of(index, query).shares
    results = [
        CodeMatch(
            ranked.file.path,
            ranked.passage.start_line,
            ranked.passage.end_line,
            symbol.qualified_name if (symbol := ranked.passage.symbol) else None,
            float(f"{ranked.score:.3g}"),
            snippet(index, ranked, query, shares),
            ranked.signals() if given.explain else None,
        )
        for ranked in shown
    ]
    return Found(len(results), results, next_offset=next_offset)


def _why_empty(project: Project, given: SearchParameters, file_ids: Set[int] | None) -> str:
    files = project.index.file_count if file_ids is None else len(file_ids)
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

    def matches_in(file_ids: set[int]) -> list[CodeMatch]:
        found = _ranked(project, given, file_ids).results if file_ids else []
        return [match for match in found if isinstance(match, CodeMatch)]

    docs, code = map(matches_in, docs_and_rest(project))
    return FindResult(code=code, docs=docs)
