"""Where each anchor's code is now, and whether it has changed.

This is worked out on reading, so it is right on every branch and in every clone.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple

import apsw

from kundun.api import KundunError, Project, explain
from kundun_memory.anchors import earlier, scopes
from kundun_memory.anchors.branches import Branches
from kundun_memory.anchors.excluded import excluded_among, forget_code
from kundun_memory.anchors.trails import LastSeen, Tracker, load_trails, save_trails
from kundun_memory.model import Anchor, Memory, target_of

Status = Literal["current", "moved", "changed", "missing", "unmerged", "excluded", "dropped"]
DIFFERING = ("moved", "changed", "missing")
MAX_EARLIER = 100  # how many replaced anchors are tried, one after the other


class AnchorState(NamedTuple):
    """Where an anchor's code is now. The `path` of a scope is its pattern.

    `branch` has the code of an `unmerged` anchor. `stand_in` is the earlier anchor that the state
    is about, where the present one is on another branch's code. A `dropped` anchor is not shown.
    """

    path: str
    symbol: str | None
    status: Status
    is_scope: bool = False
    branch: str | None = None
    stand_in: Anchor | None = None

    def covers_any(self, paths: Collection[str]) -> bool:
        if self.status == "dropped":
            return False
        return any(map(scopes.matcher(self.path), paths)) if self.is_scope else self.path in paths

    def for_memory(self, anchor: Anchor, memory_type: str | None) -> "AnchorState":
        """Return the state within a memory. A convention about a file outlasts edits to it."""
        if memory_type == "convention" and self.status == "changed" and not self.symbol:
            home = (self.stand_in or anchor).path
            return self._replace(status="current" if self.path == home else "moved")
        return self

    @property
    def is_stale(self) -> bool:
        return self.status in ("changed", "missing")

    @property
    def target(self) -> str:
        return target_of(self.path, self.symbol)


States = Mapping[Anchor, AnchorState]


def states_of_memories(project: Project, memories: Iterable[Memory]) -> States:
    return states_of(project, (anchor for memory in memories for anchor in memory.anchors))


def states_in(memory: Memory, states: States) -> dict[Anchor, AnchorState]:
    """Return the state of each anchor that a memory has in this checkout."""
    return {
        states[anchor].stand_in or anchor: states[anchor].for_memory(anchor, memory.type)
        for anchor in memory.anchors
        if states[anchor].status != "dropped"
    }


def states_of(project: Project, anchors: Iterable[Anchor]) -> States:
    """Return each anchor's present place and status. With no anchors, the index is not read."""
    distinct = set(anchors)
    try:
        return _on_this_branch(project, Branches(project), distinct, MAX_EARLIER)
    except (KundunError, apsw.Error, OSError) as error:
        if (failure := explain(error)).code not in ("disk_full", "read_only"):
            raise
        project.note(f"No memory was checked against its code, so any may be stale. {failure}")
        return {a: AnchorState(a.path, a.symbol, "current", a.is_scope) for a in distinct}


def _on_this_branch(
    project: Project, branches: Branches, anchors: set[Anchor], depth: int
) -> dict[Anchor, AnchorState]:
    """Return the states. An anchor on another branch's code gives way to the one it replaced."""
    states = {a: _scope_state(project, a) for a in anchors if a.is_scope}
    states |= _code_states(project, anchors - states.keys())
    differing = {a: s.status == "missing" for a, s in states.items() if s.status in DIFFERING}
    unmerged = branches.unmerged(differing)
    found = earlier.replaced_by(project.knowledge.db, differing) if differing and depth else {}
    # A mere confirmation on another branch leaves the earlier code valid, even if it is abandoned.
    replaced = {
        anchor: former
        for anchor, (former, same_content) in found.items()
        if anchor in unmerged or (same_content and anchor.branch not in (None, branches.current))
    }
    before = _on_this_branch(project, branches, {*replaced.values()}, depth - 1) if replaced else {}
    for anchor, state in states.items():
        former = replaced.get(anchor)
        if former and (anchor in unmerged or before[former].status == "current"):
            state = before[former]._replace(stand_in=before[former].stand_in or former)
        elif anchor in unmerged and state.is_stale:
            state = state._replace(status="unmerged", branch=unmerged[anchor])
        is_dropped = anchor.dropped_at and state.status == "missing"
        states[anchor] = state._replace(status="dropped") if is_dropped else state
    return states


def _scope_state(project: Project, anchor: Anchor) -> AnchorState:
    pattern = scopes.present_pattern(project, anchor)
    status: Status = "current" if pattern == anchor.path else "moved" if pattern else "missing"
    return AnchorState(pattern or anchor.path, None, status, is_scope=True)


def _code_states(project: Project, anchors: Iterable[Anchor]) -> dict[Anchor, AnchorState]:
    keys = {anchor: anchor.key for anchor in anchors}
    if not keys:
        return {}
    tracker = Tracker(project)
    stored = load_trails(project, keys.values())
    known = {anchor: stored.get(key) for anchor, key in keys.items()}
    excluded = _excluded(project, known)
    forget_code(project, {anchor.path for anchor in excluded})
    locations = tracker.follow({a: last for a, last in known.items() if a not in excluded})
    save_trails(project, {keys[a]: seen for a, seen in locations.items() if seen != known[a]})
    states = {anchor: _state(anchor, seen) for anchor, seen in locations.items()}
    # While a first index is being built, code that it lacks so far is not in doubt.
    for anchor in keys.keys() - states.keys():
        status: Status = "excluded" if anchor in excluded else "current"
        states[anchor] = AnchorState(anchor.path, anchor.symbol, status)
    return states


def _excluded(project: Project, known: Mapping[Anchor, LastSeen | None]) -> set[Anchor]:
    """Return the anchors whose file, or the one that their code has moved to, is left out."""
    index = project.index
    places = {a: {a.path, last.path if last else a.path} for a, last in known.items()}
    lacking = index.missing({(path, None) for paths in places.values() for path in paths})
    absent = {path for path, _ in lacking}
    left_out = excluded_among(project, absent) | project.indexer.left_out(index, absent)
    return {anchor for anchor, paths in places.items() if paths & left_out}


def _state(anchor: Anchor, last_seen: LastSeen) -> AnchorState:
    if not last_seen.file_id:
        return AnchorState(anchor.path, anchor.symbol, "missing")
    if not last_seen.same:
        return AnchorState(last_seen.path, last_seen.symbol, "changed")
    at_home = (last_seen.path, last_seen.symbol) == (anchor.path, anchor.symbol)
    return AnchorState(last_seen.path, last_seen.symbol, "current" if at_home else "moved")
