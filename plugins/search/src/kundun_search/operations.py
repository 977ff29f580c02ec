"""`kundun search`, and the ranking that other plugins build on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kundun.api import Find, FindResult, Operation, Project, Section
from kundun_search.parameters import RankParameters, SearchParameters

if TYPE_CHECKING:
    from kundun_search.results import Found, ListedChunk


def _code_and_docs(project: Project, request: Find) -> FindResult:
    from kundun_search.answers import code_and_docs

    return code_and_docs(project, request)


def _search_code(project: Project, given: SearchParameters) -> Found:
    from kundun_search.answers import search_code

    return search_code(project, given)


def _render_results(found: Found) -> str:
    from kundun_search.results import render

    return render(found)


def _rank_chunks(project: Project, given: RankParameters) -> dict[str, list[ListedChunk]]:
    from kundun_search.service import rank_chunks

    return rank_chunks(project, given)


SECTIONS = (Section(Find, _code_and_docs),)
OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        name="search_code",
        summary="Find code by a question, name or message. Exact and regex list every line.",
        details="A ranked search shows at most two places in a file. Source comes before tests "
        "and docs, unless the question asks for those.",
        parameters=SearchParameters,
        run=_search_code,
        render=_render_results,
        command="search",
        forwardable=True,
        tools="agent",
        paged="results",
    ),
    Operation(
        name="rank_chunks",
        summary="The chunks that best answer a question, however many share a file.",
        parameters=RankParameters,
        run=_rank_chunks,
        local=True,
    ),
)
