"""Team memories as Markdown text, for a plugin that carries them between clones."""

import attrs

from kundun.api import InvalidArgument, Project
from kundun_contracts.memories import SharedMemory, TeamMemories
from kundun_memory import front_matter, markdown, store
from kundun_memory.anchors.excluded import forget_excluded
from kundun_memory.keys import settle_keys
from kundun_memory.model import Anchor, Memory, new_uid
from kundun_memory.saving import writer
from kundun_memory.selection import Selection

PULLED = "pulled"


class TeamService(TeamMemories):
    def __init__(self, project: Project) -> None:
        self._project = project

    def shared(self) -> list[SharedMemory]:
        selection = Selection("team AND deleted_at IS NULL", {})
        db = self._project.knowledge.db
        anchors = (anchor for group in store.anchors_of(db, selection).values() for anchor in group)
        forget_excluded(self._project, {anchor.path for anchor in anchors if not anchor.is_scope})
        return list(map(_shared, store.select(db, selection, order="id")))

    def private_uids(self) -> list[str]:
        query = "SELECT uid FROM memories WHERE NOT team AND deleted_at IS NULL"
        return [uid for (uid,) in self._project.knowledge.db.execute(query)]

    def read(self, text: str) -> SharedMemory:
        return _shared(_parsed(self._project, text))

    def apply(self, text: str, *, as_copy: bool = False) -> SharedMemory:
        new = _parsed(self._project, text)
        with writer(self._project) as writing:
            old = store.with_uid(writing.db, new.uid)
            origin = old.origin if old and old.statement == new.statement else "team"
            new = attrs.evolve(new, team=True, origin=origin, updated_at=writing.now)
            if old:
                new = attrs.evolve(new, anchors=_with_local_parts(new.anchors, old.anchors))
            if as_copy:
                old, new = None, attrs.evolve(new, uid=new_uid(), key=None)
            if old:
                new = attrs.evolve(
                    new, id=old.id, last_used_at=old.last_used_at, use_count=old.use_count
                )
            return _shared(writing.adopt(old, new, PULLED, by=new.edited_by or new.author))

    def withdraw(self, uid: str) -> None:
        with writer(self._project) as writing:
            old = store.with_uid(writing.db, uid)
            if old and old.team and not old.deleted_at:
                writing.adopt(old, attrs.evolve(old, deleted_at=writing.now), PULLED, by=None)

    def settle_keys(self) -> None:
        with writer(self._project) as writing:
            settle_keys(self._project, writing, PULLED)


def _portable(anchor: Anchor) -> Anchor:
    return attrs.evolve(anchor, anchored_at=None, branch=None, head=None, dropped_at=None)


def _with_local_parts(pulled: tuple[Anchor, ...], stored: tuple[Anchor, ...]) -> tuple[Anchor, ...]:
    """Return the pulled anchors, with what this clone knows of those that have not changed."""
    known = {_portable(anchor): anchor for anchor in stored if not anchor.dropped_at}
    targets = {anchor.target for anchor in pulled}
    dropped = (anchor for anchor in stored if anchor.dropped_at and anchor.target not in targets)
    return (*(known.get(anchor, anchor) for anchor in pulled), *dropped)


def _shareable(memory: Memory) -> Memory:
    """Return the memory without what belongs to one clone: its id, origin, use and edit times."""
    anchors = tuple(_portable(anchor) for anchor in memory.anchors if not anchor.dropped_at)
    return attrs.evolve(
        memory.unused(),
        id=0,
        team=False,
        origin=None,
        updated_at="",
        deleted_at=None,
        anchors=anchors,
    )


def _shared(memory: Memory) -> SharedMemory:
    author, text = memory.writer, markdown.document(_shareable(memory))
    return SharedMemory(memory.uid, memory.id, memory.type, memory.title, author, text)


def _parsed(project: Project, text: str) -> Memory:
    memory = _shareable(markdown.memory_from(project, *front_matter.split(text)))
    if not (memory.uid and memory.created_at and memory.author):
        raise InvalidArgument(
            "It lacks a `uid`, an `author` or a `createdAt`.",
            "Bring a new memory in with `kundun import`, and share that.",
        )
    return memory
