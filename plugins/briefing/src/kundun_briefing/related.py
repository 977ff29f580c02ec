"""What other plugins know about a task and the code that was found for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from typing import Any, TypeVar

from msgspec.structs import replace

from kundun.api import (
    CodeContext,
    CodeContextResult,
    Find,
    MemorySummary,
    Project,
    Span,
    TaskSummary,
)
from kundun_briefing.budget import Budget, cost

Item = TypeVar("Item", MemorySummary, TaskSummary)
MATCHES = 4
OTHER_PLUGINS = 0.2  # the most of a budget that their keys take
CLOSED = ("completed", "archived")


def knowledge(project: Project, task: str, spans: Sequence[Span]) -> CodeContextResult:
    """Return the memories and open tasks that are tied to the code or match the task's words."""
    tied = project.ask(CodeContext(spans, with_diagnostics=False))
    matching = project.ask(Find(task, MATCHES, knowledge_only=True))
    memories = _joined(tied.related_memories, matching.memories)
    tasks = _joined(matching.tasks, tied.related_tasks)
    return replace(
        tied,
        related_memories=[replace(memory, importance=None, anchors=()) for memory in memories],
        related_tasks=[task for task in tasks if task.status not in CLOSED],
    )


def _joined(first: Sequence[Item], second: Sequence[Item]) -> list[Item]:
    """Return each item once: those in both lists, then the others in turns."""
    in_both = {item.id for item in first} & {item.id for item in second}
    in_turns = {item.id: item for item in chain(*zip_longest(first, second)) if item}
    return sorted(in_turns.values(), key=lambda item: item.id not in in_both)


def shortened(memories: Iterable[MemorySummary], room: int) -> Iterator[MemorySummary]:
    """Drop the content of a memory that could never fit. Its title still warns."""
    for memory in memories:
        yield memory if cost(memory) <= room else replace(memory, content="")


def extra_within(offered: Mapping[str, Any], budget: Budget) -> dict[str, Any]:
    """Return other plugins' keys as far as they fit. A list is cut between its items."""
    extra: dict[str, Any] = {}
    truncated = {}
    for key, value in offered.items():
        is_list = isinstance(value, list)
        items, kept = value if is_list else [value], []
        if budget.take_key(key, OTHER_PLUGINS):
            kept = budget.take(items, OTHER_PLUGINS / len(offered))
            if is_list:
                extra[key] = kept
            elif kept:
                extra[key] = value
        if len(kept) < len(items):
            truncated[key] = len(items)
    if truncated and budget.take([{"truncated": truncated}], 1):
        extra["truncated"] = truncated
    return extra
