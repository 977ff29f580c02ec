"""Where each anchor's code was last seen, kept in the worktree's activity store.

While a file keeps its id nothing is read again, and code that moves and is edited later is still
followed.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kundun.api import File, Project
from kundun_memory.anchors.matching import Code, name_of
from kundun_memory.anchors.moves import find_moves
from kundun_memory.anchors.originals import original_code
from kundun_memory.model import Anchor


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


class Tracker:
    """Follows anchors from where they were last seen to where their code is now."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._code = Code(project)
        self._identity = self._code.index.identity
        self._files: dict[str, File | None] = {}

    def follow(self, known: Mapping[Anchor, LastSeen | None]) -> dict[Anchor, LastSeen]:
        locations: dict[Anchor, LastSeen] = {}
        gone: dict[Anchor, LastSeen] = {}
        # File by file, so that each is parsed once however many anchors it has.
        for anchor, stored in sorted(known.items(), key=lambda pair: (pair[1] or pair[0]).path):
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


def load_trails(project: Project, keys: Iterable[str]) -> dict[str, LastSeen]:
    rows: Iterable[Sequence[Any]] = project.activity.db.execute(
        f"""
        SELECT anchor, {", ".join(LastSeen._fields)} FROM anchor_trails
         WHERE anchor IN (SELECT value FROM json_each(?))
        """,
        (json.dumps(list(keys)),),
    )
    return {row[0]: LastSeen._make(row[1:]) for row in rows}


def save_trails(project: Project, locations: Mapping[str, LastSeen]) -> None:
    if locations:
        values = ", ".join(f"value ->> {n}" for n in range(len(LastSeen._fields)))
        project.activity.record(
            f"REPLACE INTO anchor_trails SELECT key, {values} FROM json_each(?)",
            (json.dumps(locations),),
        )


def forget_locations(project: Project, *, keep: Iterable[Anchor]) -> None:
    project.activity.record(
        """
        DELETE FROM anchor_trails WHERE anchor NOT IN (SELECT value FROM json_each(:keys));
        DELETE FROM anchor_branches WHERE anchor NOT IN (SELECT value FROM json_each(:keys));
        """,
        {"keys": json.dumps([anchor.key for anchor in keep])},
    )
