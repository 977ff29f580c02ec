"""The one place where a verdict is put together."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import asdict, replace

from kundun.api import (
    Breakage,
    BrokenCall,
    Check,
    CheckResult,
    DanglingReference,
    FileChange,
    MemorySummary,
    Omission,
    Project,
    Span,
    Unjudged,
    Violation,
    merge,
)
from kundun_contracts.guard import Guard, Overlap, Verdict
from kundun_contracts.memories import OUTSIDE_DEFINITIONS, Memories
from kundun_guard.overlaps import overlaps
from kundun_guard.rules import SOURCE_CHARACTERS, judged, violations

EXPLAINED_FILES = 100  # finding the rule that leaves a file out takes a walk down to it

Site = TypeVar("Site", DanglingReference, BrokenCall, Breakage)


def verdict_on(
    project: Project, changes: Sequence[FileChange], *, violations_only: bool = False
) -> Verdict:
    kept = judged(project, changes)
    own = CheckResult(
        violations=violations(project, kept),
        related_memories=() if violations_only else touched_memories(project, kept),
    )
    with project.scope() as call:
        earlier = len(call.failed_plugins)
        result = merge(own, project.ask(Check(kept, violations_only)))
        failed = sorted(set(call.failed_plugins[earlier:]))
    verdict = Verdict(files_checked=len(kept), failed_plugins=failed, **asdict(result))
    if violations_only:
        return verdict
    return replace(
        verdict,
        dangling_references=[_quoted(project, use) for use in result.dangling_references],
        broken_calls=[_quoted(project, call) for call in result.broken_calls],
        problems=[_quoted(project, problem) for problem in result.problems],
        usually_changed_too=_news(result),
        unjudged=_unjudged(changes, kept, result.unjudged),
        overlaps=overlaps(project, kept),
    )


def _quoted(project: Project, site: Site) -> Site:
    file = project.index.file(site.relative_path)
    line = project.index.lines(file)[site.line - 1 : site.line] if file else ()
    return replace(site, source=site.source or "".join(line).strip()[:SOURCE_CHARACTERS])


def _news(result: CheckResult) -> list[Omission]:
    """Return the guessed files without those that a surer remark names already."""
    surer: list[DanglingReference | BrokenCall | Breakage]
    surer = [*result.dangling_references, *result.broken_calls, *result.problems]
    named = {remark.relative_path for remark in surer}
    return [file for file in result.usually_changed_too if file.relative_path not in named]


def _unjudged(
    changes: Sequence[FileChange], kept: Sequence[FileChange], told: Sequence[Unjudged]
) -> list[Unjudged]:
    """Return each file once. `told` are those that plugins say they could not finish."""
    read = set(kept)
    left_out = [change for change in changes if change not in read]
    reasons = {change.path: change.blind_spot for change in (*kept, *left_out[:EXPLAINED_FILES])}
    reasons |= {change.path: "the index leaves it out" for change in left_out[EXPLAINED_FILES:]}
    for file in told:
        reasons[file.relative_path] = reasons.get(file.relative_path) or file.reason
    return [Unjudged(path, reason) for path, reason in reasons.items() if reason]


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

    def overlaps(self, changes: Sequence[FileChange]) -> list[Overlap]:
        return overlaps(self._project, changes)
