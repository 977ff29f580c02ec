"""`kundun cleanup`."""

import re

import attrs

from kundun.commands.maintenance import clean_up
from kundun.declarations.operations import Operation
from kundun.values.parameters import param
from kundun.values.rendering import table
from kundun.values.replies import Reply


@attrs.frozen(kw_only=True)
class CleanupParameters:
    dry_run: bool = param(False, help="Count what would go, and change nothing.")


def render(reply: Reply) -> str:
    counts = table(
        (re.sub("(?=[A-Z])", " ", key).capitalize(), f"{number:,}")
        for key, number in reply.items()
        if type(number) is int and number
    )
    lines = (
        counts or "Nothing is due for cleanup.",
        reply["dryRun"] and "This was a dry run: nothing has changed.",
        reply["vacuumExecuted"] and "The stores were compacted.",
    )
    return "\n".join(filter(None, lines))


CLEANUP = Operation(
    name="cleanup",
    summary="Remove long-expired memories, old logs and records; archive old completed tasks.",
    parameters=CleanupParameters,
    run=lambda project, given: clean_up(project, dry_run=given.dry_run),
    render=render,
    command="cleanup",
    tools="standard",
    effect="destructive",
)
