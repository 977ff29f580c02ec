"""The hand-off that is made from a conversation's change, when its agent wrote none.

It is renewed after each turn, and kept apart from the written ones, so it never hides one.
"""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from kundun.api import (
    Brief,
    BriefResult,
    FileChange,
    Project,
    count_of,
    mask_secrets,
    timestamp,
    to_reply,
)
from kundun_agents.hooks.changes import TextChange, masked_text
from kundun_agents.hooks.conversation import Conversation, Start, written_since
from kundun_agents.hooks.events import Answer, HookEvent
from kundun_contracts.sessions import HandoffTimes, Sessions

# Claude Code gives a plugin's last hook 1.5 s, start-up included.
PARSE_SECONDS = 0.6
ABANDONED_AFTER = timedelta(hours=1)  # a client that is killed sends no last event
NAMED_FILES = 8
NAMED_DEFINITIONS = 4
MESSAGE_END_CHARACTERS = 400


class AutomaticHandoff(NamedTuple):
    summary: str
    at: str


class Course(NamedTuple):
    """A conversation's span in time, and the summary of its change, if it has one."""

    id: str
    started_at: str
    last_seen_at: str
    is_open: bool
    summary: str
    last_message: str

    @property
    def stopped_at(self) -> str:
        """When it ended or, if it is open, when it counts as abandoned."""
        if not self.is_open:
            return self.last_seen_at
        return timestamp(datetime.fromisoformat(self.last_seen_at) + ABANDONED_AFTER)

    def ran_at(self, at: str) -> bool:
        return self.started_at <= at <= self.stopped_at


def on_end(project: Project, _: HookEvent, conversation: Conversation) -> Answer:
    """Each step is saved before the next, slower one, since the client may not wait."""
    if start := conversation.start:
        conversation.close()
        if _has_written(conversation.id, _courses(project), _written(project)):
            conversation.summarise("")
        else:
            update_summary(project, conversation, start, conversation.changes(start))
    return Answer()


def update_summary(
    project: Project, conversation: Conversation, start: Start, changes: Sequence[FileChange]
) -> None:
    """Summarise the change if it has grown."""
    if not written_since(project, changes, start.summary_at or start.at):
        return
    if start.summary_at is None or start.summary_at <= start.at:
        # The files alone come first, since the client may not wait for their definitions.
        conversation.summarise(mask_secrets(_summary(project, changes, seconds=0)))
    conversation.summarise(mask_secrets(_summary(project, changes, PARSE_SECONDS)))


def excerpt_of(message: str) -> str:
    """Return a message masked, and of a long one its ends: what was done, and what is left."""
    text = " ".join(mask_secrets(message.encode(errors="replace").decode()).split())
    if len(text) <= 2 * MESSAGE_END_CHARACTERS:
        return text
    return f"{text[:MESSAGE_END_CHARACTERS]} … {text[-MESSAGE_END_CHARACTERS:]}"


def _summary(project: Project, changes: Sequence[FileChange], seconds: float) -> str:
    rest = len(changes[NAMED_FILES:])
    more = f" and {count_of(rest, 'more file')}" if rest else ""
    return f"It changed {', '.join(_described(project, changes[:NAMED_FILES], seconds))}{more}."


def _described(project: Project, changes: Sequence[FileChange], seconds: float) -> Iterator[str]:
    """Yield each file with its changed definitions, while there is time to parse."""
    deadline = time.monotonic() + seconds
    for change in changes:
        details = [] if change.status == "modified" else [str(change.status)]
        if not details and time.monotonic() < deadline and change.old_text:
            # From the disk, since there is no time to refresh the index.
            text = masked_text(project, change.path) or ""
            own = TextChange(project, change.path, change.old_text, text)
            symbols = own.symbols_within(max(0, deadline - time.monotonic())) or ()
            details = [symbol.qualified_name for symbol, _ in symbols][:NAMED_DEFINITIONS]
        yield f"{change.path} ({', '.join(details)})" if details else change.path


def _courses(project: Project) -> list[Course]:
    """Return the conversations on record, the one with the latest summary first."""
    rows = project.activity.db.execute(
        """
        SELECT id, started_at, max(turn_at, coalesce(summary_at, '')), is_open,
               coalesce(summary, ''), last_message
          FROM hook_conversations ORDER BY summary_at DESC
        """
    )
    return list(map(Course._make, rows))


def _written(project: Project) -> Sequence[HandoffTimes]:
    sessions = project.service(Sessions)
    return sessions.handoff_times() if sessions else ()


def _has_written(
    conversation_id: str, courses: Sequence[Course], written: Sequence[HandoffTimes]
) -> bool:
    """Whether a hand-off, which names no author, was written while this conversation alone ran."""
    return any(
        [course.id for course in courses if course.ran_at(times.at)] == [conversation_id]
        for times in written
    )


def automatic_handoffs(project: Project) -> list[AutomaticHandoff]:
    """Return those that no later hand-off replaces, newest first.

    One is replaced by a conversation that was told of it and then left its own.
    """
    courses, now = _courses(project), project.timestamp()
    stopped = [course for course in courses if course.summary and course.stopped_at <= now]
    if not stopped:
        return []
    written = _written(project)
    seen_before = max(
        [*(course.started_at for course in stopped), *(times.briefed_at for times in written)]
    )
    return [
        _handoff_of(course, written)
        for course in stopped
        if course.stopped_at >= seen_before
        if not (course.is_open and _has_written(course.id, courses, written))
    ]


def _handoff_of(course: Course, written: Sequence[HandoffTimes]) -> AutomaticHandoff:
    may_have_written = any(course.ran_at(times.at) for times in written)
    doubt = " A hand-off written while it ran may be its own." if may_have_written else ""
    said = f' Its last message was: "{course.last_message}"' if course.last_message else ""
    return AutomaticHandoff(course.summary + doubt + said, course.last_seen_at)


def brief(project: Project, _: Brief) -> BriefResult:
    handoffs = automatic_handoffs(project)
    return BriefResult(extra={"automaticHandoffs": to_reply(handoffs)} if handoffs else {})
