"""`kundun hook`: bring memories into a conversation without being asked."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from kundun.api import Caller, Host, KundunError, NoParameters, Project, describe, timestamp
from kundun_agents.context import at_start, before_edit
from kundun_agents.events import HookEvent, parse_event

MAX_EVENT_BYTES = 20_000_000
REMEMBERED = timedelta(days=30)


def answer_hook(host: Host, _: NoParameters) -> None:
    """Answer the event on standard input. Never raises: a failing hook may block an edit."""
    project = None
    try:
        event = parse_event(sys.stdin.buffer.read(MAX_EVENT_BYTES))
        if event is None:
            return
        project = host.project(start=Path(event.folder) if event.folder else None)
        if project.is_in_use and (context := context_for_event(project, event)):
            print(json.dumps(event.reply(context)), flush=True)
    except Exception as error:
        with suppress(Exception):
            if (project := project or host.project()).is_in_use:
                project.report("hook", describe(error), "warning")


def context_for_event(project: Project, event: HookEvent) -> str:
    with project.scope(Caller(transport="cli", wait_limit=0)):
        if event.starts_conversation:
            _forget(project, event)
            lines = at_start(project)
        else:
            query = "SELECT memory_id FROM hook_deliveries WHERE conversation = ?"
            told = {
                number for (number,) in project.activity.db.execute(query, (event.conversation,))
            }
            paths = list(_project_paths(project, event))
            lines = before_edit(project, paths, told) if paths else []
            for line in lines[1:] if event.conversation else ():
                project.activity.record(
                    "INSERT OR IGNORE INTO hook_deliveries VALUES (?, ?, ?)",
                    (event.conversation, line.memory_id, project.timestamp()),
                )
        context = "\n".join(line.text for line in lines)
        project.log("hook", f"{event.name}: added {len(context)} characters")
        return context


def _forget(project: Project, event: HookEvent) -> None:
    """Forget what a conversation was told, unless it is resumed and so still has it."""
    project.activity.record(
        "DELETE FROM hook_deliveries WHERE (conversation = ? AND ?) OR at < ?",
        (event.conversation, event.source != "resume", timestamp(project.now() - REMEMBERED)),
    )


def _project_paths(project: Project, event: HookEvent) -> Iterator[str]:
    for path in event.paths:
        with suppress(KundunError, ValueError):  # outside the project
            yield project.relative(str(Path(event.folder or project.root, path)))
