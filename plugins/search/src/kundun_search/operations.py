"""`kundun search`, and this plugin's part of `find`."""

from typing import Any

from kundun.api import Find, Operation, Section, lazy
from kundun_search.parameters import SearchParameters

SECTIONS = (Section(Find, lazy("kundun_search.answers:code_and_docs")),)
OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        name="search_code",
        summary="Find code by a question, name or message. Exact and regex list every line.",
        details="A ranked search shows at most two places in a file. Source comes before tests "
        "and docs, unless the question asks for those.",
        parameters=SearchParameters,
        run=lazy("kundun_search.answers:search_code"),
        render=lazy("kundun_search.results:render"),
        command="search",
        forwardable=True,
        tools="agent",
        advice="more places for a question; with exact or regex, every line (case counts, unless "
        "a regex starts with (?i)); with files and an empty query, the files in a path.",
        order=3,
        paged="results",
    ),
)
