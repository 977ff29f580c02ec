"""Findings as SARIF."""

from collections.abc import Mapping, Sequence
from typing import Any

from kundun.api import Finding, Project, Rule
from kundun_contracts.sarif import SarifResult, SarifRule, sarif_of
from kundun_diagnostics.rulebook import RuleFailure


def sarif_log(
    rules: Sequence[Rule],
    findings: Sequence[Finding],
    fingerprints: Mapping[Any, str],
    failures: Sequence[RuleFailure],
    project: Project,
) -> dict[str, Any]:
    """Return a SARIF log. `fingerprints` are by finding id."""
    return sarif_of(
        project,
        (
            SarifRule(rule.code, rule.severity, rule.message, rule.reason, rule.fix)
            for rule in rules
        ),
        [_result(finding, fingerprints[finding.id]) for finding in findings],
        errors=[failure.sentence() for failure in failures],
    )


def _result(finding: Finding, fingerprint: str) -> SarifResult:
    place = finding.relative_path, finding.line, finding.column
    return SarifResult(finding.code, finding.severity, finding.message, *place, fingerprint)
