"""The `Memories` service, through which other plugins use memories."""

from collections.abc import Sequence

from kundun.api import CodeContext, MemorySummary, Project, Span
from kundun_contracts.memories import CommitRecord, Memories, MemoryRule
from kundun_memory import store
from kundun_memory.model import COMMIT_SOURCE
from kundun_memory.selection import EVERY, Selection, live

COMMIT_IMPORTANCE = 10


class MemoryService(Memories):
    def __init__(self, project: Project) -> None:
        self._project = project

    def exists(self, memory_id: int) -> bool:
        return bool(store.count(self._project.knowledge.db, EVERY.among([memory_id])))

    def about(self, spans: Sequence[Span]) -> Sequence[MemorySummary]:
        from kundun_memory.sections import code_context

        return code_context(self._project, CodeContext(spans)).related_memories

    def most_important(self, limit: int, at_least: int) -> list[MemorySummary]:
        from kundun_memory.views import short, views

        selection = self._live().narrowed("importance_score >= :least", least=at_least)
        memories = store.select(self._project.knowledge.db, selection, limit=limit)
        return list(map(short, views(self._project, memories)))

    def rules(self) -> list[MemoryRule]:
        selection = self._live().narrowed("forbid IS NOT NULL OR outcome = 'failed'")
        return [
            MemoryRule(
                id=memory.id,
                type=memory.type,
                title=memory.title,
                content=memory.content,
                outcome=memory.outcome,
                forbid=memory.forbid,
                forbid_paths=memory.forbid_paths,
                author=memory.edited_by or memory.author,
                anchors=[(anchor.path, anchor.symbol) for anchor in memory.anchors],
            )
            for memory in store.select(self._project.knowledge.db, selection)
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

    def _live(self) -> Selection:
        return live(self._project.timestamp())
