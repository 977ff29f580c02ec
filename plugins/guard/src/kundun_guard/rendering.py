"""Replies as text for a terminal."""

from kundun.api import (
    BrokenCall,
    DanglingReference,
    Drift,
    Finding,
    MemorySummary,
    Mention,
    Reply,
    Violation,
    count_of,
    outline,
)
from kundun_contracts.guard import Verdict
from kundun_guard.parameters import ALLOW_MARK
from kundun_guard.results import CommitVerdict

SHOWN_BY_HOOK = 10
OVERRIDE = f"""\
Kundun stopped this commit. To go ahead all the same:
  for one line      put `{ALLOW_MARK}` in a comment on it
  for this commit   set KUNDUN_GUARD=off, or run `git commit --no-verify`
  for good          run `kundun memory archive ID`"""


def _violation(violation: Violation) -> str:
    verb = (
        "repeats the failed approach" if violation.kind == "failed_approach" else "breaks the rule"
    )
    owner = f" of memory #{violation.memory_id}" if violation.memory_id else ""
    owner += f" ({violation.provenance})" if violation.provenance else ""
    return (
        f"{violation.relative_path}:{violation.line} {verb}{owner}: {violation.title}\n"
        f"    {violation.source}\n    Why: {' '.join(violation.reason.split())}"
    )


def _memory(memory: MemorySummary) -> str:
    marks = filter(
        None, (memory.type, memory.outcome, "stale" if memory.stale else None, memory.provenance)
    )
    return f"#{memory.id} {memory.title} ({', '.join(marks)})"


def _dangling(reference: DanglingReference) -> str:
    return f"{reference.relative_path}:{reference.line} refers to {reference.target}"


def _broken_call(call: BrokenCall) -> str:
    return f"{call.relative_path}:{call.line} calls {call.target}. {call.reason}"


def _mention(mention: Mention) -> str:
    return f"{mention.relative_path}:{mention.line}: {mention.text}"


def _drift(drift: Drift) -> str:
    fate = f"is now {drift.now}" if drift.now else "is gone"
    return f"{drift.relative_path}:{drift.line} names {drift.name}, which {fate}"


def _finding(finding: Finding) -> str:
    place = f"{finding.relative_path}:{finding.line}"
    return f"{place} {finding.severity} {finding.code}: {finding.message}"


def verdict(result: Verdict) -> str:
    lists = {
        "Violations": [*map(_violation, result.violations)],
        "References to what was removed or renamed": [*map(_dangling, result.dangling_references)],
        "Calls that no longer fit": [*map(_broken_call, result.broken_calls)],
        "Removed names that are still in text": [*map(_mention, result.mentions)],
        "Documents that name what is gone": [*map(_drift, result.drift)],
        "Probably left out": [
            f"{file.relative_path}: {file.reason}" for file in result.usually_changed_too
        ],
        "New findings": [*map(_finding, result.findings)],
        "Memories about the changed code": [*map(_memory, result.related_memories)],
    }
    parts = ["\n  ".join([f"{heading}:", *lines]) for heading, lines in lists.items() if lines]
    found = count_of(len(result.violations), "violation")
    total = f"{found} in {count_of(result.files_checked, 'changed file')}."
    return "\n\n".join(filter(None, [*parts, outline(result.extra), total]))


def refusal(result: CommitVerdict) -> str:
    violations = list(map(_violation, result.violations[:SHOWN_BY_HOOK]))
    if more := len(result.violations[SHOWN_BY_HOOK:]):
        violations.append(f"And {more:,} more: `kundun check --staged` lists them all.")
    return "\n\n".join([*violations, OVERRIDE]) if violations else ""


def hook_changes(reply: Reply) -> str:
    lines = (c["diff"] if reply["dryRun"] else f"Changed {c['path']}" for c in reply["changes"])
    return "\n".join(lines) or "Nothing to change."


def alert_line(alert: Reply) -> str:
    place = f"{alert['relativePath']}:{alert['line']}"
    owner = ", ".join(filter(None, (f"memory #{alert['memoryId']}", alert.get("provenance"))))
    return f"{place} {alert['message']}: {alert['title']} ({owner})"


def alerts(reply: Reply) -> str:
    return "\n".join(f"{alert['at']}  {alert_line(alert)}" for alert in reply["alerts"])
