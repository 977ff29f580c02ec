"""From parameters to results."""

from collections.abc import Iterator, Sequence, Set
from itertools import islice

from kundun.api import InvalidArgument, Project, SearchQuery, count_of, limits, page
from kundun_search.chunks import passage_of
from kundun_search.filters import allowed_files
from kundun_search.operations import RankedChunk, RankParameters, SearchParameters
from kundun_search.question import parse
from kundun_search.ranking import rank
from kundun_search.results import Found, Result
from kundun_search.snippets import matching_lines, numbered, snippet

PER_FILE = 2


def answer(project: Project, given: SearchParameters) -> Found:
    if given.exact and given.regex:
        raise InvalidArgument("`exact` and `regex` were both given.", "Choose one.")
    literal = given.exact or given.regex
    if not (given.query if literal else given.query.strip()):
        project.note("The query is empty. Give a question, a name or some text.")
        return Found(0, [])
    file_ids = allowed_files(project, given.language, given.path)
    if file_ids is not None and not file_ids:
        return Found(0, [])
    results, total = (_lines if literal else _ranked)(project, given, file_ids)
    if not results:
        project.note(_why_empty(project, given, file_ids, total))
    end = given.offset + given.limit
    return Found(len(results), results, *((total, end) if end < total else ()))


def _ranked(
    project: Project, given: SearchParameters, file_ids: Set[int] | None
) -> tuple[list[Result], int]:
    wanted = given.offset + given.limit
    query = SearchQuery(text=given.query, limit=wanted, file_ids=file_ids, per_file=PER_FILE)
    ranked, question = rank(project, query), parse(given.query)
    results = [
        Result(
            one.path,
            passage.start_line,
            passage.end_line,
            passage.symbol.qualified_name if passage.symbol else None,
            round(one.score, 3),
            snippet(passage, question),
            one.signals() if given.explain else None,
        )
        for one in page(ranked, given.limit, given.offset)[0]
        if (passage := passage_of(project.index, one.chunk_id))
    ]
    return results, len(ranked)


def _lines(
    project: Project, given: SearchParameters, file_ids: Set[int] | None
) -> tuple[list[Result], int]:
    from kundun_search import text

    index = project.index
    needle = (text.regular if given.regex else text.exact)(given.query)
    most = given.offset + limits.RESULTS + 1
    found: Sequence[text.Match] = list(islice(text.matches(project, needle, file_ids), most))
    if len(found) == most:
        project.note(f"Counting stopped at {most:,} lines: there may be more.")
    results = []
    for file, line, column in page(found, given.limit, given.offset)[0]:
        symbol = index.symbol_at(file, line)
        shown = numbered(line, index.lines(file)[line - 1], column)
        name = symbol.qualified_name if symbol else None
        results.append(Result(file.path, line, line, name, 1.0, shown))
    return results, len(found)


def _why_empty(
    project: Project, given: SearchParameters, file_ids: Set[int] | None, total: int
) -> str:
    if total:
        return f"The offset is past the end: there are {count_of(total, 'result')}."
    files = project.index.version[2] if file_ids is None else len(file_ids)
    if not files:
        return "No file is indexed. `kundun scan` says why."
    searched = count_of(files, "indexed file" if file_ids is None else "filtered file")
    if given.exact or given.regex:
        return f"No line of {searched} matches. Letter case counts, and secrets are masked."
    return f"No word of the query is in the text or the names of {searched}. Try other words."


def ranked_chunks(project: Project, given: RankParameters) -> Iterator[RankedChunk]:
    if not given.query.strip():
        return
    file_ids = allowed_files(project, given.language, given.path)
    query = SearchQuery(text=given.query, limit=given.limit, file_ids=file_ids)
    for one in rank(project, query)[: given.limit]:
        if passage := passage_of(project.index, one.chunk_id):
            yield RankedChunk(
                one.path,
                passage.start_line,
                passage.end_line,
                round(one.score, 4),
                passage.file.role,
                list(matching_lines(passage, parse(given.query))),
                passage.symbol.qualified_name if passage.symbol else None,
            )
