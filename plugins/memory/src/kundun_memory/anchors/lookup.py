"""The memories that are anchored in some code, wherever it was when they were written."""

from collections.abc import Callable, Sequence
from typing import Any

from kundun.api import Project, Span
from kundun_memory import store
from kundun_memory.anchors.tracking import Sighting, sight
from kundun_memory.selection import Selection


def stale_among(project: Project, selection: Selection) -> list[int]:
    sighted = _sighted(project, selection)
    return [memory for memory, places in sighted.items() if any(one.is_stale for one in places)]


def anchored_in(
    project: Project, selection: Selection, wanted: Callable[[str], bool]
) -> dict[int, list[Sighting]]:
    """The selected memories that have code at a wanted path, with those sightings.

    Only anchors that were made at such a path, or that have left their place, are looked at.
    """
    places: list[Any] = project.knowledge.db.execute(
        f"""
        SELECT path, symbol, id FROM memory_anchors JOIN memories ON id = memory_id
         WHERE {selection.where}
        """,
        selection.values,
    ).fetchall()
    if not places:
        return {}
    vacated = project.index.missing({(path, symbol) for path, symbol, _ in places})
    ids = {memory for path, symbol, memory in places if (path, symbol) in vacated or wanted(path)}
    return {
        memory: inside
        for memory, sightings in _sighted(project, selection.among(ids)).items()
        if (inside := [one for one in sightings if wanted(one.path)])
    }


def closeness(sighting: Sighting, spans: Sequence[Span]) -> int:
    """2 for code in one of the spans, 1 for the class or file around one, else 0."""
    own = f"{sighting.symbol}." if sighting.symbol else ""
    theirs = [f"{span.symbol}." if span.symbol else "" for span in spans]
    if any(own.startswith(name) for name in theirs):
        return 2
    return int(any(name.startswith(own) for name in theirs))


def _sighted(project: Project, selection: Selection) -> dict[int, list[Sighting]]:
    anchors = store.anchors_of(project.knowledge.db, selection)
    sightings = sight(project, (anchor for group in anchors.values() for anchor in group))
    return {memory: [sightings[one] for one in group] for memory, group in anchors.items()}
