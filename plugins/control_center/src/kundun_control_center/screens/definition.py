"""A definition with its memories, documents, references, routes, templates and history."""

from typing import Any

from kundun.api import KundunError, Reply
from kundun_control_center.callgraph import call_graph
from kundun_control_center.hookspecs import Page
from kundun_control_center.screens import gone
from kundun_control_center.visit import Visit

PICTURED_REFERENCES = 500
REFERENCES_A_PAGE = 25
COMMITS = 50
NAMESAKES = 200
LINES_ABOVE_MARK = 20
# The references of more lines take seconds to resolve, and a picture of them says little.
MOST_PICTURED_LINES = 2_000
TOO_LONG = {"notes": ["It is too long to picture. Search for one of its definitions."]}


def load(visit: Visit) -> dict[str, Any]:
    asked = visit.get("target") or ""
    try:
        code = visit.call("read_symbol", target=asked)
    except KundunError as error:
        if error.code == "unknown_target" and (remains := gone.load(visit, asked)):
            return remains
        raise
    return _present(visit, code)


def _present(visit: Visit, code: Reply) -> dict[str, Any]:
    from kundun_control_center.highlighting import highlighted

    path = code["relativePath"]
    overloads = _overloads(visit, code)
    if chosen := _chosen(visit, overloads):
        code = visit.call("read_symbol", target=f"{path}:{chosen['startLine']}")
    name = f"{path}::{code['symbol']}" if "symbol" in code else path
    target = f"{path}:{code['startLine']}" if overloads else name
    marked = _marked_line(visit, code)
    if "symbol" in code:
        _make_address_last(visit, name, code, overloads, marked)
    if offset := visit.offset() or _offset_to_show(visit, code, marked):
        code = visit.call("read_symbol", target=target, offset=offset)
    view = VIEWS.get(visit.get("view") or "", _references)
    return {
        "code": code,
        "overloads": overloads,
        "address": visit.url(),
        "lines": highlighted(path, code["source"]),
        "first_line": code.get("sourceStartLine", code["startLine"]),
        "marked": marked,
        "is_cut": bool(offset),
        **view(visit, code, name, target),
    }


def _overloads(visit: Visit, code: Reply) -> list[Reply]:
    """Return the definitions that share this one's name in its file, if there are several."""
    if "symbol" not in code:
        return []
    found = visit.attempt(
        "find_symbol", name=code["symbol"], path=code["relativePath"], limit=NAMESAKES
    )
    same = [
        match
        for match in found.get("results", ())
        if ".".join(filter(None, (match.get("parentSymbol"), match["name"]))) == code["symbol"]
    ]
    return sorted(same, key=lambda match: match["startLine"]) if len(same) > 1 else []


def _chosen(visit: Visit, overloads: list[Reply]) -> Reply | None:
    """Return the overload that the address means: by its signature, and else by its place."""
    if not (overloads and visit.get("signature")):
        return None
    placed = overloads[min(visit.offset("overload"), len(overloads) - 1)]
    signed = [match for match in overloads if match["signature"] == visit.get("signature")]
    return placed if placed in signed or not signed else signed[0]


def _marked_line(visit: Visit, code: Reply) -> int | None:
    _, colon, line = (visit.get("target") or "").rpartition(":")
    if colon and line.isdecimal():
        return int(line)
    return code["startLine"] + visit.offset("mark") if visit.get("mark") else None


def _make_address_last(
    visit: Visit, name: str, code: Reply, overloads: list[Reply], marked: int | None
) -> None:
    """Name the definition, and count from its start, since lines may be inserted above it."""
    visit.query["target"] = name
    if marked and marked > code["startLine"]:
        visit.query["mark"] = str(marked - code["startLine"])
    for place, match in enumerate(overloads):
        if match["startLine"] == code["startLine"]:
            visit.query |= {"signature": match["signature"], "overload": str(place)}


def _offset_to_show(visit: Visit, code: Reply, marked: int | None) -> int:
    """Return where to start a long text, so that it holds the marked line."""
    distance = (marked or 0) - int(code.get("sourceStartLine") or code["startLine"])
    is_beyond = distance >= code.get("nextOffset", distance + 1) and not visit.get("offset")
    return max(0, distance - LINES_ABOVE_MARK) if is_beyond else 0


def _references(visit: Visit, code: Reply, name: str, target: str) -> dict[str, Any]:
    if code["endLine"] - code["startLine"] >= MOST_PICTURED_LINES:
        return {"graph": call_graph(name, (), ()), "listed": TOO_LONG}
    incoming, outgoing = (
        visit.attempt("find_references", target=target, outgoing=side, limit=PICTURED_REFERENCES)
        for side in (False, True)
    )
    for reply in (incoming, outgoing):
        visit.take_notes(reply)  # the list has those of its own side
    listed = visit.page_of(
        "find_references",
        REFERENCES_A_PAGE,
        "references",
        target=target,
        outgoing=visit.get("view") == "uses",
        possible=visit.get("all"),
        mentions=visit.get("all"),
    )
    graph = call_graph(name, incoming.get("results", ()), outgoing.get("results", ()))
    return {"graph": graph, "listed": listed, "page_size": REFERENCES_A_PAGE}


def _impact(visit: Visit, code: Reply, name: str, target: str) -> dict[str, Any]:
    return {"impact": visit.attempt("analyze_impact", target=target, limit=1)}


def _history(visit: Visit, code: Reply, name: str, target: str) -> dict[str, Any]:
    return {"story": visit.attempt("explain_history", target=target, limit=COMMITS)}


VIEWS = {"impact": _impact, "history": _history}
PAGES = [Page("code/show", "Code", "definition.html", load, needs=("read_symbol",))]
