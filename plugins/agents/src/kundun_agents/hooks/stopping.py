"""The answer to the end of a turn: what the conversation's change has left broken."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kundun.api import FileChange, KundunError, Project
from kundun_agents.hooks.changes import TextChange, masked_text
from kundun_agents.hooks.conversation import Conversation, written_since
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_agents.hooks.handoff import excerpt_of, update_summary
from kundun_agents.hooks.lines import Line, tell
from kundun_contracts.guard import Guard, Remark, Verdict, fingerprints
from kundun_contracts.worktrees import other_worktrees

MOST_FILES = 100
SHOWN = 8
NAMED_PLACES = 5
HEADING = "Kundun found loose ends in this conversation's change. Fix them, or say why they stay:"
PARTIAL = f"Only {MOST_FILES} changed files were judged: `check_changes` judges the rest."


def on_stop(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    """Judge its work in each worktree that it has been in."""
    elsewhere = list(_in_other_worktrees(project, event))
    for other in elsewhere:
        conversation.follow(other)
    starts = {each: start for each in (conversation, *elsewhere) if (start := each.start)}
    if not starts:
        return Answer()
    conversation.begin()
    turn_at = max(start.turn_at for start in starts.values())
    remarks: list[Remark] = []
    is_partial = False
    for each, start in starts.items():
        with each.project.scope(project.caller):
            each.keep_last_message(excerpt_of(event.last_message))
            changes = each.changes(start)
            update_summary(each.project, each, start, changes)
            recent = [] if event.is_forced_turn else written_since(each.project, changes, turn_at)
            found = _remarks(each.project, changes, recent)
        is_partial |= len(recent) > MOST_FILES
        folder = "" if each is conversation else f"{each.project.root.as_posix()}/"
        remarks += [r._replace(relative_path=folder + r.relative_path) for r in found]
    return Answer(refusal=_objection(conversation, remarks, is_partial=is_partial))


def _in_other_worktrees(project: Project, event: HookEvent) -> Iterator[Conversation]:
    for worktree in other_worktrees(project):
        if (worktree.root / ".kundun").is_dir():
            # Its config may be broken, or its store from a later release.
            with suppress(KundunError):
                conversation = Conversation(project.host.project(worktree.root), event)
                if conversation.start:
                    yield conversation


def _remarks(
    project: Project, changes: Sequence[FileChange], recent: Sequence[FileChange]
) -> list[Remark]:
    """Judge the files that this turn wrote. Without an index, only the rules can be checked."""
    guard = project.service(Guard)
    if not (guard and recent):
        return []
    if not project.index.is_complete:
        return Verdict(violations=guard.violations(_from_disk(project, recent))).remarks()
    judged = [c for c in recent if c.status == "removed" or project.index.file(c.path)]
    changed = {change.path for change in changes}
    return [
        remark
        for remark in guard.verdict(judged[:MOST_FILES]).remarks()
        if remark.kind != "omission" or remark.relative_path not in changed
    ]


def _from_disk(project: Project, changes: Sequence[FileChange]) -> list[FileChange]:
    return [
        TextChange(project, change.path, change.old_text, text)
        for change in changes[:MOST_FILES]
        if (text := masked_text(project, change.path))
        and project.indexer.would_read(change.path, text)
    ]


def _objection(conversation: Conversation, remarks: Sequence[Remark], *, is_partial: bool) -> str:
    keys, told = (f"stop {name}" for name in fingerprints(remarks)), conversation.told()
    ends = {
        key: remark
        for key, remark in zip(keys, remarks, strict=True)
        if remark.tier != "hint" and key not in told
    }
    if not ends:
        return ""
    # Any answer to a stop has the agent go on, so a hint only ever comes along with a fault.
    hints = [
        Line(f"Only a guess: {remark.place} {remark.message}", f"stop {remark.relative_path}")
        for remark in remarks
        if remark.kind == "omission"
    ]
    heading = f"{PARTIAL} {HEADING}" if is_partial else HEADING
    objection = tell(conversation, heading, [*_faults(list(ends.values())), *hints[:1]])
    conversation.tell(ends)
    return objection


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
