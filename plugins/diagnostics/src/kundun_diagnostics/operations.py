"""`kundun diagnostics`, its tool and its resource."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kundun.api import Operation, Project, Resource
from kundun_diagnostics.parameters import Parameters

if TYPE_CHECKING:
    from kundun_diagnostics.report import Report, RuleList


def _run_diagnostics(project: Project, given: Parameters) -> Report | RuleList:
    from kundun_diagnostics.query import run_diagnostics

    return run_diagnostics(project, given)


def _list_findings(project: Project, given: Parameters) -> Report | RuleList:
    from kundun_diagnostics.query import list_findings

    return list_findings(project, given)


RUN_DIAGNOSTICS = Operation(
    name="run_diagnostics",
    summary="Heuristic findings (injection, races, unsafe calls), worst first. Runs no code.",
    details="Only changed files are checked again. A `kundun-ignore: CODE` comment silences a "
    "finding. A rule that fails makes the exit code 1.",
    parameters=Parameters,
    run=_run_diagnostics,
    render=lambda result: result.render(),
    exit_code=lambda result: result.exit_code(),
    command="diagnostics",
    tools="standard",
    paged="results",
)
LIST_FINDINGS = Operation(
    name="list_findings",
    summary="The findings after a short refresh, which does not count as a run.",
    parameters=Parameters,
    run=_list_findings,
    paged="results",
)
RESOURCE = Resource(
    uri="kundun://project/diagnostics",
    name="diagnostics",
    description="Open heuristic findings, the worst first.",
    operation=LIST_FINDINGS.name,
    updated_by=("diagnostics.completed", "index.completed"),
)
