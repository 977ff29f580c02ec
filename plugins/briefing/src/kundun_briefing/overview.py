"""Answers that are nothing but every plugin's share."""

from kundun.api import Find, InvalidArgument, NoParameters, Project, Reply, Summary
from kundun_briefing.parameters import FindParameters

SUMMARY_LISTS = ("importantMemories", "openTasks", "criticalDiagnostics", "suggestedCommands")
FOUND_KINDS = ("code", "docs", "memories", "tasks")


def with_lists(reply: Reply, *keys: str) -> Reply:
    """A reply has its keys even when the plugin that fills one is absent."""
    return reply | {key: reply.get(key, []) for key in keys}


def project_summary(project: Project, _: NoParameters) -> Reply:
    summary = with_lists(project.gather(Summary()), *SUMMARY_LISTS)
    return summary | {"health": summary.get("health")}


def find(project: Project, given: FindParameters) -> Reply:
    if not given.query.strip():
        raise InvalidArgument("The query is empty.", "Give some words to look for.")
    found = with_lists(project.gather(Find(given.query, given.limit)), *FOUND_KINDS)
    if not any(found.values()):
        project.note("Nothing matches. Try fewer or other words.")
    return found
