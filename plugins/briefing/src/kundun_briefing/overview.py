"""Answers that consist of every plugin's contribution and nothing else."""

from kundun.api import (
    Find,
    FindResult,
    InvalidArgument,
    NoParameters,
    Project,
    Summary,
    SummaryResult,
)
from kundun_briefing.parameters import FindParameters


def project_summary(project: Project, _: NoParameters) -> SummaryResult:
    return project.ask(Summary())


def find(project: Project, given: FindParameters) -> FindResult:
    if not given.query.strip():
        raise InvalidArgument("The query is empty.", "Give some words to look for.")
    found = project.ask(Find(given.query, given.limit))
    kinds = (found.code, found.docs, found.memories, found.tasks, found.findings)
    if not any((*kinds, *found.extra.values())):
        project.note("Nothing matches. Try fewer or other words.")
    return found
