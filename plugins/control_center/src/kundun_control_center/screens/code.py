"""Search, routes and unused code."""

from typing import Any

from kundun.api import Reply
from kundun_control_center import verdicts
from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

HITS_A_PAGE = 20
NAMES_A_PAGE = 8
ROWS_A_PAGE = 100


def _search(visit: Visit) -> dict[str, Any]:
    query, path = visit.get("q"), visit.get("path")
    if not query:
        return {"recent": visit.attempt("recent_changes", limit=12)}
    could_be_a_name = len(query.split()) == 1 and not visit.offset()
    named = {}
    if could_be_a_name:
        named = dict(visit.page_of("find_symbol", NAMES_A_PAGE, "names", name=query, path=path))
        visit.take_notes(named)  # any that matters, the search has too
    found = visit.page_of(
        "search_code", HITS_A_PAGE, query=query, path=path, exact=visit.get("exact")
    )
    return {"found": found, "named": named, "page_size": HITS_A_PAGE, "names_size": NAMES_A_PAGE}


def _routes(visit: Visit) -> dict[str, Any]:
    found = visit.page_of("list_routes", ROWS_A_PAGE, query=visit.get("q"))
    lost, is_pending = {}, False
    if any("handler" not in route for route in found.get("results", ())):
        verdict, _, is_pending = verdicts.verdict_of(visit, verdicts.GLANCE_SECONDS)
        lost = _removed_by_line(verdict) if verdict and not is_pending else {}
    return {"found": found, "lost": lost, "unfinished": is_pending, "page_size": ROWS_A_PAGE}


def _removed_by_line(verdict: Reply) -> dict[tuple[str, int], str]:
    """Return the removed definition that each line provably names."""
    return {
        (use["relativePath"], use["line"]): use["target"]
        for use in verdict.get("danglingReferences", ())
        if use["certainty"] == "exact" and use["kind"] != "call"
    }


def _unused(visit: Visit) -> dict[str, Any]:
    found = visit.page_of(
        "find_unused", ROWS_A_PAGE, path=visit.get("path"), public=visit.get("public")
    )
    return {"found": found, "page_size": ROWS_A_PAGE}


PAGES = [
    Page(
        name="code",
        title="Code",
        template="search.html",
        load=_search,
        needs=("search_code",),
        icon="M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
        order=40,
    ),
    Page("code/routes", "Routes", "routes.html", _routes, needs=("list_routes",)),
    Page("code/unused", "Unused code", "unused.html", _unused, needs=("find_unused",)),
]
