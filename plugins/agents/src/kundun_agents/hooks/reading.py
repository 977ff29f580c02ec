"""The answer to a read: what is known about a file, before the agent makes its plan."""

from collections.abc import Iterator, Sequence

from kundun.api import Project, Span
from kundun_agents.hooks.conversation import Conversation
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_agents.hooks.lines import Line, memory_line, notes_heading, tell
from kundun_agents.hooks.passages import passage_lines
from kundun_agents.hooks.projects import edits_by_path
from kundun_contracts.memories import Memories

LAST_LINE = 2**31


def on_read(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    paths = list(edits_by_path(project, event))
    if not paths:
        return Answer()
    conversation.begin()
    lines = _notes(project, event, [Span(path, None, 1, LAST_LINE) for path in paths])
    return Answer(tell(conversation, notes_heading(paths), lines))


def _notes(project: Project, event: HookEvent, files: Sequence[Span]) -> Iterator[Line]:
    """They have the keys of an edit's notes, so the edit that follows does not repeat them."""
    if memories := project.service(Memories):
        found = memories.about(files, with_commits=False)
        yield from (memory_line(memories, memory, "edit") for memory in found)
    yield from passage_lines(project, event.client, files)
