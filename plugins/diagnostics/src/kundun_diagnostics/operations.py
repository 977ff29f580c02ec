"""`kundun diagnostics`, its tool and its resource."""

from kundun.api import Operation, Resource, lazy
from kundun_diagnostics.parameters import Parameters

RUN_DIAGNOSTICS = Operation(
    name="run_diagnostics",
    summary="Heuristic findings: injection, races, unsafe calls.",
    details="Only changed files are checked again. A `kundun-ignore: CODE` comment silences a "
    "finding. A rule that fails makes the exit code 1.",
    parameters=Parameters,
    run=lazy("kundun_diagnostics.query:run_diagnostics"),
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
    run=lazy("kundun_diagnostics.query:list_findings"),
    paged="results",
)
RESOURCE = Resource(
    uri="kundun://project/diagnostics",
    name="diagnostics",
    description="Open heuristic findings, the worst first.",
    operation=LIST_FINDINGS.name,
    updated_by=("diagnostics.completed", "index.completed"),
)
