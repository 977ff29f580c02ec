"""The answers to the start of a conversation, of a sub-agent and of a turn, and to compaction."""

from collections.abc import Iterator, Sequence

from kundun.api import MemorySummary, Project, TaskSummary
from kundun_agents.hooks.conversation import Conversation
from kundun_agents.hooks.corrections import request_to_record
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_agents.hooks.handoff import automatic_handoffs
from kundun_agents.hooks.lines import AS_DATA, LISTED, Line, memory_key, memory_line, tell
from kundun_agents.hooks.prompts import typed_words
from kundun_contracts.memories import Memories
from kundun_contracts.sessions import SessionBrief, Sessions

KEY_MEMORIES = 8
KEY_IMPORTANCE = 50
PROMPT_MEMORIES = 3
HEADING = f"Notes that Kundun keeps for this project {AS_DATA}"
START_IS_OWED = "owed start"  # among what an agent was told, until a prompt makes up for it
INTRODUCTION = (
    "Kundun indexes this project: `context_for` finds the code for a task, `find_references` "
    "its callers, and `add_memory` keeps a decision for later conversations."
)


def on_start(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    is_first = conversation.is_first()
    conversation.begin()
    if event.source != "resume":
        conversation.forget_notes()
    if not event.takes_context:
        conversation.tell([START_IS_OWED])
        return Answer()
    opening = f"{INTRODUCTION}\n" if is_first else ""
    return Answer(tell(conversation, opening + HEADING, _start_lines(project)) or opening.strip())


def on_compact(project: Project, _: HookEvent, conversation: Conversation) -> Answer:
    """This event takes no text, and no start follows it, so the next prompt brings the notes."""
    conversation.begin()
    conversation.forget_notes()
    conversation.tell([START_IS_OWED])
    return Answer()


def _start_lines(project: Project) -> list[Line]:
    lines: list[Line] = []
    if summaries := dict.fromkeys(handoff.summary for handoff in automatic_handoffs(project)):
        told = " Nor did one beside it. ".join(summaries)
        lines.append(Line(f"The last conversation left no hand-off. {told}"))
    if sessions := project.service(Sessions):
        lines += map(Line, _brief_lines(sessions.brief()))
    if memories := project.service(Memories):
        important = memories.most_important(KEY_MEMORIES, KEY_IMPORTANCE)
        lines += (memory_line(memories, memory, "start") for memory in important)
    return lines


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
            yield f"{label}: " + "; ".join(map(_named, items[:LISTED]))


def _named(item: TaskSummary | MemorySummary) -> str:
    provenance = item.provenance if isinstance(item, MemorySummary) else None
    return f"#{item.id} [{provenance}] {item.title}" if provenance else f"#{item.id} {item.title}"


def on_subagent(project: Project, _: HookEvent, conversation: Conversation) -> Answer:
    if not (memories := project.service(Memories)):
        return Answer()
    rules = memories.standing_rules(KEY_MEMORIES)
    lines = (Line(memory_line(memories, memory, "start").text) for memory in rules)
    return Answer(
        tell(conversation, f"This project's standing rules, from Kundun {AS_DATA}", lines)
    )


def on_prompt(project: Project, event: HookEvent, conversation: Conversation) -> Answer:
    conversation.begin_turn()
    if not (words := typed_words(event.prompt)):
        return Answer()
    told, lines, request = conversation.told(), [], ""
    if memories := project.service(Memories):
        request = request_to_record(conversation, words)
        found = memories.bearing_on(words, PROMPT_MEMORIES)
        untold = (memory for memory in found if memory_key("edit", memory) not in told)
        lines = [memory_line(memories, memory, "prompt") for memory in untold]
    heading = f"Kundun has notes that may bear on this {AS_DATA}"
    if START_IS_OWED in told:
        conversation.forget(START_IS_OWED)
        texts = {line.text for line in lines}
        lines += (line for line in _start_lines(project) if line.text not in texts)
        heading = HEADING
    # The request stands above the heading, since it is Kundun's own and no data.
    return Answer(tell(conversation, f"{request}\n{heading}".lstrip(), lines) or request)
