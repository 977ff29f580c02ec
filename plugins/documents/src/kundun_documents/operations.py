"""`kundun drift`."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from kundun.api import Drift, Operation, Project, limit_param, next_page, offset_param, page


@attrs.frozen(kw_only=True)
class DriftParameters:
    limit: int = limit_param(100)
    offset: int = offset_param()


class DriftReport(NamedTuple):
    documents_checked: int
    total: int
    results: Sequence[Drift]
    next_offset: int | None = None


def check_documents(project: Project, given: DriftParameters) -> DriftReport:
    from kundun_documents.catalog import documents_in
    from kundun_documents.drift import all_drift

    documents = documents_in(project)
    if not documents:
        project.note(
            "This project has no instruction files, such as AGENTS.md, decision records or notes."
        )
    drift = all_drift(project) if documents else []
    return DriftReport(len(documents), len(drift), *page(drift, given.limit, given.offset))


def render(report: DriftReport) -> str:
    lines = [
        f"{drift.relative_path}:{drift.line}: {drift.name} "
        + (f"is now {drift.now}" if drift.now else "is gone")
        for drift in report.results
    ]
    if more := next_page(report.total, report.next_offset):
        lines.append(more)
    return "\n".join(lines) or "No drift was found."


CHECK_DOCUMENTS = Operation(
    name="check_documents",
    summary="Find gone code that AGENTS.md, rules and ADRs name.",
    details="A name counts only if git shows that the project had it.",
    parameters=DriftParameters,
    run=check_documents,
    render=render,
    command="drift",
    forwardable=True,
    tools="standard",
    paged="results",
)
