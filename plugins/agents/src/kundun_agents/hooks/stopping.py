"""The answer to the end of a turn: what the conversation's change has left broken."""

from collections.abc import Sequence

from kundun.api import FileChange, Project
from kundun_agents.hooks.conversation import Conversation, written_since
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_agents.hooks.handoff import update_summary
from kundun_agents.hooks.lines import Line, tell
from kundun_contracts.guard import Guard, Remark, fingerprints

MOST_FILES = 100
SHOWN = 8
NAMED_PLACES = 5
HEADING = "Kundun found loose ends in this conversation's change. Fix them, or say why they stay:"


def on_stop(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    start = conversation.start
    if start is None:
        return Answer()
    changes = conversation.changes(start)
    update_summary(project, conversation, start, changes)
    recent = written_since(project, changes, start.turn_at)
    guard = project.service(Guard)
    if event.is_forced_turn or not (guard and recent and project.index.is_complete):
        return Answer()
    judged = [c for c in recent if c.status == "removed" or project.index.file(c.path)]
    remarks = guard.verdict(judged[:MOST_FILES]).remarks()
    keys, told = (f"stop {name}" for name in fingerprints(remarks)), conversation.told()
    ends = {
        key: remark
        for key, remark in zip(keys, remarks, strict=True)
        if remark.tier != "hint" and key not in told
    }
    if not ends:
        return Answer()
    # Any answer to a stop has the agent go on, so a hint only ever comes along with a fault.
    refusal = tell(conversation, HEADING, [*_faults([*ends.values()]), *_hint(remarks, changes)])
    conversation.tell(ends)
    return Answer(refusal=refusal)


def _faults(remarks: Sequence[Remark]) -> list[Line]:
    places: dict[str, list[str]] = {}
    for remark in remarks:
        places.setdefault(remark.message, []).append(remark.place)
    lines = []
    for message, (first, *others) in places.items():
        more = f" and {len(others) - NAMED_PLACES} more" if others[NAMED_PLACES:] else ""
        also = f" (also {', '.join(others[:NAMED_PLACES])}{more})" if others else ""
        lines.append(Line(f"- {first} {message}{also}"))
    rest = [Line(f"And {len(lines) - SHOWN} more: see `check_changes`.")] if lines[SHOWN:] else []
    return [*lines[:SHOWN], *rest]


def _hint(remarks: Sequence[Remark], changes: Sequence[FileChange]) -> list[Line]:
    """Return the file that is likeliest to have been left out, unless an earlier turn had it."""
    changed = {change.path for change in changes}
    return [
        Line(f"Only a guess: {remark.place} {remark.message}", f"stop {remark.relative_path}")
        for remark in remarks
        if remark.kind == "omission" and remark.relative_path not in changed
    ][:1]
