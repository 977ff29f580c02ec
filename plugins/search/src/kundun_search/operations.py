"""`kundun search`, and the ranking that other plugins build on."""

from typing import NamedTuple

import attrs

from kundun.api import Find, Operation, Project, Section, limit_param, limits, offset_param, param
from kundun_search.results import Found, Result, render


@attrs.frozen(kw_only=True)
class RankParameters:
    query: str = param(
        help="A question, a name, a file name, an error message or a stack trace.",
        positional=True,
        stdin=True,
        max_length=limits.QUERY_CHARACTERS,
    )
    language: str | None = param(None, help="Only files in this language.", max_length=50)
    path: str | None = param(
        None,
        help="Only this folder, file or glob.",
        hint="Folder, file or glob",
        max_length=limits.PATH_CHARACTERS,
    )
    limit: int = limit_param(10)


@attrs.frozen(kw_only=True)
class SearchParameters(RankParameters):
    offset: int = offset_param()
    exact: bool = param(False, help="List every line that holds this text, letter case included.")
    regex: bool = param(False, help="List every line that matches this regular expression.")
    explain: bool = param(False, help="Name the signals behind each score.", listed=False)


class RankedChunk(NamedTuple):
    relative_path: str
    start_line: int
    end_line: int
    score: float
    role: str
    matching_lines: list[int]
    symbol: str | None = None


def search_code(project: Project, given: SearchParameters) -> Found:
    from kundun_search.answers import answer

    return answer(project, given)


def rank_chunks(project: Project, given: RankParameters) -> dict[str, list[RankedChunk]]:
    from kundun_search.answers import ranked_chunks

    return {"chunks": list(ranked_chunks(project, given))}


def find(project: Project, request: Find) -> dict[str, list[Result]]:
    from kundun_search.answers import code_and_docs

    return code_and_docs(project, request)


SECTIONS = (Section(Find, find),)
OPERATIONS = (
    Operation(
        name="search_code",
        summary="Find code by a question, name, error message or stack trace. "
        "With exact or regex, list every matching line.",
        details="A ranked search shows at most two places in a file. Source comes before tests "
        "and docs, unless the question asks for those.",
        parameters=SearchParameters,
        run=search_code,
        render=render,
        command="search",
        tools="standard",
        paged="results",
    ),
    Operation(
        name="rank_chunks",
        summary="The chunks that best answer a question, however many share a file.",
        parameters=RankParameters,
        run=rank_chunks,
        local=True,
    ),
)
