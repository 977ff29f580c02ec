"""The hand-off that is made from a conversation's change, when its agent wrote none.

It is renewed after each turn, and kept apart from the written ones, so it never hides one.
"""

import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from kundun.api import Brief, BriefResult, FileChange, Project, count_of, timestamp, to_reply
from kundun_agents.hooks.changes import TextChange, text_on_disk
from kundun_agents.hooks.conversation import Conversation, Start, written_since
from kundun_agents.hooks.events import Answer, HookEvent

# Claude Code gives a plugin's last hook 1.5 s, start-up included.
PARSE_SECONDS = 0.6
ABANDONED_AFTER = timedelta(hours=1)  # a client that is killed sends no last event
NAMED_FILES = 8
NAMED_DEFINITIONS = 4


class AutomaticHandoff(NamedTuple):
    summary: str
    at: str


def on_end(project: Project, _: HookEvent, conversation: Conversation) -> Answer:
    """Each step is saved before the next, slower one, since the client may not wait."""
    if start := conversation.start:
        conversation.close()
        update_summary(project, conversation, start, conversation.changes(start))
    return Answer()


def update_summary(
    project: Project, conversation: Conversation, start: Start, changes: Sequence[FileChange]
) -> None:
    """Summarise the change if it has grown, unless the agent has written a hand-off."""
    is_summarised = start.summary_at is not None and start.summary_at > start.at
    news = written_since(project, changes, start.summary_at or start.at)
    if news and _last_written_at(project) < start.at:
        for seconds in (PARSE_SECONDS,) if is_summarised else (0, PARSE_SECONDS):
            conversation.summarise(_summary(project, changes, seconds))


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
            text = project.languages.mask(change.path, text_on_disk(project, change.path) or "")
            own = TextChange(project, change.path, change.old_text, text)
            symbols = own.symbols_within(max(0, deadline - time.monotonic())) or ()
            details = [symbol.qualified_name for symbol, _ in symbols][:NAMED_DEFINITIONS]
        yield f"{change.path} ({', '.join(details)})" if details else change.path


def _last_written_at(project: Project) -> str:
    return next((event.at for event in project.events.recent(1, "handoff.created")), "")


def automatic_handoff(project: Project) -> AutomaticHandoff | None:
    """Return that of the last conversation to stop, unless an agent has written one since."""
    rows = project.activity.db.execute(
        """
        SELECT summary, summary_at FROM hook_conversations
         WHERE summary_at > ? AND (NOT is_open OR max(turn_at, summary_at) < ?)
         ORDER BY summary_at DESC LIMIT 1
        """,
        (_last_written_at(project), timestamp(project.now() - ABANDONED_AFTER)),
    )
    return next(map(AutomaticHandoff._make, rows.fetchall()), None)


def brief(project: Project, _: Brief) -> BriefResult:
    handoff = automatic_handoff(project)
    return BriefResult(extra={"automaticHandoff": to_reply(handoff)} if handoff else {})
