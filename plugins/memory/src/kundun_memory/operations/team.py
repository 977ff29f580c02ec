"""Team memories as Markdown text, for a plugin that carries them between clones."""

from typing import Any, NamedTuple

import attrs

from kundun.api import InvalidArgument, NoParameters, Operation, Project, Reply, param
from kundun_memory import store
from kundun_memory.model import Memory, new_uid
from kundun_memory.saving import writer
from kundun_memory.selection import Selection

PULLED = "pulled"


@attrs.frozen(kw_only=True)
class TextParameters:
    text: str = param(help="A team memory's Markdown.")


@attrs.frozen(kw_only=True)
class ApplyParameters(TextParameters):
    as_copy: bool = param(False, help="Store it as a new memory, beside the one of its uid.")


@attrs.frozen(kw_only=True)
class UidParameters:
    uid: str = param(help="The memory's uid.", max_length=64)


class Shared(NamedTuple):
    """`text` is equal for equal memories in every clone. `id` is 0 for one that is not stored."""

    uid: str
    id: int
    type: str
    title: str
    author: str | None
    text: str


def _shareable(memory: Memory) -> Memory:
    """Without what belongs to one clone: its id, its use and its clock."""
    anchors = tuple(attrs.evolve(anchor, anchored_at=None) for anchor in memory.anchors)
    return attrs.evolve(
        memory.unused(), id=0, team=False, updated_at="", deleted_at=None, anchors=anchors
    )


def _shared(memory: Memory) -> Shared:
    from kundun_memory.documents import document

    author, text = memory.edited_by or memory.author, document(_shareable(memory))
    return Shared(memory.uid, memory.id, memory.type, memory.title, author, text)


def _parsed(project: Project, text: str) -> Memory:
    from kundun_memory import documents, front_matter

    memory = _shareable(documents.memory_from(project, *front_matter.split(text)))
    if not (memory.uid and memory.created_at and memory.author):
        raise InvalidArgument(
            "It lacks a `uid`, an `author` or a `createdAt`.",
            "Bring a new memory in with `kundun import`, and share that.",
        )
    return memory


def list_team_memories(project: Project, _: NoParameters) -> Reply:
    db = project.knowledge.db
    shared = store.select(db, Selection("team AND deleted_at IS NULL", {}), order="id")
    private = db.execute("SELECT uid FROM memories WHERE NOT team AND deleted_at IS NULL")
    return {"memories": list(map(_shared, shared)), "private": [uid for (uid,) in private]}


def read_team_memory(project: Project, given: TextParameters) -> Shared:
    return _shared(_parsed(project, given.text))


def apply_team_memory(project: Project, given: ApplyParameters) -> Shared:
    new = _parsed(project, given.text)
    with writer(project) as writing:
        new = attrs.evolve(
            new, uid=new_uid() if given.as_copy else new.uid, team=True, updated_at=writing.now
        )
        if old := store.with_uid(writing.db, new.uid):
            new = attrs.evolve(
                new, id=old.id, last_used_at=old.last_used_at, use_count=old.use_count
            )
        return _shared(writing.adopt(old, new, PULLED, by=new.edited_by or new.author))


def withdraw_team_memory(project: Project, given: UidParameters) -> Reply:
    with writer(project) as writing:
        old = store.with_uid(writing.db, given.uid)
        if old and old.team and not old.deleted_at:
            writing.adopt(old, attrs.evolve(old, deleted_at=writing.now), PULLED, by=None)
    return {}


TEAM: list[Operation[Any, Any]] = [
    Operation(
        name="list_team_memories",
        summary="The memories that are marked for the team, and the uids of the private ones.",
        parameters=NoParameters,
        run=list_team_memories,
        local=True,
    ),
    Operation(
        name="read_team_memory",
        summary="Check a team memory's text, and give it in its standard form.",
        parameters=TextParameters,
        run=read_team_memory,
        local=True,
    ),
    Operation(
        name="apply_team_memory",
        summary="Store a team memory's text. What it replaces stays in the history.",
        parameters=ApplyParameters,
        run=apply_team_memory,
        effect="write",
        local=True,
    ),
    Operation(
        name="withdraw_team_memory",
        summary="Delete, recoverably, a memory that the team has deleted.",
        parameters=UidParameters,
        run=withdraw_team_memory,
        effect="write",
        local=True,
    ),
]
