"""Render memories, tasks and findings as one line each."""

from kundun.api import Finding, MemorySummary, TaskSummary


def memory_line(memory: MemorySummary) -> str:
    marks = filter(None, (memory.type, memory.outcome, "STALE" * memory.stale))
    return f"#{memory.id} {memory.title} ({', '.join(marks)}): {' '.join(memory.content.split())}"


def task_line(task: TaskSummary) -> str:
    return f"#{task.id} {task.title} ({task.status}, {task.priority})"


def finding_line(finding: Finding) -> str:
    return f"line {finding.line}, {finding.severity} {finding.code}: {finding.message}"
