"""What users and git hooks give to this plugin, and get back."""

import attrs

from kundun.api import limit_param, limits, param
from kundun_contracts.formats import Format

# The exit code by which `git-hook pre-commit` tells a violation from a failure of its own.
BLOCKED = 3
# On a line, this excuses it from every rule.
ALLOW_MARK = "kundun-allow"


@attrs.frozen(kw_only=True)
class CheckParameters:
    staged: bool = param(False, help="Judge only what is staged for the next commit.")
    base: str | None = param(
        None,
        help="Judge all since this branch left that branch or commit, committed or not.",
        hint="Branch to compare with",
        max_length=limits.PATH_CHARACTERS,
    )
    strict: bool = param(False, help="Also exit with 1 if anything is broken.", local=True)
    format: Format = param("text", help="How to print the result.", listed=False)
    detailed: bool = param(
        False, help="Also list the changed definitions, and each remark's tier.", listed=False
    )


@attrs.frozen(kw_only=True)
class AlertsParameters:
    limit: int = limit_param(50)


@attrs.frozen(kw_only=True)
class UninstallParameters:
    dry_run: bool = param(False, help="Show the diff, and change nothing.")


@attrs.frozen(kw_only=True)
class InstallParameters(UninstallParameters):
    capture: bool = param(False, help="Also record each commit as a memory of low importance.")


@attrs.frozen(kw_only=True)
class WatchParameters:
    background: bool = param(False, help="Go on watching after this command returns.")
    stop: bool = param(False, help="End the watcher of this project.")
    status: bool = param(False, help="Say whether one runs.")
