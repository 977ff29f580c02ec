"""Finding the memories that are anchored in some code, even if it has moved."""

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import Any

from kundun.api import Project, Span
from kundun_memory import store
from kundun_memory.anchors.tracking import AnchorState, states_of
from kundun_memory.model import SCOPE
from kundun_memory.selection import Selection, without_commit_records


class Closeness(IntEnum):
    """How an anchor relates to some code."""

    UNRELATED = 0
    SCOPE = 1
    AROUND = 2  # on its class or its file
    INSIDE = 3  # on the code itself, or on one of its members


def only_stale(project: Project, selection: Selection) -> Selection:
    """Narrow a selection to its stale memories. Records of commits need no review."""
    by_memory = _states_by_memory(project, without_commit_records(selection))
    return selection.among(
        memory for memory, states in by_memory.items() if any(state.is_stale for state in states)
    )


def anchored_in(
    project: Project, selection: Selection, paths: Collection[str]
) -> dict[int, list[AnchorState]]:
    """Return the selected memories that cover any of some paths, with those anchors' states.

    Only scopes, and anchors that were made at such a path or have left their place, are resolved.
    """
    rows: list[Any] = project.knowledge.db.execute(
        f"""
        SELECT path, symbol, id, fingerprint = '{SCOPE}'
          FROM memory_anchors JOIN memories ON id = memory_id WHERE {selection.where}
        """,
        selection.values,
    ).fetchall()
    places = {(path, symbol) for path, symbol, _, is_scope in rows if not is_scope}
    vacated = project.index.missing(places) if places else set()
    ids = {
        memory
        for path, symbol, memory, is_scope in rows
        if is_scope or path in paths or (path, symbol) in vacated
    }
    return {
        memory: covering
        for memory, states in _states_by_memory(project, selection.among(ids)).items()
        if (covering := [state for state in states if state.covers_any(paths)])
    }


def closeness(state: AnchorState, spans: Sequence[Span]) -> Closeness:
    if state.is_scope:
        return Closeness.SCOPE
    own = f"{state.symbol}." if state.symbol else ""
    theirs = [f"{span.symbol}." if span.symbol else "" for span in spans if span.path == state.path]
    if any(own.startswith(name) for name in theirs):
        return Closeness.INSIDE
    is_around = any(name.startswith(own) for name in theirs)
    return Closeness.AROUND if is_around else Closeness.UNRELATED


def _states_by_memory(project: Project, selection: Selection) -> dict[int, list[AnchorState]]:
    db = project.knowledge.db
    anchors = store.anchors_of(db, selection)
    types = store.types_of(db, selection.among(anchors))
    states = states_of(project, (anchor for group in anchors.values() for anchor in group))
    return {
        memory: [states[anchor].for_memory(anchor, types.get(memory)) for anchor in group]
        for memory, group in anchors.items()
    }
