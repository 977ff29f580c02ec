"""What other plugins know about a task and the code that was found for it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from kundun.api import CodeContext, Find, Project, Reply
from kundun_briefing.budget import cost
from kundun_briefing.excerpts import Passage

KNOWLEDGE_PLUGINS = ("memory", "tasks")
MATCHES = 4
MEMORY_KEYS = ("id", "type", "title", "content", "outcome", "stale", "author")
CLOSED = ("completed", "archived")


def knowledge(
    project: Project, task: str, code: Sequence[Passage]
) -> tuple[list[Reply], list[Reply]]:
    """The memories and open tasks that are tied to the code or match the task's words."""
    tied = project.gather(CodeContext([one.span for one in code]), only=KNOWLEDGE_PLUGINS)
    matching = project.gather(Find(task, MATCHES), only=KNOWLEDGE_PLUGINS)
    memories = _joined(tied.get("relatedMemories", []), matching.get("memories", []))
    tasks = _joined(matching.get("tasks", []), tied.get("relatedTasks", []))
    return (
        [{key: memory[key] for key in MEMORY_KEYS if key in memory} for memory in memories],
        [one for one in tasks if one["status"] not in CLOSED],
    )


def _joined(first: Sequence[Reply], second: Sequence[Reply]) -> list[Reply]:
    """Each item once: those in both lists, then the others in turns."""
    in_both = {one["id"] for one in first} & {one["id"] for one in second}
    in_turns = {one["id"]: one for one in chain(*zip_longest(first, second)) if one}
    return sorted(in_turns.values(), key=lambda one: one["id"] not in in_both)


def shortened(memories: Iterable[Reply], room: int) -> Iterator[Reply]:
    """Where a memory could never fit, its title still warns."""
    for memory in memories:
        yield (
            memory if cost(memory) <= room else {k: v for k, v in memory.items() if k != "content"}
        )
