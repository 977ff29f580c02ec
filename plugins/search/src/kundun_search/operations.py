"""`kundun search`, and the ranking that other plugins build on."""

from typing import Any

import attrs

from kundun.api import Find, Operation, Section, deferred, limit_param, limits, offset_param, param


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


SECTIONS = (Section(Find, deferred("kundun_search.answers:code_and_docs")),)
OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        name="search_code",
        summary="Find code by a question, name, error message or stack trace. "
        "With exact or regex, list every matching line.",
        details="A ranked search shows at most two places in a file. Source comes before tests "
        "and docs, unless the question asks for those.",
        parameters=SearchParameters,
        run=deferred("kundun_search.answers:search_code"),
        render=deferred("kundun_search.results:render"),
        command="search",
        tools="standard",
        paged="results",
    ),
    Operation(
        name="rank_chunks",
        summary="The chunks that best answer a question, however many share a file.",
        parameters=RankParameters,
        run=deferred("kundun_search.answers:rank_chunks"),
        local=True,
    ),
)
