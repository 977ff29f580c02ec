"""The declarations. Each operation's code is imported when it runs, to keep start-up short."""

from typing import Any

from kundun.api import NoParameters, Operation, Reply, deferred
from kundun_briefing import parameters, rendering

OPERATIONS: list[Operation[Any, Reply]] = [
    Operation(
        name="context_for",
        summary="Start any task here: the code that matters, with its memories and tasks, "
        "within a token budget.",
        parameters=parameters.ContextParameters,
        run=deferred("kundun_briefing.context:context_for"),
        render=rendering.context,
        command="context",
        tools="lean",
    ),
    Operation(
        name="get_file_context",
        summary="Before reading or editing a file: its outline, key chunks, memories, tasks "
        "and findings.",
        parameters=parameters.FileParameters,
        run=deferred("kundun_briefing.file_context:get_file_context"),
        render=rendering.file_context,
        command="file",
        tools="standard",
        paged="symbols",
    ),
    Operation(
        name="get_session_brief",
        summary="Resume work: the last hand-off, and the commits, tasks and memories "
        "that changed since.",
        parameters=NoParameters,
        run=deferred("kundun_briefing.brief:get_session_brief"),
        render=rendering.overview,
        command="brief",
        tools="lean",
    ),
    Operation(
        name="end_session",
        summary="Before you stop: leave a summary and next steps for the next conversation.",
        details="The current commit and branch are recorded with them.",
        parameters=parameters.HandoffParameters,
        run=deferred("kundun_briefing.handoffs:end_session"),
        render=lambda reply: f"Saved hand-off #{reply['id']}.",
        command="handoff",
        tools="lean",
        effect="write",
    ),
    Operation(
        name="list_handoffs",
        summary="Show the latest hand-offs in full.",
        parameters=parameters.HistoryParameters,
        run=deferred("kundun_briefing.handoffs:list_handoffs"),
        render=rendering.handoffs,
        command="handoffs",
    ),
    Operation(
        name="project_summary",
        summary="The project at a glance: languages, key files and memories, open tasks, "
        "findings and health.",
        parameters=NoParameters,
        run=deferred("kundun_briefing.overview:project_summary"),
        render=rendering.overview,
        command="summary",
        tools="standard",
    ),
    Operation(
        name="find",
        summary="Search code, docs, memories, tasks and findings at once.",
        parameters=parameters.FindParameters,
        run=deferred("kundun_briefing.overview:find"),
        render=rendering.overview,
        command="find",
        tools="all",
    ),
    Operation(
        name="query",
        summary="Run read-only SQL on the memories, tasks and hand-offs. "
        "With no SQL, list the tables.",
        parameters=parameters.QueryParameters,
        run=deferred("kundun_briefing.sql:query"),
        render=rendering.rows,
        command="query",
        tools="all",
    ),
]
