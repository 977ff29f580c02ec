"""The answer to the end of a turn: what the conversation's change has left broken."""

from collections.abc import Iterator

from kundun.api import Project
from kundun_agents.hooks.conversation import Conversation, written_since
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_agents.hooks.handoff import update_summary
from kundun_agents.hooks.lines import Line, memory_label, tell
from kundun_contracts.guard import Guard, Verdict

MOST_FILES = 100
SHOWN = 8
HEADING = "Kundun found loose ends in this conversation's change. Fix them, or say why they stay:"


def on_stop(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    start = conversation.start
    if start is None:
        return Answer()
    changes = conversation.changes(start)
    update_summary(project, conversation, start, changes)
    changes = written_since(project, changes, start.turn_at)
    guard = project.service(Guard)
    if event.is_forced_turn or not (guard and changes and project.index.is_complete):
        return Answer()
    index, told = project.index, conversation.told()
    judged = [c for c in changes if c.status == "removed" or index.file(c.path)][:MOST_FILES]
    ends = [line for line in _loose_ends(project, guard.verdict(judged)) if line.key not in told]
    more = [Line(f"And {len(ends) - SHOWN} more: see `check_changes`.")] if ends[SHOWN:] else []
    refusal = tell(conversation, HEADING, [*ends[:SHOWN], *more])
    conversation.tell(line.key for line in ends)
    return Answer(refusal=refusal)


def _loose_ends(project: Project, verdict: Verdict) -> Iterator[Line]:
    for violation in verdict.violations:
        memory_id = violation.memory_id
        memory = f" ({memory_label(memory_id, violation.provenance)})" if memory_id else ""
        yield _line(
            violation.relative_path, violation.line, f'goes against "{violation.title}"{memory}'
        )
    for use in verdict.dangling_references:
        yield _line(use.relative_path, use.line, f"refers to {use.target}, which is gone")
    for call in verdict.broken_calls:
        yield _line(call.relative_path, call.line, f"no longer fits {call.target}: {call.reason}")
    for mention in verdict.mentions:
        file = project.index.file(mention.relative_path)
        if file and file.role != "doc":
            yield _line(file.path, mention.line, f"still has the name of {mention.target}")
    for finding in verdict.findings:
        if finding.severity != "info":
            yield _line(finding.relative_path, finding.line, f"{finding.code}: {finding.message}")
    for drift in verdict.drift:
        fate = f"is now {drift.now}" if drift.now else "is gone"
        yield _line(drift.relative_path, drift.line, f"names {drift.name}, which {fate}")


def _line(path: str, line: int, problem: str) -> Line:
    """The key has no line number, since later edits shift that."""
    return Line(f"- {path}:{line} {problem}", f"stop {path} {problem}")
