"""This plugin's sections."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from kundun.api import (
    Brief,
    BriefResult,
    Cleanup,
    CleanupResult,
    CodeContext,
    CodeContextResult,
    Component,
    Doctor,
    DoctorResult,
    Find,
    FindResult,
    Health,
    HealthResult,
    MemorySummary,
    Metrics,
    MetricsResult,
    Problem,
    Project,
    Restore,
    Result,
    Section,
    Summary,
    SummaryResult,
    count_of,
    timestamp,
)
from kundun_memory import ranking, store
from kundun_memory.anchors.earlier import all_replaced
from kundun_memory.anchors.excluded import forget_excluded
from kundun_memory.anchors.lookup import only_stale
from kundun_memory.anchors.trails import forget_locations
from kundun_memory.model import HIGH_IMPORTANCE
from kundun_memory.owners import user_stores
from kundun_memory.related import related_memories
from kundun_memory.selection import EVERY, Selection, live, without_commit_records
from kundun_memory.settings import MemorySettings
from kundun_memory.views import short, summaries

HIGHLIGHTS = 5
UNSEARCHABLE = "id NOT IN (SELECT rowid FROM memories_fts)"


def _live(project: Project) -> Selection:
    return live(project.timestamp())


def _highlights(project: Project, selection: Selection) -> list[MemorySummary]:
    return summaries(project, store.select(project.knowledge.db, selection, limit=HIGHLIGHTS))


def code_context(project: Project, request: CodeContext) -> CodeContextResult:
    related = related_memories(project, request.spans, _live(project))
    return CodeContextResult(related_memories=related)


def summary(project: Project, _: Summary) -> SummaryResult:
    return SummaryResult(
        important_memories=_highlights(project, without_commit_records(_live(project))),
        counts={"memories": store.count(project.knowledge.db, _live(project))},
    )


def brief(project: Project, request: Brief) -> BriefResult:
    """Return the new and the stale memories. A pulled or imported one is new on arrival."""
    arrived = (
        "SELECT coalesce(min(at), created_at) FROM memory_history WHERE memory_id = memories.id"
    )
    new = without_commit_records(_live(project)).narrowed(
        f"({arrived}) > :since", since=request.since or ""
    )
    return BriefResult(
        new_memories=_highlights(project, new),
        stale_memories=_highlights(project, only_stale(project, _live(project))),
    )


def find(project: Project, request: Find) -> FindResult:
    found = ranking.search(
        project, [project, *user_stores(project)], request.query, _live, request.limit
    )
    return FindResult(memories=[short(memory) for memory in found])


def health(project: Project, _: Health) -> HealthResult:
    db = project.knowledge.db
    component = Component("ok", count_of(store.count(db, _live(project)), "memory", "memories"))
    if store.count(db, EVERY.narrowed(UNSEARCHABLE)):
        component = Component("warning", "Search misses some memories: run `kundun doctor --fix`.")
    return HealthResult(components={"memory": component})


def metrics(project: Project, _: Metrics) -> MetricsResult:
    return MetricsResult(memory_count=store.count(project.knowledge.db, _live(project)))


def cleanup(project: Project, request: Cleanup) -> CleanupResult:
    days = project.settings(MemorySettings).cleanup.delete_low_importance_memories_after_days
    over = Selection(
        f"julianday(expires_at) <= julianday(:cutoff) AND importance_score < {HIGH_IMPORTANCE}",
        {"cutoff": timestamp(project.now() - timedelta(days=days))},
    )
    if request.dry_run:
        return CleanupResult(removed_memories=store.count(project.knowledge.db, over))
    with project.knowledge.writing() as db:
        removed = store.ids_of(db, over)
        store.erase(db, removed)
    forget_excluded(project)
    anchors = [*store.anchors_of(db, EVERY).values(), all_replaced(db)]
    forget_locations(project, keep=(anchor for group in anchors for anchor in group))
    return CleanupResult(removed_memories=len(removed))


def doctor(project: Project, request: Doctor) -> DoctorResult:
    from kundun_memory.sources.service import OtherToolsService

    for suggestion in OtherToolsService(project).suggest_imports():
        project.note(suggestion)
    return DoctorResult(problems=list(_problems(project, fix=request.fix)))


def _problems(project: Project, *, fix: bool) -> Iterator[Problem]:
    if missed := store.count(project.knowledge.db, EVERY.narrowed(UNSEARCHABLE)):
        if fix:
            with project.knowledge.writing() as db:
                store.rebuild_search(db)
        problem = f"Search misses {count_of(missed, 'memory', 'memories')}."
        yield Problem("memory", problem, "Run `kundun doctor --fix`.", fixed=fix)
    where, values = _live(project)
    duplicates = project.knowledge.db.execute(
        f"""
        SELECT key, group_concat(id, ', ') FROM memories WHERE {where} AND key IS NOT NULL
         GROUP BY key HAVING count(*) > 1
        """,
        values,
    )
    for key, ids in duplicates:
        problem = f"Memories {ids!s} share the key `{key!s}`."
        yield Problem("memory", problem, "Archive all but the one that holds.")


def restore(project: Project, request: Restore) -> Result:
    from kundun_memory.restoring import restore

    restore(project, request)
    return Result()


SECTIONS: list[Section[Any]] = [
    Section(CodeContext, code_context),
    Section(Summary, summary),
    Section(Brief, brief),
    Section(Find, find),
    Section(Health, health),
    Section(Metrics, metrics),
    Section(Cleanup, cleanup),
    Section(Doctor, doctor),
    Section(Restore, restore),
]
