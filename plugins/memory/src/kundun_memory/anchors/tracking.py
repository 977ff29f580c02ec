"""Where each anchor's code is now, and whether it has changed.

This is worked out on reading, so it is right on every branch and in every clone. What was found
is kept as a trail in the worktree's activity store: while a file keeps its id nothing is read
again, and code that moves and is edited later is still followed.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from kundun.api import File, Project
from kundun_memory.anchors.likeness import Code, digest, name_of
from kundun_memory.anchors.moves import find_moves
from kundun_memory.model import Anchor, Memory, target_of

Status = Literal["current", "moved", "changed", "missing"]


class Sighting(NamedTuple):
    path: str
    symbol: str | None
    status: Status

    @property
    def is_stale(self) -> bool:
        return self.status in ("changed", "missing")

    @property
    def target(self) -> str:
        return target_of(self.path, self.symbol)


Sightings = Mapping[Anchor, Sighting]


class Trail(NamedTuple):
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


def sight_memories(project: Project, memories: Iterable[Memory]) -> Sightings:
    return sight(project, (anchor for memory in memories for anchor in memory.anchors))


def is_stale(memory: Memory, sightings: Sightings) -> bool:
    return any(sightings[anchor].is_stale for anchor in memory.anchors)


def sight(project: Project, anchors: Iterable[Anchor]) -> Sightings:
    """With no anchors, the index is not touched."""
    keys = {anchor: _key(anchor) for anchor in anchors}
    if not keys:
        return {}
    tracker = _Tracker(project)
    stored = _load(project, keys.values())
    trails = tracker.follow({anchor: stored.get(key) for anchor, key in keys.items()})
    _save(project, {keys[a]: one for a, one in trails.items() if one != stored.get(keys[a])})
    # While a first index is being built, code that it lacks so far is not in doubt.
    return {
        anchor: _sighting(anchor, trails[anchor])
        if anchor in trails
        else Sighting(anchor.path, anchor.symbol, "current")
        for anchor in keys
    }


def _sighting(anchor: Anchor, trail: Trail) -> Sighting:
    if not trail.file_id:
        return Sighting(anchor.path, anchor.symbol, "missing")
    if not trail.same:
        return Sighting(trail.path, trail.symbol, "changed")
    at_home = (trail.path, trail.symbol) == (anchor.path, anchor.symbol)
    return Sighting(trail.path, trail.symbol, "current" if at_home else "moved")


class _Tracker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._code = Code(project)
        self._identity = self._code.index.identity
        self._files: dict[str, File | None] = {}

    def follow(self, known: Mapping[Anchor, Trail | None]) -> dict[Anchor, Trail]:
        trails: dict[Anchor, Trail] = {}
        gone: dict[Anchor, Trail] = {}
        for anchor, stored in known.items():
            last = stored or Trail(anchor.path, anchor.symbol, False, self._identity)
            if last.identity != self._identity:
                last = Trail(last.path, last.symbol, False, self._identity)
            places = dict.fromkeys([(anchor.path, anchor.symbol), (last.path, last.symbol)])
            seen = (self._look(anchor, path, symbol, last) for path, symbol in places)
            if trail := next(filter(None, seen), None):
                trails[anchor] = trail
            else:
                gone[anchor] = last
        if gone and self._code.index.is_complete:
            trails |= self._search(gone)
        return trails

    def _look(self, anchor: Anchor, path: str, symbol: str | None, last: Trail) -> Trail | None:
        if path not in self._files:
            self._files[path] = self._code.index.file(path)
        if not (file := self._files[path]):
            return None
        if (last.file_id, last.symbol) == (file.id, symbol):
            return last
        if found := self._code.named(file, symbol):
            same = any(self._code.is_same(anchor, one) for one in found)
        elif extra := self._code.languages.missing_extra(file.language):
            self._project.note(f"Anchors in {path} are judged roughly without the `{extra}` extra.")
            same = self._code.holds_text(anchor, file)
        else:
            return None
        return Trail(path, symbol, same, self._identity, file.id)

    def _search(self, gone: Mapping[Anchor, Trail]) -> dict[Anchor, Trail]:
        _, newest, count = self._code.index.version
        version = f"{newest}/{count}"
        trails = {a: last._replace(file_id=0, searched_in=version) for a, last in gone.items()}
        due = {a: last.searched_to for a, last in gone.items() if last.searched_in != version}
        for anchor, (location, same, contested) in find_moves(self._code, due).items():
            if location:
                file = location.file
                trails[anchor] = Trail(file.path, name_of(location), same, self._identity, file.id)
            elif not contested:
                trails[anchor] = trails[anchor]._replace(searched_to=newest)
        return trails


def _key(anchor: Anchor) -> str:
    return digest(f"{anchor.target} {anchor.fingerprint} {anchor.text_hash} {anchor.anchored_at}")


def _load(project: Project, keys: Iterable[str]) -> dict[str, Trail]:
    rows: Iterable[Sequence[Any]] = project.activity.db.execute(
        f"""
        SELECT anchor, {", ".join(Trail._fields)} FROM anchor_trails
         WHERE anchor IN (SELECT value FROM json_each(?))
        """,
        (json.dumps(list(keys)),),
    )
    return {row[0]: Trail._make(row[1:]) for row in rows}


def _save(project: Project, trails: Mapping[str, Trail]) -> None:
    if trails:
        values = ", ".join(f"value ->> {n}" for n in range(len(Trail._fields)))
        project.activity.record(
            f"REPLACE INTO anchor_trails SELECT key, {values} FROM json_each(?)",
            (json.dumps(trails),),
        )


def forget_trails(project: Project, *, keep: Iterable[Anchor]) -> None:
    project.activity.record(
        "DELETE FROM anchor_trails WHERE anchor NOT IN (SELECT value FROM json_each(?))",
        (json.dumps([_key(anchor) for anchor in keep]),),
    )
