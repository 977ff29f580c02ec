"""`kundun hook`: read an event, and print its answer."""

import json
from collections.abc import Callable
from contextlib import suppress

from kundun.api import Caller, Host, NoParameters, Project, describe, mask_secrets
from kundun_agents.answers import HookAnswer, record
from kundun_agents.hooks import editing, handoff, reading, starting, stopping
from kundun_agents.hooks.conversation import Conversation
from kundun_agents.hooks.events import Answer, HookEvent, Kind, parse_event
from kundun_agents.hooks.projects import edits_by_path, project_of
from kundun_agents.hooks.refusals import refusal_by_own_rules

MAX_EVENT_BYTES = 20_000_000
HANDLERS: dict[Kind, Callable[[Project, HookEvent, Conversation], Answer]] = {
    "start": starting.on_start,
    "subagent": starting.on_subagent,
    "prompt": starting.on_prompt,
    "read": reading.on_read,
    "before_edit": editing.on_edit,
    "after_tool": editing.on_edit,
    "compact": starting.on_compact,
    "stop": stopping.on_stop,
    "end": handoff.on_end,
}


def answer_hook(host: Host, _: NoParameters) -> None:
    """Answer the event on standard input. Never raises: a failing hook may block an edit."""
    project = None
    try:
        event = parse_event(host.console.read(MAX_EVENT_BYTES))
        if event is None:
            return
        project = project_of(host, event)
        answer = _answer(host, project, event)
        if answer.text:
            host.console.echo(json.dumps(event.reply(answer)))
    except Exception as error:
        _report(host, project, error)


def _answer(host: Host, project: Project, event: HookEvent) -> Answer:
    """The user's own rules hold also where the project cannot or will not answer."""
    if "agents" in project.plugins.disabled:
        return Answer()
    answer = Answer()
    try:
        answer = answer_event(project, event)
    except Exception as error:
        _report(host, project, error)
    may_refuse = event.kind == "before_edit" and "guard" not in project.plugins.disabled
    user = host.user_project() if may_refuse and not answer.refusal else None
    refusal = user and refusal_by_own_rules(user, project, event)
    return Answer(refusal=refusal) if refusal else answer


def _report(host: Host, project: Project | None, error: Exception) -> None:
    with suppress(Exception):
        if (project := project or host.project()).is_in_use:
            project.report("hook", describe(error), "warning")


def answer_event(project: Project, event: HookEvent) -> Answer:
    """A project in which Kundun has kept nothing is left untouched."""
    if not project.is_in_use:
        return Answer(starting.INTRODUCTION if event.kind == "start" else "")
    with project.scope(Caller(transport="cli", wait_limit=0)):
        answer = HANDLERS[event.kind](project, event, Conversation(project, event))
        verb = "refused with" if answer.refusal else "added"
        project.log("hook", f"{event.name}: {verb} {len(answer.text)} characters")
        if answer.text:
            _record(project, event, answer)
        return answer


def _record(project: Project, event: HookEvent, answer: Answer) -> None:
    entry = HookAnswer(
        at=project.timestamp(),
        conversation=event.conversation,
        client=event.client,
        event=event.kind,
        refused=bool(answer.refusal),
        text=mask_secrets(answer.text),
        files=list(edits_by_path(project, event)),
    )
    record(project, entry)
