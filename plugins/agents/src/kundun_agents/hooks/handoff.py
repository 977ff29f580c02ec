"""The hand-off that is made from a conversation's change, when its agent wrote none.

It is kept apart from the written ones, so it never hides one.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import Brief, BriefResult, FileChange, Project, count_of, to_reply
from kundun_agents.hooks.changes import TextChange, masked, text_on_disk
from kundun_agents.hooks.conversation import Conversation
from kundun_agents.hooks.events import Answer, HookEvent

# Claude Code gives this hook 1.5 s, start-up included.
PARSE_SECONDS = 0.35
NAMED_FILES = 8
NAMED_DEFINITIONS = 4


class AutomaticHandoff(NamedTuple):
    summary: str
    at: str


def on_end(project: Project, _: HookEvent, conversation: Conversation) -> Answer:
    if start := conversation.start:
        is_needed = _last_written_at(project) < start.at
        changes = conversation.changes(since=start.at) if is_needed else []
        conversation.end(_summary(project, changes) if changes else None)
    return Answer()


def _summary(project: Project, changes: Sequence[FileChange]) -> str:
    rest = len(changes[NAMED_FILES:])
    more = f" and {count_of(rest, 'more file')}" if rest else ""
    return f"It changed {', '.join(_described(project, changes[:NAMED_FILES]))}{more}."


def _described(project: Project, changes: Sequence[FileChange]) -> Iterator[str]:
    """Yield each file with its changed definitions, while there is time to parse."""
    deadline = time.monotonic() + PARSE_SECONDS
    for change in changes:
        details = [] if change.status == "modified" else [str(change.status)]
        if not details and time.monotonic() < deadline and change.old_text:
            # From the disk, since there is no time to refresh the index.
            text = masked(project, change.path, text_on_disk(project, change.path) or "")
            own = TextChange(project, change.path, change.old_text, text)
            symbols = own.symbols_within(max(0, deadline - time.monotonic())) or ()
            details = [symbol.qualified_name for symbol, _ in symbols][:NAMED_DEFINITIONS]
        yield f"{change.path} ({', '.join(details)})" if details else change.path


def _last_written_at(project: Project) -> str:
    return next((event.at for event in project.events.recent(1, "handoff.created")), "")


def automatic_handoff(project: Project) -> AutomaticHandoff | None:
    """Return the latest one, unless an agent has written a hand-off since."""
    rows = project.activity.db.execute(
        "SELECT summary, summary_at FROM hook_conversations WHERE summary_at > ? ORDER BY 2 DESC",
        (_last_written_at(project),),
    )
    return next(map(AutomaticHandoff._make, rows.fetchall()), None)


def brief(project: Project, _: Brief) -> BriefResult:
    handoff = automatic_handoff(project)
    return BriefResult(extra={"automaticHandoff": to_reply(handoff)} if handoff else {})
