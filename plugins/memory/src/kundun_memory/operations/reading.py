"""`kundun memory show`, `review` and `stats`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import attrs

from kundun.api import (
    NoParameters,
    Operation,
    Project,
    limit_param,
    offset_param,
)
from kundun_memory import store
from kundun_memory.anchors.differences import difference
from kundun_memory.anchors.lookup import only_stale
from kundun_memory.anchors.tracking import States, states_in, states_of_memories
from kundun_memory.model import LINK_FIELDS, Memory
from kundun_memory.operations.listing import count_use, count_use_param
from kundun_memory.operations.update import OneMemory
from kundun_memory.owners import in_own_store
from kundun_memory.rendering import render_review, render_whole
from kundun_memory.selection import STATES, in_state, live
from kundun_memory.tags import tag_key
from kundun_memory.views import (
    LinkView,
    Listing,
    MemoryView,
    anchor_view,
    listing,
    successors_of,
    view,
)

# A link's name from the memory that holds it, and from the other end.
LINK_KINDS = {
    "supersedes": ("supersedes", "supersededBy"),
    "relates_to": ("relatesTo", "relatesTo"),
    "conflicts_with": ("conflictsWith", "conflictsWith"),
}
COUNTED_TAGS = 100


@attrs.frozen(kw_only=True)
class ShowParameters(OneMemory):
    count_use: bool = count_use_param()


@attrs.frozen(kw_only=True)
class ReviewParameters:
    limit: int = limit_param(20)
    offset: int = offset_param()


@in_own_store
def show_memory(project: Project, given: ShowParameters) -> dict[str, MemoryView]:
    memory = store.require(project.knowledge.db, given.id)
    shown = _with_differences(project, memory, states_of_memories(project, [memory]))._replace(
        superseded_by=successors_of(project, memory),
        links=list(dict.fromkeys(_links(project, memory))),
        history=store.history(project.knowledge.db, memory.id),
    )
    if given.count_use:
        count_use(project, [shown])
    return {"memory": shown}


def _links(project: Project, memory: Memory) -> Iterator[LinkView]:
    db = project.knowledge.db
    for name in LINK_FIELDS:
        outgoing, incoming = LINK_KINDS[name]
        linked = filter(None, (store.with_uid(db, uid) for uid in getattr(memory, name)))
        yield from (LinkView(outgoing, other.id, other.title, other.provenance) for other in linked)
        others = store.linking_to(db, memory, name)
        yield from (LinkView(incoming, other.id, other.title, other.provenance) for other in others)


def review_memories(project: Project, given: ReviewParameters) -> Listing:
    db, stale = project.knowledge.db, only_stale(project, live(project.timestamp()))
    memories = store.select(db, stale, limit=given.limit, offset=given.offset)
    states = states_of_memories(project, memories)
    shown = [_with_differences(project, memory, states) for memory in memories]
    return listing(shown, store.count(db, stale), given.offset)


def _with_differences(project: Project, memory: Memory, states: States) -> MemoryView:
    anchors = []
    for anchor, state in states_in(memory, states).items():
        change = difference(project, anchor, state)._asdict() if state.is_stale else {}
        anchors.append(anchor_view(anchor, state)._replace(**change, mention=anchor.mention))
    return view(memory, states)._replace(anchors=anchors)


def memory_stats(project: Project, _: NoParameters) -> dict[str, Any]:
    db, now = project.knowledge.db, project.timestamp()
    where, values = live(now)
    by_state = {state: store.count(db, in_state(state, now)) for state in STATES if state != "all"}
    by_type = db.execute(f"SELECT type, count(*) FROM memories WHERE {where} GROUP BY 1", values)
    spellings = store.tags_in(db, live(now))
    commonest = {tag_key(tag): tag for tag in reversed(spellings)}
    tags: Counter[str] = Counter()
    for tag, count in spellings.items():
        tags[commonest[tag_key(tag)]] += count
    return {
        "total": by_state["live"],
        "byType": dict(by_type),
        "byState": by_state,
        "tags": dict(tags.most_common(COUNTED_TAGS)),
    }


READS: list[Operation[Any, Any]] = [
    Operation(
        name="show_memory",
        summary="Show one memory whole, with its anchors, links and history.",
        parameters=ShowParameters,
        run=show_memory,
        render=lambda result: render_whole(result["memory"]),
        command="memory show",
        forwardable=True,
    ),
    Operation(
        name="review_memories",
        summary="List the memories whose code changed or vanished, with what changed.",
        parameters=ReviewParameters,
        run=review_memories,
        render=render_review,
        command="memory review",
        forwardable=True,
        paged="memories",
    ),
    Operation(
        name="memory_stats",
        summary="Count the memories by type, state and tag.",
        parameters=NoParameters,
        run=memory_stats,
        command="memory stats",
        forwardable=True,
    ),
]
