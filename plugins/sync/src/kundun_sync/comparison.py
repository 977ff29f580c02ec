"""Both sides of every team memory, and what was last agreed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from kundun.api import KundunError, Project, mask_secrets
from kundun_contracts.memories import TeamMemories
from kundun_sync.folder import NAME
from kundun_sync.merge import Action, Sides
from kundun_sync.places import Place
from kundun_sync.revisions import NOTHING, Revision
from kundun_sync.settings import SyncSettings

# An anchor's keys that quote code, with the lines that continue them.
QUOTED_CODE = r"\n  (?:landmarks|twins):.*(?:\n  [ -].*)*"


class Skipped(NamedTuple):
    file: str
    reason: str


def holds_secret(text: str | None) -> bool:
    """Return whether a text holds a secret. Saving masks all but a rule's pattern."""
    return text is not None and mask_secrets(text) != text


class Comparison:
    """Every team memory, here and in the team folder.

    `sides` can be merged, and `faulty` cannot.
    """

    def __init__(self, project: Project, place: Place) -> None:
        self._project = project
        self._place = place
        self.sides: list[Sides] = []
        self.faulty: list[Sides] = []
        self._files, strays = place.folder.list()
        stray = "It is not named for a memory's uid. Bring it in with `kundun import`."
        self.skipped = [Skipped(f"{NAME}/{name}", stray) for name in strays]
        memories = project.service(TeamMemories)
        if memories is None:
            raise KundunError(
                "Sharing needs the memory plugin.", "`kundun plugins` shows its state."
            )
        self.memories = memories
        local = {memory.uid: memory for memory in memories.shared()}
        self._texts = {uid: memory.text for uid, memory in local.items()}
        private, bases = set(memories.private_uids()), self._bases()
        for uid in dict.fromkeys([*local, *self._files, *bases]):
            self._add(Sides(uid, local.get(uid), bases.get(uid, NOTHING), private=uid in private))

    def with_action(self, action: Action) -> list[Sides]:
        return [sides for sides in self.sides if sides.action == action]

    def agree(self, uid: str, base: Revision) -> None:
        with self._project.knowledge.writing() as db:
            db.execute(
                "REPLACE INTO sync_bases VALUES (?, ?, ?, ?)",
                (self._place.name, uid, base.text, " ".join(base.lineage)),
            )

    def forget_outdated_texts(self) -> None:
        """Blank the bases that no push will renew: those of a former place or a left-out type.

        They may quote a file that has been ignored since. It is enough to know that they differ.
        """
        compared = {(self._place.name, sides.uid) for sides in (*self.sides, *self.faulty)}
        with self._project.knowledge.writing() as db:
            rows: list[Any] = list(db.execute("SELECT place, uid, text FROM sync_bases"))
            outdated = [
                (place, uid)
                for place, uid, text in rows
                if text and (place, uid) not in compared and text != self._texts.get(uid)
            ]
            db.executemany("UPDATE sync_bases SET text = '' WHERE place = ? AND uid = ?", outdated)

    def _bases(self) -> dict[str, Revision]:
        rows: Iterable[Any] = self._project.knowledge.db.execute(
            "SELECT uid, text, lineage FROM sync_bases WHERE place = ?", (self._place.name,)
        )
        return {uid: Revision(text, tuple(lineage.split())) for uid, text, lineage in rows}

    def _add(self, sides: Sides) -> None:
        name = self._files.get(sides.uid)
        try:
            if name:
                sides = self._with_file(sides, name)
            if sides.action == "conflict" and sides.local and sides.base.text:
                texts = {self._redacted(text) for text in (sides.local.text, sides.base.text)}
                sides = sides._replace(only_redacted=len(texts) == 1)
            if sides.team and not sides.team.is_intact:
                raise KundunError(
                    "It was edited by hand.",
                    f"`kundun sync resolve {sides.uid} --keep team` accepts the edit, "
                    "and `--keep local` undoes it.",
                )
        except KundunError as error:
            self.faulty.append(sides)
            self.skipped.append(Skipped(f"{NAME}/{name}", str(error)))
        else:
            if self._is_shared_type(sides) and not self._would_leak(sides):
                self.sides.append(sides)

    def _with_file(self, sides: Sides, name: str) -> Sides:
        team = self._place.folder.read(name)
        if team.text is None or (team.is_intact and sides.base.descends_from(team)):
            return sides._replace(team=team)
        copy = self.memories.read(team.text)
        if copy.uid != sides.uid:
            raise KundunError(f"It holds the memory {copy.uid}.", f"Name it {copy.uid}.md.")
        return sides._replace(team=team, team_copy=copy)

    def _redacted(self, text: str) -> str:
        front, rule, body = text.partition("\n---\n")
        with suppress(KundunError):  # an earlier release may have allowed more
            return self.memories.read(re.sub(QUOTED_CODE, "", front) + rule + body).text
        return text

    def _is_shared_type(self, sides: Sides) -> bool:
        types = {name.lower() for name in self._project.settings(SyncSettings).sync.types}
        others = [
            memory.type
            for memory in (sides.local, sides.team_copy)
            if memory and memory.type not in types
        ]
        if types and others:
            self._project.note(f"`sync.types` leaves out the memories of type {others[0]}.")
        return not (types and others)

    def _would_leak(self, sides: Sides) -> bool:
        local = sides.local
        if local is None or sides.action != "push" or not holds_secret(local.text):
            return False
        reason = f"Memory {local.id} seems to hold a secret, so it stays here. Edit that out."
        self.skipped.append(Skipped(f"{NAME}/{sides.uid}.md", reason))
        return True
