"""The index and its scans."""

from typing import Any

from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

FILES_A_PAGE = 25


def load(visit: Visit) -> dict[str, Any]:
    index = visit.call("index_status")
    current_file = None
    if index["state"] == "scanning":
        latest = visit.attempt("get_recent_events", type="scan.", limit=1).get("events")
        current_file = latest and latest[0]["data"].get("currentFile")
    skipped = visit.page_of("skipped_files", FILES_A_PAGE, reason=visit.get("reason"))
    path = visit.get("path")
    return {
        "index": index,
        "current_file": current_file,
        "skipped": skipped,
        "verdict": path and visit.attempt("explain_indexing", path=path),
        "page_size": FILES_A_PAGE,
        "unfinished": index["state"] == "scanning",
    }


PAGES = [
    Page(
        name="indexing",
        title="Indexing",
        template="indexing.html",
        load=load,
        icon="M12 3l9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
        order=30,
    )
]
