"""The `Memories` service, through which other plugins use memories."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from operator import itemgetter

from kundun.api import MemorySummary, Project, Restore, Span
from kundun_contracts.memories import CommitRecord, Memories, MemoryRule
from kundun_memory import store
from kundun_memory.model import COMMIT_SOURCE, FIRST_USER_ID, HIGH_IMPORTANCE, Memory
from kundun_memory.owners import from_both, owner_of
from kundun_memory.selection import EVERY, Selection, live, without_commit_records

COMMIT_IMPORTANCE = 10
# Conventions about particular code arrive with that code.
STANDING = f"""
    forbid IS NOT NULL OR importance_score >= {HIGH_IMPORTANCE}
    OR type IN ('convention', 'domain_rule')
       AND id NOT IN (SELECT memory_id FROM memory_anchors WHERE dropped_at IS NULL)
"""


class MemoryService(Memories):
    def __init__(self, project: Project) -> None:
        self._project = project

    def exists(self, memory_id: int) -> bool:
        owner = owner_of(self._project, memory_id)
        return bool(store.count(owner.knowledge.db, EVERY.among([memory_id])))

    def about(self, spans: Sequence[Span], *, with_commits: bool = True) -> list[MemorySummary]:
        from kundun_memory.related import related_memories

        selection = self._live() if with_commits else without_commit_records(self._live())
        return related_memories(self._project, spans, selection)

    def content(self, memory_id: int) -> str:
        owner = owner_of(self._project, memory_id)
        found = store.select(owner.knowledge.db, EVERY.among([memory_id]))
        return found[0].content if found else ""

    def most_important(self, limit: int, at_least: int) -> list[MemorySummary]:
        selection = self._live().narrowed("importance_score >= :least", least=at_least)
        return self._most_important(selection, limit)

    def standing_rules(self, limit: int) -> list[MemorySummary]:
        return self._most_important(self._live().narrowed(STANDING), limit)

    def _most_important(self, selection: Selection, limit: int) -> list[MemorySummary]:
        def read(owner: Project) -> list[MemorySummary]:
            return _summaries(owner, store.select(owner.knowledge.db, selection, limit=limit))

        found = from_both(self._project, read)
        # A file sets its own importance, and must not crowd out what the user keeps everywhere.
        users = (memory.importance or 0 for memory in found if memory.id >= FIRST_USER_ID)
        ceiling = min(users, default=100)

        def rank(memory: MemorySummary) -> tuple[int, bool]:
            importance, is_foreign = memory.importance or 0, bool(memory.provenance)
            return -(min(importance, ceiling) if is_foreign else importance), is_foreign

        return sorted(found, key=rank)[:limit]

    def bearing_on(self, prompt: str, limit: int) -> list[MemorySummary]:
        from kundun_memory.recall import bearing_on

        selection = without_commit_records(self._live())

        def read(owner: Project) -> Iterable[tuple[float, MemorySummary]]:
            best = nlargest(limit, bearing_on(owner, prompt, selection), key=itemgetter(0))
            summaries = _summaries(owner, [memory for _, memory in best])
            return zip((score for score, _ in best), summaries, strict=True)

        found = nlargest(limit, from_both(self._project, read), key=itemgetter(0))
        return [memory for _, memory in found]

    def rules(self) -> list[MemoryRule]:
        selection = self._live().narrowed("forbid IS NOT NULL OR outcome = 'failed'")
        memories = from_both(self._project, lambda s: store.select(s.knowledge.db, selection))
        return [
            MemoryRule(
                id=memory.id,
                type=memory.type,
                title=memory.title,
                content=memory.content,
                outcome=memory.outcome,
                forbid=memory.forbid,
                forbid_paths=memory.forbid_paths or _scopes(self._project, memory),
                author=memory.writer,
                provenance=memory.provenance,
                anchors=[(anchor.path, anchor.symbol) for anchor in memory.anchors],
            )
            for memory in memories
        ]

    def texts(self) -> dict[int, str]:
        return store.texts(self._project.knowledge.db, self._live())

    def record_commit(self, commit: CommitRecord) -> None:
        from kundun_memory.operations.add import AddParameters, add_memory

        parameters = AddParameters(
            type="user_note",
            title=commit.title,
            content=commit.content,
            importance_score=COMMIT_IMPORTANCE,
            source=COMMIT_SOURCE,
            tags=("commit",),
            key=commit.key,
            about=tuple(commit.about),
            skip_unknown=True,
        )
        add_memory(self._project, parameters)

    def restore(self, request: Restore) -> Mapping[str, int]:
        from kundun_memory.restoring import restore

        return restore(self._project, request)

    def _live(self) -> Selection:
        return live(self._project.timestamp())


def _scopes(project: Project, memory: Memory) -> list[str]:
    """Return the patterns that limit the rule of a memory which is about nothing but scopes."""
    from kundun_memory.anchors.scopes import present_pattern

    named = [anchor for anchor in memory.anchors if not anchor.mention]
    if not all(anchor.is_scope for anchor in named):
        return []
    return [present_pattern(project, anchor) or anchor.path for anchor in named]


def _summaries(project: Project, memories: Sequence[Memory]) -> list[MemorySummary]:
    if not memories:  # as for most hooks, which then need not load what follows anchors
        return []
    from kundun_memory.views import summaries

    return summaries(project, memories)
