"""Finding the memories that are anchored in some code, even if it has moved."""

from collections.abc import Callable, Sequence
from typing import Any

from kundun.api import Project, Span
from kundun_memory import store
from kundun_memory.anchors.tracking import AnchorState, states_of
from kundun_memory.selection import Selection


def stale_among(project: Project, selection: Selection) -> list[int]:
    by_memory = _states_by_memory(project, selection)
    return [
        memory for memory, places in by_memory.items() if any(state.is_stale for state in places)
    ]


def anchored_in(
    project: Project, selection: Selection, wanted: Callable[[str], bool]
) -> dict[int, list[AnchorState]]:
    """Return the selected memories that have code at a wanted path, with those anchors' states.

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
        for memory, states in _states_by_memory(project, selection.among(ids)).items()
        if (inside := [state for state in states if wanted(state.path)])
    }


def closeness(state: AnchorState, spans: Sequence[Span]) -> int:
    """Return 2 for code in one of the spans, 1 for the class or file around one, else 0."""
    own = f"{state.symbol}." if state.symbol else ""
    theirs = [f"{span.symbol}." if span.symbol else "" for span in spans]
    if any(own.startswith(name) for name in theirs):
        return 2
    return int(any(name.startswith(own) for name in theirs))


def _states_by_memory(project: Project, selection: Selection) -> dict[int, list[AnchorState]]:
    anchors = store.anchors_of(project.knowledge.db, selection)
    states = states_of(project, (anchor for group in anchors.values() for anchor in group))
    return {memory: [states[anchor] for anchor in group] for memory, group in anchors.items()}
