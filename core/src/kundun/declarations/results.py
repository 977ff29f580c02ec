"""What a section returns for each of the core's requests. Fill only the fields that you have."""

from collections.abc import Mapping, Sequence
from typing import Any

from kundun.declarations.records import (
    Breakage,
    BrokenCall,
    CodeMatch,
    Component,
    DanglingReference,
    Drift,
    Finding,
    MemorySummary,
    Mention,
    Omission,
    Problem,
    TaskSummary,
    Unjudged,
    Violation,
)
from kundun.values.contributions import Result


class CodeContextResult(Result, frozen=True):
    """What is known about some code."""

    related_memories: Sequence[MemorySummary] = ()
    related_tasks: Sequence[TaskSummary] = ()
    diagnostics: Sequence[Finding] = ()


class SummaryResult(Result, frozen=True):
    """A part of `summary`."""

    project_name: str | None = None
    project_root: str | None = None
    counts: Mapping[str, int] = {}
    languages: Mapping[str, int] = {}
    important_files: Sequence[str] = ()
    last_scans: Sequence[Mapping[str, Any]] = ()
    last_cleanup: Mapping[str, Any] | None = None
    critical_diagnostics: Sequence[Finding] = ()
    suggested_commands: Sequence[str] = ()
    important_memories: Sequence[MemorySummary] = ()
    health: Mapping[str, Any] | None = None
    open_tasks: Sequence[TaskSummary] = ()
    next_task: TaskSummary | None = None


class TaskOverview(Result, frozen=True):
    """The tasks in a brief."""

    in_progress: Sequence[TaskSummary] = ()
    next: TaskSummary | None = None
    changed: Sequence[TaskSummary] = ()
    blocked: Sequence[TaskSummary] = ()


class BriefResult(Result, frozen=True):
    """A part of `brief`."""

    tasks: TaskOverview = TaskOverview()
    new_memories: Sequence[MemorySummary] = ()
    stale_memories: Sequence[MemorySummary] = ()


class FindResult(Result, frozen=True):
    """What matches a query, by kind."""

    code: Sequence[CodeMatch] = ()
    docs: Sequence[CodeMatch] = ()
    memories: Sequence[MemorySummary] = ()
    tasks: Sequence[TaskSummary] = ()
    findings: Sequence[Finding] = ()


class CheckResult(Result, frozen=True):
    """What is wrong with a change. Only a violation fails `check`.

    A problem, and a broken call or a dangling reference that is `exact`, must be proved: they stop
    an agent, and fail `check --strict`.
    """

    violations: Sequence[Violation] = ()
    related_memories: Sequence[MemorySummary] = ()
    dangling_references: Sequence[DanglingReference] = ()
    findings: Sequence[Finding] = ()
    mentions: Sequence[Mention] = ()
    broken_calls: Sequence[BrokenCall] = ()
    problems: Sequence[Breakage] = ()
    drift: Sequence[Drift] = ()
    usually_changed_too: Sequence[Omission] = ()
    unjudged: Sequence[Unjudged] = ()


class HealthResult(Result, frozen=True):
    """The state of each component, by its name."""

    components: Mapping[str, Component] = {}


class MetricsResult(Result, frozen=True):
    """Counts for `status`. Those of several plugins are summed."""

    indexed_files: int = 0
    indexed_chunks: int = 0
    memory_count: int = 0
    task_count: int = 0
    diagnostics_count: int = 0
    db_size_bytes: int = 0
    scan_duration_ms: int | None = None
    cleanup_duration_ms: int | None = None
    last_cleanup_at: str | None = None


class CleanupResult(Result, frozen=True):
    """Counts of what was removed. Put a count of another kind in `extra`."""

    removed_files: int = 0
    removed_chunks: int = 0
    removed_symbols: int = 0
    removed_memories: int = 0
    archived_tasks: int = 0
    removed_logs: int = 0


class DoctorResult(Result, frozen=True):
    """The faults that `doctor` lists."""

    problems: Sequence[Problem] = ()
