"""Findings."""

from typing import Any

from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

FINDINGS_A_PAGE = 50


def load(visit: Visit) -> dict[str, Any]:
    languages = sorted(visit.call("index_status")["languages"])
    if visit.meets_scan():  # listing starts to check files, which would compete with the scan
        return {"found": {}, "counts": {}, "languages": languages}
    place = {"language": visit.get("language"), "path": visit.get("path"), "query": visit.get("q")}
    found = visit.page_of("list_findings", FINDINGS_A_PAGE, severity=visit.get("severity"), **place)
    # The tiles choose a severity, so they count without that filter.
    counts = visit.attempt("list_findings", limit=1, **place) if visit.get("severity") else found
    return {
        "found": found,
        "counts": counts,
        "languages": languages,
        "page_size": FINDINGS_A_PAGE,
        "unfinished": bool(found.get("filesPending")),
    }


PAGES = [
    Page(
        name="diagnostics",
        title="Diagnostics",
        template="diagnostics.html",
        load=load,
        needs=("list_findings",),
        icon="M12 4l9 16H3zM12 10v4M12 17v.5",
        order=70,
    )
]
