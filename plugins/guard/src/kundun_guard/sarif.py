"""A verdict as SARIF."""

from collections.abc import Sequence
from typing import Any

from kundun.api import Project, Severity
from kundun_contracts.guard import Remark, Tier, Verdict, fingerprints
from kundun_contracts.sarif import SarifResult, SarifRule, sarif_of

SEVERITIES: dict[Tier, Severity] = {
    "violation": "error",
    "broken": "error",
    "warning": "warning",
    "hint": "info",
}
# What each tier means, and what to do about it.
MEANINGS: dict[Tier, tuple[str, str]] = {
    "violation": (
        "An added line goes against a rule that the project has recorded.",
        "Change the line, or put `kundun-allow` in a comment on it.",
    ),
    "broken": ("The change has broken this line.", "Bring it in step with the change."),
    "warning": (
        "A diagnostics rule flags an added line.",
        "`kundun diagnostics --rules` explains the rule.",
    ),
    "hint": ("The change may have left this place behind.", "It is a guess: judge by its reason."),
}


def sarif_log(project: Project, verdict: Verdict, notes: Sequence[str]) -> dict[str, Any]:
    remarks = verdict.remarks()
    tiers = {remark.kind: remark.tier for remark in remarks}
    return sarif_of(
        project,
        (SarifRule(kind, SEVERITIES[tier], kind, *MEANINGS[tier]) for kind, tier in tiers.items()),
        list(map(_result, remarks, fingerprints(remarks))),
        errors=[f"The {plugin} plugin failed." for plugin in verdict.failed_plugins],
        warnings=[
            *notes,
            *(f"{file.relative_path} was not judged: {file.reason}." for file in verdict.unjudged),
        ],
    )


def _result(remark: Remark, fingerprint: str) -> SarifResult:
    message = f"{remark.place} {remark.message}" + (f"\n{remark.why}" if remark.why else "")
    place = remark.relative_path, remark.line or 1, None
    return SarifResult(remark.kind, SEVERITIES[remark.tier], message, *place, fingerprint)
