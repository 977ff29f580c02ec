"""Where each anchor's code is now, and whether it has changed.

This is worked out on reading, so it is right on every branch and in every clone. What was found
is cached in the worktree's activity store: while a file keeps its id nothing is read
again, and code that moves and is edited later is still followed.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import apsw

from kundun.api import File, KundunError, Project, explain
from kundun_memory.anchors import scopes
from kundun_memory.anchors.matching import Code, digest, name_of
from kundun_memory.anchors.moves import find_moves
from kundun_memory.anchors.originals import original_code
from kundun_memory.model import Anchor, Memory, target_of

Status = Literal["current", "moved", "changed", "missing"]


class AnchorState(NamedTuple):
    """Where an anchor's code is now. The `path` of a scope is its pattern."""

    path: str
    symbol: str | None
    status: Status
    is_scope: bool = False

    def covers_any(self, paths: Collection[str]) -> bool:
        return any(map(scopes.matcher(self.path), paths)) if self.is_scope else self.path in paths

    def for_memory(self, anchor: Anchor, memory_type: str | None) -> "AnchorState":
        """Return the state within a memory. A convention about a file outlasts edits to it."""
        if memory_type == "convention" and self.status == "changed" and not self.symbol:
            return self._replace(status="current" if self.path == anchor.path else "moved")
        return self

    @property
    def is_stale(self) -> bool:
        return self.status in ("changed", "missing")

    @property
    def target(self) -> str:
        return target_of(self.path, self.symbol)


States = Mapping[Anchor, AnchorState]


class LastSeen(NamedTuple):
    """The last place where the code was seen, in the file of this id: 0 once it has gone.

    Code that has gone was last looked for in the index version `searched_in`, and no file up to
    the id `searched_to` holds it. Ids are valid for one index identity.
    """

    path: str
    symbol: str | None
    same: bool
    identity: str
    file_id: int = 0
    searched_to: int = 0
    searched_in: str = ""


def states_of_memories(project: Project, memories: Iterable[Memory]) -> States:
    return states_of(project, (anchor for memory in memories for anchor in memory.anchors))


def states_in(memory: Memory, states: States) -> dict[Anchor, AnchorState]:
    return {anchor: states[anchor].for_memory(anchor, memory.type) for anchor in memory.anchors}


def states_of(project: Project, anchors: Iterable[Anchor]) -> States:
    """Return each anchor's present place and status. With no anchors, the index is not read."""
    distinct = set(anchors)
    try:
        of_scopes = {a: _scope_state(project, a) for a in distinct if a.is_scope}
        return of_scopes | _code_states(project, distinct - of_scopes.keys())
    except (KundunError, apsw.Error, OSError) as error:
        if (failure := explain(error)).code not in ("disk_full", "read_only"):
            raise
        project.note(f"No memory was checked against its code, so any may be stale. {failure}")
        return {a: AnchorState(a.path, a.symbol, "current", a.is_scope) for a in distinct}


def _scope_state(project: Project, anchor: Anchor) -> AnchorState:
    pattern = scopes.present_pattern(project, anchor)
    status: Status = "current" if pattern == anchor.path else "moved" if pattern else "missing"
    return AnchorState(pattern or anchor.path, None, status, is_scope=True)


def _code_states(project: Project, anchors: Iterable[Anchor]) -> dict[Anchor, AnchorState]:
    keys = {anchor: _key(anchor) for anchor in anchors}
    if not keys:
        return {}
    tracker = _Tracker(project)
    stored = _load(project, keys.values())
    locations = tracker.follow({anchor: stored.get(key) for anchor, key in keys.items()})
    _save(project, {keys[a]: seen for a, seen in locations.items() if seen != stored.get(keys[a])})
    # While a first index is being built, code that it lacks so far is not in doubt.
    return {
        anchor: _state(anchor, locations[anchor])
        if anchor in locations
        else AnchorState(anchor.path, anchor.symbol, "current")
        for anchor in keys
    }


