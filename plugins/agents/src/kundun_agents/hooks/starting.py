"""The answers to the start of a conversation, of a sub-agent and of a turn."""

from collections.abc import Iterator, Sequence

from kundun.api import MemorySummary, Project, TaskSummary
from kundun_agents.hooks.conversation import Conversation
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_agents.hooks.handoff import automatic_handoff
from kundun_agents.hooks.lines import AS_DATA, LISTED, Line, memory_key, memory_line, tell
from kundun_contracts.memories import Memories
from kundun_contracts.sessions import SessionBrief, Sessions

KEY_MEMORIES = 8
KEY_IMPORTANCE = 50
PROMPT_MEMORIES = 3
INTRODUCTION = (
    "Kundun indexes this project: `context_for` finds the code for a task, `find_references` "
    "its callers, and `add_memory` keeps a decision for later conversations."
)


def on_start(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    is_first = conversation.is_first()
    conversation.begin()
    if event.source != "resume":
        conversation.forget_notes()
    lines: list[Line] = []
    if handoff := automatic_handoff(project):
        lines.append(Line(f"The last conversation left no hand-off. {handoff.summary}"))
    if sessions := project.service(Sessions):
        lines += map(Line, _brief_lines(sessions.brief()))
    if memories := project.service(Memories):
        important = memories.most_important(KEY_MEMORIES, KEY_IMPORTANCE)
        lines += (memory_line(memory, "start") for memory in important)
    opening = f"{INTRODUCTION}\n" * is_first
    heading = f"{opening}Notes that Kundun keeps for this project {AS_DATA}"
    return Answer(tell(conversation, heading, lines) or opening.strip())


def _brief_lines(brief: SessionBrief) -> Iterator[str]:
    if brief.summary:
        yield f"Last session ({brief.gap}): {brief.summary}"
    if brief.next_steps:
        yield f"Next steps: {brief.next_steps}"
    if brief.summary and brief.commits:
        yield f"Commits since: {'; '.join(brief.commits[:LISTED])}"
    tasks = brief.news.tasks
    groups: dict[str, Sequence[TaskSummary | MemorySummary]] = {
        "In progress": tasks.in_progress,
        "Next task": [tasks.next] if tasks.next and tasks.next not in tasks.in_progress else [],
        "Memories whose code has changed": brief.news.stale_memories,
    }
    for label, items in groups.items():
        if items:
            yield f"{label}: " + "; ".join(f"#{item.id} {item.title}" for item in items[:LISTED])


def on_subagent(project: Project, _: HookEvent, conversation: Conversation) -> Answer:
    memories = project.service(Memories)
    rules = memories.standing_rules(KEY_MEMORIES) if memories else []
    lines = (Line(memory_line(memory, "start").text) for memory in rules)
    return Answer(
        tell(conversation, f"This project's standing rules, from Kundun {AS_DATA}", lines)
    )


def on_prompt(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    conversation.begin_turn()
    memories, told = project.service(Memories), conversation.told()
    lines = (
        memory_line(memory, "prompt")
        for memory in (memories.bearing_on(event.prompt, PROMPT_MEMORIES) if memories else ())
        if memory_key("edit", memory) not in told
    )
    return Answer(tell(conversation, f"Kundun has notes that may bear on this {AS_DATA}", lines))
