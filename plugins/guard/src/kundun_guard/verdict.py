"""The one place where a verdict is put together."""

from collections.abc import Iterator, Sequence

import msgspec

from kundun.api import (
    Check,
    CheckResult,
    FileChange,
    MemorySummary,
    Project,
    Span,
    Violation,
    merge,
)
from kundun_contracts.guard import Guard, Verdict
from kundun_contracts.memories import OUTSIDE_DEFINITIONS, Memories
from kundun_guard.rules import judged, violations


def verdict_on(
    project: Project, changes: Sequence[FileChange], *, violations_only: bool = False
) -> Verdict:
    changes = judged(project, changes)
    own = CheckResult(
        violations=violations(project, changes),
        related_memories=() if violations_only else touched_memories(project, changes),
    )
    result = merge(own, project.ask(Check(changes, violations_only)))
    return Verdict(files_checked=len(changes), **msgspec.structs.asdict(result))


def touched_memories(project: Project, changes: Sequence[FileChange]) -> Sequence[MemorySummary]:
    spans = [span for change in changes for span in _spans(change)]
    memories = project.service(Memories)
    return memories.about(spans) if memories and spans else []


def _spans(change: FileChange) -> Iterator[Span]:
    for symbol, status in change.symbols:
        path = change.old_path if status == "removed" else change.path
        yield Span(path, symbol.qualified_name, symbol.first_line, symbol.end_line)
    if not change.symbols:
        yield Span(change.path, OUTSIDE_DEFINITIONS, 1, change.text.count("\n") + 1)


class GuardService(Guard):
    def __init__(self, project: Project) -> None:
        self._project = project

    def verdict(self, changes: Sequence[FileChange]) -> Verdict:
        return verdict_on(self._project, changes)

    def violations(self, changes: Sequence[FileChange]) -> list[Violation]:
        return violations(self._project, changes)
