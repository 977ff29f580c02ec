"""What several replies share: a capped list, and a memory, task or finding as one line."""

from typing import TypeVar

from kundun.api import Finding, MemorySummary, Project, TaskSummary

T = TypeVar("T")


def capped(project: Project, items: list[T], limit: int, noun: str) -> list[T]:
    if len(items) > limit:
        project.note(f"The first {limit} of {len(items):,} {noun} are listed.")
    return items[:limit]


def memory_line(memory: MemorySummary) -> str:
    marks = filter(
        None, (memory.type, memory.outcome, "STALE" if memory.stale else None, memory.provenance)
    )
    return f"#{memory.id} {memory.title} ({', '.join(marks)}): {' '.join(memory.content.split())}"


def task_line(task: TaskSummary) -> str:
    return f"#{task.id} {task.title} ({task.status}, {task.priority})"


def finding_line(finding: Finding) -> str:
    return f"line {finding.line}, {finding.severity} {finding.code}: {finding.message}"
