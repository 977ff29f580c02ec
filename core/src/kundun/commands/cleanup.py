"""`kundun cleanup`."""

import attrs

from kundun.operations import Operation
from kundun.parameters import param
from kundun.upkeep import clean_up


@attrs.frozen(kw_only=True)
class CleanupParameters:
    dry_run: bool = param(False, help="Count what would go, and change nothing.")


CLEANUP = Operation(
    name="cleanup",
    summary="Remove long-expired memories, old logs and records; archive old completed tasks.",
    parameters=CleanupParameters,
    run=lambda project, given: clean_up(project, dry_run=given.dry_run),
    command="cleanup",
    tools="standard",
    effect="destructive",
)
