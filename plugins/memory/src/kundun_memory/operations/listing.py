"""`kundun memory search` and `list`, which read the project's store and the user's."""

import re
from collections import ChainMap
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal

import attrs

from kundun.api import (
    NoProject,
    Operation,
    Project,
    limit_param,
    limits,
    offset_param,
    page,
    param,
)
from kundun_memory import ranking, store
from kundun_memory.model import MemoryType
from kundun_memory.operations.filters import Filters, selected, stores_in_scope, wanted_paths
from kundun_memory.owners import from_each, is_user_store, owner_of, user_stores
from kundun_memory.ranking import Select
from kundun_memory.rendering import render_listing
from kundun_memory.selection import EVERY
from kundun_memory.views import Listing, MemoryView, labelled, listing, views

Sort = Literal["importance", "created", "updated", "used", "uses", "title"]
# The columns to sort by: titles rise, and the others fall.
ORDERS: dict[Sort, str] = {
    "importance": "importance_score, updated_at",
    "created": "created_at",
    "updated": "updated_at",
    "used": "coalesce(last_used_at, '')",
    "uses": "use_count",
    "title": "lower(title)",
}


def count_use_param() -> Any:
    return param(True, help="Count this as a use, which slowly adds importance.")


@attrs.frozen(kw_only=True)
class SearchParameters(Filters):
    query: str = param(
        "",
        help="Words, a question, or `#7` for that memory.",
        positional=True,
        max_length=limits.QUERY_CHARACTERS,
    )
    type: MemoryType | None = param(None, help="Only this type.")  # again, to follow `query`
    limit: int = limit_param(10)
    offset: int = offset_param()
    explain: bool = param(False, help="Show the parts of each score.")
    count_use: bool = count_use_param()
    all_projects: bool = param(
        False, help="Search the other projects too: those served, or all on this machine."
    )


@attrs.frozen(kw_only=True)
class ListParameters(Filters):
    sort: Sort = param("importance", help="The order.")
    limit: int = limit_param(20)
    offset: int = offset_param()


def search_memory(project: Project, given: SearchParameters) -> Listing:
    others = _other_projects(project) if given.all_projects else []
    stores = stores_in_scope(project, given, others)
    select = partial(selected, given=given, paths=wanted_paths(project, given))
    if numbered := re.fullmatch(r"\s*#([0-9]{1,15})\s*", given.query):
        wanted = EVERY.among([int(numbered[1])])  # in any state
        return _page(project, stores, lambda _: wanted, "importance", given.limit, given.offset)
    if not given.query.strip():
        return _page(project, stores, select, "importance", given.limit, given.offset)
    ranked = ranking.search(project, stores, given.query, select, given.offset + given.limit + 1)
    found, next_offset = page(ranked, given.limit, given.offset)
    if not ranked:
        _explain_emptiness(project, stores, select)
    if given.count_use:
        count_use(project, found)
    if not given.explain:
        found = [memory._replace(explain=None) for memory in found]
    return Listing(len(found), found, next_offset=next_offset)


def _other_projects(project: Project) -> list[Project]:
    """Return the projects that this server was given or, at a terminal, all that were used."""
    host = project.host
    roots = host.served_roots
    if project.caller.is_local:
        roots = project.plugins.collect_afresh("kundun_known_projects", Path)
    elif not roots:
        project.note("This server has one project. `kundun mcp --projects` serves several.")
    # Linked worktrees share their memories.
    by_store = {project.user_folder: project}
    for root in roots:
        with suppress(NoProject):
            if (other := host.project(root)).is_in_use and not is_user_store(other):
                by_store.setdefault(other.user_folder, other)
    return list(by_store.values())[1:]


def list_memories(project: Project, given: ListParameters) -> Listing:
    select = partial(selected, given=given, paths=wanted_paths(project, given))
    stores = stores_in_scope(project, given)
    return _page(project, stores, select, given.sort, given.limit, given.offset)


def _page(
    project: Project, stores: list[Project], select: Select, sort: Sort, limit: int, offset: int
) -> Listing:
    """Return a page of several stores. Only the memories on it have their code checked."""

    def sort_keys(owner: Project) -> tuple[Project, list[Any]]:
        return owner, store.sort_keys(owner.knowledge.db, select(owner), ORDERS[sort])

    rows = dict(from_each(project, stores, sort_keys))
    places = [(key, owner, memory_id) for owner in rows for memory_id, *key in rows[owner]]
    places.sort(key=itemgetter(0), reverse=sort != "title")
    wanted = [place[1:] for place in places[offset : offset + limit]]

    def read(owner: Project) -> dict[tuple[Project, int], MemoryView]:
        ids = (memory_id for holder, memory_id in wanted if holder is owner)
        shown = views(owner, store.select(owner.knowledge.db, EVERY.among(ids)))
        return {(owner, memory.id): labelled(memory, owner, project) for memory in shown}

    shown = ChainMap(*from_each(project, rows, read))
    if not places:
        _explain_emptiness(project, stores, select)
    return listing([shown[place] for place in wanted if place in shown], len(places), offset)


def _explain_emptiness(project: Project, stores: list[Project], select: Select) -> None:
    def count(select: Select) -> int:
        return sum(from_each(project, stores, lambda s: store.count(s.knowledge.db, select(s))))

    if not count(lambda _: EVERY):
        project.note("This project has no memories yet.")
    elif not count(select):
        project.note("No memory passes the filters. Archived and expired ones need `state`.")
    else:
        project.note("No memory has any of those words.")


def count_use(project: Project, memories: Sequence[MemoryView]) -> None:
    """Count a use of the project's and the user's memories. Other projects are only read."""
    for owner in (project, *user_stores(project)):
        own = [m for m in memories if not m.root_path and owner_of(project, m.id) is owner]
        if own:
            used, stale = [m.id for m in own], [m.id for m in own if m.stale]
            owner.knowledge.record(*store.use_statement(used, stale, project.timestamp()))


LISTINGS: list[Operation[Any, Listing]] = [
    Operation(
        name="search_memory",
        summary="Find saved decisions, risks and failed approaches.",
        details="Typos and accents are forgiven. With no query, it lists by importance.",
        parameters=SearchParameters,
        run=search_memory,
        render=render_listing,
        command="memory search",
        forwardable=True,
        tools="agent",
        advice="why something is as it is, and what was tried before.",
        order=9,
        paged="memories",
    ),
    Operation(
        name="list_important_memories",
        summary="List memories, the most important first.",
        parameters=ListParameters,
        run=list_memories,
        render=render_listing,
        command="memory list",
        forwardable=True,
        tools="standard",
        paged="memories",
    ),
]
