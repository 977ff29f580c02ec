"""The memories that arrive with some code."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from kundun.api import MemorySummary, Project, Span
from kundun_memory import store
from kundun_memory.anchors.lookup import anchored_in, closeness
from kundun_memory.model import COMMIT_SOURCE, Memory
from kundun_memory.owners import from_both
from kundun_memory.selection import EVERY, Selection
from kundun_memory.views import summaries

RELATED = 10


def related_memories(
    project: Project, code: Sequence[Span], selection: Selection
) -> list[MemorySummary]:
    """Return the memories about some code: warnings first, then the closest."""
    spans: dict[str, list[Span]] = {}
    for span in code:
        spans.setdefault(span.path, []).append(span)

    def related(owner: Project) -> Iterator[tuple[tuple[bool, bool, int], MemorySummary]]:
        nearness = {
            memory_id: near
            for memory_id, states in anchored_in(owner, selection, spans).items()
            if (near := max(closeness(state, spans.get(state.path, ())) for state in states))
        }

        def urgency(memory: Memory) -> tuple[bool, bool, int]:
            is_warning = memory.type == "risk" or memory.outcome == "failed"
            return memory.source == COMMIT_SOURCE, not is_warning, -nearness[memory.id]

        memories = sorted(store.select(owner.knowledge.db, EVERY.among(nearness)), key=urgency)
        if left_out := len(memories[RELATED:]):
            owner.note(f"{left_out} more memories concern this code: search memory by `path`.")
        shown = memories[:RELATED]
        return zip(map(urgency, shown), summaries(owner, shown), strict=True)

    found = sorted(from_both(project, related), key=itemgetter(0))
    return [memory for _, memory in found]
