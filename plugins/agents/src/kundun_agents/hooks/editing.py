"""The answer to an edit: what is known about the code that it touches, or a rule's refusal."""

from collections.abc import Iterator, Sequence

from kundun.api import Project, Span
from kundun_agents.hooks.changes import ProposedChange, proposed_change
from kundun_agents.hooks.conversation import Conversation
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_agents.hooks.lines import Line, memory_label, memory_line, notes_heading, tell
from kundun_agents.hooks.passages import passage_lines
from kundun_agents.hooks.projects import edits_by_path
from kundun_agents.hooks.refusals import refusal_for, rules_broken_by
from kundun_agents.hooks.tool_input import Edit
from kundun_contracts.guard import Guard
from kundun_contracts.holders import holders_by_line
from kundun_contracts.memories import OUTSIDE_DEFINITIONS, Memories, MemoryRule


def on_edit(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    edits = edits_by_path(project, event)
    if not edits:
        return Answer()
    conversation.begin()
    if event.kind == "after_tool":  # the file has the new text by now
        edits = {path: list(map(_undone, group)) for path, group in edits.items()}
    changes = [proposed_change(project, path, group) for path, group in edits.items()]
    broken = rules_broken_by(project, changes) if event.kind == "before_edit" else []
    if refusal := refusal_for(broken):
        return Answer(refusal=refusal)
    if event.kind == "before_edit":
        conversation.will_edit(edits)
    if not event.takes_context:
        return Answer()
    lines = [
        *(_repetition(rule) for _, rule in broken),
        *_overlaps(project, changes),
        *_notes(project, event, changes),
    ]
    if event.may_drop_context:  # under another key, so that they come after the tool as well
        told = conversation.told()
        lines = [Line(text, f"unsure {key}") for text, key in lines if key not in told]
    return Answer(tell(conversation, notes_heading(edits), lines))


def _undone(edit: Edit) -> Edit:
    return Edit(edit.path, edit.new, edit.old) if edit.old else Edit(edit.path)


def _repetition(rule: MemoryRule) -> Line:
    label = memory_label(rule.id, rule.provenance)
    text = f"- [{label}] This edit repeats a failed approach. {rule.title}"
    return Line(f"{text}: {rule.content}", f"repeats {rule.id}")


def _overlaps(project: Project, changes: Sequence[ProposedChange]) -> Iterator[Line]:
    made = [c for c in changes if c.text != c.old_text and project.index.file(c.path)]
    guard = project.service(Guard) if made else None
    for path, symbol, branch in guard.overlaps(made) if guard else ():
        text = f"- The worktree on {branch} is changing {path}::{symbol} too."
        yield Line(text, f"overlap {branch} {path}::{symbol}")


def _notes(project: Project, event: HookEvent, changes: Sequence[ProposedChange]) -> Iterator[Line]:
    """Where an edit's place is unknown, the warnings about any of its file's code come too."""
    spans = [span for change in changes for span in _spans(project, change)]
    if memories := project.service(Memories):
        unplaced = [Span(change.path, None, 1, 1) for change in changes if not change.is_placed]
        anywhere = memories.about(unplaced, with_commits=False) if unplaced else ()
        warnings = (memory for memory in anywhere if memory.is_warning)
        for memory in (*warnings, *memories.about(spans, with_commits=False)):
            yield memory_line(memories, memory, "edit")
    yield from passage_lines(project, event.client, spans)


def _spans(project: Project, change: ProposedChange) -> Iterator[Span]:
    """Yield the innermost definitions that a change touches, and its file."""
    yield Span(change.path, OUTSIDE_DEFINITIONS, 0, 0)
    index = project.index
    if not (file := index.file(change.path)):
        # Before a first index there are no symbols, and the anchors' paths are all there is.
        if not index.is_complete:
            yield Span(change.path, None, 1, 1)
        return
    symbols = index.symbols(file)
    innermost = holders_by_line(symbols)
    lines = innermost.keys() & change.touched_lines() if change.is_placed else ()
    touched = {innermost[line].qualified_name for line in lines}
    holders = {symbol.parent for symbol in symbols}
    for name in sorted(touched):
        yield Span(change.path, f"{name}.{OUTSIDE_DEFINITIONS}" if name in holders else name, 0, 0)
