"""`kundun memory search`, `list`, `show`, `review` and `stats`."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import attrs

from kundun.api import (
    NoParameters,
    Operation,
    Project,
    Reply,
    limit_param,
    limits,
    offset_param,
    page,
    param,
    to_reply,
)
from kundun_memory import ranking, store
from kundun_memory.anchors.differences import difference
from kundun_memory.anchors.tracking import States, states_of_memories
from kundun_memory.model import LINK_FIELDS, Memory, MemoryType
from kundun_memory.operations.filters import Filters, only_stale, selected
from kundun_memory.operations.update import OneMemory
from kundun_memory.rendering import render_listing, render_review, render_whole
from kundun_memory.selection import EVERY, STATES, Selection, in_state, live
from kundun_memory.service import MemoryService
from kundun_memory.views import LinkView, Listing, MemoryView, anchor_view, listing, view, views

Sort = Literal["importance", "created", "updated", "used", "uses", "title"]
ORDERS: dict[Sort, str] = {
    "importance": store.BY_IMPORTANCE,
    "created": "created_at DESC, id DESC",
    "updated": "updated_at DESC, id DESC",
    "used": "last_used_at DESC, id DESC",
    "uses": "use_count DESC, id DESC",
    "title": "title COLLATE NOCASE, id",
}
# A link's name from the memory that holds it, and from the other end.
LINK_KINDS = {
    "supersedes": ("supersedes", "supersededBy"),
    "relates_to": ("relatesTo", "relatesTo"),
    "conflicts_with": ("conflictsWith", "conflictsWith"),
}
COUNTED_TAGS = 100


def count_use_param() -> Any:
    return param(True, help="Count this as a use, which slowly adds importance.")


@attrs.frozen(kw_only=True)
class SearchParameters(Filters):
    query: str = param(
        "", help="Words or a question.", positional=True, max_length=limits.QUERY_CHARACTERS
    )
    type: MemoryType | None = param(None, help="Only this type.")
    limit: int = limit_param(10)
    offset: int = offset_param()
    explain: bool = param(False, help="Show the parts of each score.")
    count_use: bool = count_use_param()


@attrs.frozen(kw_only=True)
class ListParameters(Filters):
    sort: Sort = param("importance", help="The order.")
    limit: int = limit_param(20)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class ShowParameters(OneMemory):
    count_use: bool = count_use_param()


@attrs.frozen(kw_only=True)
class ReviewParameters:
    limit: int = limit_param(20)
    offset: int = offset_param()


def search_memory(project: Project, given: SearchParameters) -> Listing:
    selection = selected(project, given)
    if not given.query.strip():
        return _page(project, selection, "importance", given.limit, given.offset)
    ranked = ranking.search(project, given.query, selection, given.offset + given.limit + 1)
    found, next_offset = page(ranked, given.limit, given.offset)
    if not ranked:
        _explain_emptiness(project, selection)
    if given.count_use:
        _count_use(project, found)
    if not given.explain:
        found = [memory._replace(explain=None) for memory in found]
    return Listing(len(found), found, next_offset=next_offset)


def list_memories(project: Project, given: ListParameters) -> Listing:
    return _page(project, selected(project, given), given.sort, given.limit, given.offset)


def _page(project: Project, selection: Selection, sort: Sort, limit: int, offset: int) -> Listing:
    db = project.knowledge.db
    memories = store.select(db, selection, order=ORDERS[sort], limit=limit, offset=offset)
    total = store.count(db, selection)
    if not total:
        _explain_emptiness(project, selection)
    return listing(views(project, memories), total, offset)


def _explain_emptiness(project: Project, selection: Selection) -> None:
    db = project.knowledge.db
    if not store.count(db, EVERY):
        project.note("This project has no memories yet.")
    elif not store.count(db, selection):
        project.note("No memory passes the filters. Archived and expired ones need `state`.")
    else:
        project.note("No memory has any of those words.")


def _count_use(project: Project, memories: Sequence[MemoryView]) -> None:
    if memories:
        used, stale = (
            [memory.id for memory in memories],
            [memory.id for memory in memories if memory.stale],
        )
        project.knowledge.record(*store.use_statement(used, stale, project.timestamp()))


def show_memory(project: Project, given: ShowParameters) -> dict[str, MemoryView]:
    memory = store.require(project.knowledge.db, given.id)
    shown = _with_differences(project, memory, states_of_memories(project, [memory]))._replace(
        links=list(dict.fromkeys(_links(project, memory))),
        history=store.history(project.knowledge.db, memory.id),
    )
    if given.count_use:
        _count_use(project, [shown])
    return {"memory": shown}


def _links(project: Project, memory: Memory) -> Iterator[LinkView]:
    db = project.knowledge.db
    for name in LINK_FIELDS:
        outgoing, incoming = LINK_KINDS[name]
        linked = filter(None, (store.with_uid(db, uid) for uid in getattr(memory, name)))
        yield from (LinkView(outgoing, other.id, other.title) for other in linked)
        linking = Selection(f"instr({name}, :quoted)", {"quoted": f'"{memory.uid}"'})
        others = store.select(db, linking, order="id")
        yield from (LinkView(incoming, other.id, other.title) for other in others)


def review_memories(project: Project, given: ReviewParameters) -> Listing:
    db, stale = project.knowledge.db, only_stale(project, live(project.timestamp()))
    memories = store.select(db, stale, limit=given.limit, offset=given.offset)
    states = states_of_memories(project, memories)
    shown = [_with_differences(project, memory, states) for memory in memories]
    return listing(shown, store.count(db, stale), given.offset)


def _with_differences(project: Project, memory: Memory, states: States) -> MemoryView:
    anchors = []
    for anchor in memory.anchors:
        state = states[anchor]
        change = difference(project, anchor, state)._asdict() if state.is_stale else {}
        anchors.append(anchor_view(anchor, state)._replace(**change))
    return view(memory, states)._replace(anchors=anchors)


def memory_stats(project: Project, _: NoParameters) -> dict[str, Any]:
    db, now = project.knowledge.db, project.timestamp()
    where, values = live(now)
    by_state = {state: store.count(db, in_state(state, now)) for state in STATES if state != "all"}
    by_type = db.execute(f"SELECT type, count(*) FROM memories WHERE {where} GROUP BY 1", values)
    tags = db.execute(
        f"""
        SELECT value, count(*) FROM (SELECT tags FROM memories WHERE {where}), json_each(tags)
         GROUP BY 1 ORDER BY 2 DESC LIMIT {COUNTED_TAGS}
        """,
        values,
    )
    return {
        "total": by_state["live"],
        "byType": dict(by_type),
        "byState": by_state,
        "tags": dict(tags),
    }


def list_memory_rules(project: Project, _: NoParameters) -> Reply:
    return {
        "memories": [
            to_reply(rule)
            | {"anchors": [{"relativePath": path, "symbol": name} for path, name in rule.anchors]}
            for rule in MemoryService(project).rules()
        ]
    }


READS: list[Operation[Any, Any]] = [
    Operation(
        name="search_memory",
        summary="Find saved decisions, risks and failed approaches before you design or debug.",
        details="Typos and accents are forgiven. With no query, it lists by importance.",
        parameters=SearchParameters,
        run=search_memory,
        render=render_listing,
        command="memory search",
        tools="agent",
        paged="memories",
    ),
    Operation(
        name="list_important_memories",
        summary="List memories, the most important first.",
        parameters=ListParameters,
        run=list_memories,
        render=render_listing,
        command="memory list",
        tools="standard",
        paged="memories",
    ),
    Operation(
        name="show_memory",
        summary="Show one memory whole, with its anchors, links and history.",
        parameters=ShowParameters,
        run=show_memory,
        render=lambda result: render_whole(result["memory"]),
        command="memory show",
    ),
    Operation(
        name="review_memories",
        summary="List the memories whose code changed or vanished, with what changed.",
        parameters=ReviewParameters,
        run=review_memories,
        render=render_review,
        command="memory review",
        paged="memories",
    ),
    Operation(
        name="memory_stats",
        summary="Count the memories by type, state and tag.",
        parameters=NoParameters,
        run=memory_stats,
        command="memory stats",
    ),
    Operation(
        name="list_memory_rules",
        summary="The live memories that forbid a pattern or record a failed approach.",
        parameters=NoParameters,
        run=list_memory_rules,
        local=True,
    ),
]
