"""Search, and a definition with its memories, callers and callees."""

from typing import Any

from kundun.api import Reply
from kundun_control_center.callgraph import call_graph
from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

HITS_A_PAGE = 20
REFERENCES = 500
# The references of more lines take seconds to resolve, and a picture of them says little.
MOST_PICTURED_LINES = 2_000


def _search(visit: Visit) -> dict[str, Any]:
    query = visit.get("q")
    if not query:
        return {"recent": visit.attempt("recent_changes", limit=12)}
    found = visit.attempt(
        "search_code",
        query=query,
        path=visit.get("path"),
        exact=visit.get("exact"),
        limit=HITS_A_PAGE,
        offset=visit.offset(),
    )
    could_be_a_name = len(query.split()) == 1 and not visit.offset()
    named = could_be_a_name and visit.attempt(
        "find_symbol", name=query, path=visit.get("path"), limit=8
    )
    return {"found": found, "named": named, "page_size": HITS_A_PAGE}


def _references(visit: Visit, target: str, lines: int) -> tuple[Reply, Reply]:
    if lines > MOST_PICTURED_LINES:
        return {"notes": ["It is too long to picture. Search for one of its definitions."]}, {}
    return (
        visit.attempt("find_references", target=target, limit=REFERENCES),
        visit.attempt("find_references", target=target, outgoing=True, limit=REFERENCES),
    )


def _definition(visit: Visit) -> dict[str, Any]:
    from kundun_control_center.highlighting import highlighted

    target = visit.get("target")
    code = visit.call("read_symbol", target=target, offset=visit.offset())
    path = code["relativePath"]
    exact = f"{path}::{code['symbol']}" if "symbol" in code else path
    incoming, outgoing = _references(visit, exact, code["endLine"] - code["startLine"] + 1)
    return {
        "code": code,
        "target": exact,
        "lines": highlighted(path, code["source"]),
        "first_line": code.get("sourceStartLine", code["startLine"]),
        "incoming": incoming,
        "graph": call_graph(exact, incoming.get("results", ()), outgoing.get("results", ())),
    }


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
    Page(
        name="code/show",
        title="Code",
        template="definition.html",
        load=_definition,
        needs=("read_symbol",),
    ),
]
