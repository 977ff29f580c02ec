"""The declarations. Each operation's code is imported when it runs, to keep start-up short."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kundun.api import FindResult, NoParameters, Operation, Project, Reply, SummaryResult
from kundun_briefing import rendering
from kundun_briefing.parameters import (
    ContextParameters,
    FileParameters,
    FindParameters,
    HandoffParameters,
    HistoryParameters,
    QueryParameters,
)

if TYPE_CHECKING:
    from kundun_briefing.results import Context, FileContext


def _context_for(project: Project, given: ContextParameters) -> Context:
    from kundun_briefing.context import context_for

    return context_for(project, given)


def _get_file_context(project: Project, given: FileParameters) -> FileContext:
    from kundun_briefing.file_context import get_file_context

    return get_file_context(project, given)


def _get_session_brief(project: Project, given: NoParameters) -> Reply:
    from kundun_briefing.brief import get_session_brief

    return get_session_brief(project, given)


def _end_session(project: Project, given: HandoffParameters) -> Reply:
    from kundun_briefing.handoffs import end_session

    return end_session(project, given)


def _list_handoffs(project: Project, given: HistoryParameters) -> Reply:
    from kundun_briefing.handoffs import list_handoffs

    return list_handoffs(project, given)


def _project_summary(project: Project, given: NoParameters) -> SummaryResult:
    from kundun_briefing.overview import project_summary

    return project_summary(project, given)


def _find(project: Project, given: FindParameters) -> FindResult:
    from kundun_briefing.overview import find

    return find(project, given)


def _query(project: Project, given: QueryParameters) -> Reply:
    from kundun_briefing.sql import query

    return query(project, given)


OPERATIONS: list[Operation[Any, Any]] = [
    Operation(
        name="context_for",
        summary="Call this first, with the whole task or bug report: the code that matters, with "
        "its memories and tasks. On low confidence, try other words or grep.",
        parameters=ContextParameters,
        run=_context_for,
        render=rendering.context,
        command="context",
        forwardable=True,
        tools="lean",
    ),
    Operation(
        name="get_file_context",
        summary="A file's outline with line ranges, and its memories, tasks and findings. "
        "Cheaper than reading it.",
        parameters=FileParameters,
        run=_get_file_context,
        render=rendering.file_context,
        command="file",
        forwardable=True,
        tools="agent",
        paged="symbols",
    ),
    Operation(
        name="get_session_brief",
        summary="Resume work: the last hand-off, and the commits, tasks and memories "
        "that changed since.",
        parameters=NoParameters,
        run=_get_session_brief,
        render=rendering.overview,
        command="brief",
        forwardable=True,
        tools="lean",
    ),
    Operation(
        name="end_session",
        summary="Before you stop: leave a summary and next steps for the next conversation.",
        details="The current commit and branch are recorded with them.",
        parameters=HandoffParameters,
        run=_end_session,
        render=lambda reply: f"Saved hand-off #{reply['id']}.",
        command="handoff",
        forwardable=True,
        tools="lean",
        effect="write",
    ),
    Operation(
        name="list_handoffs",
        summary="Show the latest hand-offs in full.",
        parameters=HistoryParameters,
        run=_list_handoffs,
        render=rendering.handoffs,
        command="handoffs",
        forwardable=True,
    ),
    Operation(
        name="project_summary",
        summary="The project at a glance: languages, key files and memories, open tasks, "
        "findings and health.",
        parameters=NoParameters,
        run=_project_summary,
        render=rendering.overview,
        command="summary",
        forwardable=True,
        tools="standard",
    ),
    Operation(
        name="find",
        summary="Search code, docs, memories, tasks and findings at once.",
        parameters=FindParameters,
        run=_find,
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
        run=_query,
        render=rendering.rows,
        command="query",
        tools="all",
    ),
]
