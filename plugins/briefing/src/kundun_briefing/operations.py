"""The declarations. Each operation's code is imported when it runs, to keep start-up short."""

from typing import Any

from kundun.api import NoParameters, Operation, lazy
from kundun_briefing import rendering
from kundun_briefing.parameters import (
    ContextParameters,
    FileParameters,
    FindParameters,
    HandoffParameters,
    HistoryParameters,
    QueryParameters,
)

OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="context_for",
        summary="Call first, with the whole task, bug report or question: its code, memories and "
        "tasks. On low confidence, grep.",
        parameters=ContextParameters,
        run=lazy("kundun_briefing.answering:context_for"),
        render=rendering.context,
        command="context",
        forwardable=True,
        tools="lean",
        advice="first, unless you know the place. Pass the whole task or bug report as written; "
        'for one line, a budget of 800. It also answers "How does A reach B?" and "How is '
        "this project structured?\". On low confidence, try the project's own words, or grep.",
        order=1,
    ),
    Operation(
        name="get_file_context",
        summary="A file's outline with line ranges, and its memories and findings.",
        parameters=FileParameters,
        run=lazy("kundun_briefing.file_context:get_file_context"),
        render=rendering.file_context,
        command="file",
        forwardable=True,
        tools="agent",
        order=6,
        paged="symbols",
    ),
    Operation(
        name="get_session_brief",
        summary="Resume work: the last hand-off, and what changed since.",
        parameters=NoParameters,
        run=lazy("kundun_briefing.brief:get_session_brief"),
        render=rendering.overview,
        command="brief",
        forwardable=True,
        tools="lean",
        advice="as a conversation starts: the last hand-off and what changed since.",
        order=2,
    ),
    Operation(
        name="end_session",
        summary="Before you stop: leave a summary and next steps.",
        details="The current commit and branch are recorded with them.",
        parameters=HandoffParameters,
        run=lazy("kundun_briefing.handoffs:end_session"),
        render=lambda reply: f"Saved hand-off #{reply['id']}.",
        command="handoff",
        forwardable=True,
        tools="lean",
        advice="before you stop: what was done and what comes next.",
        order=13,
        effect="write",
    ),
    Operation(
        name="list_handoffs",
        summary="Show the latest hand-offs in full.",
        parameters=HistoryParameters,
        run=lazy("kundun_briefing.handoffs:list_handoffs"),
        render=rendering.handoffs,
        command="handoffs",
        forwardable=True,
    ),
    Operation(
        name="project_summary",
        summary="Languages, key files, memories, tasks and health at a glance.",
        parameters=NoParameters,
        run=lazy("kundun_briefing.overview:project_summary"),
        render=rendering.overview,
        command="summary",
        forwardable=True,
        tools="standard",
    ),
    Operation(
        name="find",
        summary="Search code, docs, memories, tasks and findings at once.",
        parameters=FindParameters,
        run=lazy("kundun_briefing.overview:find"),
        render=rendering.overview,
        command="find",
        forwardable=True,
        tools="all",
    ),
    Operation(
        name="query",
        summary="Run read-only SQL on the memories, tasks and hand-offs. "
        "With no SQL, list the tables.",
        parameters=QueryParameters,
        run=lazy("kundun_briefing.sql:query"),
        render=rendering.rows,
        command="query",
        tools="all",
    ),
]