def _state(anchor: Anchor, last_seen: LastSeen) -> AnchorState:
    if not last_seen.file_id:
        return AnchorState(anchor.path, anchor.symbol, "missing")
    if not last_seen.same:
        return AnchorState(last_seen.path, last_seen.symbol, "changed")
    at_home = (last_seen.path, last_seen.symbol) == (anchor.path, anchor.symbol)
    return AnchorState(last_seen.path, last_seen.symbol, "current" if at_home else "moved")


class _Tracker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._code = Code(project)
        self._identity = self._code.index.identity
        self._files: dict[str, File | None] = {}

    def follow(self, known: Mapping[Anchor, LastSeen | None]) -> dict[Anchor, LastSeen]:
        locations: dict[Anchor, LastSeen] = {}
        gone: dict[Anchor, LastSeen] = {}
        for anchor, stored in known.items():
            last = stored or LastSeen(anchor.path, anchor.symbol, False, self._identity)
            if last.identity != self._identity:
                last = LastSeen(last.path, last.symbol, False, self._identity)
            places = dict.fromkeys([(anchor.path, anchor.symbol), (last.path, last.symbol)])
            seen = (self._look(anchor, path, symbol, last) for path, symbol in places)
            if last_seen := next(filter(None, seen), None):
                locations[anchor] = last_seen
            else:
                gone[anchor] = last
        if gone and self._code.index.is_complete:
            locations |= self._search(gone)
        return locations

    def _look(
        self, anchor: Anchor, path: str, symbol: str | None, last: LastSeen
    ) -> LastSeen | None:
        if path not in self._files:
            self._files[path] = self._code.index.file(path)
        if not (file := self._files[path]):
            return None
        if (last.file_id, last.symbol) == (file.id, symbol):
            return last
        if found := self._code.named(file, symbol):
            same = any(self._code.is_same(anchor, location) for location in found)
        elif extra := self._code.languages.missing_extra(file.language):
            self._project.note(f"Anchors in {path} are judged roughly without the `{extra}` extra.")
            same = self._code.holds_text(anchor, file)
        else:
            return None
        return LastSeen(path, symbol, same, self._identity, file.id)

    def _search(self, gone: Mapping[Anchor, LastSeen]) -> dict[Anchor, LastSeen]:
        _, newest, count = self._code.index.version
        version = f"{newest}/{count}"
        locations = {a: last._replace(file_id=0, searched_in=version) for a, last in gone.items()}
        due = {a: last.searched_to for a, last in gone.items() if last.searched_in != version}

        def original(anchor: Anchor) -> str | None:
            return original_code(self._project, anchor, ask_git=not gone[anchor].searched_in)

        for anchor, (location, same, ambiguous) in find_moves(self._code, due, original).items():
            if location:
                file = location.file
                locations[anchor] = LastSeen(
                    file.path, name_of(location), same, self._identity, file.id
                )
            elif not ambiguous:
                locations[anchor] = locations[anchor]._replace(searched_to=newest)
        return locations


def _key(anchor: Anchor) -> str:
    return digest(f"{anchor.target} {anchor.fingerprint} {anchor.text_hash} {anchor.anchored_at}")


def _load(project: Project, keys: Iterable[str]) -> dict[str, LastSeen]:
    rows: Iterable[Sequence[Any]] = project.activity.db.execute(
        f"""
        SELECT anchor, {", ".join(LastSeen._fields)} FROM anchor_trails
         WHERE anchor IN (SELECT value FROM json_each(?))
        """,
        (json.dumps(list(keys)),),
    )
    return {row[0]: LastSeen._make(row[1:]) for row in rows}


def _save(project: Project, locations: Mapping[str, LastSeen]) -> None:
    if locations:
        values = ", ".join(f"value ->> {n}" for n in range(len(LastSeen._fields)))
        project.activity.record(
            f"REPLACE INTO anchor_trails SELECT key, {values} FROM json_each(?)",
            (json.dumps(locations),),
        )


def forget_locations(project: Project, *, keep: Iterable[Anchor]) -> None:
    project.activity.record(
        "DELETE FROM anchor_trails WHERE anchor NOT IN (SELECT value FROM json_each(?))",
        (json.dumps([_key(anchor) for anchor in keep]),),
    )
