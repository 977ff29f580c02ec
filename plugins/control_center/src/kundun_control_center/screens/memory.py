"""Memories: the list, one memory, the review queue, and documents that drifted."""

import hashlib
from typing import Any

import attrs

from kundun.api import parameters_of, to_json
from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit

MEMORIES_A_PAGE = 25
REVIEWS_A_PAGE = 10
DRIFT_A_PAGE = 50
NEEDS = ("list_important_memories",)


def _types(visit: Visit) -> tuple[str, ...]:
    declared = parameters_of(visit.declaration("add_memory").parameters)
    return next(parameter.choices for parameter in declared if parameter.name == "type")


def _listing(visit: Visit) -> dict[str, Any]:
    visit.caller = attrs.evolve(visit.caller, transport="internal")  # `scope` is a local parameter
    filters = {
        "type": visit.get("type"),
        "tags": visit.get("tag"),
        "state": visit.get("state"),
        "stale": visit.get("stale"),
        "never_used": visit.get("neverUsed"),
        "scope": visit.get("scope"),
        "path": visit.get("path"),
    }
    if query := visit.get("q"):
        # Looking at a memory here is not using it, so its record stays as it is.
        found = visit.page_of(
            "search_memory", MEMORIES_A_PAGE, query=query, explain=True, count_use=False, **filters
        )
    else:
        found = visit.page_of(
            "list_important_memories", MEMORIES_A_PAGE, sort=visit.get("sort"), **filters
        )
    return {
        "found": found,
        "sources": visit.attempt("list_import_sources").get("sources", ()),
        "stats": visit.call("memory_stats"),
        "types": _types(visit),
        "page_size": MEMORIES_A_PAGE,
    }


def _one(visit: Visit) -> dict[str, Any]:
    shown = visit.call("show_memory", id=visit.get("id"), count_use=False)
    memory = shown["memory"]
    code = [
        (anchor["status"], anchor.get("after"), anchor.get("diff")) for anchor in memory["anchors"]
    ]
    code_version = hashlib.sha256(to_json(code).encode(errors="replace")).hexdigest()
    return {"memory": memory, "types": _types(visit), "code_version": code_version}


def _review(visit: Visit) -> dict[str, Any]:
    found = visit.page_of("review_memories", REVIEWS_A_PAGE)
    return {"found": found, "page_size": REVIEWS_A_PAGE}


def _drift(visit: Visit) -> dict[str, Any]:
    return {"found": visit.page_of("check_documents", DRIFT_A_PAGE), "page_size": DRIFT_A_PAGE}


PAGES = [
    Page(
        name="memory",
        title="Memory",
        template="memories.html",
        load=_listing,
        needs=NEEDS,
        icon="M6 3h12v18l-6-4-6 4z",
        order=50,
    ),
    Page(name="memory/show", title="Memory", template="memory.html", load=_one, needs=NEEDS),
    Page(name="memory/review", title="Review", template="review.html", load=_review, needs=NEEDS),
    Page("memory/drift", "Documents", "drift.html", _drift, needs=(*NEEDS, "check_documents")),
]
