"""Memories as replies show them, each anchor with its status at this moment."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import attrs

from kundun.api import AnchorSummary, MemorySummary, Project
from kundun_memory import store
from kundun_memory.anchors.tracking import (
    AnchorState,
    States,
    Status,
    states_in,
    states_of_memories,
)
from kundun_memory.model import FIRST_USER_ID, Anchor, Change, Memory, shortened

SHORT_CONTENT = 400
SHORT_ANCHORS = 3


class AnchorView(NamedTuple):
    """An anchor in a reply. `was` is its former target, once its code has moved.

    `scope` is true for a folder or a pattern. `mention` is given with one memory's details: the
    words that the anchor was inferred from. `branch` has the code of an `unmerged` anchor.
    """

    relative_path: str
    symbol: str | None
    status: Status
    relation: str | None = None
    was: str | None = None
    before: str | None = None
    after: str | None = None
    diff: str | None = None
    mention: str | None = None
    scope: bool = False
    branch: str | None = None


class LinkView(NamedTuple):
    kind: str
    id: int
    title: str
    provenance: str | None = None


class MemoryView(NamedTuple):
    id: int
    type: str
    title: str
    content: str
    tags: Sequence[str]
    importance: int
    confidence: float
    created_at: str
    updated_at: str
    anchors: Sequence[AnchorView]
    stale: bool = False
    source: str | None = None
    key: str | None = None
    outcome: str | None = None
    rationale: str | None = None
    rejected: Sequence[str] = ()
    forbid: str | None = None
    forbid_paths: Sequence[str] = ()
    team: bool = False
    author: str | None = None
    edited_by: str | None = None
    provenance: str | None = None
    use_count: int = 0
    last_used_at: str | None = None
    expires_at: str | None = None
    archived_at: str | None = None
    deleted_at: str | None = None
    superseded_by: Sequence[int] = ()
    links: Sequence[LinkView] = ()
    history: Sequence[Change] = ()
    explain: Mapping[str, float] | None = None
    scope: str = "project"
    root_path: str | None = None  # of another project


class Listing(NamedTuple):
    count: int  # type: ignore[assignment]
    memories: Sequence[MemoryView]
    total: int | None = None
    next_offset: int | None = None


COPIED = [name for name in MemoryView._fields if name in attrs.fields_dict(Memory)]


def anchor_view(anchor: Anchor, state: AnchorState) -> AnchorView:
    was = anchor.target if state.target != anchor.target else None
    return AnchorView(
        state.path,
        state.symbol,
        state.status,
        anchor.relation,
        was,
        scope=anchor.is_scope,
        branch=state.branch,
    )


def view(memory: Memory, states: States) -> MemoryView:
    fields = {name: getattr(memory, name) for name in COPIED}
    own = states_in(memory, states)
    fields["anchors"] = [anchor_view(anchor, state) for anchor, state in own.items()]
    return MemoryView(
        **fields,
        provenance=memory.provenance,
        stale=any(state.is_stale for state in own.values()),
        scope="user" if memory.id >= FIRST_USER_ID else "project",
    )


def views(project: Project, memories: Sequence[Memory]) -> list[MemoryView]:
    states = states_of_memories(project, memories)
    return [
        view(memory, states)._replace(superseded_by=successors_of(project, memory))
        for memory in memories
    ]


def successors_of(project: Project, memory: Memory) -> tuple[int, ...]:
    """Return the ids of the memories that superseded an archived one."""
    if not memory.archived_at:
        return ()
    return tuple(other.id for other in store.linking_to(project.knowledge.db, memory, "supersedes"))


def labelled(memory: MemoryView, owner: Project, asker: Project) -> MemoryView:
    """Return a memory with its project's root, if that is another than the one that asks."""
    is_foreign = owner is not asker and memory.scope == "project"
    return memory._replace(root_path=str(owner.root)) if is_foreign else memory


def short(memory: MemoryView) -> MemorySummary:
    anchors = sorted(memory.anchors, key=lambda anchor: anchor.status in ("current", "moved"))
    return MemorySummary(
        id=memory.id,
        type=memory.type,
        title=memory.title,
        content=shortened(memory.content, SHORT_CONTENT),
        importance=memory.importance,
        outcome=memory.outcome,
        stale=memory.stale,
        author=memory.edited_by or memory.author,
        provenance=memory.provenance,
        anchors=[
            AnchorSummary(
                anchor.relative_path, anchor.symbol, anchor.status, anchor.relation, anchor.was
            )
            for anchor in anchors[:SHORT_ANCHORS]
        ],
    )


def summaries(project: Project, memories: Sequence[Memory]) -> list[MemorySummary]:
    return list(map(short, views(project, memories)))


def listing(memories: Sequence[MemoryView], total: int, offset: int) -> Listing:
    end = offset + len(memories)
    return Listing(len(memories), memories, total, end if end < total else None)
